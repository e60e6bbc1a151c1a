"""Going through a long history. A query costs much the same for one small change as for hundreds together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, chain

import polars as pl

from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.packing import pack, unpack_together
from kinpath.graph.schema import TABLES, Table
from kinpath.graph.store import REVISION, Packed, Recorded, Store, Stretch

_FETCHED_TOGETHER = 64
_STRETCH_CHARACTERS = 4_000_000


def stretches(store: Store, revisions: Sequence[int], tables: Sequence[Table] = TABLES) -> Iterator[Stretch]:
    """The changes with these revisions, in that order, with only the rows of `tables`."""
    return (unpack_together(group, tables) for group in _grouped(fetched(store, revisions)))


def scrubbed_history(store: Store, last: Recorded, scrub: Callable[[Stretch], Stretch]) -> Iterator[Packed]:
    """The store's history and then `last`, as `scrub` leaves them. Rows that it leaves alone are not packed again."""
    for group in _grouped(chain(fetched(store, range(1, last.entry.revision)), [pack(last)])):
        before = unpack_together(group)
        after = scrub(before)
        if len(group) == 1:  # It may be so large that comparing would cost more than packing.
            altered = {group[0].entry.revision}
        else:
            altered = revisions_in(ChangeSet.between(before.changes.removed, after.changes.removed))
            altered |= revisions_in(ChangeSet.between(before.changes.added, after.changes.added))
        changes = by_revision(of_revisions(after.changes, altered))
        for old, entry in zip(group, after.entries, strict=True):
            if entry.revision in altered:
                yield pack(Recorded(entry, changes[entry.revision], old.whole))
            else:
                yield Packed(entry, old.text, old.whole)


def revisions_in(changes: ChangeSet) -> set[int]:
    """Of a stretch's rows, as in the next two."""
    return {revision for _, frame in (*changes.removed, *changes.added) for revision in frame[REVISION].unique()}


def of_revisions(changes: ChangeSet, revisions: Iterable[int]) -> ChangeSet:
    wanted = pl.col(REVISION).is_in(list(revisions))
    sides = (changes.removed, changes.added)
    return ChangeSet(*(Graph({table: frame.filter(wanted) for table, frame in side}) for side in sides))


def by_revision(changes: ChangeSet) -> defaultdict[int, ChangeSet]:
    """Each change by itself. One that has no rows is empty."""
    frames: dict[int, list[dict[Table, pl.DataFrame]]] = defaultdict(lambda: [{}, {}])
    for place, side in enumerate((changes.removed, changes.added)):
        for table, frame in side:
            for (revision,), rows in frame.partition_by(REVISION, as_dict=True, include_key=False).items():
                frames[revision][place][table] = rows
    return defaultdict(ChangeSet, {revision: ChangeSet(*map(Graph, sides)) for revision, sides in frames.items()})


def fetched(store: Store, revisions: Sequence[int]) -> Iterator[Packed]:
    """The changes with these revisions, in that order. Only a few parts, or one large change, are read at a time."""
    for some in batched(revisions, _FETCHED_TOGETHER, strict=False):
        counts = defaultdict(int, store.part_counts(some))
        for run in _runs(some, counts.__getitem__, _FETCHED_TOGETHER):
            yield from store.packed(run)


def _grouped(history: Iterable[Packed]) -> Iterator[list[Packed]]:
    """A change that is large, or is not kept whole, goes alone."""
    return _runs(history, lambda it: len(it.text) if it.whole else _STRETCH_CHARACTERS, _STRETCH_CHARACTERS)


def _runs[Item](items: Iterable[Item], weigh: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Each run weighs at most `most`, or has one item."""
    run: list[Item] = []
    total = 0
    for item in items:
        weight = weigh(item)
        if run and total + weight > most:
            yield run
            run, total = [], 0
        run.append(item)
        total += weight
    if run:
        yield run
