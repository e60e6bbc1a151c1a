import io
import os
import random
import zipfile

import pypdfium2
import pytest

from kinpath.errors import BadFile, OverLimit
from kinpath.loaders.documents import folders
from kinpath.loaders.documents.markup import read_html
from kinpath.loaders.documents.office import read_docx
from kinpath.loaders.documents.reading import read_document
from kinpath.queries.topics.desirability import licence_named
from kinpath.queries.topics.tokens import Tokens
from kinpath.settings import Settings

PAGE = """<html lang="en-GB"><head><title>Tides | Sea School</title><script>track()</script></head><body>
<header><a href="/">Sea School</a></header><nav>Prospectus</nav><div class="cookie-banner">We bake cookies</div>
<ul><li><a href="/a">Staff</a><li><a href="/b">Shop</a><li><a href="/c">Jobs</a></ul>
<div class="has-sidebar"><h1>Tides</h1><p>A <b>spring tide</b> comes when the sun
and the moon pull in line.</p><table><tr><td>High<td>Low</table></div>
<footer><a rel="license" href="https://creativecommons.org/licenses/by-nc-sa/4.0/">Terms</a></footer></body></html>"""
FRENCH = (
    "Les marées\n\nLes chevaux de la baie attendent que l'eau descende, car les marées y sont très fortes en hiver."
)


def docx(xml):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    return file.getvalue()


def test_a_page_loses_its_boilerplate():
    page = read_html(PAGE)
    assert page.text == "# Tides\nA **spring tide** comes when the sun and the moon pull in line.\nHigh\nLow"
    assert (page.title, page.language, licence_named(page.licence)) == ("Tides", "en-GB", "CC BY-NC-SA")


def test_a_folder_becomes_records_and_what_cannot_be_read_is_reported(workspace, folder):
    scan, blank = pypdfium2.PdfDocument.new(), io.BytesIO()
    scan.new_page(100, 100)
    scan.save(blank)
    good = {
        "sea/tides.html": PAGE,
        "marées.txt": FRENCH.encode("cp1252"),
        "n.md": "---\nlicense: CC0\n---\n# Knots\nA hitch.",
    }
    bad = {"scan.pdf": blank.getvalue(), "torn.pdf": b"%PDF-1.4", "locked.docx": b"\xd0\xcf\x11\xe0", "empty.txt": ""}
    notes = " ".join(workspace.import_file(folder(good | bad)).notes)
    for said in ("scan.pdf: it has images", "torn.pdf: it is damaged", "locked.docx: it is encrypted", "empty.txt"):
        assert said in notes
    cells = {hit.id: hit.record.cells for hit in workspace.topics("docs").documents}
    assert {id: (it["title"], it["format"], it.get("licence")) for id, it in cells.items()} == {
        "sea/tides.html": ("Tides", "HTML", "CC BY-NC-SA"),
        "marées.txt": ("Les marées", "Text", None),
        "n.md": ("Knots", "Markdown", "CC0"),
    }
    assert [hit.id for hit in workspace.topics("docs", search="cheval").documents] == ["marées.txt"]
    assert not {"les", "que", "la"} & {it.text.lower() for it in workspace.keywords("docs", "marées.txt")}
    assert workspace.keywords("docs", "sea/tides.html")[0].text == "spring tide"


def test_real_pdf_and_word_files(workspace, shared_data):
    assert workspace.import_file(shared_data / "documents").collections[0].added == 8
    for search, id in (("tuples", "Pythonlearn-10-Tuples.pdf"), ("findable FAIR", "how-fair-are-your-data.docx")):
        assert workspace.topics("documents", search=search).documents[0].id == id


def test_adding_a_document_reads_no_other(workspace, folder, monkeypatch):
    workspace.import_file(folder({f"{n}.md": f"# Lesson {n}\nKites fly in wind." for n in range(9)}))
    workspace.topics("docs")
    read, tokenised, reader, tokeniser = [], [], folders.read_document, Tokens.of
    monkeypatch.setattr(
        folders, "read_document", lambda id, *rest, **named: read.append(id) or reader(id, *rest, **named)
    )
    monkeypatch.setattr(Tokens, "of", lambda texts, languages: tokenised.extend(texts) or tokeniser(texts, languages))
    workspace.import_file(folder({"new.md": "# Gliders\nGliders ride the wind."}))
    assert workspace.topics("docs", search="wind").documents.total_count == 10
    assert read == ["new.md"]
    assert set(tokenised) == {"# Gliders\nGliders ride the wind."}


