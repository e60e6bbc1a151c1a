"""The embedded store's files.

`graph/<number>/` holds one generation of the database with its log. A rebuild makes the next one in
`graph/scratch/` and renames it, so the highest number is always whole, and everything else can be deleted.
"""

import os
import re
import shutil
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import filelock
import polars as pl

from kinpath.errors import WorkspaceInUse
from kinpath.graph.embedded.database import FILE, LOG, Database
from kinpath.graph.files import move_into_place, sync
from kinpath.graph.ledger import check_format
from kinpath.graph.schema import FORMAT, Table
from kinpath.progress import Progress
from kinpath.settings import Settings

_NOT_DAMAGE = re.compile("Buffer manager exception|Cannot (write|open)|Could not set lock|not a valid Lbug")


class Folder:
    """Held by one process from construction until `release`."""

    def __init__(self, workspace: Path, settings: Settings) -> None:
        self.workspace = workspace
        self.path = workspace.resolve() / "graph"
        self.notices: list[str] = []
        self._scratch = self.path / "scratch"
        self._settings = settings
        self.path.mkdir(mode=0o700, exist_ok=True)
        self._lock = filelock.FileLock(self.path / "lock", timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise WorkspaceInUse(
                f"The workspace {workspace} is open in another process. Wait for it to finish, or stop it."
            ) from None

    def generations(self) -> list[Path]:
        return sorted((path for path in self.path.iterdir() if path.name.isdecimal()), key=lambda path: int(path.name))

    def open(self) -> Database:
        """Open the latest generation, and delete whatever an interrupted job left behind."""
        *older, latest = self.generations()
        # The format is in a file of its own because a later Ladybug's file would not open at all.
        check_format(int((latest / "format").read_text()), f"The workspace {self.workspace}")
        (latest / FILE).stat()  # Ladybug would make an empty one.
        try:
            database = Database(latest, self._scratch, self._settings)
        except (RuntimeError, MemoryError) as error:
            # Damage shows as all sorts of errors. But a log that fails for want of space is whole, and must be kept so.
            if not (latest / LOG).exists() or _NOT_DAMAGE.search(str(error)):
                raise
            database = self._recover(latest)
        for generation in older:
            shutil.rmtree(generation)
        self.sweep()
        return database

    def _recover(self, generation: Path) -> Database:
        """Replay the log as far as it is whole. That drops all that follows the damage, so keep a copy."""
        copy = generation / f"damaged-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.wal"
        try:
            shutil.copyfile(generation / LOG, copy)
            sync(copy)
        except OSError:
            copy.unlink(missing_ok=True)
            raise
        try:
            database = Database(generation, self._scratch, self._settings, strict=False)
        except RuntimeError as error:
            # Ladybug drops a torn end by itself. For damage in the middle, it only says where to cut.
            if not (cut := re.search(r"truncate the WAL to (\d+) bytes", str(error))):
                raise
            os.truncate(generation / LOG, int(cut[1]))
            database = Database(generation, self._scratch, self._settings, strict=False)
        revision = database.run("MATCH (state:Workspace) RETURN state.revision")[0][0]
        self.notices.append(
            f"The workspace's log was damaged, as a crash or a full disk can leave it. Everything up to revision "
            f"{revision} was recovered, and anything later was dropped. The log as it was found is kept in {copy}."
        )
        database.checkpoint()
        return database

    def build(self, frames: Mapping[Table, pl.DataFrame], progress: Progress, *, keep_logs: bool) -> None:
        """Make the next generation, which `open` will then choose."""
        generations = self.generations()
        self.sweep()
        fresh = self._scratch / "fresh"
        fresh.mkdir()
        (fresh / "format").write_text(f"{FORMAT}\n")
        database = Database(fresh, self._scratch, self._settings)
        try:
            database.declare()
            database.fill(frames, progress)
        except BaseException:
            database.close()
            self.sweep()
            raise
        database.close()
        if keep_logs:
            for copy in generations[-1].glob("damaged-*.wal"):
                shutil.copy(copy, fresh)
        move_into_place(fresh, self.path / str(int(generations[-1].name) + 1 if generations else 1))

    def sweep(self) -> None:
        self._scratch.mkdir(exist_ok=True)
        for path in self._scratch.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def release(self) -> None:
        self._lock.release()
