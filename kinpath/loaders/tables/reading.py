"""Choosing the reader for a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from kinpath.errors import BadFile
from kinpath.loaders.files import decode, extension, read_bytes
from kinpath.loaders.tables.delimited import read_delimited
from kinpath.loaders.tables.nested import read_json
from kinpath.loaders.tables.other_formats import LOOKED_AT, refuse_other_formats
from kinpath.loaders.tables.table import Reading, Table
from kinpath.loaders.tables.workbooks import read_workbook
from kinpath.settings import Settings

JSON_LINES = (".jsonl", ".ndjson")
TAB_SEPARATED = (".tsv", ".tab")

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_FENCED = re.compile(r"```\w*[ \t]*(?=[\r\n])(.*[\r\n])```\s*", re.DOTALL)


def read_table(
    path: Path | str,
    settings: Settings,
    *,
    expect: Sequence[str] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read delimited text, a workbook, JSON or JSON Lines, gzipped or not, as columns of text.

    `expect` names the columns that the caller wants. They help to find the sheet, the delimiter and the header; one
    that is absent is no error until `Table.column` asks for it. `sheet` names a sheet, or the path of a list in JSON.
    `header_row` counts from 1.
    """
    name, kind = Path(path).name, extension(path)
    if header_row is not None and header_row < 1:
        raise BadFile(f"`header_row` counts from 1, so it cannot be {header_row}.")
    reading = Reading(name=name, settings=settings, expect=expect, sheet=sheet, header_row=header_row)

    # The content counts for more than the name: many systems call their tab-separated export .xls.
    data = read_bytes(path, settings)
    refuse_other_formats(path, data[:LOOKED_AT].decode("latin-1"))
    if data.startswith(_WORKBOOK_STARTS):
        return read_workbook(data, reading)
    text, used = decode(data, name, encoding=encoding)
    del data
    refuse_other_formats(path, text)  # UTF-16 shows what it is only now
    if fenced := _FENCED.fullmatch(text):  # copied from a chat or a README
        text = fenced[1]

    notes = []
    if encoding is None and used == "cp1252":
        notes.append("It is not UTF-8, so it is read as Windows-1252. If letters look wrong, save it as UTF-8.")
    if kind in (".json", *JSON_LINES) or (kind not in (".csv", *TAB_SEPARATED) and _JSON.match(text)):
        return read_json(text, reading, notes, lines=kind in JSON_LINES)
    table = read_delimited(text, reading, notes, delimiter=delimiter, usual="\t" if kind in TAB_SEPARATED else ",")
    if (
        table.frame.width == 1
        and kind not in (".csv", ".txt", "", *TAB_SEPARATED)
        and not reading.hits(table.frame.columns)
    ):
        raise BadFile(f"{name} has no columns that can be told apart. Save it as CSV, XLSX or JSON.")
    return table


def read_by_recipe(path: Path, settings: Settings, recipe: BaseModel, *, expect: Sequence[str]) -> Table:
    """`read_table`, with what a table of a recipe says of how its file was saved."""
    options = recipe.model_dump(include={"sheet", "header_row", "delimiter", "encoding"})
    return read_table(path, settings, expect=expect, **options)
