"""Backups: a zip of a manifest and JSON Lines, which depends on neither store. docs/backup.md gives the format."""

import os
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel, ValidationError

from kinpath.errors import BadFile, BadInput, Conflict, NotFound, StoreError
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.files import move_into_place
from kinpath.graph.ledger import check_format
from kinpath.graph.schema import CONCEPT, FORMAT, INTEGER, NODES, RECORD, TABLES, Table
from kinpath.graph.steps import check_ends, check_rows
from kinpath.graph.store import REVISION, Entry, Recorded, Store, Stretch
from kinpath.graph.stretches import by_revision, stretches
from kinpath.progress import Progress, silent

MANIFEST = "manifest.json"
HISTORY = "history.jsonl"
_SIDES = ("removed", "added")
_PIECE_ROWS = 50_000
_PIECE_BYTES = 32 << 20
_ATTEMPTS = 5


@dataclass(frozen=True)
class Backup:
    """What a backup holds."""

    revision: int
    nodes: int
    edges: int
    records: int
    concepts: int
    changes: int


class _Header(BaseModel):
    """The part of the manifest that no format will change."""

    kind: Literal["kinpath-backup"]
    format: int


class _Manifest(_Header):
    created: str
    revision: int
    rows: dict[str, int]


class _Line(BaseModel):
    entry: Entry
    whole: bool


def write_backup(store: Store, path: Path) -> Backup:
    """Save one revision and its history to `path`, which is either replaced whole or left as it was."""
    graph, history = _one_revision(store)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".kinpath-backup-") as folder:
            unfinished = Path(folder) / "backup"
            with (
                os.fdopen(os.open(unfinished, os.O_CREAT | os.O_WRONLY, 0o600), "wb") as file,
                zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
            ):
                _write(archive, graph, history)
            move_into_place(unfinished, path)
    except OSError as error:
        raise BadFile(f"The backup cannot be written to {path}: {error.strerror}.") from error
    return _summary(graph, sum(len(stretch.entries) for stretch in history))


def restore_backup(store: Store, path: Path, *, replace: bool = False, progress: Progress = silent) -> Backup:
    """Make the workspace what the backup holds. The whole file is read and checked before anything is written."""
    if not replace and (store.version().revision or store.load(versioned=False)[1]):
        raise Conflict("The workspace is not empty. Restore into a new one, or ask to replace all that it holds.")
    try:
        with zipfile.ZipFile(path) as archive:
            graph, history = _read(archive, path)
    except OSError as error:
        raise BadFile(f"The backup {path} cannot be read: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        KeyError,
        ValueError,
        BadInput,
        pl.exceptions.PolarsError,
    ) as error:
        reason = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error).rstrip(".")
        raise BadFile(f"{path} is damaged or is not a Kinpath backup: {reason}. Nothing was restored.") from error
    store.restore(graph, history, progress=progress)
    return _summary(graph, len(history))


def _one_revision(store: Store) -> tuple[Graph, list[Stretch]]:
    """Later commits leave earlier history alone, so only an erasure or a restore means starting again."""
    for _ in range(_ATTEMPTS):
        version, graph = store.load()
        try:
            history = list(stretches(store, range(1, version.revision + 1)))
        except NotFound:
            continue
        if store.version().rewrites == version.rewrites:
            return graph, history
    raise StoreError("The workspace kept being rewritten while it was backed up. Try again.")


def _summary(graph: Graph, revision: int) -> Backup:
    nodes = len(graph.only(*NODES))
    return Backup(revision, nodes, len(graph) - nodes, graph[RECORD].height, graph[CONCEPT].height, revision)


def _member(part: str, table: Table) -> str:
    return f"{part}/{table.name}.jsonl"


def _write(archive: zipfile.ZipFile, graph: Graph, history: Sequence[Stretch]) -> None:
    members: dict[str, list[pl.DataFrame]] = defaultdict(list)
    for table, frame in graph:
        members[_member("graph", table)].append(frame)
    for stretch in history:
        for side in _SIDES:
            for table, frame in getattr(stretch.changes, side):
                kept = table.schema if stretch.whole or side == "removed" else table.identity
                members[_member(side, table)].append(frame.select(REVISION, *kept))
    lines = [_Line(entry=entry, whole=stretch.whole) for stretch in history for entry in stretch.entries]
    rows = {name: sum(frame.height for frame in frames) for name, frames in members.items()}
    manifest = _Manifest(
        kind="kinpath-backup",
        format=FORMAT,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        revision=len(lines),
        rows={HISTORY: len(lines)} | rows,
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    archive.writestr(HISTORY, "".join(line.model_dump_json() + "\n" for line in lines))
    for name, frames in members.items():
        with archive.open(name, "w", force_zip64=True) as member:
            for piece in (piece for frame in frames for piece in frame.iter_slices(_PIECE_ROWS)):
                member.write(piece.write_ndjson().encode())


def _read(archive: zipfile.ZipFile, path: Path) -> tuple[Graph, list[Recorded]]:
    check_format(_Header.model_validate_json(archive.read(MANIFEST)).format, f"The backup {path}")
    manifest = _Manifest.model_validate_json(archive.read(MANIFEST))
    known = {HISTORY, *(_member(part, table) for part in ("graph", *_SIDES) for table in TABLES)}
    if strange := sorted(manifest.rows.keys() - known):
        raise ValueError(f"this release does not know {strange[0]}")

    def tables(part: str, **extra: pl.DataType) -> Iterator[tuple[Table, pl.DataFrame]]:
        for table in TABLES:
            if (name := _member(part, table)) in manifest.rows:
                frame = _read_rows(archive, name, pl.Schema(dict(table.schema) | extra))
                _check_count(manifest, name, frame.height)
                yield table, frame

    graph = Graph(dict(tables("graph")))
    check_rows(graph)
    check_ends(graph)
    lines = [_Line.model_validate_json(line) for line in archive.read(HISTORY).splitlines()]
    _check_count(manifest, HISTORY, len(lines))
    if len(lines) != manifest.revision or any(line.entry.revision != n for n, line in enumerate(lines, 1)):
        raise ValueError(f"its history does not run from revision 1 to {manifest.revision}")
    changes = by_revision(ChangeSet(*(Graph(dict(tables(side, **{REVISION: INTEGER}))) for side in _SIDES)))
    return graph, [Recorded(line.entry, changes[line.entry.revision], line.whole) for line in lines]


def _read_rows(archive: zipfile.ZipFile, name: str, schema: pl.Schema) -> pl.DataFrame:
    frames = [pl.DataFrame(schema=schema)]
    with archive.open(name) as member:
        while piece := member.read(_PIECE_BYTES) + member.readline():
            frames.append(pl.read_ndjson(piece, schema=schema))
    return pl.concat(frames)


def _check_count(manifest: _Manifest, name: str, found: int) -> None:
    if found != manifest.rows[name]:
        raise ValueError(f"{name} has {found:,} rows, not {manifest.rows[name]:,}")