def test_a_file_that_breaks_keeps_its_record(workspace, folder):
    workspace.import_file(folder({"a.md": "Kites", "b.md": "Gliders"}))
    assert workspace.import_file(folder({"b.md": ""}), delete_missing=True).collections[0].deleted == 0


def test_bombs_are_refused():
    with pytest.raises(OverLimit, match="MAX_DOCUMENT_MEGABYTES"):
        read_docx(docx(" " * 3_000_000), Settings(max_document_megabytes=1))
    with pytest.raises(BadFile, match="DOCTYPE"):
        read_docx(docx('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), Settings())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cc-by-4.0", "CC BY"),
        ("Creative Commons Attribution-NonCommercial-NoDerivatives 4.0", "CC BY-NC-ND"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0"),
        ("CC BY-SA", "CC BY-SA"),
        ("CC BY-NC4.0", "CC BY-NC"),
        ("Creative Commons BY-ND", "CC BY-ND"),
        ("Not public domain", None),
        ("Not in copyright", None),
        ("ask the author", None),
    ],
)
def test_licences_are_known_by_any_name(text, name):
    assert licence_named(text) == name


def test_links_and_hidden_files_bring_nothing_in(workspace, folder, tmp_path):
    root = folder({"a.md": "Kites", ".b.md": "Hidden", ".git/c.md": "Hidden", "0.png": "", "z.pdf": "torn"})
    (outside := tmp_path / "outside").mkdir()
    (outside / "d.md").write_text("Private")
    for name, target in {"d.md": outside / "d.md", "more": outside, "loop.md": root / "loop.md"}.items():
        (root / name).symlink_to(target)
    report = workspace.import_file(root)
    assert [hit.id for hit in workspace.topics("docs").documents] == ["a.md"]
    assert [note.split()[1] for note in report.notes] == ["d.md:", "loop.md:", "z.pdf:", "0.png:", "more:"]


def test_a_folder_that_cannot_be_listed_keeps_its_records(workspace, folder, monkeypatch):
    workspace.import_file(root := folder({"a.md": "Kites", "shut/b.md": "Gliders"}))
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    report = workspace.import_file(root, delete_missing=True)
    assert report.collections[0].deleted == 0
    assert "Skipped shut: it cannot be opened (Permission denied)." in report.notes


@pytest.mark.parametrize(
    ("encoding", "text"), [("iso-8859-15", "cœur 5 €"), ("latin2", "Łódź"), ("iso-8859-13", "ąžė")]
)
def test_a_page_is_read_in_the_encoding_that_it_declares(encoding, text):
    data = f'<meta charset="{encoding}"><p>{text}'.encode(encoding)
    assert read_document("a", data, "HTML", Settings(), version="").text == text


def test_word_text_is_read_once_wherever_it_is_nested():
    box = "<txbxContent><p><r><t>Boxed</t></r></p></txbxContent>"
    xml = f"""<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"><body><p>
    <sdt><sdtContent><r><t>An X</t><noBreakHyphen/><t>ray </t></r></sdtContent></sdt>
    <moveFrom><r><t>moved </t></r></moveFrom><hyperlink><ins><r><t>tube</t></r></ins></hyperlink>
    <r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></r>
    </p></body></document>"""
    assert read_docx(docx(xml), Settings()).text == "An X-ray tube\nBoxed"


def test_a_damaged_word_file_never_stops_an_import():
    whole, draw, refused = docx("<a>Kites</a>"), random.Random(0), 0
    for _ in range(2000):
        data = bytearray(whole)
        data[draw.randrange(len(data))] = draw.choice([12, 14, 255, draw.randrange(256)])
        try:
            read_docx(bytes(data), Settings())
        except BadFile, OverLimit:
            refused += 1
    assert refused > 500


def test_a_body_that_starts_hidden_is_read():
    assert read_html("<body hidden><p>Kites<p hidden>Never").text == "Kites"


def test_endless_nesting_is_refused():
    assert read_html("<div>" * 500 + "Kites").text == "Kites"
    with pytest.raises(BadFile, match="nested"):
        read_html("<ul><li><a href=x>Kites</a>" * 2000)


@pytest.mark.parametrize("handler", [b"Standard", b"Adobe.PubSec"])
def test_an_encrypted_pdf_is_called_so(handler):
    data = (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
        b"3 0 obj<</Filter/%s/V 1/R 2/P -4/O(%s)/U(%s)>>endobj\ntrailer<</Root 1 0 R/Encrypt 3 0 R/ID[(a)(a)]>>"
    ) % (handler, b"o" * 32, b"u" * 32)
    with pytest.raises(BadFile, match="encrypted"):
        read_document("a", data, "PDF", Settings(), version="")
