"""The distinct values of a field, as arrays. A value's position here is its code."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
import polars as pl

from kinpath.graph.frames import FEW
from kinpath.kernels import Floats, Ints, Mask, rows_of, spread


class Values(Protocol):
    @property
    def known(self) -> Mask:
        """For each code, whether it stands for a value rather than for a missing one."""

    def joined(self, more: Self) -> Self:
        """These values, keeping their codes, and then `more`."""


@dataclass(frozen=True, eq=False)
class Points:
    """Values that are each a few numbers, such as a start and an end."""

    axes: Floats
    """A row for each of the numbers and a column for each code. NaN means missing."""

    @staticmethod
    def of(*axes: pl.Series) -> Points:
        return Points(np.stack([axis.cast(pl.Float64).to_numpy() for axis in axes]))

    @cached_property
    def known(self) -> Mask:
        known: Mask = ~np.isnan(self.axes[0])
        return known

    def joined(self, more: Points) -> Points:
        return Points(np.concatenate([self.axes, more.axes], axis=1))


@dataclass(frozen=True, eq=False)
class TermSets:
    """Values that are each a set of terms: `members[offsets[code]:offsets[code + 1]]`, as places in `vocabulary`."""

    offsets: Ints
    members: Ints
    repeats: Ints
    """How often each member occurred in its cell."""
    vocabulary: pl.Series

    @staticmethod
    def of(pieces: pl.Series, term: Callable[[str], str | None] | None = None) -> TermSets:
        """The sets made from a list of `pieces` for each code, each piece standing for `term(piece)` if any."""
        pairs = exploded(pieces)
        distinct, places = encode(pairs["piece"])
        if term:
            distinct = pl.Series([term(piece) or None for piece in distinct], dtype=pl.String)
        vocabulary = distinct.drop_nulls().unique().sort()
        members = places_in(vocabulary, distinct)[places]
        kept = members >= 0
        return TermSets.paired(pairs["owner"].to_numpy()[kept], members[kept], len(pieces), vocabulary)

    @staticmethod
    def paired(owners: Ints, members: Ints, count: int, vocabulary: pl.Series) -> TermSets:
        """The `count` sets in which each of `owners` has the one of `members` that stands beside it."""
        entries, repeats = np.unique(owners.astype(np.int64) << 32 | members, return_counts=True)
        offsets = np.searchsorted(entries >> 32, np.arange(count + 1))
        return TermSets(offsets.astype(np.int32), entries.astype(np.int32), repeats.astype(np.int32), vocabulary)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def known(self) -> Mask:
        return self.sizes > 0

    @cached_property
    def owners(self) -> Ints:
        """The code that each entry of `members` belongs to."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    def span(self, code: int) -> slice:
        return slice(self.offsets[code], self.offsets[code + 1])

    def terms(self, code: int) -> Ints:
        return self.members[self.span(code)]

    def entries(self, codes: Ints) -> tuple[Ints, Ints]:
        """Each term of each of `codes`: the code's place in `codes`, and the term."""
        sizes = self.offsets[codes + 1] - self.offsets[codes]
        owners = np.repeat(np.arange(len(codes), dtype=np.int32), sizes)
        return owners, self.members[spread(self.offsets[codes], sizes)]

    def holding(self, terms: Mask) -> Mask:
        """For each code, whether it has any of the `terms`."""
        found = np.zeros(len(self.sizes), np.bool_)
        found[self.owners[terms[self.members]]] = True
        return found

    def joined(self, more: TermSets) -> TermSets:
        places = places_in(self.vocabulary, more.vocabulary)
        new = places < 0
        places[new] = len(self.vocabulary) + np.arange(new.sum())
        return TermSets(
            np.concatenate([self.offsets, more.offsets[1:] + self.offsets[-1]]),
            np.concatenate([self.members, places[more.members]]),
            np.concatenate([self.repeats, more.repeats]),
            pl.concat([self.vocabulary, more.vocabulary.filter(new)], rechunk=True) if new.any() else self.vocabulary,
        )


def exploded(pieces: pl.Series) -> pl.DataFrame:
    """A row for each `piece` of each list, with the list's position as its `owner`."""
    lists = pieces.alias("piece").to_frame().with_row_index("owner")
    return lists.filter(pl.col("piece").list.len() > 0).explode("piece").drop_nulls()


def encode(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct `cells`, null included, and the place of each cell among them."""
    distinct = cells.unique(maintain_order=True)
    return distinct, places_in(distinct, cells)


def places_in(distinct: pl.Series, wanted: pl.Series) -> Ints:
    """Where each of `wanted` stands in `distinct`, or -1."""
    if len(wanted) <= FEW:
        near = np.arange(len(distinct)) if len(distinct) <= FEW else _holding(distinct, wanted)
        known = dict(zip(distinct[near].to_list(), near.tolist(), strict=True))
        return np.array([known.get(text, -1) for text in wanted.to_list()], np.int32)
    places = distinct.alias("text").to_frame().with_row_index("place")
    if len(wanted) * 16 < len(distinct):  # a scan is quicker than hashing a large vocabulary for a few terms
        places = places[_holding(distinct, wanted)]
    found = wanted.alias("text").to_frame().join(places, on="text", how="left", nulls_equal=True, maintain_order="left")
    return found["place"].cast(pl.Int32).fill_null(-1).to_numpy(writable=True)


def _holding(distinct: pl.Series, wanted: pl.Series) -> Ints:
    return rows_of(distinct.is_in(wanted.implode(), nulls_equal=True).to_numpy())
