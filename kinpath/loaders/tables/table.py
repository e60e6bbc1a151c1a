"""A table that has been read, and how its columns are named."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from kinpath.errors import BadFile, unknown
from kinpath.numerals import Mark, read_either_way, shown_marks
from kinpath.settings import Settings
from kinpath.words import caseless

_FILLER = re.compile(r"[ _-]")
_PATTERN = re.compile(r"\*|\^.*\$")


def column_key(name: str) -> str:
    """A column's name without regard to case, spaces, underscores or hyphens."""
    return _FILLER.sub("", caseless(name))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text, exactly as written. An empty or blank cell is null."""

    name: str
    """The file's name, for messages."""
    frame: pl.DataFrame
    rows: pl.Series
    """Each row's number in a spreadsheet; in JSON Lines its line, and in JSON its place in the list."""
    notes: tuple[str, ...] = ()
    """What was skipped or assumed."""
    delimiter: str | None = None

    def has(self, name: str) -> bool:
        return bool(self._called(name))

    def column(self, name: str) -> str:
        """The header that `name` means, whatever its case, spacing or underscores."""
        found = self._called(name)
        if not found:
            raise BadFile(f"{self.name}: {unknown('column', name, self.frame.columns)}")
        if len(found) > 1:
            raise BadFile(f"{self.name}: {name!r} could be the column {found[0]!r} or {found[1]!r}. Spell it exactly.")
        return found[0]

    def _called(self, name: str) -> list[str]:
        headers = self.frame.columns
        return [name] if name in headers else [header for header in headers if column_key(header) == column_key(name)]

    @cached_property
    def decimal_hint(self) -> Mark | None:
        """The decimal mark for a column that has only numbers like `1.234`, or None if the file leaves it in doubt."""
        step = max(1, self.frame.height // 2000)
        sample = self.frame.gather_every(step)
        marked = sample.select(pl.all().str.contains("[.,．，]").any()).row(0)
        columns = [cells for cells, has_mark in zip(sample, marked, strict=True) if has_mark]
        shown = [marks for cells in _of_numbers(columns) if any(marks := shown_marks(cells))]
        point, comma = any(marks[0] for marks in shown), any(marks[1] for marks in shown)
        doubtful = "".join(marks[2] or "" for marks in shown)
        if self.delimiter in (",", None):  # here "1,2" is as likely a list as a number
            return None if comma else "."
        if point or comma:
            return None if point and comma else "." if point else ","
        usual: Mark = "," if self.delimiter == ";" else "."
        return None if ",."[usual == ","] in doubtful else usual


def _of_numbers(columns: Sequence[pl.Series]) -> Iterator[pl.Series]:
    """Those of `columns` that hold mostly numbers. They are read in one call, which costs more than its cells do."""
    if columns:
        numbers = read_either_way(pl.concat(columns, rechunk=True))
        for place, cells in enumerate(columns):
            if 2 * numbers.slice(place * len(cells), len(cells)).count() > cells.count():
                yield cells


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the caller of `read_table` asked for."""

    name: str
    settings: Settings
    expect: Sequence[str]
    sheet: str | None
    header_row: int | None

    @cached_property
    def wanted(self) -> frozenset[str]:
        return frozenset(map(column_key, self.expect))

    def hits(self, names: Iterable[str]) -> int:
        """How many of the expected columns are among `names`."""
        return len(self.wanted.intersection(map(column_key, names))) if self.wanted else 0

    def enforce_cells(self, rows: int, columns: int) -> None:
        what = f"The number of cells in {self.name} (at least {rows:,} rows by {columns:,} columns)"
        self.settings.enforce("max_table_cells", rows * columns, what)


def blanks_to_null(frame: pl.DataFrame) -> pl.DataFrame:
    cells = [pl.nth(index) for index in range(frame.width)]
    return frame.select(pl.when(cell.str.strip_chars_start() != "").then(cell) for cell in cells)


def distinct_names(headers: Sequence[str], notes: list[str]) -> list[str]:
    """The headers with tidy spacing, and a number after each repeat.

    Polars takes `*` or `^...$` for a pattern, even as the name of a series, so such a header is held with a space after
    it. Names are matched without regard to spaces, and `write_table` drops it.
    """
    tidy = [" ".join(header.split()) for header in headers]
    taken, last, names = set(tidy), dict[str, int](), []
    for header in tidy:
        name = header
        if header in last:
            while name in taken:
                last[header] += 1
                name = f"{header} {last[header]}"
            taken.add(name)
            notes.append(f"Another column is also headed {header!r}; it is read as {name!r}.")
        last.setdefault(header, 1)
        names.append(f"{name} " if _PATTERN.fullmatch(name) else name)
    return names


def listed(numbers: Sequence[int]) -> str:
    """`row 3`, or `rows 3, 9 and 2 more`."""
    shown = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
    return f"row{'s' * (len(numbers) > 1)} {shown}"
