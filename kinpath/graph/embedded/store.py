"""The `Store` contract on Ladybug."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from kinpath.errors import BadInput, Conflict, StoreError
from kinpath.graph import ledger
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.embedded.database import Database, check_space
from kinpath.graph.embedded.exporting import export, read_exported
from kinpath.graph.embedded.folder import Folder
from kinpath.graph.packing import pack, unpack
from kinpath.graph.reading import reading_only
from kinpath.graph.schema import (
    CHANGE,
    CHANGE_PART,
    COLLECTION,
    HELD_TABLES,
    OUTLINE_TABLES,
    STATE,
    TABLES,
    UNVERSIONED,
    Table,
)
from kinpath.graph.steps import Step, applied, check_ends, check_rows, creating, misfit, steps_of
from kinpath.graph.store import Entry, Outline, Packed, Recorded, Stretch, Version
from kinpath.graph.stretches import scrubbed_history
from kinpath.progress import Progress, silent
from kinpath.settings import MEGABYTE, Settings

REBUILD_ROWS = 100_000
"""A change with more rows than this is written to a fresh file, unless it is a small part of the graph."""
_BUFFER_BYTES = 256 * MEGABYTE
_FAILURES = (RuntimeError, OSError, pl.exceptions.ComputeError)


class EmbeddedStore:
    shared = False

    def __init__(self, workspace: Path, settings: Settings) -> None:
        self._turn = threading.RLock()
        self._database: Database | None = None
        self._closed = False
        try:
            self._folder = Folder(workspace, settings)
        except OSError as error:
            raise StoreError(f"The workspace {workspace} cannot be opened: {error}") from error
        self.notices: Sequence[str] = self._folder.notices
        try:
            with self._using("opened"):
                if not self._folder.generations():
                    self._folder.build({STATE: ledger.state_row(Version(0, 0, 0))}, silent, keep_logs=False)
                self._opened().declare()
        except BaseException:
            self.close()
            raise

    def version(self) -> Version:
        return self._version

    def load(self, *, versioned: bool = True) -> tuple[Version, Graph]:
        with self._using("read"):
            return self._version, Graph(self._read(*(TABLES if versioned else UNVERSIONED)))

    def outline(self) -> Outline:
        with self._using("read"):
            version, graph = self._version, Graph(self._read(*OUTLINE_TABLES))

        def held(collections: Sequence[str]) -> Graph:
            with self._using("read"):
                if (self._version.revision, self._version.rewrites) != (version.revision, version.rewrites):
                    raise Conflict("The workspace was replaced while it was being read. Try again.")
                every = len(collections) == graph[COLLECTION].height
                return Graph(self._read(*HELD_TABLES, collections=None if every else collections))

        return Outline(version, graph, held)

    def commit(self, changes: ChangeSet, entry: Entry, *, progress: Progress = silent) -> Version:
        with self._using("written"):
            ledger.check_turn(self._version, entry)
            version = ledger.version_after(self._version, revision=entry.revision)
            recorded = ledger.history_rows([pack(ledger.as_recorded(changes, entry))])
            size = len(changes.removed) + len(changes.added)
            if size <= REBUILD_ROWS or size < sum(map(self._opened().count, TABLES)) // 20:
                try:
                    return self._write([*steps_of(changes), *creating(recorded)], version, progress)
                except RuntimeError as error:
                    if "buffer pool is full" not in str(error):  # A rebuild needs less of it.
                        raise
            stored = self._read(*recorded, *TABLES)
            recorded = {table: pl.concat([stored.get(table, table.frame()), recorded[table]]) for table in recorded}
            return self._rebuild(dict(applied(Graph(stored), changes)) | recorded, version, progress)

    def save(self, changes: ChangeSet, *, planned_at: Version | None = None) -> Version:
        ledger.check_unversioned(changes)
        with self._using("written"):
            ledger.check_nothing_saved(self._version, planned_at)
            return self._write(steps_of(changes), ledger.version_after(self._version), silent)

    def history(self, *, after: int = 0) -> list[Entry]:
        with self._using("read"):
            rows = self._opened().select(CHANGE, "x.revision > $after", after=after)
        return sorted(map(ledger.entry_of, rows), key=lambda entry: entry.revision)

    def part_counts(self, revisions: Sequence[int]) -> dict[int, int]:
        with self._using("read"):
            changes = self._opened().keyed(CHANGE, list(map(str, revisions)))
        return {change["revision"]: change["parts"] for change in changes.values()}

    def packed(self, revisions: Sequence[int]) -> list[Packed]:
        with self._using("read"):
            keyed = self._opened().keyed
            changes = keyed(CHANGE, list(map(str, revisions)))
            parts = keyed(CHANGE_PART, [key for change in changes.values() for key in ledger.part_keys(change)])
        for missing in (revision for revision in revisions if str(revision) not in changes):
            raise ledger.no_revision(missing)
        return [ledger.packed_of(changes[str(revision)], parts) for revision in revisions]

    def recorded(self, revision: int, tables: Sequence[Table] = TABLES) -> Recorded:
        return unpack(self.packed([revision])[0], tables)

    def erase(self, changes: ChangeSet, entry: Entry, scrub: Callable[[Stretch], Stretch]) -> Version:
        with self._using("written"):
            ledger.check_turn(self._version, entry)
            graph = applied(self.load()[1], changes)
            scrubbed = ledger.history_rows(scrubbed_history(self, ledger.as_recorded(changes, entry), scrub))
            version = ledger.version_after(self._version, revision=entry.revision, rewritten=True)
            return self._rebuild(dict(graph) | scrubbed, version, silent)

    def restore(self, graph: Graph, history: Sequence[Recorded], *, progress: Progress = silent) -> Version:
        check_rows(graph)
        check_ends(graph)
        with self._using("written"):
            version = ledger.version_after(self._version, revision=ledger.last_revision(history), rewritten=True)
            return self._rebuild(dict(graph) | ledger.history_rows(map(pack, history)), version, progress)

    def cypher(self, statement: str) -> tuple[list[str], list[list[object]]]:
        statement = reading_only(statement)
        with self._using("read"):
            database = self._opened()
            database.run("BEGIN TRANSACTION READ ONLY")
            try:
                return database.query(statement)
            except RuntimeError as error:
                raise BadInput(f"The Cypher statement was refused: {error}") from None
            finally:
                with suppress(RuntimeError):  # Most errors end the transaction by themselves.
                    database.run("ROLLBACK")

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._rest()
            self._folder.release()

    @contextmanager
    def _using(self, how: str) -> Iterator[None]:
        with self._turn:
            if self._closed:
                raise StoreError(f"The workspace {self._folder.workspace} is closed. Open it again.")
            try:
                yield
            except _FAILURES as error:
                self._drop()
                self._folder.sweep()
                raise StoreError(f"The workspace {self._folder.workspace} cannot be {how}: {error}") from error

    def _opened(self) -> Database:
        if self._database is None:
            self._database = self._folder.open()
            (state,) = self._database.select(STATE, "true")
            self._version = Version(state["revision"], state["writes"], state["rewrites"])
        return self._database

    def _drop(self) -> None:
        if self._database is not None:
            database, self._database = self._database, None
            database.close()

    def _rest(self) -> None:
        """Empty the log and close the file until it is next needed, which is the only way to give its buffers back."""
        if self._database is not None:
            with suppress(RuntimeError):  # The log still holds whatever a failed checkpoint did not move.
                self._database.checkpoint()
        self._drop()

    def _read(self, *tables: Table, collections: Sequence[str] | None = None) -> dict[Table, pl.DataFrame]:
        exported = export(self._opened(), tables, collections)
        try:
            if sum(path.stat().st_size for path in exported.values() if isinstance(path, Path)) > MEGABYTE:
                self._rest()
            return read_exported(exported, tables)
        finally:
            self._folder.sweep()

    def _write(self, steps: list[Step], version: Version, progress: Progress) -> Version:
        check_space(self._folder.path, (step.rows for step in steps))
        database = self._opened()
        try:
            database.write([*steps, Step("update", STATE, ledger.state_row(version), 1)], progress)
        except BaseException as error:
            self._database = None
            if isinstance(error, RuntimeError) and ("primary key" in str(error) or "connected edges" in str(error)):
                raise misfit(str(error).rstrip(".")) from None
            raise
        self._version = version
        if self._needs_rest():
            threading.Thread(target=self._rest_if_needed).start()  # The change is durable, so its author need not wait.
        return version

    def _needs_rest(self) -> bool:
        with suppress(RuntimeError, OSError):
            database = self._database
            return database is not None and (database.log_is_long or database.buffer_bytes > _BUFFER_BYTES)
        return False

    def _rest_if_needed(self) -> None:
        with self._turn, suppress(RuntimeError, OSError):
            if self._needs_rest():
                self._rest()

    def _rebuild(self, frames: Mapping[Table, pl.DataFrame], version: Version, progress: Progress) -> Version:
        check_space(self._folder.path, frames.values())
        self._drop()
        try:
            keep_logs = version.rewrites == self._version.rewrites
            self._folder.build({STATE: ledger.state_row(version), **frames}, progress, keep_logs=keep_logs)
        finally:
            self._opened()
        return version
