"""Links between positions in compressed rows, and the searches over them. Every search ends, even on a cycle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kinpath.kernels import Floats, Ints, kernel


def ints(values: ArrayLike) -> Ints:
    """`values` in the one layout that the kernels are compiled for."""
    return np.require(values, np.int32, ("C", "W"))


def offsets_of(sources: Ints, size: int) -> Ints:
    """Where the run of each position below `size` starts once `sources` is sorted, and where the last one ends."""
    offsets = np.zeros(size + 1, np.int32)
    np.cumsum(np.bincount(sources, minlength=size), out=offsets[1:])
    return offsets


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Position `p` links to `members[offsets[p]:offsets[p + 1]]`, ascending. A link with no cost of its own has NaN."""

    offsets: Ints
    members: Ints
    costs: Floats

    @staticmethod
    def of(size: int, sources: Ints, targets: Ints, costs: Floats) -> Adjacency:
        order = np.argsort(sources.astype(np.int64) * size + targets)
        return Adjacency(offsets_of(sources, size), targets[order], costs[order])

    def __getitem__(self, position: int) -> Ints:
        return self.members[self.offsets[position] : self.offsets[position + 1]]

    @property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def sources(self) -> Ints:
        """Where each link starts."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), self.counts)

    def inverse(self) -> Adjacency:
        return Adjacency.of(len(self.offsets) - 1, self.members, self.sources, self.costs)

    def hops(self, starts: ArrayLike) -> Ints:
        """The fewest links from any of `starts` to each position, or -1. A start of -1 is skipped."""
        hops = np.full(len(self.offsets) - 1, -1, np.int32)
        _spread(self.offsets, self.members, self._checked(starts), hops, np.empty_like(hops))
        return hops

    def totals(self, offsets: Ints, members: Ints, counts: Ints) -> Ints:
        """For each position, the sum of `counts` over the sets that hold it or lead to it."""
        if len(offsets) != len(counts) + 1 or offsets[-1] > len(members):
            raise ValueError("Each set needs a count, and a run of members.")
        totals = np.zeros(len(self.offsets) - 1, np.int32)
        scratch = np.full_like(totals, -1), np.empty_like(totals)
        _total(self.offsets, self.members, ints(offsets), self._checked(members), ints(counts), totals, *scratch)
        return totals

    def _checked(self, positions: ArrayLike) -> Ints:
        checked = ints(positions).ravel()
        if checked.max(initial=-1) >= len(self.offsets) - 1:
            raise IndexError(f"There is no position {checked.max()}.")
        return checked


@kernel
def _spread(offsets: Ints, members: Ints, starts: Ints, hops: Ints, queue: Ints) -> None:
    head = tail = 0
    for start in starts:
        if start >= 0 and hops[start] < 0:
            hops[start] = 0
            queue[tail] = start
            tail += 1
    while head < tail:
        position = queue[head]
        head += 1
        for link in range(offsets[position], offsets[position + 1]):
            member = members[link]
            if hops[member] < 0:
                hops[member] = hops[position] + 1
                queue[tail] = member
                tail += 1


@kernel
def _total(
    offsets: Ints, members: Ints, sets: Ints, starts: Ints, counts: Ints, totals: Ints, seen_by: Ints, stack: Ints
) -> None:
    for group in range(len(counts)):
        height = 0
        for index in range(sets[group], sets[group + 1]):
            start = starts[index]
            if start >= 0 and seen_by[start] != group:
                seen_by[start] = group
                stack[height] = start
                height += 1
        while height:
            height -= 1
            position = stack[height]
            totals[position] += counts[group]
            for link in range(offsets[position], offsets[position + 1]):
                member = members[link]
                if seen_by[member] != group:
                    seen_by[member] = group
                    stack[height] = member
                    height += 1
