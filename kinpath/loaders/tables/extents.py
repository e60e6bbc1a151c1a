"""How far a sheet's filled cells reach. This is found first, because loading it takes memory for empty ones too."""

from collections.abc import Iterator
from zipfile import ZipFile

import polars as pl

from kinpath.errors import OverLimit
from kinpath.loaders.documents.xml import parse_xml
from kinpath.loaders.tables.table import Reading
from kinpath.settings import MEGABYTE

_ALWAYS_READ = 2_000_000
_MOST_STRETCH = 8
"""Past `_ALWAYS_READ` cells, a sheet may span this many times its rows in use by its columns in use."""

_EXCEL_CELL = r"""r=["'][A-Z]{1,3}[0-9]{1,9}["'](?:[^<>]*[^<>/])?>\s*<(?:[a-z0-9]+:)?(?:[vf]|is)[ >]"""
_ODS_TAG = r"<table:(?:table|table-row|table-cell|covered-table-cell)(?:\s[^>]*)?/?>"


def check_excel_sheet(archive: ZipFile, sheet: str, reading: Reading) -> None:
    if (part := _part_of(archive, sheet)) is None:
        return
    places = pl.DataFrame(schema={"letters": pl.String, "row": pl.Int64})
    kept = [places]  # one cell of each row and of each column
    for found in _matches(archive, part, _EXCEL_CELL):
        cells = pl.DataFrame({"letters": found.str.extract("[A-Z]+", 0), "row": found.str.extract("[0-9]+", 0)})
        kept += [cells.unique(axis).cast(places.schema) for axis in places.columns]
    cells = pl.concat(kept)
    numbers = {letters: _number(letters) for letters in cells["letters"].unique()}
    cells = cells.select("row", column=pl.col("letters").replace_strict(numbers, return_dtype=pl.Int64))
    _check(cells, cells["row"].n_unique(), len(numbers), f"The sheet {sheet!r}", reading)


def check_ods_sheets(archive: ZipFile, reading: Reading) -> None:
    """Every sheet, because opening such a workbook loads them all."""
    tag = pl.col("tag")
    repeats = tag.str.extract(r"""number-(?:rows|columns)-repeated=["']([0-9]{1,9})""").cast(pl.Int64).fill_null(1)
    parts = [
        found.to_frame("tag").select(
            sheet=tag.str.contains(r"^<table:table[\s/>]"),
            line=tag.str.starts_with("<table:table-row"),
            filled=tag.str.contains("value-type=", literal=True),
            repeats=repeats,
        )
        for found in _matches(archive, "content.xml", _ODS_TAG)
    ]
    if not parts:
        return
    line, repeats = pl.col("line"), pl.col("repeats")
    tags = pl.concat(parts).with_columns(pl.col("sheet").cum_sum(), within=line.cum_sum())
    cells = tags.with_columns(
        row=(repeats * line).cum_sum().over("sheet"),
        column=(repeats * ~line).cum_sum().over("within"),
        height=repeats.first().over("within"),
    ).filter("filled")
    for (number,), its in cells.group_by("sheet", maintain_order=True):
        rows = int(its.unique("row")["height"].sum())
        columns = int(its.group_by("column").agg(repeats.max())["repeats"].sum())
        _check(its, rows, columns, f"Sheet {number}", reading)


def _check(cells: pl.DataFrame, rows: int, columns: int, sheet: str, reading: Reading) -> None:
    """`cells` has the `row` and `column` of the farthest filled cells. `rows` and `columns` count those in use."""
    if cells.is_empty():
        return
    height, width = cells.select(pl.max("row", "column")).row(0)
    if height * width > max(_ALWAYS_READ, _MOST_STRETCH * rows * columns):
        row, column = cells.sort("row" if height * columns > width * rows else "column").select("row", "column").row(-1)
        raise OverLimit(
            f"{sheet} of {reading.name} has a stray cell at {_letters(column)}{row}, far from the rest, which "
            f"stretches it over {height * width:,} cells. Delete that cell, or move it next to the table."
        )
    reading.enforce_cells(height, width)


def _matches(archive: ZipFile, part: str, pattern: str) -> Iterator[pl.Series]:
    """What `pattern` finds in the XML, some megabytes at a time."""
    with archive.open(part) as stream:
        rest = b""
        while chunk := stream.read(4 * MEGABYTE):
            whole, end, after = (rest + chunk).rpartition(b"</")
            rest = end + after
            yield pl.Series([whole.decode("latin-1")]).str.extract_all(pattern)[0]


def _part_of(archive: ZipFile, sheet: str) -> str | None:
    """The file in an XLSX archive that holds `sheet`."""
    names = {name.lower(): name for name in archive.namelist()}
    book, links = names.get("xl/workbook.xml"), names.get("xl/_rels/workbook.xml.rels")
    if not book or not links:
        return None
    targets = {link.get("Id"): link.get("Target", "") for link in parse_xml(archive.read(links))}
    for entry in parse_xml(archive.read(book)).iterfind("{*}sheets/{*}sheet"):
        if entry.get("name") == sheet:
            target = next((targets.get(id, "") for key, id in entry.items() if key.endswith("}id")), "")
            return names.get(f"xl/{target.lower().lstrip('/').removeprefix('xl/')}")
    return None


def _number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
