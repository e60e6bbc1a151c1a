"""What has changed, and taking a change back."""

from kinpath.access import Role
from kinpath.curation.history import History, HistoryEntry
from kinpath.curation.outcome import Change
from kinpath.curation.subjects import Subject
from kinpath.curation.undoing import plan_undo
from kinpath.paging import Page, check_page_size
from kinpath.workspace.door import Door


class HistoryCalls(Door):
    def history(
        self,
        *,
        scheme: str | None = None,
        concept: str | None = None,
        collection: str | None = None,
        record: str | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> Page[HistoryEntry]:
        """Changes, newest first: all of them, or those to a scheme, its concept, a collection or its record."""
        check_page_size(first, self.settings)
        subject = Subject(scheme=scheme, concept=concept, collection=collection, record=record)
        return History(self._keeper.store, self._whole(), self.principal).page(subject, first=first, after=after)

    def history_entry(self, revision: int) -> HistoryEntry:
        history = History(self._keeper.store, self._whole(), self.principal)
        return history.described(history.entry(revision))

    def undo(self, revision: int, *, preview: bool = False, comment: str = "") -> Change:
        """Reverse a change with a new one. Raises `Conflict`, naming the later change, if one is in the way."""
        self.principal.require(Role.EDITOR, "undo a change")
        return self._write(
            lambda snapshot: plan_undo(History(self._keeper.store, snapshot, self.principal), revision),
            preview=preview,
            comment=comment,
        )
