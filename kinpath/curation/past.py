"""The rows of past changes: in full, and as one reader may see them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kinpath.access import Principal
from kinpath.curation.collections.lives import Lives
from kinpath.curation.mentions import Mentions
from kinpath.curation.stored import stored
from kinpath.curation.subjects import Subject
from kinpath.curation.visibility import made_from_values, visible_changes, without_gone
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CONCEPT, SCHEME, TABLES, Table
from kinpath.graph.store import Store
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SCHEME_TABLES

COLLECTION_TABLES = tuple(table for table in TABLES if table not in SCHEME_TABLES)


class Past:
    """Up to the revision of the whole `snapshot`."""

    def __init__(self, store: Store, snapshot: Snapshot, principal: Principal) -> None:
        self.store, self.snapshot, self.principal = store, snapshot, principal
        self.seen = snapshot.seen_by(principal)
        self.entries = {it.revision: it for it in store.history() if it.revision <= snapshot.revision}

    def _later_than(self, revision: int, subject: Subject, wanted: Graph) -> Iterator[ChangeSet]:
        """The later changes that may have touched the `wanted` rows, which are about `subject`; oldest first."""
        entry, tables = self.entries[revision], [table for table, _ in wanted]
        schemes = {*entry.schemes} if wanted.only(*SCHEME_TABLES) else set()
        collections = {*entry.collections} if wanted.only(*COLLECTION_TABLES) else set()
        for later in self.entries.values():
            shared = schemes & {*later.schemes} or collections & {*later.collections}
            if later.revision > revision and shared and subject.may_be_in(self._mentions.of(later.revision)):
                yield self.store.recorded(later.revision, tables).changes

    def changes(self, revision: int, subject: Subject | None = None, tables: Sequence[Table] = TABLES) -> ChangeSet:
        """A change in full. A large one keeps only the identities of its rows, so their values are those that the
        next change to touch them replaced, or else those held now."""
        recorded, subject = self.store.recorded(revision, tables), subject or Subject()
        changes = subject.part_of(recorded.changes)
        if recorded.whole or not changes.added:
            return changes
        wanted, found = changes.added, Graph()
        for later in self._later_than(revision, subject, wanted):
            if replaced := later.removed.matching(wanted):
                wanted, found = wanted.without(replaced), found + replaced
        return ChangeSet(changes.removed, found + stored(self.snapshot, wanted))

    def _visible(self, changes: ChangeSet, revision: int) -> ChangeSet:
        if changes and not self.principal.sees_everything and self._endings:
            collections, endings = self._gone_since(revision)
            changes = without_gone(changes, collections, [self._gone_with[ending] for ending in endings])
        return changes and visible_changes(changes, self.principal, self.snapshot)

    def _gone_since(self, revision: int) -> tuple[tuple[str, ...], tuple[int, ...]]:
        """Those of its collections that are gone, and the revisions from it on at which schemes went with any."""
        endings = tuple(ending for ending in self._endings if ending >= revision and self.entries[ending].schemes)
        return tuple(self.lives.gone(self.entries[revision])), endings

    @cached_property
    def _endings(self) -> tuple[int, ...]:
        return self.lives.endings

    @cached_property
    def lives(self) -> Lives:
        return Lives(self.entries.values())

    @cached_property
    def _gone_with(self) -> dict[int, Graph]:
        """By the revision that removed a collection, the schemes and concepts that went with it and were as private."""
        return {
            ending: made_from_values(self.store.recorded(ending, (SCHEME, CONCEPT)).changes)
            for ending in self._endings
            if self.entries[ending].schemes
        }

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self.store)
