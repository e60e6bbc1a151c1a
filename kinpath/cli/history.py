"""`kinpath history` and `kinpath undo`."""

from typing import Annotated

import typer

from kinpath.cli.app import AsJson, First, app, opened
from kinpath.cli.changes import Comment, Preview, show_change
from kinpath.cli.terminal import note, say, show_json, show_table
lazy from kinpath.curation.history import HistoryEntry
lazy from kinpath.paging import cursor_after


@app.command()
def history(
    revision: Annotated[int | None, typer.Argument(help="Show just this change, with its difference.")] = None,
    scheme: Annotated[str | None, typer.Option(help="Only the changes to this scheme.")] = None,
    concept: Annotated[str | None, typer.Option(help="Only those to this concept of --scheme.")] = None,
    collection: Annotated[str | None, typer.Option(help="Only the changes to this collection.")] = None,
    record: Annotated[str | None, typer.Option(help="Only those to this record of --collection.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Show what each change did.")] = False,
    first: First = 20,
    before: Annotated[int | None, typer.Option(metavar="REVISION", help="Continue below this revision.")] = None,
    as_json: AsJson = False,
) -> None:
    """List changes, newest first."""
    with opened() as workspace:
        after = None if before is None else cursor_after(str(before))
        entries = (
            [workspace.history_entry(revision)]
            if revision is not None
            else workspace.history(
                scheme=scheme, concept=concept, collection=collection, record=record, first=first, after=after
            )
        )
        diff = diff or revision is not None
        if as_json:
            show_json([_entry_as_json(entry, diff) for entry in entries])
        elif not entries:
            note("No changes.")
        elif diff:
            for entry in entries:
                say(f"Revision {entry.revision} by {entry.author} at {entry.time}: {entry.summary}")
                say("\n".join(filter(None, [entry.comment, str(entry.difference)])) + "\n")
        else:
            rows = [[str(it.revision), it.time, it.author, it.summary, it.comment] for it in entries]
            show_table(["revision", "time", "author", "summary", "comment"], rows)


@app.command()
def undo(
    revision: Annotated[int | None, typer.Argument(help="The change to reverse. By default, the last.")] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Reverse a change, or say which later one is in the way."""
    with opened() as workspace:
        change = workspace.undo(workspace.revision if revision is None else revision, preview=preview, comment=comment)
        show_change(change, preview=preview, as_json=as_json)


def _entry_as_json(entry: HistoryEntry, diff: bool) -> dict[str, object]:
    shown = {name: value for name, value in vars(entry).items() if not name.startswith("_")}
    return shown | ({"difference": entry.difference} if diff else {})
