"""Writing a table in the format that its file's extension names."""

import io
import json
import re
from pathlib import Path
from typing import BinaryIO

import polars as pl
lazy import xlsxwriter

from kinpath.errors import BadFile
from kinpath.loaders.files import atomic_write, extension
from kinpath.loaders.tables.delimited import DELIMITERS
from kinpath.loaders.tables.formulas import escaped
from kinpath.loaders.tables.reading import JSON_LINES, TAB_SEPARATED

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_PLAIN_HEADER = re.compile(rf"(?!sep=)[^<%\ufeff{DELIMITERS}]*", re.IGNORECASE)


def write_table(frame: pl.DataFrame, path: Path | str) -> None:
    """Write CSV, TSV, JSON, JSON Lines or XLSX, gzipped if the name ends in `.gz`, all at once or not at all.

    No text becomes a formula in a spreadsheet. Outside JSON, a list is written as JSON array text, as it is read.
    """
    kind = extension(path)
    if kind not in (".csv", ".json", ".xlsx", *TAB_SEPARATED, *JSON_LINES):
        raise BadFile(
            f"Cannot tell which format {Path(path).name} is to be. End it in .csv, .tsv, .xlsx, .json or .jsonl."
        )
    with atomic_write(path) as file:
        if kind == ".xlsx":
            _write_workbook(_flat(frame), file)
            return
        # Polars writes to a file's descriptor, which would go around gzip.
        buffer = io.BytesIO()
        if kind == ".json":
            _plainly_named(frame).write_json(buffer)
        elif kind in JSON_LINES:
            _plainly_named(frame).write_ndjson(buffer)
        else:
            _write_delimited(_flat(frame), buffer, "\t" if kind in TAB_SEPARATED else ",")
        file.write(buffer.getbuffer())


def _plainly_named(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.rename(str.rstrip)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    def text(values: list[str] | None) -> str | None:
        return None if not values else values[0] if len(values) == 1 else json.dumps(values, ensure_ascii=False)

    return frame.with_columns(
        pl.Series(cells.name, [text(values) for values in cells.cast(pl.List(pl.String)).to_list()], pl.String)
        for cells in frame
        if cells.dtype == pl.List
    )


def _write_delimited(frame: pl.DataFrame, file: BinaryIO, delimiter: str) -> None:
    # The header is written as a row, since it needs the same escape.
    names = [f"c{place}" for place in range(frame.width)]
    header = pl.DataFrame([_plainly_named(frame).columns], schema=dict.fromkeys(names, pl.String), orient="row")
    body = pl.DataFrame([cells.cast(pl.String).alias(name) for cells, name in zip(frame, names, strict=True)])
    # Where the header alone would not show a reader the delimiter, quotes do.
    plain = frame.width > 1 and all(map(_PLAIN_HEADER.fullmatch, frame.columns))
    pl.concat([header, body]).select(escaped(pl.col(name)).alias(name) for name in names).write_csv(
        file,
        include_header=False,
        include_bom=_has_accents(header) or _has_accents(body),  # without it, Excel does not read UTF-8
        separator=delimiter,
        quote_style="necessary" if plain else "non_numeric",
    )


def _has_accents(frame: pl.DataFrame) -> bool:
    return any(cells.str.contains(r"[^\x00-\x7f]").any() for cells in frame)


def _write_workbook(frame: pl.DataFrame, file: BinaryIO) -> None:
    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS:
        raise BadFile(f"A sheet cannot hold {frame.height:,} rows by {frame.width:,} columns. Write CSV instead.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        # The text format keeps a cell such as 01 or =1+1 as text even after someone edits it.
        as_text = book.add_format({"num_format": "@"})
        for place, cells in enumerate(frame):
            values = cells if cells.dtype.is_numeric() else cells.cast(pl.String)
            for row, value in enumerate([cells.name.rstrip(), *values.to_list()]):
                if value is None:
                    continue
                if not isinstance(value, str):
                    sheet.write_number(row, place, value)
                elif len(value) > _CELL_CHARACTERS:
                    raise BadFile(f"Row {row + 1} of {cells.name!r} is too long for a sheet's cell. Write CSV instead.")
                elif value.startswith("<r>") and value.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
                    sheet.write_rich_string(row, place, value[0], value[1], value[2:], as_text)
                else:
                    sheet.write_string(row, place, value, as_text)
    file.write(buffer.getbuffer())
