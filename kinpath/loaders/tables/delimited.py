"""CSV and its relatives. Polars does the parsing, once the quoting is known to be regular and each row is counted."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kinpath.errors import BadFile
from kinpath.loaders.tables.formulas import unescaped
from kinpath.loaders.tables.grid import TOP_ROWS, filled, find_header, no_header, to_table
from kinpath.loaders.tables.table import Reading, Table, listed

DELIMITERS = ",;\t|"

_SAMPLE = 130_000  # characters; under the csv module's limit for one cell
_BLOCK = 1 << 18  # bytes
_DECLARED = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED = r'"[^"]*(?:""[^"]*)*"'


def read_delimited(text: str, reading: Reading, notes: list[str], *, delimiter: str | None, usual: str) -> Table:
    """Read `text`. `usual` is the delimiter that its extension suggests."""
    text = text.removesuffix("\x1a")  # the DOS end-of-file mark
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    delimiter = _checked(delimiter) if delimiter is not None else _find_delimiter(text, reading, usual)
    if not _is_regular(text, delimiter):
        text = _regularised(text, delimiter, reading.name)
    data = text.encode() if text.endswith("\n") else text.encode() + b"\n"

    shape = _shape(data, delimiter, reading)
    width = int(shape.cells.max())
    # With a header of our own, Polars gives every row of the file, empty or short, a row of the grid.
    names = delimiter.join(f"c{place}" for place in range(width)).encode()
    grid = pl.read_csv(names + b"\n" + data, separator=delimiter, infer_schema=False)
    grid = pl.DataFrame([unescaped(cells) for cells in grid])

    header = find_header(grid.head(max(TOP_ROWS, reading.header_row or 0)).fill_null("").rows(), reading)
    if header is None:
        raise no_header(reading)
    if len(shape.swallowing):
        notes.append(f"Check the quotes in {listed(shape.swallowing.tolist())}: one cell holds what look like rows.")
    table = to_table(grid, header, reading.name, notes, delimiter)
    _refuse_misfits(grid, header, shape, table)
    return table


def _checked(delimiter: str) -> str:
    delimiter = "\t" if delimiter.lower() in ("tab", "\\t") else delimiter
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter.isalnum() or delimiter in '"\r\n':
        raise BadFile(f'The delimiter cannot be {delimiter!r}. Give one punctuation mark, such as ";", or "tab".')
    return delimiter


def _find_delimiter(text: str, reading: Reading, usual: str) -> str:
    """The delimiter that gives the expected columns, and rows that agree with their header."""
    sample = text[:_SAMPLE]
    if not sample.strip(DELIMITERS + " \r\n"):
        return next((delimiter for delimiter in DELIMITERS if delimiter in sample), usual)

    def merit(delimiter: str) -> tuple[int, float, bool, int, bool]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
        top = list(islice(rows, max(TOP_ROWS, reading.header_row or 0)))
        header = find_header(top, reading)
        if header is None:
            return 0, 0, False, 0, delimiter == usual
        width, used = len(top[header]), [row for row in top if filled(row)]
        agreeing = sum(1 < len(row) <= width or 1 < width < len(row) > len(filled(row)) for row in used) / len(used)
        regular = _is_regular(sample, delimiter) or _is_regular(sample + '"', delimiter)
        if width == 1:  # one column: the delimiter that leaves its cells whole
            return reading.hits(top[header]), 0, regular and all(len(row) == 1 for row in used), 1, delimiter == usual
        return reading.hits(top[header]), agreeing, regular, width, delimiter == usual

    return max(DELIMITERS, key=merit)


def _regular_cell(delimiter: str) -> str:
    return rf'(?:{_QUOTED}|[^"\r\n\x{ord(delimiter):02x}]*)'


def _is_regular(text: str, delimiter: str) -> bool:
    """Whether quotes and line ends are as RFC 4180 has them. Polars misreads anything else without a word."""
    if '"' not in text and "\r" not in text:
        return True
    cell = _regular_cell(delimiter)
    return bool(pl.Series([text]).str.contains(rf"\A{cell}(?:(?:\x{ord(delimiter):02x}|\r?\n){cell})*\z").item())


def _regularised(text: str, delimiter: str, name: str) -> str:
    """`text` with inch marks and other stray quotes quoted, no padding around quotes, and no bare CR as a line end."""
    mark = rf"\x{ord(delimiter):02x}"
    padding = "" if delimiter == " " else " *"
    cell = re.compile(
        rf"(?P<regular>(?:{_regular_cell(delimiter)}(?:{mark}|\r?\n)){{1,500}})"
        rf"|(?:{padding}(?P<quoted>{_QUOTED}){padding}|(?P<loose>[^\r\n{mark}]*))(?P<end>{mark}|\r\n?|\n|\Z)"
    )

    def mend(match: re.Match[str]) -> str:
        if match["regular"]:
            return match[0]
        loose, end = match["loose"] or "", "\n" if match["end"] == "\r" else match["end"]
        if loose.lstrip(" ").startswith('"') and loose.count('"') % 2:
            line = len(re.findall(r"\r\n?|\n", text[: match.start()])) + 1
            raise BadFile(
                f"{name}, line {line}: the quote that opens {loose[:40]!r} is not closed at the end of its cell. "
                'Close it, and write any quote inside the cell twice ("").'
            )
        return (match["quoted"] or ('"' + loose.replace('"', '""') + '"' if '"' in loose else loose)) + end

    return cell.sub(mend, text)


@dataclass(frozen=True)
class _Shape:
    cells: NDArray[np.int32]
    """How many cells each row has."""
    swallowing: NDArray[np.intp]
    """The rows that span lines, and would be whole rows line by line if their quotes were only text."""


def _shape(data: bytes, delimiter: str, reading: Reading) -> _Shape:
    """Measuring takes many times the memory of the text, so it goes a block of rows at a time, up to the limit."""
    cells, swallowing, rows, width, start = [], [], 0, 0, 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        quotes = data.count(b'"', start, end)
        while quotes % 2:  # that line ended inside a cell
            further = data.index(b"\n", data.index(b'"', end)) + 1
            quotes, end = quotes + data.count(b'"', end, further), further
        block = _measure(data[start:end], delimiter)
        cells.append(block.cells)
        swallowing.append(block.swallowing + rows)
        rows, width, start = rows + len(block.cells), max(width, int(block.cells.max())), end
        reading.enforce_cells(rows, width)
    return _Shape(np.concatenate(cells), np.concatenate(swallowing))


def _measure(data: bytes, delimiter: str) -> _Shape:
    codes = np.frombuffer(data, np.uint8)
    quotes, breaks, marks = (np.flatnonzero(codes == ord(character)) for character in ('"', "\n", delimiter))
    last_lines = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)
    ends = breaks[last_lines]
    quoted_marks = np.append(0, np.cumsum(np.diff(np.searchsorted(marks, quotes).reshape(-1, 2))))
    all_marks = np.searchsorted(marks, ends)
    between = np.diff(all_marks - quoted_marks[np.searchsorted(quotes, ends) // 2], prepend=0)
    lines = np.diff(last_lines, prepend=-1)
    swallowing = (lines > 1) & (between > 1) & (np.diff(all_marks, prepend=0) == lines * between)
    return _Shape((between + 1).astype(np.int32), np.flatnonzero(swallowing) + 1)


def _refuse_misfits(grid: pl.DataFrame, header: int, shape: _Shape, table: Table) -> None:
    """Refuse a row with more cells than the header: a delimiter in its text has shifted the cells after it."""
    rows, width = table.rows.to_numpy(), int(shape.cells[header])
    if grid.width == width or not len(rows):
        return
    cells = shape.cells[rows - 1]
    spilled = grid.select(pl.any_horizontal(pl.nth(range(width, grid.width)).str.strip_chars() != "")).to_series()
    # Some programs end every row with a delimiter, so empty extra cells are suspect only where they are unusual.
    misfit = spilled.fill_null(False).to_numpy()[rows - 1] | (cells > max(width, np.bincount(cells).argmax()))
    if misfit.any():
        raise BadFile(
            f"{table.name}, {listed(rows[misfit].tolist())}: {cells[misfit][0]} cells, but the header in row "
            f"{header + 1} has {width}. Put quotes around text that holds {table.delimiter!r}, or name the extra "
            "column. If that is not the header or the delimiter, set `header_row` or `delimiter` in the recipe."
        )
