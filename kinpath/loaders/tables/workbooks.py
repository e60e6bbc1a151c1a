"""Excel and OpenDocument workbooks, with each cell as the text that a person would have typed."""

import io
import zipfile
import zlib
from datetime import date, datetime, time, timedelta
from itertools import compress

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kinpath.errors import BadFile, OverLimit, unknown
from kinpath.loaders.files import enforce_size
from kinpath.loaders.tables.extents import check_excel_sheet, check_ods_sheets
from kinpath.loaders.tables.grid import TOP_ROWS, filled, find_header, no_header, to_table
from kinpath.loaders.tables.table import Reading, Table, column_key


def read_workbook(data: bytes, reading: Reading) -> Table:
    excel, merges = None, True
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            enforce_size(sum(part.file_size for part in archive.infolist()), reading.name, reading.settings)
            if "content.xml" in archive.namelist():
                check_ods_sheets(archive, reading)
                merges = False  # calamine cannot list OpenDocument's merged cells
            else:
                excel = archive
        return _read(CalamineWorkbook.from_filelike(io.BytesIO(data)), excel, reading, merges=merges)
    # The last two are how `zipfile` refuses an unknown compression and a password.
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        if "cells requested" in str(error):
            raise OverLimit(
                f"A sheet of {reading.name} spans more than 100 million cells. Delete any stray cell far from the "
                "table, or save it as CSV."
            ) from None
        raise BadFile(
            f"{reading.name} cannot be opened as a workbook ({error}). "
            "Save it from your spreadsheet as XLSX or CSV, without a password."
        ) from None


def _read(book: CalamineWorkbook, excel: zipfile.ZipFile | None, reading: Reading, *, merges: bool) -> Table:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    choices = names
    if (asked := reading.sheet) is not None:
        choices = [asked] if asked in names else [name for name in names if column_key(name) == column_key(asked)]
        if not choices:
            raise BadFile(f"{reading.name}: {unknown('sheet', asked, names)}")

    best: tuple[tuple[int, bool], CalamineSheet, int] | None = None
    for name in choices:
        if excel:
            check_excel_sheet(excel, name, reading)
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        if sheet.end is None:
            continue
        reading.enforce_cells(sheet.end[0] + 1, sheet.end[1] + 1)
        rows = sheet.to_python(skip_empty_area=False, nrows=max(TOP_ROWS, reading.header_row or 0))
        top = [[_typed(value) for value in row] for row in rows]
        if (header := find_header(top, reading)) is None:
            continue
        # A cover sheet has one column of prose, or nothing under its heading.
        merit = reading.hits(top[header]), len(filled(top[header])) > 1 and header + 1 < len(top)
        if best is None or merit > best[0]:
            best = merit, sheet, header
        if merit == (len(reading.wanted), True):
            break
    if best is None:
        raise no_header(reading)

    _, sheet, header = best
    notes = []
    if asked is None and (others := [name for name in names if name != sheet.name]):
        notes.append(f"Read the sheet {sheet.name!r}, not {', '.join(map(repr, others))}. Set `sheet` for another.")
    return to_table(_grid(sheet, header, notes, merges=merges), header, reading.name, notes)


def _grid(sheet: CalamineSheet, header: int, notes: list[str], *, merges: bool) -> pl.DataFrame:
    rows = sheet.to_python(skip_empty_area=False)
    merged = sheet.merged_cell_ranges if merges else None
    tall = [(top, left, end) for (top, left), (end, _) in merged or () if header < top < end]
    used = [row.count("") < len(row) for row in rows]
    for top, left, end in tall:
        for index in range(top + 1, min(end + 1, len(rows))):
            if used[index] and left < len(rows[top]):
                rows[index][left] = rows[top][left]
    if tall:
        notes.append("A cell merged over several rows is read as the value of each.")
    # One stray cell can stretch a sheet over millions of empty ones, so only rows and columns in use are converted.
    places = pl.select(pl.when(pl.Series(used)).then(pl.Series(used).cum_sum() - 1)).to_series()
    return pl.DataFrame(
        pl.Series(f"c{place}", list(map(_typed, values)), pl.String).gather(places)
        for place, values in enumerate(zip(*compress(rows, used), strict=True))
        if values.count("") < len(values)
    )


def _typed(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the binary noise in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).lower()
