"""PDF and Word files."""

import io
import re
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

lazy import pypdfium2

from kinpath.errors import BadFile
from kinpath.loaders.documents.content import Content, emphasised, enforce_size
from kinpath.loaders.documents.xml import parse_xml
from kinpath.settings import Settings

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_WORD}tab": " ", f"{_WORD}br": " ", f"{_WORD}cr": " ", f"{_WORD}noBreakHyphen": "-"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_FILE_NAME = re.compile(r"\.\w{3,4}$|^(untitled|powerpoint presentation|word document)", re.IGNORECASE)
_pdfium = threading.Lock()  # the library is not safe in two threads at once


def read_pdf(data: bytes, settings: Settings) -> Content:
    pages, size, title = [], 0, ""
    with _pdfium:
        try:
            with pypdfium2.PdfDocument(data) as document:
                with suppress(UnicodeError):
                    title = document.get_metadata_value("Title").strip()
                for page in document:
                    pages.append(page.get_textpage().get_text_range())
                    page.close()
                    enforce_size(size := size + len(pages[-1]), settings)
        except pypdfium2.PdfiumError as error:
            locked = re.search("password|security", str(error))
            raise BadFile("it is encrypted" if locked else "it is damaged, or not a PDF") from None
    if not (text := "\n".join(map(_paragraphs, _without_running_lines(pages)))).strip():
        raise BadFile("it has images but no text; run it through OCR first")
    return Content(text, "" if _FILE_NAME.search(title) else title, small_print=pages[0] + pages[-1])


def _without_running_lines(pages: list[str]) -> list[list[str]]:
    """Each page's lines, without a first or last line that most pages share, whatever its page number."""
    lines = [[line.strip() for line in page.replace("\ufffe", "").splitlines() if line.strip()] for page in pages]
    for end in (0, -1):
        shapes = [re.sub(r"\d+", "0", page[end]) if len(page) > 1 else "" for page in lines]
        usual = max(set(shapes[:20]), key=shapes.count, default="")
        if usual and shapes.count(usual) >= max(3, len(pages) / 2):
            for page, shape in zip(lines, shapes, strict=True):
                if shape == usual:
                    del page[end]
    return lines


def _paragraphs(lines: list[str]) -> str:
    """A line that starts in lower case carries on the one before."""
    return "".join((" " if line[0].islower() else "\n") + line for line in lines).strip()


def read_docx(data: bytes, settings: Settings) -> Content:
    if data.startswith(_COMPOUND_FILE):
        raise BadFile("it is encrypted, or in Word's old format")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if re.fullmatch(r"word/(document|footer)\d*\.xml", name)]
            names += set(archive.namelist()) & {"docProps/core.xml"}
            enforce_size(sum(archive.getinfo(name).file_size for name in names), settings)
            parts = {}
            for name in names:
                with archive.open(name) as part:  # a bounded read, since the stated size may be a lie
                    parts[name] = parse_xml(part.read(archive.getinfo(name).file_size))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise BadFile(f"it is damaged, or not a Word file ({error})") from None
    if (body := next((root for name, root in parts.items() if "document" in name), None)) is None:
        raise BadFile("it is not a Word file")
    about = parts.get("docProps/core.xml", Element("none"))
    footers = " ".join(text for name, root in parts.items() if "footer" in name for text in root.itertext())
    for copy in body.findall(".//{*}Fallback"):  # Word writes each text box a second time, for older readers
        copy.clear()
    lines = filter(None, map(_line, body.iter(f"{_WORD}p")))
    title = (about.findtext("{*}title") or "").strip()
    return Content("\n".join(lines), "" if _FILE_NAME.search(title) else title, small_print=footers)


def _runs(paragraph: Element) -> Iterator[Element]:
    """At any depth of links, controls and tracked changes, but not those of a paragraph within this one."""
    waiting = paragraph[::-1]
    while waiting:
        if (node := waiting.pop()).tag == f"{_WORD}r":
            yield node
        elif node.tag not in (f"{_WORD}p", f"{_WORD}del", f"{_WORD}moveFrom"):
            waiting += node[::-1]


def _line(paragraph: Element) -> str:
    style = paragraph.find(f"{_WORD}pPr/{_WORD}pStyle")
    named = "" if style is None else style.get(f"{_WORD}val", "").lower()
    runs: list[tuple[bool, str]] = []
    for run in _runs(paragraph):
        mark = run.find(f"{_WORD}rPr/{_WORD}b")
        bold = mark is not None and mark.get(f"{_WORD}val") not in ("0", "false")
        text = "".join(part.text or "" if part.tag == f"{_WORD}t" else _SIGNS.get(part.tag, "") for part in run)
        runs.append((bold, runs.pop()[1] + text) if runs and runs[-1][0] == bold else (bold, text))
    heading = named.startswith(("heading", "title"))
    line = " ".join("".join(emphasised(text) if bold and not heading else text for bold, text in runs).split())
    return "" if named.startswith("toc") else f"# {line}" if heading and line else line
