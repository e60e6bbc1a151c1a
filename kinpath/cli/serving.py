"""`kinpath serve`, `demo`, `compile` and `query`."""

import json
import os
import sys
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from kinpath.cli.app import app, opened
from kinpath.cli.terminal import note, progress_bar, say, show_json
from kinpath.errors import BadInput
from kinpath.settings import Settings, variable, workspace_folder
lazy from kinpath.api import server
lazy from kinpath.api.dashboard import HOW_TO_BUILD, has_dashboard
lazy from kinpath.api.operations import Rejected, prepare
lazy from kinpath.demo.loading import load_demo
lazy from kinpath.workspace.warming import compile_kernels

DEMO_FOLDER = "kinpath-demo"

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")]


@app.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(help="How many processes. More than one needs Neo4j.")] = 1,
    public_only: Annotated[bool, typer.Option("--public-only", help="Serve public reads, and take no tokens.")] = False,
    origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A website that may call the API. Repeat for more.")
    ] = None,
    allowed_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name that the server is reached by.")
    ] = None,
) -> None:
    """Serve the dashboard at / and the API at /graphql."""
    _serve(
        host=host,
        port=port,
        workers=workers,
        public_only=public_only,
        origins=origin or (),
        allowed_hosts=allowed_host or (),
    )


@app.command()
def demo(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    serving: Annotated[bool, typer.Option("--serve/--no-serve", help="Whether to serve it once loaded.")] = True,
) -> None:
    """Load invented data into ./kinpath-demo, and serve it."""
    # Invented data goes into the user's own workspace or Neo4j only if they name a workspace for it.
    if not os.environ.get(variable("workspace")):
        os.environ[variable("workspace")] = DEMO_FOLDER
        os.environ.pop(variable("neo4j_uri"), None)
    with progress_bar() as progress:
        if serving:
            compile_kernels(progress)
        with opened(create=True) as workspace:
            load_demo(workspace, progress)
    note(f"The demo's invented data is in {workspace_folder()}. For other commands, give that as --workspace.")
    if serving:
        _serve(host=host, port=port)


def _serve(**options: Any) -> None:
    settings = Settings.from_environment()
    with ExitStack() as starting:

        def ready(url: str, sign_in_link: str | None) -> None:
            starting.close()
            say(f"Serving {url} (the API is at /graphql). Stop with Ctrl-C.")
            if sign_in_link:
                say(f"Sign in as the owner: {sign_in_link}")
            sys.stdout.flush()
            if not has_dashboard():
                note(HOW_TO_BUILD)

        progress = starting.enter_context(progress_bar())
        server.serve(workspace_folder(), settings, ready=ready, progress=progress, **options)


@app.command("compile")
def compile_ahead() -> None:
    """Compile the fast loops for this machine now, so that no later command waits for that."""
    with progress_bar() as progress:
        compile_kernels(progress)


@app.command()
def query(
    graphql: Annotated[str, typer.Argument(help="The query or mutation, or - to read it from standard input.")],
    variables: Annotated[str, typer.Option(metavar="JSON", help="The values of its variables.")] = "{}",
) -> None:
    """Run GraphQL as the owner, with no server, and print the JSON answer."""
    try:
        values = dict(json.loads(variables))
    except ValueError, TypeError:
        raise BadInput(f"--variables takes a JSON object, not {variables!r}.") from None
    with opened() as workspace:
        try:
            operation = prepare(sys.stdin.read() if graphql == "-" else graphql, values, None, workspace.settings)
            answer = operation.run(workspace)
        except Rejected as rejected:
            answer = rejected.answer
    show_json(answer)
    if "errors" in answer:
        raise typer.Exit(1)
