import csv
import gzip
import io
import json
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinpath.errors import BadFile, OverLimit
from kinpath.loaders.tables import read_table
from kinpath.settings import Settings


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="a.csv", settings=None, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(folder / name, settings or Settings(), **options)

    return read


def workbook(merge=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("expect", [(), ("ID", "label")])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('id,label,note\n01,"  Pit, deep",NA\n1.10,Quay, \n', [2, 3]),
        ("id;label;note\r\n01;  Pit, deep;NA\r\n1.10;Quay", [2, 3]),
        ("id\tlabel\tnote\r01\t  Pit, deep\tNA\r1.10\tQuay\t\r", [2, 3]),
        ("sep=^\nid^label^note\n01^  Pit, deep^NA\n1.10^Quay^\n", [3, 4]),
        ("Places, March\n\nid|label|note\n01|  Pit, deep|NA\n\n1.10|Quay|\n", [4, 6]),
        ("Places;;\nMade:;2020;\nid;label;note\n01;  Pit, deep;NA\n;;\n1.10;Quay;\n", [4, 6]),
        ("Place;;Other\nid;label;note\n01;  Pit, deep;NA\n1.10;Quay;\n", [3, 4]),
        (";id;;label;note;\n;01;;  Pit, deep;NA;\n;1.10;;Quay;;\n", [2, 3]),
        ("id;label;note\n01;  Pit, deep;NA;\n1.10;Quay;;\n", [2, 3]),
        ("id;label;note\n01;  Pit, deep;NA\nid;label;note\n1.10;Quay;\n", [2, 4]),
        ('"id", "label", "note"\n"01", "  Pit, deep", "NA"\n"1.10", "Quay", ""\n', [2, 3]),
    ],
)
def test_files_as_people_save_them(read, text, rows, expect):
    table = read(text, expect=expect)
    assert table.frame.columns == ["id", "label", "note"]
    assert table.frame.rows() == [("01", "  Pit, deep", "NA"), ("1.10", "Quay", None)]
    assert table.rows.to_list() == rows


@given(
    st.lists(st.lists(st.text('ab ,;|\t"\r\né', max_size=6), min_size=3, max_size=3), max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_what_the_csv_module_writes_is_read(read, rows, delimiter, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([["x", "y", "z"], *rows])
    expected = [tuple(cell if cell.strip() else None for cell in row) for row in rows]
    assert read(text.getvalue()).frame.rows() == [row for row in expected if any(row)]


def test_stray_quotes_are_text(read):
    table = read('id,size\n1,5" wide\n2,6" wide\n3,"Big" one\n4,"a\nb"\n')
    assert table.frame["size"].to_list() == ['5" wide', '6" wide', '"Big" one', "a\nb"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Pit\n2,Smith, J\n3,Quay\n", "row 3: 3 cells"),
        ("id,name\n1,Smith, J\n2,Jones, K\n", "rows 2, 3: 3 cells"),
        ("id,name\n1,a,b,c,d,e\n2,Pit\n3,Quay\n", "row 2: 6 cells"),
        ("id,name,note\n1,Pit,\n2,Smith, J,\n3,Quay,\n", "row 3: 4 cells"),
        ("id,name,note\n1,Pit,a\n2,Smith, J,\n", "row 3: 4 cells"),
        ('id,name\n1,"Pit\n2,Quay\n', "line 2: the quote"),
        ('id,name\n1,"Pit\n2,"Quay"\n', "line 2: the quote"),
        ("\n ,\n", "is empty"),
        ("", "is empty"),
        ('<?xml version="1.0"?><lido:lido/>', "LIDO.*CSV"),
        ("%PDF-1.7", "PDF"),
        ("PK\x03\x04cut", "workbook"),
    ],
)
def test_what_would_be_misread_is_refused(read, text, cause):
    with pytest.raises(BadFile, match=cause):
        read(text)


def test_a_quote_closed_by_a_later_inch_mark_is_pointed_out(read):
    assert "quotes in row 2" in read('id,size,note\n1,"big,a\n2,small,b\n3,5",c\n').notes[0]


def test_one_column_keeps_its_commas(read):
    assert read("name\nPit\nSmith, J\nQuay\nMill\n").frame["name"].to_list() == ["Pit", "Smith, J", "Quay", "Mill"]
    assert read("name\nSmith, J\nJones, K\n", expect=["name"]).frame["name"].to_list() == ["Smith, J", "Jones, K"]


def test_expected_columns_or_options_find_the_header(read):
    text = "Made by,Town museum\nid,name\n1,Pit\n"
    assert read(text, expect=["id", "name"]).frame.rows() == read(text, header_row=2).frame.rows() == [("1", "Pit")]
    assert read("a:b\n1:2\n", delimiter=":").frame.rows() == [("1", "2")]
    assert read("key,kind\n1,title\n", expect=["id", "title"]).frame.columns == ["key", "kind"]


def test_blank_and_repeated_headers_lose_nothing(read):
    table = read(",tag,tag,tag 2\n0,a,b,c\n")
    assert table.frame.to_dicts() == [{"column 1": "0", "tag": "a", "tag 3": "b", "tag 2": "c"}]
    assert len(table.notes) == 2


def test_columns_are_found_however_spelt(read):
    table = read('"Object\nNumber",ab,AB\n1,2,3\n')
    assert (table.column("object_number"), table.column("AB"), table.has("date")) == ("Object Number", "AB", False)
    with pytest.raises(BadFile, match="Did you mean 'Object Number'"):
        table.column("objct number")
    with pytest.raises(BadFile, match="'ab' or 'AB'"):
        table.column("Ab")


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("a,b\n1.234,x\n", "."),
        ("a\tb\n1.234\tx\n", "."),
        ("a;b\n1,234;x\n", ","),
        ("a;b\n1.234;2,5\n", ","),
        ("a;b\n1.234;2.5\n", "."),
        ("a;b\n1.234;x\n", None),
        ("a\tb\n1,234\tx\n", None),
        ('a,b\n"1,234","2,5"\n', None),
    ],
)
def test_the_decimal_hint_is_given_only_when_the_file_agrees(read, text, hint):
    assert read(text).decimal_hint == hint


