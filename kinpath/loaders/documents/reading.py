"""From the bytes of a file to the cells of a record."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import PurePosixPath

lazy import py3langid

from kinpath.errors import BadFile
from kinpath.loaders.documents.content import Content
from kinpath.loaders.files import decode
from kinpath.queries.topics.desirability import licence_named
from kinpath.queries.topics.wordlists import language_code
from kinpath.settings import Settings
lazy from kinpath.loaders.documents import markup, office

FORMATS = {".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".pdf": "PDF", ".docx": "DOCX", ".txt": "Text"}
FORMATS |= {".text": "Text", ".md": "Markdown", ".markdown": "Markdown"}
_DECLARED = re.compile(rb"""<meta[^>]+charset=["']?([\w-]+)""", re.IGNORECASE)
# Pages that declare one of these and are not Unicode are in Windows-1252, as browsers take them to be.
_USUAL_ENCODING = re.compile(r"utf.*|iso-?8859-1|(windows-|cp)1252|(us-)?ascii|latin-?1", re.IGNORECASE)
_NOTICE = re.compile(
    r"creativecommons\.org/\S+|^[^\w\n]*licen[cs]e\W*:.{3,80}|all rights reserved"
    r"|(?:licen[cs]ed|released|available|shared|published)\s+under\s[^.]{3,160}",
    re.IGNORECASE | re.MULTILINE,
)
_ENOUGH_TO_TELL_A_LANGUAGE = 60


@dataclass(frozen=True, kw_only=True)
class Document:
    id: str
    title: str
    address: str
    format: str
    language: str
    licence: str
    text: str
    version: str
    """What shows that it has not changed: a checksum, or what its server said of it."""


COLUMNS = tuple(field.name for field in fields(Document))
Known = Callable[[str], Document | None]
"""Gives the document with an id, as it was last imported."""


@dataclass(frozen=True)
class Harvest:
    documents: tuple[Document, ...]
    skipped: Mapping[str, str]
    """Why each file or address was left out."""
    complete: bool = True
    """False if a folder or a sitemap could not be listed, so that what is absent may still exist."""


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def read_document(
    id: str, data: bytes, format: str, settings: Settings, *, version: str, encoding: str | None = None
) -> Document:
    """A `BadFile` or an `OverLimit` says why not, as a clause."""
    content = _content(data, format, settings, encoding)
    text = re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff]", " ", content.text).strip()
    if not any(map(str.isalnum, text)):
        raise BadFile("it has no text")
    opening = text[:300].partition("\n")[0].replace("**", "").strip("# ")
    title = content.title or (opening if len(opening) <= 120 else "") or PurePosixPath(id).stem
    # An open licence that the text grants outranks the "all rights reserved" that often stands beside it.
    notices = _NOTICE.findall(f"{content.small_print}\n{text[:2000]}\n{text[-2000:]}")
    granted = sorted(filter(None, map(licence_named, notices)), key=lambda name: name.startswith("All"))
    return Document(
        id=id,
        title=" ".join(title.split()),
        address=id,
        format=format,
        language=language_code(content.language) or _language_of(text),
        licence=licence_named(content.licence) or content.licence or next(iter(granted), ""),
        text=text,
        version=version,
    )


def _content(data: bytes, format: str, settings: Settings, encoding: str | None) -> Content:
    if format in ("PDF", "DOCX"):
        return (office.read_pdf if format == "PDF" else office.read_docx)(data, settings)
    if encoding is None and format == "HTML" and (declared := _DECLARED.search(data[:2048])):
        encoding = declared[1].decode()
    legacy = encoding if encoding and not _USUAL_ENCODING.fullmatch(encoding) else "cp1252"
    try:
        # ISO-2022 would pass for UTF-8, since it uses only ASCII's bytes.
        text = decode(data, "it", encoding=legacy if "2022" in legacy else None, legacy=legacy)[0] if data else ""
    except BadFile:
        said = f"not in {encoding}, which it declares" if encoding else "not text in a usual encoding"
        raise BadFile(f"it is {said}; save it as UTF-8") from None
    if "\0" in text[:4096]:
        raise BadFile("it is not text")
    if format == "Text":
        return Content(re.sub(r"(?<=[^\n]{50})\n(?=[a-z])", " ", "\n".join(text.splitlines())))
    return markup.read_html(text) if format == "HTML" else markup.read_markdown(text)


def _language_of(text: str) -> str:
    if len(text) < _ENOUGH_TO_TELL_A_LANGUAGE:
        return ""
    return language_code(py3langid.classify(text[:3000].lower())[0])
