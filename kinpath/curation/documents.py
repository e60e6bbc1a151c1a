"""Importing a folder of documents, or a site by its sitemap, as an ordinary collection of records."""

import re
from collections import Counter
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

import polars as pl

from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.planning import Request, Source
from kinpath.curation.records.edits import edits_of
from kinpath.errors import BadFile, BadInput, OverLimit
from kinpath.loaders.documents.content import enforce_size
from kinpath.loaders.documents.folders import read_folder
from kinpath.loaders.documents.reading import COLUMNS, FORMATS, Document, Harvest, checksum
from kinpath.loaders.documents.spool import Spool
from kinpath.loaders.files import extension, start_of, stem
from kinpath.loaders.tables.table import Table, blanks_to_null
from kinpath.queries.collection import Collection
from kinpath.queries.definition import Definition
lazy from kinpath.loaders.documents.fetching import PLAIN_ADDRESS, Fetcher, host_of
lazy from kinpath.loaders.documents.sitemaps import parse_sitemap, read_site

_ADDRESS = re.compile(r"(https?):[/\\]+", re.IGNORECASE)  # a path has lost one of an address's two slashes
_SITEMAP = re.compile(rb"<(\w+:|!DOCTYPE )?(urlset|sitemapindex)\b")
_SPOOLS = "fetching"
_FIELDS = {
    "text": {"type": "document", "title_column": "title", "language_column": "language"},
    **{name: {"type": "category", "weight": 0} for name in ("format", "language", "licence")},
}


def is_sitemap(path: Path) -> bool:
    if _ADDRESS.match(str(path)):
        return True
    if extension(path) == ".txt" and stem(path).lower().startswith("sitemap"):
        return b"://" in start_of(path, 16)
    return extension(path) in (".xml", "") and bool(_SITEMAP.search(start_of(path, 4096)))


def from_folder(request: Request) -> Source:
    name, existing = _target(request, request.path.resolve().name)
    harvest = read_folder(request.path, partial(_imported, existing), request.settings, request.progress)
    return _source(request, name, existing, harvest)


def from_sitemap(request: Request) -> Source:
    """The hosts named are that of the sitemap's address, or the main one in a file, and any in `fetch_hosts`."""
    path, settings = request.path, request.settings
    address = _ADDRESS.sub(lambda start: f"{start[1].lower()}://", path.as_posix(), 1) * bool(_ADDRESS.match(str(path)))
    if address and not host_of(address):  # not quoted, since it may hold a password
        raise BadInput(f"The sitemap's address must be {PLAIN_ADDRESS}.")
    others = [host_of(it if "://" in it else f"http://{it}") for it in settings.fetch_hosts.replace(",", " ").split()]
    name, existing = _target(request, host_of(address).partition(":")[0] if address else stem(path))
    fetcher = Fetcher([host_of(address), *others], settings)
    try:
        if not address:
            enforce_size(path.stat().st_size, settings)
        sitemap = parse_sitemap(fetcher.get(address).body if address else path.read_bytes(), settings)
    except (BadFile, OverLimit) as error:
        raise type(error)(f"Cannot read the sitemap {address or path}: {str(error).rstrip('.')}.") from None
    if not address:
        hosts = Counter(filter(None, map(host_of, [*sitemap.pages, *sitemap.sitemaps])))
        fetcher = Fetcher([*(host for host, _ in hosts.most_common(1)), *others], settings)
    if request.dry_run:
        listed = f"{len(sitemap.pages):,} pages and {len(sitemap.sitemaps):,} other sitemaps"
        return Source(notes=(f"The sitemap lists {listed}. A dry run fetches none of them.",))
    assert request.folder is not None
    spool = Spool(request.folder / _SPOOLS / checksum(name.encode()))
    harvest = read_site(sitemap, fetcher, partial(_imported, existing), spool, settings, request.progress)
    return replace(_source(request, name, existing, harvest, called=address or path.name), tidy=spool.clear_pages)


def forget_fetched(folder: Path, id: str) -> None:
    """Remove any copy of a page that an interrupted import left in the workspace's `folder`."""
    for copy in (folder / _SPOOLS).glob(f"*/{checksum(id.encode())}-*"):
        copy.unlink(missing_ok=True)


def _target(request: Request, default: str) -> tuple[str, Collection | None]:
    name = request.collection_name(default)
    existing = request.snapshot.collections.get(name)
    if existing is not None and not {"id", "text"} <= set(existing.definition.columns):
        raise BadInput(f"The collection {name!r} holds records that are not documents. Give these another name.")
    return name, existing


def _imported(collection: Collection | None, id: str) -> Document | None:
    if collection is None or (row := collection.find(id)) is None:
        return None
    cells = {**collection.cells(row), **edits_of(collection.records["imported"][row])}
    return Document(**{column: cells.get(column) or "" for column in COLUMNS})


def _source(request: Request, name: str, existing: Collection | None, harvest: Harvest, called: str = "") -> Source:
    called, most = called or request.path.resolve().name, request.settings.max_listed
    notes = [f"Skipped {id}: {why.rstrip('.')}." for id, why in list(harvest.skipped.items())[:most]]
    if len(harvest.skipped) > most:
        notes.append(f"Skipped {len(harvest.skipped) - most:,} more.")
    # What cannot be read today is not gone, so it keeps its record even if missing ones are to be deleted.
    unread = set(harvest.skipped if harvest.complete or existing is None else existing.ids)
    unread -= {document.id for document in harvest.documents}
    documents = [*harvest.documents, *filter(None, (_imported(existing, id) for id in sorted(unread)))]
    if not harvest.documents:
        raise BadFile(" ".join([f"{called} has no document that can be read ({', '.join(FORMATS)}).", *notes[:5]]))
    frame = pl.DataFrame(list(map(astuple, documents)), dict.fromkeys(COLUMNS, pl.String), orient="row")
    table = Table(called, blanks_to_null(frame), pl.int_range(1, frame.height + 1, eager=True))
    definition = Definition.model_validate({"id": "id", "title": "title", "link": "address", "fields": _FIELDS})
    return Source(collections=(CollectionFile(name, table, definition, declared=False),), notes=tuple(notes))
