"""Which concepts and records each small change names, so that listing the history of one need not read them all."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kinpath.curation.visibility import ends_of
from kinpath.graph.changes import ChangeSet
from kinpath.graph.schema import CONCEPT, EPISODE, RECORD
from kinpath.graph.store import Store

_MOST_ROWS = 500


@dataclass(frozen=True, slots=True)
class Mentioned:
    """Keys. An episode stands for its record."""

    concepts: frozenset[str]
    records: frozenset[str]


_kept: WeakKeyDictionary[Store, tuple[int, dict[int, Mentioned | None]]] = WeakKeyDictionary()


class Mentions:
    """Each change is read once in a process, until an erasure or a restore rewrites the history."""

    def __init__(self, store: Store) -> None:
        self._store, self.rewrites = store, store.version().rewrites
        if (kept := _kept.get(store)) is None or kept[0] != self.rewrites:
            kept = _kept[store] = self.rewrites, {}
        self._known = kept[1]

    def of(self, revision: int) -> Mentioned | None:
        """None for a large change."""
        if revision not in self._known:
            self._known[revision] = _mentioned(self._store.recorded(revision).changes)
        return self._known[revision]


def _mentioned(changes: ChangeSet) -> Mentioned | None:
    if len(changes.removed) + len(changes.added) > _MOST_ROWS:
        return None
    named = [
        (node, key)
        for table, frame in (*changes.removed, *changes.added)
        for column, node in ends_of(table).items()
        for key in frame[column]
    ]
    return Mentioned(
        frozenset(key for node, key in named if node is CONCEPT),
        frozenset(
            key if node is RECORD else key.rpartition("/")[0] for node, key in named if node in (RECORD, EPISODE)
        ),
    )