def test_too_many_cells_are_refused(read):
    for content in ["a,b,c\n1\n2\n3\n", workbook(one=[[1, 2, 3]] * 4)]:
        with pytest.raises(OverLimit, match="KINPATH_MAX_TABLE_CELLS"):
            read(content, settings=Settings(max_table_cells=10))


def test_spreadsheet_cells_are_what_was_typed(read):
    values = [1922, 0.1 + 0.2, True, date(1902, 5, 3), datetime(2020, 1, 2, 3, 4), time(9, 30), " 01"]
    table = read(workbook(one=[[], [None, "Title"], [None, *"abcdefg"], [None, *values]]), "a.xlsx")
    assert table.frame.rows() == [("1922", "0.3", "true", "1902-05-03", "2020-01-02T03:04:00", "09:30:00", " 01")]
    assert table.rows.to_list() == [4]


def test_the_sheet_is_chosen_and_the_others_are_named(read):
    book = workbook(Cover=[["About"], ["Prose"]], Works=[["id", "title"], [1, "Pit"]], Terms=[["id", "term"], [2, "x"]])
    assert read(book, "a.xlsx").frame.columns == ["id", "title"]
    assert "'Cover', 'Terms'" in read(book, "a.xlsx").notes[0]
    assert read(book, "a.xlsx", expect=["id", "term"]).frame.rows() == [("2", "x")]
    assert read(book, "a.xlsx", sheet="terms").frame.rows() == [("2", "x")]
    with pytest.raises(BadFile, match="Did you mean 'Works'"):
        read(book, "a.xlsx", sheet="Work")


def opendocument(rows=""):
    cell = '<table:table-row><table:table-cell office:value-type="{}" office:{}/></table:table-row>'
    rows = cell.format("string", 'string-value="year"') + cell.format("float", 'value="1922"') + rows
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="one">{rows}</table:table>')
    return file.getvalue()


def test_opendocument_is_read(read):
    assert read(opendocument(), "a.ods").frame.to_dicts() == [{"year": "1922"}]


@pytest.mark.parametrize("far", ["CT1000000", "WQK6001", "C1048576"])
def test_a_stray_cell_is_named_and_only_a_filled_one_counts(read, far):
    def saved(**given):
        book, file = openpyxl.load_workbook(io.BytesIO(workbook(Works=[["id", "n"], [1, 2]], Rough=[]))), io.BytesIO()
        book["Rough"].append(["id", "size"])
        for name, value in given.items():
            setattr(book["Rough"][far], name, value)
        book.save(file)
        return file.getvalue()

    with pytest.raises(OverLimit, match=f"'Rough' of a.xlsx has a stray cell at {far},"):
        read(saved(value="x"), "a.xlsx", sheet="Rough")
    assert read(saved(value="x"), "a.xlsx").frame.rows() == [("1", "2")]
    assert read(saved(number_format="0.0"), "a.xlsx", sheet="Rough").frame.columns == ["id", "size"]


