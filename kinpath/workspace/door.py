"""What each subject's calls stand on: who is asking, the snapshot that they see, and the one way to write."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from kinpath.access import OWNER, Principal, Role
from kinpath.curation.history import History, stale
from kinpath.curation.outcome import Change, outcome
from kinpath.errors import Conflict
from kinpath.graph.changes import ChangeSet
from kinpath.graph.plans import Plan
from kinpath.progress import Progress, silent
from kinpath.queries.collection import Collection
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings
from kinpath.workspace.keeper import Keeper

FilePath = str | os.PathLike[str]


@dataclass(eq=False, repr=False)
class Door:
    _keeper: Keeper
    principal: Principal = OWNER
    _pinned: Snapshot | None = None

    @property
    def settings(self) -> Settings:
        return self._keeper.settings

    @property
    def notices(self) -> tuple[str, ...]:
        """What the owner should know about how the store opened, such as a recovery after a crash."""
        return tuple(self._keeper.store.notices)

    @property
    def revision(self) -> int:
        """The number of the last change; 0 in a new workspace."""
        return self._whole().revision

    def acting_as(self, principal: Principal) -> Self:
        """This workspace for one request: as `principal` may see it, and held at one revision until it writes."""
        return type(self)(self._keeper, principal, self._whole())

    def _held(self) -> Self:
        """For a call that reads more than once: a write in between would leave its rows naming other records."""
        return self.acting_as(self.principal)

    def _whole(self) -> Snapshot:
        return self._pinned or self._keeper.latest()

    def _seen(self) -> Snapshot:
        """What the caller may see. Every read starts here."""
        return self._whole().seen_by(self.principal)

    def _collection(self, id: str) -> Collection:
        return self._seen().collection(id)

    def _granted(self, collection: str, role: Role, action: str) -> Collection:
        """A collection that the caller has `role` and a grant for. One that they cannot see is not found."""
        records = self._collection(collection)
        self.principal.require(role, action, collection=collection)
        return records

    def _may(self, collection: str, action: str, role: Role = Role.EDITOR) -> None:
        """As `_granted`, but a caller without `role` is told so whichever collection they name."""
        self.principal.require(role, action)
        self._granted(collection, role, action)

    def _write(
        self,
        planner: Callable[[Snapshot], Plan],
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
        progress: Progress = silent,
    ) -> Change:
        """Make, or only preview, what `planner` makes of the whole snapshot. The caller has checked the role."""
        before = self._keeper.latest()

        def checked(snapshot: Snapshot) -> Plan:
            nonlocal before
            if expected_revision is not None and expected_revision != snapshot.revision:
                raise Conflict(stale(History(self._keeper.store, snapshot, self.principal), expected_revision))
            before = snapshot
            return planner(snapshot)

        if preview:
            before.read_whole()  # its impact is worked out later, perhaps once the workspace is closed
            return outcome(checked(before), None, before, self.principal)
        plan, entry = self._keeper.commit(checked, author=self.principal.name, comment=comment, progress=progress)
        self._catch_up()
        latest = self._keeper.latest() if entry else before
        return outcome(plan, entry, before, self.principal, latest if latest.revision == before.revision + 1 else None)

    def _save(self, planner: Callable[[Snapshot], ChangeSet]) -> None:
        """Store a change to what is outside revisions, such as a profile. The caller has checked the role."""
        self._keeper.save(planner)
        self._catch_up()

    def _catch_up(self) -> None:
        """After a write, a request reads what it wrote."""
        if self._pinned is not None:
            self._pinned = self._keeper.latest()
