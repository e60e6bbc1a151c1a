"""Sitemaps, their indexes, and the pages that they list."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element

from kinpath.dates import UnreadableDate
from kinpath.dates.days import read_days
from kinpath.errors import BadFile, OverLimit
from kinpath.loaders.documents.fetching import Fetcher, Response, gunzipped
from kinpath.loaders.documents.reading import FORMATS, Document, Harvest, Known, read_document
from kinpath.loaders.documents.spool import Skip, Spool
from kinpath.loaders.documents.xml import parse_xml
from kinpath.loaders.files import decode
from kinpath.progress import Progress
from kinpath.settings import Settings

MOST_SITEMAPS = 50_000
"""As many as the protocol lets an index list."""
_ONLY_ADDRESSES = re.compile(rb"(?:\xef\xbb\xbf)?\s*https?://", re.IGNORECASE)
_MEDIA_TYPES = {
    "text/html": "HTML",
    "application/xhtml+xml": "HTML",
    "application/pdf": "PDF",
    "text/markdown": "Markdown",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "DOCX",
}


@dataclass(frozen=True)
class Sitemap:
    pages: Mapping[str, str]
    """Each address, with the date of its last change if the sitemap gives one."""
    sitemaps: tuple[str, ...] = ()


def parse_sitemap(data: bytes, settings: Settings) -> Sitemap:
    """Any form that the protocol allows: a set of addresses or an index in XML, an RSS or Atom feed, or text."""
    data = gunzipped(data, settings)
    if _ONLY_ADDRESSES.match(data):
        return Sitemap(_listed(((line, "") for line in decode(data, "it")[0].splitlines()), settings))
    root = parse_xml(data)
    kind = root.tag.rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex", "rss", "feed"):
        raise BadFile("it is not a sitemap")
    listed = _listed(_entries(root, kind), settings)
    return Sitemap({}, tuple(listed)) if kind == "sitemapindex" else Sitemap(listed)


def _entries(root: Element, kind: str) -> Iterator[tuple[str, str]]:
    if kind == "rss":  # its pubDate stays the same when a page changes
        yield from ((item.findtext("link", ""), "") for item in root.iterfind("channel/item"))
    elif kind == "feed":
        for entry in root.iterfind("{*}entry"):
            links = (it.get("href", "") for it in entry.iterfind("{*}link") if it.get("rel") in (None, "alternate"))
            yield next(links, ""), entry.findtext("{*}updated") or entry.findtext("{*}modified", "")
    else:
        for entry in root.iterfind("{*}url" if kind == "urlset" else "{*}sitemap"):
            yield entry.findtext("{*}loc", ""), entry.findtext("{*}lastmod", "")


def _listed(entries: Iterator[tuple[str, str]], settings: Settings) -> dict[str, str]:
    listed = {it.strip().partition("#")[0]: changed.strip() for it, changed in entries if it.strip()}
    settings.enforce("max_documents", len(listed), "its number of addresses")
    return listed


def read_site(
    sitemap: Sitemap, fetcher: Fetcher, known: Known, spool: Spool, settings: Settings, progress: Progress
) -> Harvest:
    """Each page is put in `spool` as it arrives, so that an import that fails can carry on from there."""
    pages, skipped = _all_pages(sitemap, fetcher, settings, progress)
    complete, documents = not skipped, []
    for done, (address, changed) in enumerate(pages.items()):
        progress("Fetching pages", done, len(pages))
        try:
            outcome = _page(address, _if_past(changed), known(address), fetcher, spool, settings)
        except (BadFile, OverLimit) as error:
            outcome = Skip("", str(error))
        if isinstance(outcome, Skip):
            skipped[address] = outcome.why
        else:
            documents.append(outcome)
    return Harvest(tuple(documents), skipped, complete)


def _all_pages(
    sitemap: Sitemap, fetcher: Fetcher, settings: Settings, progress: Progress
) -> tuple[dict[str, str], dict[str, str]]:
    """The pages of `sitemap` and of those that it leads to, and why any of those could not be read."""
    pages, waiting, met, skipped = dict(sitemap.pages), list(sitemap.sitemaps), set(sitemap.sitemaps), {}
    for done, address in enumerate(waiting):  # the list grows as indexes are read
        if len(waiting) > MOST_SITEMAPS:
            raise OverLimit(f"The index leads to more than {MOST_SITEMAPS:,} sitemaps. Import some of them apart.")
        progress("Reading sitemaps", done, len(waiting))
        try:
            more = parse_sitemap(fetcher.get(address).body, settings)
        except (BadFile, OverLimit) as error:
            skipped[address] = str(error)
            continue
        pages |= more.pages
        settings.enforce("max_documents", len(pages), "The number of addresses in the sitemaps")
        waiting += [it for it in more.sitemaps if it not in met]
        met.update(more.sitemaps)
    return pages, skipped


def _if_past(changed: str) -> str:
    """A day, month or year that is not yet over everywhere would stay the same through another change."""
    with suppress(UnreadableDate):
        if changed and "T" not in changed and read_days(changed)[1] > (datetime.now(UTC) - timedelta(hours=12)).date():
            return ""
    return changed


def _page(
    address: str, changed: str, stored: Document | None, fetcher: Fetcher, spool: Spool, settings: Settings
) -> Document | Skip:
    if waiting := spool.page(address, changed):
        return waiting
    before = spool.skip(address) or stored
    was, tag, modified = [*(before.version if before else "").split("\t"), "", ""][:3]
    if before and changed and changed == was:
        return before
    conditions = {"If-None-Match": tag, "If-Modified-Since": modified}
    response = fetcher.get(address, {name: value for name, value in conditions.items() if value})
    if before and response.status == 304:
        outcome = replace(before, version="\t".join((changed, tag, modified)).rstrip())
    else:
        said = changed, response.headers.get("ETag", ""), response.headers.get("Last-Modified", "")
        outcome = _read(address, response, "\t".join(said).rstrip(), settings)
    spool.keep(address, changed, outcome)
    return outcome


def _read(address: str, response: Response, version: str, settings: Settings) -> Document | Skip:
    media_type, encoding = response.headers.get_content_type(), response.headers.get_content_charset()
    format = _MEDIA_TYPES.get(media_type)
    if media_type in ("text/plain", "application/octet-stream"):
        by_name = FORMATS.get(PurePosixPath(urlsplit(address).path).suffix.lower())
        format = by_name or ("Text" if media_type == "text/plain" else None)
    if format is None:
        return Skip(version, f"it is {media_type}, not HTML, PDF, DOCX, text or Markdown")
    try:
        return read_document(address, response.body, format, settings, version=version, encoding=encoding)
    except BadFile as error:
        return Skip(version, str(error))
