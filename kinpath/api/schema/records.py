"""Creating, editing, deleting and erasing records, and deleting a whole collection."""

from kinpath.api.declare import ID, JSON, SLOW, json_object, mutation
from kinpath.curation.outcome import Change
from kinpath.workspace import Workspace

_ID = "The record's id."
_CELLS = "An object of column or field names, and values as they would be typed in a file. Null clears a cell."


@mutation(id="An id that no record of the collection has.", cells=_CELLS)
def create_record(
    workspace: Workspace,
    collection: ID,
    id: ID,
    cells: JSON,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Add a record. Later imports keep it. Needs the role `EDITOR`."""
    return workspace.create_record(
        collection,
        id,
        json_object(cells, "cells") or {},
        expected_revision=expected_revision,
        preview=preview,
        comment=comment,
    )


@mutation(id=_ID, cells=_CELLS)
def edit_record(
    workspace: Workspace,
    collection: ID,
    id: ID,
    cells: JSON,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Set some of a record's cells, and leave the rest. Later imports keep the edit. Needs the role `EDITOR`."""
    return workspace.edit_record(
        collection,
        id,
        json_object(cells, "cells") or {},
        expected_revision=expected_revision,
        preview=preview,
        comment=comment,
    )


@mutation(id=_ID)
def delete_record(
    workspace: Workspace,
    collection: ID,
    id: ID,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Remove a record. It stays in the history, so this can be undone. Needs the role `EDITOR`."""
    return workspace.delete_record(
        collection, id, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(cost=SLOW)
def delete_collection(
    workspace: Workspace, collection: ID, expected_revision: int | None = None, preview: bool = False, comment: str = ""
) -> Change:
    """Remove a collection, and the concepts made from its values alone. It can be undone. Needs the role `ADMIN`."""
    return workspace.delete_collection(
        collection, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(cost=SLOW, id=_ID)
def erase_record(workspace: Workspace, collection: ID, id: ID, preview: bool = False, comment: str = "") -> Change:
    """Remove a record from the graph, the history and the files. This cannot be undone. Needs the role `ADMIN`."""
    return workspace.erase_record(collection, id, preview=preview, comment=comment)
