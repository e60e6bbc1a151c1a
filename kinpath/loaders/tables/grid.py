"""Finding the table in a grid of cells: its header, under any title, and its rows and columns that hold something."""

import math
import re
from collections.abc import Sequence

import polars as pl

from kinpath.errors import BadFile
from kinpath.loaders.tables.table import Reading, Table, blanks_to_null, distinct_names, listed
from kinpath.numerals import Mark, read_numbers

TOP_ROWS = 200
"""How many rows are looked at to find the header."""

Row = Sequence[str]

_MARKS: tuple[Mark, ...] = (".", ",")
_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+]?[0-9][0-9.,:/ -]*")
_PERIOD = re.compile(r"(?:19|20)[0-9]{2}(?:[-/. ][0-9]{2}){0,2}")


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell.strip()]


def find_header(top: Sequence[Row], reading: Reading) -> int | None:
    """The index of the header among the first rows, or None if there is none."""
    if reading.header_row is not None:
        index = reading.header_row - 1
        return index if index < len(top) and filled(top[index]) else None
    used = [index for index, row in enumerate(top) if filled(row)]
    if not used:
        return None
    header = _below_titles(top, used)
    if reading.hits(top[header]) < len(reading.wanted):
        named = max([header, *used], key=lambda index: reading.hits(top[index]))
        # A record may happen to hold a word such as "title": one name among many proves nothing.
        if named < header or 2 * reading.hits(top[named]) > len(reading.wanted):
            return named
    return header


def _below_titles(top: Sequence[Row], used: Sequence[int]) -> int:
    """The first row that is not a title. A title has fewer cells than a row of names further down."""
    sizes = [len(filled(top[index])) for index in used]
    for place, (index, size) in enumerate(zip(used, sizes, strict=True)):
        wider = next((later for later in range(place + 1, len(used) - 1) if sizes[later] > size), None)
        if wider is None:
            return index
        row, below = top[index], top[used[wider]]
        names = _only_names(below)
        if size == 1:
            unnamed_index = len(row) == 2 and not row[0].strip() and wider == place + 1 == used[wider] - used[0]
            one_column = 2 * sum(len(top[later]) > 1 for later in used[wider:]) <= len(used) - wider
            title = not unnamed_index and not one_column
        else:
            set_apart = used[wider] - index > wider - place and wider - place < 10
            narrow = 2 * size < sizes[wider] and wider - place < 10
            remark = row[0].startswith("#") or row[0].rstrip().endswith(":")
            title = names and (set_apart or narrow or remark or _groups_columns(top, index))
        if not title:
            return index
    return used[0]


def _only_names(row: Row) -> bool:
    """Whether the row has no numbers, other than a run of years or months such as heads a wide table."""
    numbers = [cell.strip() for cell in row if _NUMBER.fullmatch(cell)]
    periods = len(numbers) > 5 and all(map(_PERIOD.fullmatch, numbers)) and numbers == sorted(set(numbers))
    return periods or not numbers


def _groups_columns(top: Sequence[Row], index: int) -> bool:
    """Whether the row heads groups of columns: it has gaps, the next has none, and numbers start only after that."""
    row, following, after = top[index : index + 3]
    gaps = bool(row[0].strip()) and len(filled(row)) < len(row) <= len(filled(following))
    return gaps and any(map(_NUMBER.fullmatch, after))


def no_header(reading: Reading) -> BadFile:
    if reading.header_row is not None:
        return BadFile(f"Row {reading.header_row} of {reading.name} is empty. Correct `header_row`, or leave it out.")
    return BadFile(f"{reading.name} is empty. It needs a row of column names, then a row for each record.")


def to_table(grid: pl.DataFrame, header: int, name: str, notes: list[str], delimiter: str | None = None) -> Table:
    """The table under the row at index `header`. The grid starts at the file's row 1, and calls column A `c0`."""
    grid = blanks_to_null(grid)
    used = grid.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    if titles := (used.head(header).arg_true() + 1).to_list():
        notes.append(f"The header is row {header + 1}; skipped {listed(titles)} above it.")

    body, keep = grid.slice(header + 1), used.slice(header + 1)
    heads = dict(zip(grid.columns, grid.row(header), strict=True))
    named = {column: head for column, head in heads.items() if head is not None}
    if len(named) > 1:
        same = [
            pl.col(column).str.strip_chars("\ufeff ").eq_missing(head and head.strip("\ufeff "))
            for column, head in heads.items()
        ]
        if body.select(same[grid.columns.index(next(iter(named)))].any()).item():
            repeats = body.select(pl.all_horizontal(same)).to_series()
            if repeats.any():
                notes.append(f"Skipped the header again in {listed((repeats.arg_true() + header + 2).to_list())}.")
                keep &= ~repeats

    columns = {}
    for cells in body:
        if cells.name in named:
            columns[cells.name] = named[cells.name]
        elif cells.null_count() < len(cells):
            place = int(cells.name[1:]) + 1
            columns[cells.name] = f"column {place}"
            notes.append(f"Column {place} has no header; it is read as 'column {place}'.")
    frame = body.select(list(columns)).filter(keep)
    frame.columns = distinct_names(list(columns.values()), notes)
    rows = (keep.arg_true().cast(pl.Int64) + header + 2).alias("row")
    if _ends_in_totals(frame):
        notes.append(f"Skipped the totals in row {rows[-1]}.")
        frame, rows = frame.head(-1), rows.head(-1)
    return Table(name, frame, rows, tuple(notes), delimiter)


def _ends_in_totals(frame: pl.DataFrame) -> bool:
    """Whether the last row's only word is "Total" or the like, and one of its numbers is its column's sum."""
    if frame.height < 3:
        return False
    last = [cell for cell in frame.row(-1) if cell]
    if not _TOTAL.fullmatch(last[0]) or not all(any(map(str.isdigit, cell)) for cell in last[1:]):
        return False
    columns = (read_numbers(cells, mark) for cells in frame if cells[-1] for mark in _MARKS)
    return any(cells[-1] and math.isclose(cells[-1], cells.head(-1).sum(), abs_tol=0.005) for cells in columns)
