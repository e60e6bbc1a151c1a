"""Keeps a store and the latest snapshot of it in step."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from kinpath.curation.collections.leftovers import not_to_inherit
from kinpath.errors import Conflict
from kinpath.graph.changes import ChangeSet
from kinpath.graph.opening import open_store
from kinpath.graph.plans import Plan
from kinpath.graph.schema import COLLECTION, TOKEN, UNVERSIONED
from kinpath.graph.store import Entry, Stretch, Version
from kinpath.progress import Progress, silent
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings

LEASE_SECONDS = 0.02
"""With a shared store, a reader trusts its snapshot for this long and a writer waits this long before it returns.

So every process shows a write once it is acknowledged, and a run of reads need not each ask the database.
"""
MOST_ATTEMPTS = 25
MOST_CHANGES_REPLAYED = 100
_OUTRUN = "Other writers kept getting there first. Try again."


class Keeper:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self.store = open_store(folder, settings)
        self._held: tuple[Version, Snapshot] | None = None
        self._trusted_until = 0.0
        self._writing = threading.RLock()
        self._following = threading.Lock()

    def latest(self) -> Snapshot:
        """The snapshot that shows every write acknowledged so far, by any process."""
        held = self._held
        if held is None or (self.store.shared and time.monotonic() >= self._trusted_until):
            held = self._follow()
        return held[1]

    def commit(
        self,
        planner: Callable[[Snapshot], Plan],
        *,
        author: str,
        comment: str = "",
        progress: Progress = silent,
        scrub: Callable[[Stretch], Stretch] | None = None,
    ) -> tuple[Plan, Entry | None]:
        """Store what `planner` makes of the latest snapshot, planning again if another process writes first.

        A plan that changes nothing makes no revision. With `scrub`, it is an erasure: see `Store.erase`.
        """
        with self._writing:
            for _ in range(MOST_ATTEMPTS):
                version, before = self._follow()
                before.read_whole()
                plan = planner(before)
                if not plan.changes and scrub is None:
                    return plan, None
                leftovers = not_to_inherit(self.store, before, plan)
                if grants := leftovers.only(TOKEN):  # only a save notices that a token was revoked meanwhile
                    self._saved(version, before, grants)
                    continue
                changes = plan.changes + leftovers
                entry = _entry(plan, before.revision + 1, author, comment)
                after = before.after(changes, entry.revision)
                try:
                    if scrub is not None:
                        self.store.erase(changes, entry, scrub)
                        self.forget()
                    else:
                        self._publish(version, self.store.commit(changes, entry, progress=progress), after)
                except Conflict:
                    continue
                except BaseException:
                    self.forget()  # a commit that raises may still have happened
                    raise
                break
            else:
                raise Conflict(_OUTRUN)
        self.outlast_leases()
        return plan, entry

    def save(self, planner: Callable[[Snapshot], ChangeSet]) -> None:
        """Store a change to nodes that are outside revisions, such as profiles and tokens, planning again likewise."""
        with self._writing:
            for _ in range(MOST_ATTEMPTS):
                version, before = self._follow()
                if not (changes := planner(before)) or self._saved(version, before, changes):
                    break
            else:
                raise Conflict(_OUTRUN)
        self.outlast_leases()

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """A block that replaces what the store holds, with no other write under way."""
        with self._writing:
            try:
                yield
            finally:
                self.forget()
        self.outlast_leases()

    def forget(self) -> None:
        """Drop the snapshot, and with it every cache and model: the next read loads afresh."""
        with self._following:
            self._held = None

    def outlast_leases(self) -> None:
        if self.store.shared:
            time.sleep(LEASE_SECONDS)

    def close(self) -> None:
        with self._writing:
            self.store.close()
            self.forget()

    def _saved(self, version: Version, before: Snapshot, changes: ChangeSet) -> bool:
        """False if another process saved something first."""
        try:
            saved = self.store.save(changes, planned_at=version)
        except Conflict:
            return False
        self._publish(version, saved, before.after(changes, before.revision))
        return True

    def _publish(self, before: Version, after: Version, snapshot: Snapshot) -> None:
        with self._following:
            # If another process also wrote meanwhile, the next read follows the store instead.
            if self._held and self._held[0] == before and after.writes == before.writes + 1:
                self._held = after, snapshot
            else:
                self._trusted_until = 0.0

    def _follow(self) -> tuple[Version, Snapshot]:
        with self._following:
            asked = time.monotonic()
            held = self._held
            if held is not None and self.store.shared and (version := self.store.version()) != held[0]:
                held = self._replayed(*held, version)
            if held is None:
                outline = self.store.outline()
                held = outline.version, Snapshot.of(outline)
            self._held, self._trusted_until = held, asked + LEASE_SECONDS
            return held

    def _replayed(self, old: Version, snapshot: Snapshot, new: Version) -> tuple[Version, Snapshot] | None:
        """`snapshot` brought up to `new` from the history, or None if it is better loaded afresh."""
        if new.rewrites != old.rewrites or not 0 <= new.revision - old.revision <= MOST_CHANGES_REPLAYED:
            return None
        saves = new.writes - old.writes != new.revision - old.revision
        for revision in range(old.revision + 1, new.revision + 1):
            recorded = self.store.recorded(revision)
            if not recorded.whole:
                return None
            snapshot = snapshot.after(recorded.changes, revision)
            saves |= COLLECTION in recorded.changes.added  # what a deleted one had left went too, unrecorded
        if saves:
            saved = ChangeSet.between(snapshot.graph.only(*UNVERSIONED), self.store.load(versioned=False)[1])
            snapshot = snapshot.after(saved, new.revision)
        return new, snapshot


def _entry(plan: Plan, revision: int, author: str, comment: str) -> Entry:
    return Entry(
        revision=revision,
        author=author,
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        kind=plan.kind,
        summary=plan.summary,
        comment=comment,
        schemes=plan.schemes,
        collections=plan.collections,
        undoes=plan.undoes,
    )
