"""Which concepts and records each small change names, so that listing the history of one need not read them all."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kinpath.curation.visibility import ends_of
from kinpath.graph.packing import unpack_together
from kinpath.graph.schema import CONCEPT, EPISODE, RECORD
from kinpath.graph.store import REVISION, Store, Stretch
from kinpath.graph.stretches import fetched, of_revisions

_MOST_ROWS = 500
_READ_TOGETHER = 128


@dataclass(frozen=True, slots=True)
class Mentioned:
    """Keys. An episode stands for its record."""

    concepts: frozenset[str]
    records: frozenset[str]


_kept: WeakKeyDictionary[Store, tuple[int, dict[int, Mentioned | None]]] = WeakKeyDictionary()


class Mentions:
    """Each change is read once in a process, until an erasure or a restore rewrites the history."""

    def __init__(self, store: Store) -> None:
        version = store.version()
        self._store, self._latest, self.rewrites = store, version.revision, version.rewrites
        if (kept := _kept.get(store)) is None or kept[0] != self.rewrites:
            kept = _kept[store] = self.rewrites, {}
        self._known = kept[1]

    def of(self, revision: int) -> Mentioned | None:
        """None for a large change."""
        if revision not in self._known:
            self._read_around(revision)
        return self._known[revision]

    def reading(self) -> Iterator[None]:
        """Read the changes that have not been read yet, newest first, pausing after each batch."""
        for revision in range(self._latest, 0, -1):
            if revision not in self._known:
                self._read_around(revision)
                yield

    def _read_around(self, revision: int) -> None:
        start = revision - (revision - 1) % _READ_TOGETHER
        stop = min(start + _READ_TOGETHER, max(revision, self._latest) + 1)
        unread = [each for each in range(start, stop) if each not in self._known]
        counts = self._store.part_counts(unread)
        short = [each for each in unread if counts.get(each, 1) == 1]
        small = [it for it in fetched(self._store, short) if it.whole]
        self._known.update(dict.fromkeys(unread) | _mentioned(unpack_together(small, identities=True)))


def _mentioned(stretch: Stretch) -> dict[int, Mentioned]:
    sizes: Counter[int] = Counter()
    for _, frame in (*stretch.changes.removed, *stretch.changes.added):
        sizes.update(frame[REVISION].to_list())
    small = [entry.revision for entry in stretch.entries if sizes[entry.revision] <= _MOST_ROWS]
    changes = stretch.changes if len(small) == len(stretch.entries) else of_revisions(stretch.changes, small)
    concepts: dict[int, set[str]] = defaultdict(set)
    records: dict[int, set[str]] = defaultdict(set)
    for table, frame in (*changes.removed, *changes.added):
        for column, node in ends_of(table).items():
            if node in (CONCEPT, RECORD, EPISODE):
                named = concepts if node is CONCEPT else records
                for revision, key in zip(frame[REVISION].to_list(), frame[column].to_list(), strict=True):
                    named[revision].add(key.rpartition("/")[0] if node is EPISODE else key)
    return {revision: Mentioned(frozenset(concepts[revision]), frozenset(records[revision])) for revision in small}
