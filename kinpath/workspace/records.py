"""Creating, editing, deleting and erasing records, and deleting a whole collection."""

from collections.abc import Mapping

from kinpath.access import Role
from kinpath.curation.collections.deleting import plan_deletion
from kinpath.curation.documents import forget_fetched
from kinpath.curation.erasure.scrubbing import Erasure, plan_erasure, scrub_recipes, scrubbed
from kinpath.curation.outcome import Change
from kinpath.curation.records.editing import plan_create, plan_delete, plan_edit
from kinpath.graph.plans import Plan
from kinpath.progress import Progress, silent
from kinpath.queries.snapshot import Snapshot
from kinpath.workspace.door import Door


class RecordCalls(Door):
    def create_record(
        self,
        collection: str,
        id: str,
        cells: Mapping[str, object],
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Add a record, with `cells` given as for `edit_record`. Later imports keep it."""
        self._may(collection, "create a record")
        return self._write(
            lambda snapshot: plan_create(snapshot, collection, str(id), cells),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def edit_record(
        self,
        collection: str,
        id: str,
        cells: Mapping[str, object],
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Set some cells, each named by its column or its field; None clears one. Later imports keep the edit."""
        self._may(collection, "edit a record")
        return self._write(
            lambda snapshot: plan_edit(snapshot, collection, str(id), cells),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def delete_record(
        self,
        collection: str,
        id: str,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Remove a record with its episodes and pathways. It stays in the history, and no import brings it back."""
        self._may(collection, "delete a record")
        return self._write(
            lambda snapshot: plan_delete(snapshot, collection, str(id)),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def delete_collection(
        self,
        collection: str,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
        progress: Progress = silent,
    ) -> Change:
        """Remove a collection, and the concepts and schemes made from its values alone. It stays in the history.

        Its profiles, judgements and grants come back with an undo, unless another collection has taken its name since.
        """
        self.principal.require(Role.ADMIN, "delete a collection")
        return self._write(
            lambda snapshot: plan_deletion(snapshot, collection),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
            progress=progress,
        )

    def erase_record(self, collection: str, id: str, *, preview: bool = False, comment: str = "") -> Change:
        """Remove a record, even a deleted one, from the graph, the history and the files. It cannot be undone."""
        self.principal.require(Role.ADMIN, "erase a record")
        planned: list[Erasure] = []

        def planner(snapshot: Snapshot) -> Plan:
            planned.append(plan_erasure(snapshot, self._keeper.store, collection, str(id)))
            return planned[-1].plan

        if preview:
            return self._write(planner, preview=True)
        plan, entry = self._keeper.commit(
            planner,
            author=self.principal.name,
            comment=comment,
            scrub=lambda recorded: scrubbed(recorded, planned[-1].traces),
        )
        self._catch_up()
        scrub_recipes(self._keeper.folder, planned[-1].traces)
        forget_fetched(self._keeper.folder, str(id))
        # Unlike other writes, this gives back no difference, which would hold what has just been erased.
        return Change(entry.revision if entry else None, plan.kind, plan.summary)
