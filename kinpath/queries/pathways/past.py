"""Past pathways as arrays. A person is a row of the collection, and an action is its place among the sorted ids."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from kinpath.kernels import Floats, Ints, Mask, rows_of, spread
from kinpath.queries.pathways.rows import successions

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNDATED = np.iinfo(np.int32).max
MOST_ORDERED = 100
"""Only so many actions at the start of one pathway say which comes before which, since pairs grow as the square."""


@dataclass(frozen=True, eq=False)
class Counts:
    """For each person, how often something held of each action, or of each ordered pair of actions."""

    by_person: "csr_array"
    shape: tuple[int, ...]

    @staticmethod
    def of(people: int, actions: int, person: Ints, *which: Ints) -> "Counts":
        from scipy.sparse import csr_array

        shape = (actions,) * len(which)
        cells = np.ravel_multi_index(which, shape) if len(person) else person
        return Counts(csr_array((np.ones(len(person)), (person, cells)), shape=(people, actions ** len(which))), shape)

    @cached_property
    def everyone(self) -> Floats:
        total: Floats = self.by_person.sum(axis=0).reshape(self.shape)
        return total

    def among(self, rows: Ints) -> Floats:
        table = self.by_person  # read directly, since SciPy takes longer to slice a few rows than to add them up
        starts = table.indptr[rows]
        entries = spread(starts, table.indptr[rows + 1] - starts)
        totals = np.bincount(table.indices[entries], table.data[entries], table.shape[1])
        return totals.astype(np.float64, copy=False).reshape(self.shape)

    def apart_from(self, row: int | None) -> Floats:
        return self.everyone if row is None else self.everyone - self.among(np.array([row], np.int32))


@dataclass(frozen=True, eq=False)
class Past:
    people: int
    actions: int
    steps: pl.DataFrame
    """Each step's `person`, `action`, `start` and `end` in days, `ongoing`, `cost` and `outcome`, in order."""

    @cached_property
    def firsts(self) -> pl.DataFrame:
        """The first time that each `person` took each `action`, in order. Those taken together share a `stage`."""
        firsts = self.steps.group_by("person", "action").agg(pl.col("start").min())
        firsts = firsts.sort("person", "start", "action", nulls_last=True)
        run = pl.struct("person", "start").rle_id().cast(pl.Int32)
        stage = (
            pl.when(pl.col("start").is_null())
            .then(UNDATED)
            .otherwise(pl.col("run") - pl.col("run").min().over("person"))
        )
        return firsts.with_columns(run=run).select("person", "action", stage=stage)

    @cached_property
    def owners(self) -> Ints:
        return self.firsts["person"].to_numpy()

    @cached_property
    def members(self) -> Ints:
        return self.firsts["action"].to_numpy()

    @cached_property
    def stages(self) -> Ints:
        return self.firsts["stage"].to_numpy()

    @cached_property
    def offsets(self) -> Ints:
        """A person's entries in `owners`, `members` and `stages` run from their offset to the next."""
        return np.searchsorted(self.owners, np.arange(self.people + 1)).astype(np.int32)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def walkers(self) -> Ints:
        """The people who have a pathway."""
        return rows_of(self.sizes > 0)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """The entries of these people in order, and for each the place of its person in `rows`."""
        sizes = self.sizes[rows]
        places = np.repeat(np.arange(len(rows), dtype=np.int32), sizes)
        return spread(self.offsets[rows], sizes), places

    def only(self, people: Mask) -> "Past":
        return Past(self.people, self.actions, self.steps.filter(people[self.steps["person"].to_numpy()]))

    @cached_property
    def taken(self) -> Counts:
        return Counts.of(self.people, self.actions, self.owners, self.members)

    @cached_property
    def successions(self) -> pl.DataFrame:
        return successions(self.steps)

    def waits(self, earlier: int, later: int, apart_from: int | None) -> Floats:
        """The days between the two actions, each time that someone else took the one next after the other."""
        pairs, people, days = self._waits
        span = slice(*np.searchsorted(pairs, np.arange(2) + earlier * self.actions + later))
        waits: Floats = days[span][people[span] != apart_from]
        return waits

    @cached_property
    def _waits(self) -> list[np.ndarray]:
        pair = pl.col("earlier").cast(pl.Int64) * self.actions + pl.col("later")
        return [column.to_numpy() for column in self.successions.select(pair, "person", "wait").sort("earlier")]

    @cached_property
    def followed(self) -> Counts:
        """`[a, b]`: b started next after a."""
        return self._counted(self.successions)

    @cached_property
    def before(self) -> Counts:
        """`[a, b]`: a was first taken at any time before b was."""
        return self._counted(self._pairs.filter(pl.col("stage") < pl.col("stage_right")))

    @cached_property
    def together(self) -> Counts:
        """`[a, b]`: the two were first taken at the same time."""
        return self._counted(self._pairs.filter(pl.col("stage") == pl.col("stage_right")))

    @property
    def _pairs(self) -> pl.DataFrame:
        early = np.arange(len(self.owners)) - self.offsets[self.owners] < MOST_ORDERED
        dated = self.firsts.filter(early & (self.stages != UNDATED))
        return dated.rename({"action": "earlier"}).join(dated.rename({"action": "later"}), on="person")

    def _counted(self, pairs: pl.DataFrame) -> Counts:
        return Counts.of(self.people, self.actions, *(pairs[it].to_numpy() for it in ("person", "earlier", "later")))

    @cached_property
    def spent(self) -> pl.DataFrame:
        """The `days` and the `cost` that each `person` spent on each `action`, over all their repeats of it.

        `days` is null while any of those steps is ongoing, and `cost` if any has none.
        """
        each = self.steps.with_columns(days=pl.when(~pl.col("ongoing")).then(pl.col("end") - pl.col("start")))
        whole = (pl.when(pl.col(it).null_count() == 0).then(pl.col(it).sum()).alias(it) for it in ("days", "cost"))
        return each.group_by("person", "action").agg(*whole)

    def medians(self, column: str) -> Floats:
        """For each action, the median of a column of `spent`; NaN if nobody's is known."""
        found, medians = self.spent.group_by("action").agg(pl.col(column).median()), np.full(self.actions, np.nan)
        medians[found["action"].to_numpy()] = found[column].to_numpy()
        return medians.round(6)
