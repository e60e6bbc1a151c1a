"""What every command shares: the app that it joins, common options, and the workspace."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
lazy from importlib.metadata import version

import typer

from kinpath.cli.terminal import note
from kinpath.errors import NotFound
from kinpath.settings import Settings, workspace_folder
lazy from kinpath.kernels import on_first_compile
lazy from kinpath.workspace import Workspace
lazy from kinpath.workspace.opening import open

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
evaluate = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Measure how good the answers are.")
app.add_typer(evaluate, name="evaluate")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
First = Annotated[int, typer.Option("--first", "-n", help="How many to show.")]
CollectionName = Annotated[str, typer.Argument(metavar="COLLECTION", help="The collection's name.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"kinpath {version('kinpath')}")
        raise typer.Exit


@app.callback()
def _root(
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The workspace, for any command. Else KINPATH_WORKSPACE, else ./kinpath-data."
        ),
    ] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """What is like this, who is like me, and what should I do next; and why. To try it, run: kinpath demo"""


@contextmanager
def opened(*, create: bool = False, keep: bool = True) -> Iterator[Workspace]:
    """The chosen workspace. One that is new is made only to `create`, and is in a temporary folder unless to `keep`."""
    folder, settings = workspace_folder(), Settings.from_environment()
    if not (create or settings.neo4j_uri or folder.exists()):
        raise NotFound(
            f"There is no workspace at {folder}. Name one with --workspace, or start one: kinpath import FILE"
        )
    with ExitStack() as stack:
        if not (keep or folder.exists()):
            folder = Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(
            on_first_compile(lambda: note("Compiling for this machine. This takes a few seconds, once."))
        )
        workspace = stack.enter_context(open(folder, settings=settings))
        for notice in workspace.notices:
            note(notice)
        yield workspace
