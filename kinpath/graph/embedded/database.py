"""One Ladybug file, and the ways of reading and writing it that survive a crash."""

import locale
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from kinpath.errors import StoreError
from kinpath.graph.embedded import statements
from kinpath.graph.files import sync
from kinpath.graph.schema import CLASSIFIED_AS, STATE, STORED, Edges, Table
from kinpath.graph.steps import Step
from kinpath.progress import Progress
from kinpath.settings import MEGABYTE, Settings

FILE = "graph.lbug"
LOG = f"{FILE}.wal"
_ROW_BY_ROW = 40
_EDGES_SCANNED_PER_ROW = 300
_ROWS_PER_CONCEPT = 20
_ADDRESS_SPACE = 1 << 36
_SPARE_BYTES = 16 * MEGABYTE


class Database:
    """Not safe for threads. Ladybug's own errors are `RuntimeError`s."""

    def __init__(self, folder: Path, scratch: Path, settings: Settings, *, strict: bool = True) -> None:
        self.folder = folder
        self.scratch = scratch
        if sys.platform == "win32":
            locale.setlocale(locale.LC_CTYPE, ".UTF8")  # Ladybug reads a path in the C locale's code page.
        self._database = ladybug.Database(
            folder / FILE,
            buffer_pool_size=settings.store_buffer_megabytes * MEGABYTE,
            max_db_size=_ADDRESS_SPACE,
            auto_checkpoint=False,
            throw_on_wal_replay_failure=strict,
        )
        self._connection = ladybug.Connection(self._database)
        # A checkpoint that fails inside COMMIT hides whether it committed, and one inside close() aborts the
        # process. So they happen only when asked for.
        self.run("CALL force_checkpoint_on_close=false")

    def query(self, statement: str, parameters: dict[str, Any] | None = None) -> tuple[list[str], list[Any]]:
        result = self._connection.execute(statement, parameters)
        assert not isinstance(result, list)
        with result:
            return result.get_column_names(), result.get_all()

    def run(self, statement: str, parameters: dict[str, Any] | None = None) -> list[Any]:
        return self.query(statement, parameters)[1]

    def select(self, table: Table, condition: str, **parameters: Any) -> list[dict[str, Any]]:
        rows = self.run(statements.select(table, condition), parameters)
        return [dict(zip(table.schema, row, strict=True)) for row in rows]

    def keyed(self, table: Table, keys: list[str]) -> dict[str, dict[str, Any]]:
        """Those of the nodes with `keys` that exist."""
        rows = self.run(statements.select_keyed(table), {"keys": keys}) if keys else []
        return {row[0]: dict(zip(table.schema, row, strict=True)) for row in rows}

    def count(self, table: Table) -> int:
        return int(self.run(statements.count(table))[0][0])

    def declare(self) -> None:
        """Add the tables and properties that the schema has and the file lacks."""
        present = {row[0] for row in self.run("CALL show_tables() RETURN name")}
        for table in STORED:
            name = statements.stored_name(table)
            if name not in present:
                self.run(statements.create_table(table))
                present.add(name)
                continue
            if isinstance(table, Edges):
                ends = [row[:2] for row in self.run(f"CALL show_connection('{name}') RETURN *")]
                if [table.source.name, table.target.name] not in ends:
                    self.run(statements.add_ends(table))
            columns = {row[0] for row in self.run(f"CALL table_info('{name}') RETURN name")}
            for column in table.properties:
                if column not in columns:
                    self.run(statements.add_property(table, column))

    def write(self, steps: Sequence[Step], progress: Progress) -> None:
        """Carry out `steps` in one transaction. Any error leaves none of them done, and the database closed."""
        whole_log = self.log_bytes
        done, total = 0, sum(step.rows.height for step in steps)
        try:
            self.run("BEGIN TRANSACTION")
            for step in steps:
                progress("Storing", done, total)
                step.check(self._carry_out(step))
                done += step.rows.height
            progress("Storing", done, total)
            self.run("COMMIT")
            if not whole_log:
                sync(self.folder)  # The log is a new file.
        except BaseException:
            # Writing on after a failure can lose later commits. Cutting the log back settles how this one ended.
            self.close()
            if self.log_bytes > whole_log:
                os.truncate(self.folder / LOG, whole_log)
                sync(self.folder / LOG)
            raise

    def _carry_out(self, step: Step) -> int:
        if self._quicker_singly(step):
            if step.verb == "delete" and step.table is CLASSIFIED_AS and step.rows.height > _ROW_BY_ROW:
                groups = step.rows.group_by(c1="target", c2="field").agg(sources="source")
                if groups.height * _ROWS_PER_CONCEPT <= step.rows.height:  # as after a merge
                    statement = statements.delete_into(CLASSIFIED_AS)
                    return sum(self.run(statement, group)[0][0] for group in groups.iter_rows(named=True))
            statement = statements.write_row(step.verb, step.table)
            rows = ({f"c{position}": value for position, value in enumerate(row)} for row in step.rows.iter_rows())
            return sum(self.run(statement, row)[0][0] for row in rows)
        path = self.scratch / "rows.csv"
        try:
            step.rows.write_csv(path, include_header=False, quote_style="non_numeric")
            return int(self.run(statements.write_csv(step.verb, step.table, path))[0][0])
        finally:
            path.unlink(missing_ok=True)

    def _quicker_singly(self, step: Step) -> bool:
        """A file costs more than a few statements do, and deleting edges by file scans every edge of the table."""
        if step.rows.height <= _ROW_BY_ROW:
            return True
        scans = step.verb == "delete" and isinstance(step.table, Edges)
        return scans and step.rows.height * _EDGES_SCANNED_PER_ROW < self.count(step.table)

    def fill(self, frames: Mapping[Table, pl.DataFrame], progress: Progress) -> None:
        """Load a fresh file in bulk. It must not be put to use until this returns."""
        done, total = 0, sum(frame.height for frame in frames.values())
        path = self.scratch / "rows.parquet"
        for table in STORED:
            if table in frames and frames[table].height:
                progress("Storing", done, total)
                frames[table].write_parquet(path, compression="snappy", statistics=False)
                self.run(statements.copy_in(table, path))
                path.unlink()
                done += frames[table].height
        self.run("CHECKPOINT")
        progress("Storing", done, total)

    @property
    def log_bytes(self) -> int:
        with suppress(FileNotFoundError):
            return (self.folder / LOG).stat().st_size
        return 0

    @property
    def log_is_long(self) -> bool:
        """Logged writes hold some 40 times their size in memory, and a checkpoint takes longer the larger the file."""
        return self.log_bytes > min(max((self.folder / FILE).stat().st_size // 64, MEGABYTE), 8 * MEGABYTE)

    @property
    def buffer_bytes(self) -> int:
        return int(self.run("CALL bm_info() RETURN mem_usage")[0][0])

    def checkpoint(self) -> None:
        """Fold the log into the file, if there is room to."""
        if self.log_bytes and shutil.disk_usage(self.folder).free > 4 * self.log_bytes + _SPARE_BYTES:
            self.run("CHECKPOINT")
            # Ladybug moves each column that has grown, and joins up the gaps left only after saving its list of them.
            # Opened again, it would find none large enough, and the file would grow by the whole history every time.
            # A second checkpoint saves the joined list, but does nothing unless something has changed.
            self.run(f"COMMENT ON TABLE `{STATE.name}` IS ''")
            self.run("CHECKPOINT")

    def close(self) -> None:
        self._connection.close()
        self._database.close()


def check_space(folder: Path, frames: Iterable[pl.DataFrame]) -> None:
    """Refuse a write that might fill the disk: its rows go to a scratch file, to the log and then to the file."""
    needed = _SPARE_BYTES + sum(3 * int(frame.estimated_size()) + 100 * frame.height for frame in frames)
    if (free := shutil.disk_usage(folder).free) < needed:
        raise StoreError(
            f"The disk that holds {folder} has {free // MEGABYTE:,} MB free, and this change needs about "
            f"{needed // MEGABYTE:,} MB. Nothing was written. Free some space and try again."
        )
