"""What can be seen of one column: the words of its header, and the shape of its cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from kinpath.loaders.records.habits import DITTOS, FORMULA_ERRORS
from kinpath.numerals import read_either_way
from kinpath.queries.similarity.fields.base import NO_VALUE
from kinpath.words import folded

SAMPLE = 3_000
FEW_ROWS = 50
"""Below this many values, that none repeats says little."""
_PLACEHOLDERS = (
    *(word for word in NO_VALUE if word != "none"),
    *("untitled", "no title", "title not known", "title unknown", "blank", "not recorded", "not stated"),
    *("not specified", "unspecified", "not applicable", "not available", "missing", "no data", "tbc", "tbd", "--"),
    *("unidentified", "prefer not to say", "-999", "-9999"),
    *("date not known", "date unknown", "no date", "undated", "n.d."),
    *DITTOS,
    *FORMULA_ERRORS,
)
_HEADER_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


@dataclass(frozen=True, eq=False)
class Header:
    name: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(map(folded, _HEADER_WORD.findall(self.name)))

    def called(self, words: str) -> bool:
        """Whether the header has any of these space-separated words, or the plural of one."""
        wanted = set(words.split())
        return any(word in wanted or word.removesuffix("s") in wanted for word in (*self.words, "".join(self.words)))

    def ends_in(self, words: str) -> bool:
        return bool(self.words) and self.words[-1] in words.split()


class Samples:
    """The samples of a table's columns. Each is measured for all at once, as a call costs more than its cells do."""

    def __init__(self) -> None:
        self._samples: list[pl.Series] = []
        self._means: dict[str, dict[int, float]] = {}

    def add(self, sample: pl.Series) -> int:
        self._samples.append(sample)
        return len(self._samples) - 1

    @cached_property
    def _runs(self) -> pl.DataFrame:
        runs = (it.rle().struct.unnest().with_columns(place=place) for place, it in enumerate(self._samples))
        return pl.concat(runs, rechunk=True)

    def mean(self, place: int, name: str, measure: Callable[[pl.Series], pl.Series]) -> float:
        """The mean over one sample of the `measure` that is known by `name`."""
        if name not in self._means:
            total = (pl.col("measured").cast(pl.Int64) * pl.col("len")).sum()
            measured = self._runs.with_columns(measured=measure(self._runs["value"]))
            self._means[name] = dict(measured.group_by("place").agg(total / pl.col("len").sum()).iter_rows())
        return self._means[name].get(place, 0.0)


@dataclass(frozen=True, eq=False)
class Column(Header):
    cells: pl.Series
    """Every row's cell, trimmed."""
    placeholders: tuple[str, ...]
    """The ways in which this column says that it has no value."""
    filled: int
    distinct: int
    """How many values it has, and how many that differ."""
    sample: pl.Series
    """Some values in order, as common here as in the column, and the same whatever the order of the rows."""
    _samples: Samples
    _place: int

    @property
    def variety(self) -> float:
        """1 if no value repeats, and near 0 if a few are shared by every row."""
        return self.distinct / max(self.filled, 1)

    def share(self, pattern: str) -> float:
        return self._samples.mean(self._place, pattern, lambda values: values.str.contains(pattern))

    @property
    def numeric(self) -> float:
        """The share of the values that are numbers."""
        return self._samples.mean(self._place, "numeric", lambda values: read_either_way(values).is_not_null())

    @property
    def length(self) -> float:
        """The mean number of words in a value."""
        return self._samples.mean(self._place, "length", lambda values: values.str.count_matches(r"\S+"))

    @property
    def addresses(self) -> bool:
        return self.share(r'^(?i)(\[\s*")?https?://') >= 0.8


def columns_of(frame: pl.DataFrame) -> list[Column]:
    frame = frame.select(pl.all().str.strip_chars())
    cell = pl.all().drop_nulls().unique(maintain_order=True)
    said = frame.select(cell.filter(cell.str.to_lowercase().str.strip_chars("[]()").is_in(_PLACEHOLDERS)).implode())
    samples, columns = Samples(), []
    for cells, found in zip(frame, said.row(0), strict=True):
        values = cells.drop_nulls()
        if found and values.n_unique() > len(found) and values.str.contains(r"^[A-Z]{2}$").all():
            found = []  # NA is Namibia, or North America
        if found:
            values = values.filter(~values.is_in(found))
        placeholders = tuple({text.lower(): text for text in sorted(found, reverse=True)}.values())[::-1]
        sample = values.sort().gather_every(len(values) // SAMPLE + 1)
        counts = len(values), values.n_unique()
        columns.append(Column(cells.name, cells, placeholders, *counts, sample, samples, samples.add(sample)))
    return columns


def fraction(chosen: pl.Series) -> float:
    return float(chosen.sum()) / max(len(chosen), 1)
