"""The history as one reader may see it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from kinpath.access import Principal, Role
from kinpath.curation import editing
from kinpath.curation.collections.lives import Lives
from kinpath.curation.difference import Difference, difference, without_bookkeeping
from kinpath.curation.mentions import Mentions
from kinpath.curation.stored import stored
from kinpath.curation.subjects import Subject
from kinpath.curation.visibility import (
    made_from_values,
    records_in_sight,
    sight,
    visible_changes,
    without_gone,
)
from kinpath.errors import BadInput, NotFound
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CONCEPT, RECORD, SCHEME, TABLES, Table
from kinpath.graph.store import Entry, Store
from kinpath.paging import Page, id_in
from kinpath.queries.later import Later
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SCHEME_TABLES

MOST_CITED = 5
_COLLECTION_TABLES = tuple(table for table in TABLES if table not in SCHEME_TABLES)


@dataclass(frozen=True, kw_only=True)
class HistoryEntry:
    revision: int
    author: str | None
    """None, and the comment empty, for a reader with no token."""
    time: str
    kind: str
    summary: str
    comment: str
    undoes: int | None
    _difference: Later[Difference] = field(repr=False, compare=False)

    @property
    def difference(self) -> Difference:
        """Of the scheme, concept, collection or record that was asked about."""
        return self._difference.get()


class _CountedLater(Page[HistoryEntry]):
    """For a reader who sees only part of the graph, counting means looking into every change, which can wait."""

    _count: Later[int]

    def __init__(self, nodes: tuple[HistoryEntry, ...], count: Later[int], has_next_page: bool) -> None:
        last_id = str(nodes[-1].revision) if nodes else None
        vars(self).update(nodes=nodes, _count=count, has_next_page=has_next_page, last_id=last_id)

    @property
    def total_count(self) -> int:
        return self._count.get()


_ANSWERS: WeakKeyDictionary[Snapshot, dict[object, Any]] = WeakKeyDictionary()
"""By view, each entry's difference, whose labels are that view's."""
_GLANCES: WeakKeyDictionary[Store, dict[object, Any]] = WeakKeyDictionary()
"""Whether each entry shows, and its counts. Every page needs them, and they last while the same things show."""
_MOST_REMEMBERED = 20_000
_Answer = TypeVar("_Answer")


class History:
    """Up to the revision of the whole `snapshot`."""

    def __init__(self, store: Store, snapshot: Snapshot, principal: Principal) -> None:
        self.store, self.snapshot, self.principal = store, snapshot, principal
        self.seen = snapshot.seen_by(principal)
        self.entries = {it.revision: it for it in store.history() if it.revision <= snapshot.revision}

    def _later_than(self, revision: int, subject: Subject, wanted: Graph) -> Iterator[ChangeSet]:
        """The later changes that may have touched the `wanted` rows, which are about `subject`; oldest first."""
        entry, tables = self.entries[revision], [table for table, _ in wanted]
        schemes = {*entry.schemes} if wanted.only(*SCHEME_TABLES) else set()
        collections = {*entry.collections} if wanted.only(*_COLLECTION_TABLES) else set()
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

    def _visible(self, revision: int, subject: Subject, tables: Sequence[Table]) -> ChangeSet:
        changes = self.changes(revision, subject, tables)
        if changes and not self.principal.sees_everything and self.lives.endings:
            made = [rows for ending, rows in self._gone_with.items() if ending >= revision]
            changes = without_gone(changes, self.lives.gone(self.entries[revision]), made)
        return changes and visible_changes(changes, self.principal, self.snapshot)

    @cached_property
    def lives(self) -> Lives:
        return Lives(self.entries.values())

    @cached_property
    def _gone_with(self) -> dict[int, Graph]:
        """By the revision that removed a collection, the schemes and concepts that went with it and were as private."""
        return {
            ending: made_from_values(self.store.recorded(ending, (SCHEME, CONCEPT)).changes)
            for ending in self.lives.endings
            if self.entries[ending].schemes
        }

    def shows(self, entry: Entry, subject: Subject | None = None) -> bool:
        subject = subject or Subject()
        if subject.scheme is not None and subject.concept is None and subject.scheme not in entry.schemes:
            return False
        if subject.collection is not None and subject.collection not in entry.collections:
            return False
        if self.principal.sees_everything and subject.concept is None and subject.record is None:
            return True
        return subject.may_be_in(self._mentions.of(entry.revision)) and self._remembered(
            self._has_visible_rows, entry.revision, subject, lasting=True
        )

    def _has_visible_rows(self, revision: int, subject: Subject) -> bool:
        """The likeliest part is tried first: a record's own node, or the schemes, which are small and often public."""
        of_records = subject.record is not None or not self.entries[revision].schemes
        parts: list[Sequence[Table]] = [(RECORD,) if of_records else SCHEME_TABLES]
        if subject.scheme is None or subject.concept is not None:
            parts.append(_COLLECTION_TABLES)
        return any(without_bookkeeping(self._visible(revision, subject, tables)) for tables in parts)

    def _difference(self, revision: int, subject: Subject) -> Difference:
        return difference(self._visible(revision, subject, TABLES), self.seen)

    def _headline(self, revision: int, subject: Subject) -> str:
        return self._remembered(self._difference, revision, subject).headline

    @cached_property
    def _sight(self) -> object:
        rewrites, everything = self._mentions.rewrites, self.principal.sees_everything
        return rewrites, everything, self.lives.endings, sight(self.snapshot, self.seen)

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self.store)

    @cached_property
    def _every_record_in_sight(self) -> object:
        return records_in_sight(self.seen)

    def _sight_of(self, revision: int) -> object:
        """All that decides how much of a change shows. Other records may come and go."""
        mentioned = self._mentions.of(revision)
        return self._sight, records_in_sight(self.seen, mentioned.records) if mentioned else self._every_record_in_sight

    def _remembered(
        self, work: Callable[[int, Subject], _Answer], revision: int, subject: Subject, *, lasting: bool = False
    ) -> _Answer:
        known = _GLANCES.setdefault(self.store, {}) if lasting else _ANSWERS.setdefault(self.seen, {})
        if len(known) > _MOST_REMEMBERED + 4 * len(self.entries):
            known.clear()
        question = work.__name__, revision, subject, self.principal.collections, lasting and self._sight_of(revision)
        answer: _Answer | None = known.get(question)
        if answer is None:
            answer = known[question] = work(revision, subject)
        return answer

    def entry(self, revision: int) -> Entry:
        if revision not in self.entries or not self.shows(self.entries[revision]):
            raise NotFound(f"There is no revision {revision} in the history.")
        return self.entries[revision]

    def original(self, entry: Entry) -> Entry:
        """The change that a chain of undos started from."""
        while entry.undoes in self.entries:
            entry = self.entries[entry.undoes]
        return entry

    def described(self, entry: Entry, subject: Subject | None = None) -> HistoryEntry:
        """A curator's edit is summarised in public words. Any other is shown as written only to those who see all
        that it touched, and to others as a count of the part that they see."""
        principal, subject = self.principal, subject or Subject()
        changed = Later(self._remembered, self._difference, entry.revision, subject)
        as_written = self.original(entry).kind == editing.KIND or (
            all(map(principal.granted, entry.collections))
            and all(map(self._sees_all_of, entry.schemes))
            and (principal.sees_everything or not self.lives.gone(entry))
        )
        signed_in = principal.role is not Role.PUBLIC
        return HistoryEntry(
            revision=entry.revision,
            author=entry.author if signed_in else None,
            time=entry.time,
            kind=entry.kind,
            summary=entry.summary
            if as_written
            else self._remembered(self._headline, entry.revision, subject, lasting=True),
            comment=entry.comment if as_written and signed_in else "",
            undoes=entry.undoes,
            _difference=changed,
        )

    def page(self, subject: Subject, *, first: int, after: str | None) -> Page[HistoryEntry]:
        """Newest first."""
        if after is not None and not id_in(after).isdecimal():
            raise BadInput(f"{after[:80]!r} is not a cursor of the history. Pass the end cursor of the previous page.")

        def shown(before: float = math.inf) -> Iterator[Entry]:
            return (it for it in reversed(self.entries.values()) if it.revision < before and self.shows(it, subject))

        if next(shown(), None) is None:
            self._check_known(subject)
        rest = list(islice(shown() if after is None else shown(int(id_in(after)[:18])), first + 1))
        nodes = tuple(self.described(entry, subject) for entry in rest[:first])
        count = Later(lambda: sum(1 for _ in shown()))
        if self.principal.sees_everything:
            count.get()  # it is quick, and the workspace may be closed by the time that it is wanted
        return _CountedLater(nodes, count, len(rest) > first)

    def cite(self, entry: Entry) -> str:
        described = self.described(entry)
        return f"revision {entry.revision} by {described.author or 'someone'} ({described.summary})"

    def _sees_all_of(self, scheme: str) -> bool:
        whole = self.snapshot.schemes.get(scheme)
        return self.principal.sees_everything or (whole is not None and self.seen.schemes.get(scheme) is whole)

    def _check_known(self, subject: Subject) -> None:
        if subject.scheme is not None:
            scheme = self.seen.scheme(subject.scheme)
            if subject.concept is not None:
                scheme.position(subject.concept)
        if subject.collection is not None:
            collection = self.seen.collection(subject.collection)
            if subject.record is not None:
                collection.row(subject.record)


def stale(history: History, expected_revision: int) -> str:
    """Why an edit that was made against an earlier revision is refused."""
    later = [it for it in history.entries.values() if it.revision > expected_revision and history.shows(it)]
    cited = [history.cite(entry) for entry in later[-MOST_CITED:]]
    cited[:0] = [f"{len(later) - MOST_CITED:,} earlier changes"] if len(later) > MOST_CITED else []
    since = f"Since then: {'; '.join(cited)}. " if cited else ""
    return (
        f"This edit was made against revision {expected_revision}, but the workspace is at revision "
        f"{history.snapshot.revision}. {since}Look at what has changed, and make the edit again."
    )
