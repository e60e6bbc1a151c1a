"""Past pathways as arrays. A person is a row of the collection, and an action is its place among the sorted ids."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
lazy from scipy.sparse import csr_array

from kinpath.kernels import Floats, Ints, Mask, rows_of, spread
from kinpath.queries.pathways.rows import successions

UNDATED = np.iinfo(np.int32).max
MOST_ORDERED = 100
"""Only so many actions at the start of one pathway say which comes before which, since pairs grow as the square."""
type _Sparse = csr_array  # A dataclass reads its annotations, and only an alias leaves SciPy unloaded.


class Tally(ABC):
    """How often something held of each action, or of each ordered pair of actions."""

    @abstractmethod
    def among(self, rows: Ints) -> Floats: ...

    @property
    @abstractmethod
    def everyone(self) -> Floats: ...

    def apart_from(self, row: int | None) -> Floats:
        return self.everyone if row is None else self.everyone - self.among(np.array([row], np.int32))


@dataclass(frozen=True, eq=False)
class Counts(Tally):
    by_person: _Sparse
    shape: tuple[int, ...]

    @staticmethod
    def of(people: int, actions: int, person: Ints, *which: Ints) -> Counts:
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


@dataclass(frozen=True, eq=False)
class Pairs(Tally):
    """`[a, b]`: one person took both, at stages that `compare` holds of. Counted when asked, since pairs are many."""

    actions: int
    offsets: Ints
    members: Ints
    stages: Ints
    compare: Callable[[Ints, Ints], Mask]

    @cached_property
    def everyone(self) -> Floats:
        return self.among(np.arange(len(self.offsets) - 1, dtype=np.int32))

    def among(self, rows: Ints) -> Floats:
        starts = self.offsets[rows]
        sizes = np.minimum(self.offsets[rows + 1] - starts, MOST_ORDERED)
        cells = [np.empty(0, np.int32)]
        for size in np.unique(sizes):
            entries = starts[sizes == size, None] + np.arange(size)
            actions, stages = self.members[entries][:, None], self.stages[entries][:, None]
            counted = self.compare(stages.swapaxes(1, 2), stages) & (stages != UNDATED)
            cells.append((actions.swapaxes(1, 2) * self.actions + actions)[counted])
        return np.bincount(np.concatenate(cells), minlength=self.actions**2).reshape(self.actions, -1).astype(float)


@dataclass(frozen=True, eq=False)
class Past:
    people: int
    actions: int
    steps: pl.DataFrame
    """Each step's `person`, `action`, `start` and `end` in days, `ongoing`, `cost` and `outcome`, in order."""

    @cached_property
    def firsts(self) -> pl.DataFrame:
        """The first time that each `person` took each `action`, in order. Those taken together share a `stage`."""
        ordered = self.steps.select("person", "start", "action").sort(pl.all(), nulls_last=True)
        firsts = ordered.filter((pl.col("person").cast(pl.Int64) * self.actions + pl.col("action")).is_first_distinct())
        run = firsts.select(pl.struct("person", "start").rle_id().cast(pl.Int32)).to_series().to_numpy()
        opening = np.maximum.accumulate(run * (np.diff(firsts["person"].to_numpy(), prepend=-1) > 0))
        stage = np.where(firsts["start"].is_null().to_numpy(), UNDATED, run - opening)
        return firsts.select("person", "action", stage=pl.Series(stage, dtype=pl.Int32))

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

    def only(self, people: Mask) -> Past:
        return Past(self.people, self.actions, self.steps.filter(people[self.steps["person"].to_numpy()]))

    def of(self, rows: Ints) -> Past:
        """As if these, in order, were the only people."""
        places = np.full(self.people, -1, np.int32)
        places[rows] = np.arange(len(rows))
        people = places[self.steps["person"].to_numpy()]
        return Past(len(rows), self.actions, self.steps.with_columns(person=people).filter(people >= 0))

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
        pairs = (self.successions[it].to_numpy() for it in ("person", "earlier", "later"))
        return Counts.of(self.people, self.actions, *pairs)

    @cached_property
    def before(self) -> Pairs:
        """`[a, b]`: a was first taken at any time before b was."""
        return Pairs(self.actions, self.offsets, self.members, self.stages, np.less)

    @cached_property
    def together(self) -> Pairs:
        """`[a, b]`: the two were first taken at the same time."""
        return Pairs(self.actions, self.offsets, self.members, self.stages, np.equal)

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