def test_a_stray_cell_in_opendocument_is_named(read):
    gap = '<table:table-cell table:number-columns-repeated="97"/>'
    empty = f'<table:table-row table:number-rows-repeated="999997">{gap}</table:table-row>'
    stray = f'<table:table-row>{gap}<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    assert read(opendocument(empty), "a.ods").frame.height == 1
    with pytest.raises(OverLimit, match="stray cell at CT1000000,"):
        read(opendocument(empty + stray), "a.ods")


def test_a_cell_merged_over_rows_belongs_to_each(read):
    book = workbook("A2:A3", one=[["group", "term"], ["Mining", "Pit"], [None, "Cage"], [None, "Quay"]])
    assert read(book, "a.xlsx").frame["group"].to_list() == ["Mining", "Mining", None]


A, B = '{"id": "a", "size": 1.10}', '{"id": "b", "size": 1e3}'


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"[{A}, {B}]", "a.json"),
        (f"{A}\n\n{B}\n", "a.jsonl"),
        (f"{A}\n{B}\n", "a.json"),
        (f'{{"count": 2, "links": [{{"to": "x"}}], "data": {{"items": [{A}, {B}]}}}}', "a.json"),
        (f'{{"meta": {{"id": "x"}}, "data": {{"id": "y", "items": [{A}, {B}]}}}}', "a.json"),
        ('{"a": {"size": 1.10}, "b": {"size": 1e3}}', "a.json"),
        ('{"columns": ["id", "size"], "data": [["a", 1.10], ["b", 1e3]]}', "a.json"),
    ],
)
def test_json_records_are_found(read, text, name):
    table = read(gzip.compress(text.encode()), name + ".gz", expect=["id", "size"])
    assert table.frame.to_dicts() == [{"id": "a", "size": "1.10"}, {"id": "b", "size": "1e3"}]


SCALARS = st.sampled_from(
    ["1.10", "-0", "-12", "9" * 15, "1E+3", "9" * 30, "1e999", "true", "null", '"\\"y\\": 5"', '" "']
)


@given(st.lists(st.tuples(*[SCALARS | st.text(max_size=5).map(json.dumps) | st.none()] * 2), min_size=1, max_size=4))
def test_json_lines_and_an_array_give_the_same_table(read, pairs):
    entries = [[label + it for label, it in zip(('"x y": ', '"y":'), pair, strict=True) if it] for pair in pairs]
    records = [f"{{{', '.join(row)}}}" for row in entries]
    lines, array = read("\n".join(records) + "\n", "a.jsonl"), read(f"[{','.join(records)}]", "a.json")
    assert lines.frame.columns == array.frame.columns
    assert (lines.frame.to_dicts(), lines.rows.to_list()) == (array.frame.to_dicts(), array.rows.to_list())


def test_a_last_row_is_skipped_only_if_it_really_is_the_total(read):
    table = read("name;count\nPit;1,5\nQuay;2\nTotal;3,5\n")
    assert (table.rows.to_list(), table.notes) == ([2, 3], ("Skipped the totals in row 4.",))
    assert read("name,count\nEsso,1\nShell,2\nTotal,7\n").frame.height == 3


def test_nested_values_are_flattened(read):
    records = [{"by": [{"name": "é"}, {"name": "b"}], "tags": [1], "on": True}, {"by": {"name": "c"}, "tags": []}]
    table = read("\n\n".join(map(json.dumps, records)), "a.jsonl")
    assert table.frame.to_dict(as_series=False) == {
        "by.name": ['["é", "b"]', "c"],
        "tags": ["1", None],
        "on": ["true", None],
    }
    assert table.rows.to_list() == [1, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{A}\n{B[:-1]}", "line 2"),
        ('{"a": {"x": 1}, "a": {"x": 2}}', "'a' twice"),
        ("[" * 100_000, "too deeply"),
        ('[{"a": "\\ud83d"}]', "half of a character"),
        ("3", "one value"),
    ],
    ids=range(5),
)
def test_bad_json_is_explained(read, text, cause):
    with pytest.raises(BadFile, match=cause):
        read(text, "a.json")


def test_tate_reads_as_the_csv_module_reads_it(shared_data):
    path = shared_data / "tate" / "artworks.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    frame = read_table(path, Settings()).frame
    assert frame.columns == header
    assert frame.rows() == [tuple(cell if cell.strip() else None for cell in row) for row in rows]


@pytest.mark.parametrize(("name", "concepts"), [("uk-sic-2007-structure", 1187), ("uk-soc-2020-volume1", 551)])
def test_publishers_workbooks_have_a_row_for_each_concept(shared_data, name, concepts):
    assert read_table(shared_data / "taxonomies" / f"{name}.xlsx", Settings()).frame.height == concepts
