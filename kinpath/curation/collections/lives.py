"""Telling apart, from the history alone, the collections that have had one name."""

from collections.abc import Iterable

from kinpath.curation.collections.deleting import KIND as DELETION
from kinpath.graph.store import Entry


class Lives:
    """A collection's life is known by the revision that first made it. Undoing its end goes on with the same life."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        """`entries` are the whole history, oldest first."""
        self._of: dict[tuple[int | None, str], int] = {}
        self._latest: dict[str, int] = {}
        self._living: set[str] = set()
        self._starts: set[tuple[int | None, str]] = set()
        self._ends: list[tuple[int, str]] = []
        for entry in entries:
            for name in entry.collections:
                self._follow(entry, name)

    def _follow(self, entry: Entry, name: str) -> None:
        if name not in self._living:
            self._latest[name] = self._of.get((entry.undoes, name), entry.revision)
            self._living.add(name)
            self._starts.add((entry.revision, name))
        elif entry.kind == DELETION or (entry.undoes, name) in self._starts:
            self._living.remove(name)
            self._ends.append((entry.revision, name))
        self._of[entry.revision, name] = self._latest[name]

    def is_latest(self, revision: int | None, name: str) -> bool:
        """Whether that revision changed the last collection to have had the name."""
        return (revision, name) in self._of and self._of[revision, name] == self._latest[name]

    def gone(self, entry: Entry) -> list[str]:
        """Those of the entry's collections that no longer exist, even if others now have their names."""
        return [name for name in entry.collections if self._is_gone(entry.revision, name)]

    def beyond_undo(self, entry: Entry) -> list[str]:
        """Those that are gone, unless the entry is what removed one and its name is still free."""
        return [name for name in self.gone(entry) if name in self._living or (entry.revision, name) not in self._ends]

    @property
    def endings(self) -> tuple[int, ...]:
        """The revisions that removed the collections that are still gone."""
        return tuple(revision for revision, name in self._ends if self._is_gone(revision, name))

    def _is_gone(self, revision: int, name: str) -> bool:
        return name not in self._living or not self.is_latest(revision, name)
