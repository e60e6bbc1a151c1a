"""The history as one reader may see it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from kinpath.access import Role
from kinpath.curation import editing
from kinpath.curation.difference import Difference, difference, without_bookkeeping
from kinpath.curation.past import COLLECTION_TABLES, Past
from kinpath.curation.subjects import Subject
from kinpath.curation.visibility import (
    records_in_sight,
    sight,
    vouching,
)
from kinpath.errors import BadInput, NotFound
from kinpath.graph.schema import RECORD, Table
from kinpath.graph.store import Entry, Store
from kinpath.graph.stretches import of_revisions, revisions_in, stretches
from kinpath.paging import Page, id_in
from kinpath.queries.later import Later
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SCHEME_TABLES

MOST_CITED = 5
_MOST_JUDGED_TOGETHER = 256
_RECORDS_FIRST = ((RECORD,), tuple(table for table in COLLECTION_TABLES if table is not RECORD))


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


class History(Past):
    """Which entries show, and in what words."""

    def shows(self, entry: Entry) -> bool:
        return any(self.showing([entry], Subject()))

    def showing(
        self, entries: Sequence[Entry], subject: Subject, *, wanted: int = _MOST_JUDGED_TOGETHER
    ) -> Iterator[Entry]:
        """Those of `entries` that have something about `subject` for this reader to see.

        They are judged in growing batches, the first of them as large as the number `wanted`.
        """
        if subject.scheme is not None and subject.concept is None:
            entries = [entry for entry in entries if subject.scheme in entry.schemes]
        if subject.collection is not None:
            entries = [entry for entry in entries if subject.collection in entry.collections]
        if self.principal.sees_everything and subject.concept is None and subject.record is None:
            yield from entries
            return
        mentioned, judge = self._mentions.of, self._has_visible_rows
        candidates = (entry for entry in entries if subject.may_be_in(mentioned(entry.revision)))
        while batch := list(islice(candidates, wanted)):
            wanted = min(4 * wanted, _MOST_JUDGED_TOGETHER)
            self._judge_together([it.revision for it in batch if mentioned(it.revision)], subject)
            yield from (it for it in batch if self._remembered(judge, it.revision, subject, lasting=True))

    def _has_visible_rows(self, revision: int, subject: Subject) -> bool:
        """The likeliest part is tried first: a record's own node, or the schemes, which are small and often public."""
        of_records = subject.record is not None or not self.entries[revision].schemes
        parts = _RECORDS_FIRST if of_records else _parts(subject)
        return any(without_bookkeeping(self._visible(self.changes(revision, subject, it), revision)) for it in parts)

    def _judge_together(self, revisions: Sequence[int], subject: Subject) -> None:
        """Remember what `_has_visible_rows` would say of each of these small changes, in a few queries for them all."""
        known = self._known(lasting=True)
        asked = {it: self._question(self._has_visible_rows, it, subject, lasting=True) for it in revisions}
        for stretch in stretches(self.store, [revision for revision in asked if asked[revision] not in known]):
            changes, alike = subject.part_of(stretch.changes), defaultdict(list)
            apart = revisions_in(vouching(changes, self.seen))
            for revision in (entry.revision for entry in stretch.entries):
                alike[revision if revision in apart else self._gone_since(revision)].append(revision)
            for group in alike.values():
                rows = changes if len(alike) == 1 else of_revisions(changes, group)
                parts = (without_bookkeeping(self._visible(rows.only(*it), group[0])) for it in _parts(subject))
                shown = set[int]().union(*map(revisions_in, parts))
                known.update({asked[revision]: revision in shown for revision in group})

    def _difference(self, revision: int, subject: Subject) -> Difference:
        return difference(self._visible(self.changes(revision, subject), revision), self.seen)

    def _headline(self, revision: int, subject: Subject) -> str:
        return self._remembered(self._difference, revision, subject).headline

    @cached_property
    def _sight(self) -> object:
        rewrites, everything = self._mentions.rewrites, self.principal.sees_everything
        return rewrites, everything, self._endings, sight(self.snapshot, self.seen)

    @cached_property
    def _every_record_in_sight(self) -> object:
        return records_in_sight(self.seen)

    def _sight_of(self, revision: int) -> object:
        """All that decides how much of a change shows. Other records may come and go."""
        mentioned = self._mentions.of(revision)
        return self._sight, records_in_sight(self.seen, mentioned.records) if mentioned else self._every_record_in_sight

    def _known(self, *, lasting: bool) -> dict[object, Any]:
        known = _GLANCES.setdefault(self.store, {}) if lasting else _ANSWERS.setdefault(self.seen, {})
        if len(known) > _MOST_REMEMBERED + 4 * len(self.entries):
            known.clear()
        return known

    def _question(self, work: Callable[..., object], revision: int, subject: Subject, *, lasting: bool) -> object:
        return work.__name__, revision, subject, self.principal.collections, lasting and self._sight_of(revision)

    def _remembered[Answer](
        self, work: Callable[[int, Subject], Answer], revision: int, subject: Subject, *, lasting: bool = False
    ) -> Answer:
        known, question = self._known(lasting=lasting), self._question(work, revision, subject, lasting=lasting)
        answer: Answer | None = known.get(question)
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
            earlier = [entry for entry in reversed(self.entries.values()) if entry.revision < before]
            return self.showing(earlier, subject, wanted=first + 1)

        rest = list(islice(shown() if after is None else shown(int(id_in(after)[:18])), first + 1))
        if not rest and not any(shown()):
            self._check_known(subject)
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


def _parts(subject: Subject) -> tuple[Sequence[Table], ...]:
    of_whole_scheme = subject.scheme is not None and subject.concept is None
    return (SCHEME_TABLES,) if of_whole_scheme else (SCHEME_TABLES, COLLECTION_TABLES)


def stale(history: History, expected_revision: int) -> str:
    """Why an edit that was made against an earlier revision is refused."""
    later = list(history.showing([it for it in history.entries.values() if it.revision > expected_revision], Subject()))
    cited = [history.cite(entry) for entry in later[-MOST_CITED:]]
    cited[:0] = [f"{len(later) - MOST_CITED:,} earlier changes"] if len(later) > MOST_CITED else []
    since = f"Since then: {'; '.join(cited)}. " if cited else ""
    return (
        f"This edit was made against revision {expected_revision}, but the workspace is at revision "
        f"{history.snapshot.revision}. {since}Look at what has changed, and make the edit again."
    )
