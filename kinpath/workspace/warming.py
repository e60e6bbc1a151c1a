"""Doing the slow first-time work ahead of requests, so that no user waits for it."""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kinpath.access import ANONYMOUS
from kinpath.curation.mentions import Mentions
from kinpath.errors import Conflict, NotFound, StoreError
from kinpath.kernels import on_first_compile
from kinpath.progress import Progress, silent
from kinpath.queries.definition import Definition
from kinpath.queries.exploration.network import network_of
from kinpath.queries.pathways import solver
from kinpath.queries.pathways.warming import fit_models
from kinpath.queries.search import containing
from kinpath.queries.similarity import warming as similarity
from kinpath.queries.similarity.fields.text import TextField
from kinpath.queries.timelines import warming as timelines
from kinpath.queries.topics import warming as topics
from kinpath.taxonomies import closeness
from kinpath.workspace import Workspace

_COMPILERS: dict[Callable[[], None], Callable[[Definition], bool]] = {
    closeness.warm_up: lambda definition: True,
    similarity.warm_up: lambda definition: True,
    timelines.warm_up: lambda definition: definition.episodes is not None,
    topics.warm_up: lambda definition: any(isinstance(field, TextField) for field in definition.fields.values()),
    solver.warm_up: lambda definition: definition.steps is not None,
}
"""Each runs one subject's kernels on a tiny input, which compiles them or loads them; and which collections need it."""
_COMPILE_SOLVER = f"from {solver.__name__} import warm_up; warm_up()"
_LOOK_EVERY_SECONDS = 1.0


def compile_kernels(progress: Progress = silent, definitions: list[Definition] | None = None) -> None:
    """Compile the loops that collections with these `definitions` need, or all. Numba keeps them on disk."""
    needed = [run for run, needs in _COMPILERS.items() if definitions is None or any(map(needs, definitions))]
    beside: list[subprocess.Popen[bytes]] = []

    def start_on_the_solver() -> None:
        # Numba compiles one thing at a time in a process. The solver is half of the work, and shares no kernel.
        if solver.warm_up in needed and run is not solver.warm_up:
            beside.append(subprocess.Popen([sys.executable, "-P", "-c", _COMPILE_SOLVER], stderr=subprocess.DEVNULL))

    try:
        with on_first_compile(start_on_the_solver):
            for done, run in enumerate(needed):
                progress("Compiling for this machine (slow only the first time)", done, len(needed))
                if beside and run is solver.warm_up:
                    beside[0].wait()  # this process then loads what that one compiled
                run()
    finally:
        for process in beside:
            process.terminate()
            process.wait()


def _steps(workspace: Workspace, progress: Progress, *, wholly: bool) -> Iterator[None]:
    """Pauses after each step. `wholly` adds what takes longest: search, the explorer, stored people, history."""
    progress("Loading the workspace", 0, 0)
    whole = workspace._whole()
    compile_kernels(progress, [collection.definition for collection in whole.collections.values()])
    progress("Indexing collections", 0, 0)
    views = (whole, whole.seen_by(ANONYMOUS))
    for snapshot in views:
        for collection in snapshot.collections.values():
            similarity.index(collection)
            topics.index(collection)
            yield
        fit_models(snapshot, workspace.settings, on_file=False)
        yield
    for snapshot in views if wholly else ():
        for collection in snapshot.collections.values():
            containing(collection, "any")
            yield
        network_of(snapshot).find("any", None, 1)
        yield
        fit_models(snapshot, workspace.settings, on_file=True)
    if wholly:
        yield from Mentions(workspace._keeper.store).reading()


@contextmanager
def staying_warm(workspace: Workspace, progress: Progress = silent) -> Iterator[None]:
    """Warm up now, finish in the background, and do so again whenever writes have changed something and paused."""
    stopped = threading.Event()

    def watch(latest: int) -> None:
        warm = None
        while not stopped.wait(_LOOK_EVERY_SECONDS):
            with suppress(StoreError, Conflict, NotFound):  # the store is away, which requests report, or was replaced
                before, latest = latest, workspace.revision
                if before != latest or latest == warm:
                    continue
                for _ in _steps(workspace, silent, wholly=True):
                    if stopped.is_set() or workspace.revision != latest:
                        break
                else:
                    warm = latest

    for _ in _steps(workspace, progress, wholly=False):
        pass
    watcher = threading.Thread(target=watch, args=(workspace.revision,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopped.set()
        watcher.join()
