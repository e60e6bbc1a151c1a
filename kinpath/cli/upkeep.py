"""`kinpath backup`, `restore`, `cypher`, `delete-collection`, `erase` and `token`."""

from pathlib import Path
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, app, opened
from kinpath.cli.changes import Comment, Preview, show_change
from kinpath.cli.terminal import note, progress_bar, say, show_json, show_table
lazy from kinpath.graph.backup import Backup

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
tokens = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Make, list and revoke the API's tokens.")
app.add_typer(tokens, name="token")


@app.command()
def backup(file: Path, as_json: AsJson = False) -> None:
    """Save the workspace and its history to one file."""
    with opened() as workspace:
        _show_backup("Saved", workspace.backup(file), as_json)


@app.command()
def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the workspace holds.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fill a workspace, on either store, from a backup."""
    with opened(create=True) as workspace, progress_bar() as progress:
        restored = workspace.restore(file, replace=replace, progress=progress)
    _show_backup("Restored", restored, as_json)


def _show_backup(verb: str, held: Backup, as_json: bool) -> None:
    if as_json:
        return show_json(held)
    return say(
        f"{verb} revision {held.revision}: {held.records:,} records, {held.concepts:,} concepts and the history."
    )


@app.command()
def cypher(statement: str, as_json: AsJson = False) -> None:
    """Run a Cypher statement that only reads."""
    with opened() as workspace:
        found = workspace.cypher(statement)
    if as_json:
        return show_json([dict(zip(found.columns, row, strict=True)) for row in found.rows])
    return show_table(found.columns, [[None if value is None else str(value) for value in row] for row in found.rows])


@app.command()
def delete_collection(
    collection: CollectionName,
    yes: Yes = False,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Remove a collection, and the concepts made from its values alone. This can be undone."""
    with opened() as workspace:
        seen = None
        if not (yes or preview):
            seen = workspace.revision
            note(f"{workspace.delete_collection(collection, preview=True).difference.headline}.")
            note("Its profiles, judgements and tokens' grants go for good once another collection takes its name.")
            typer.confirm(f"Delete the collection {collection!r}?", abort=True, err=True)
        with progress_bar() as progress:
            change = workspace.delete_collection(
                collection, expected_revision=seen, preview=preview, comment=comment, progress=progress
            )
        if as_json:
            return show_change(change, preview=preview, as_json=True)
        say(
            f"{'Preview' if preview else f'Revision {change.revision}'}: {change.summary}\n{change.difference.headline}"
        )
    return None if preview else note(f"It stays in the history. To bring it back: kinpath undo {change.revision}")


@app.command()
def erase(collection: CollectionName, id: str, yes: Yes = False) -> None:
    """Remove a person from the graph, its history and its files, for good."""
    if not yes:
        typer.confirm(f"Erase {id!r} from {collection!r}? This cannot be undone", abort=True, err=True)
    with opened() as workspace:
        say(workspace.erase_record(collection, id).summary)
    note("Backups made before now, and the files that were imported, still hold the record.")


@tokens.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for. History shows this as the author.")],
    role: Annotated[str, typer.Option(help="viewer, editor, curator or admin.")] = "viewer",
    collection: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Grant this collection. Repeat for more.")
    ] = None,
) -> None:
    """Make a token and print it. It is not shown again."""
    with opened(create=True) as workspace:
        made = workspace.create_token(name, role, collection or ())
    say(made.secret)
    if not collection and made.token.role != "admin":
        note("No collection was granted, so this token sees only what the public does. Grant one with --collection.")


@tokens.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List the tokens."""
    with opened() as workspace:
        held = workspace.tokens()
    if as_json:
        return show_json(held)
    rows = [(token.name, token.role, ", ".join(token.collections), token.created) for token in held]
    return show_table(["name", "role", "collections", "created"], rows)


@tokens.command()
def revoke(name: str) -> None:
    """Make a token useless."""
    with opened() as workspace:
        say(f"Revoked the token {workspace.revoke_token(name).name!r}.")
