"""`kinpath import` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, app, opened
from kinpath.cli.changes import Comment
from kinpath.cli.import_summary import show_import
from kinpath.cli.terminal import progress_bar, say, show_json


@app.command("import")
def import_path(
    path: Annotated[str, typer.Argument(help="A recipe, table, SKOS file, event log, folder of documents or sitemap.")],
    name: Annotated[str | None, typer.Option("--as", help="What to call the collection or scheme.")] = None,
    public: Annotated[
        bool | None,
        typer.Option(
            "--public/--private",
            help="Whether anyone may see the collection's records. By default a recipe decides, and otherwise a new "
            "collection is private and an existing one stays as it is.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and store nothing.")] = False,
    delete_missing: Annotated[
        bool, typer.Option("--delete-missing", help="Delete what an earlier import had and this file lacks.")
    ] = False,
    as_edits: Annotated[
        bool | None,
        typer.Option(
            "--as-edits/--as-source",
            help="Take a whole scheme's file as a curator's edits, or as a publisher's next version. By default, "
            "only the edited cells of an exported spreadsheet are edits.",
        ),
    ] = None,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Import a file, or import it again to update by id."""
    with opened(create=True, keep=not dry_run) as workspace:
        with progress_bar() as progress:
            report = workspace.import_file(
                path,
                name=name,
                public=public,
                dry_run=dry_run,
                delete_missing=delete_missing,
                as_edits=as_edits,
                comment=comment,
                progress=progress,
            )
        if as_json:
            effect = (
                {"difference": report.change.difference, "impact": report.change.impact}
                if dry_run and report.revises
                else {}
            )
            show_json(vars(report) | effect)
        else:
            show_import(report)


@app.command()
def export(
    name: Annotated[str, typer.Argument(help="A collection or a scheme.")],
    to: Annotated[Path, typer.Option(metavar="FILE", help="The format follows the extension.")],
) -> None:
    """Write a collection or a scheme to a file."""
    with opened() as workspace:
        done = workspace.export(name, to)
    beside = {"episodes": done.episodes_path, "steps": done.steps_path, "actions": done.actions_path}
    say(f"Wrote {to}" + "".join(f", and its {part} to {path}" for part, path in beside.items() if path) + ".")
