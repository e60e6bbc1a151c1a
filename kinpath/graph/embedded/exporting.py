"""Reading whole tables out of Ladybug. It is done in two steps, so that the database can free its buffers between."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from kinpath.graph.embedded import statements
from kinpath.graph.embedded.database import FILE, Database
from kinpath.graph.schema import INTEGER, STORED, TEXT, Edges, Table

_DIRECT_ROWS = 100
Exported = Mapping[Table, pl.DataFrame | Path]


def export(database: Database, tables: Sequence[Table], collections: Sequence[str] | None) -> Exported:
    """Each of `tables` that has rows, and the keys at its edges' ends: in a scratch file if large and there is room.

    With `collections`, only their nodes and the edges from them.
    """
    stored = (database.folder / FILE).stat().st_size + database.log_bytes
    room = shutil.disk_usage(database.folder).free > 2 * stored
    counts = {table: count for table in tables if (count := database.count(table))}
    ends = {end for table in counts if isinstance(table, Edges) for end in (table.source, table.target)}
    exported: dict[Table, pl.DataFrame | Path] = {}
    for table in (table for table in STORED if table in counts or table in ends):
        wanted = table in counts
        query = statements.scan(table, properties=wanted, collections=collections if wanted else None)
        if room and (counts.get(table) or database.count(table)) > _DIRECT_ROWS:
            exported[table] = path = database.scratch / f"{table.name}.parquet"
            database.run(statements.copy_out(query, path))
        else:
            names, rows = database.query(query)
            schema = {name: table.properties.get(name, TEXT if name == "key" else INTEGER) for name in names}
            exported[table] = pl.DataFrame(rows, schema=schema, orient="row")
    return exported


def read_exported(exported: Exported, tables: Sequence[Table]) -> dict[Table, pl.DataFrame]:
    """The rows of each of `tables` that has any. An edge's ends share their bytes with the nodes' keys."""
    frames: dict[Table, pl.DataFrame] = {}
    keys_by_offset: dict[Table, pl.Series] = {}
    for table, held in exported.items():
        frame = pl.read_parquet(held, glob=False) if isinstance(held, Path) else held
        if frame.is_empty():
            continue
        if isinstance(table, Edges):
            frame = frame.with_columns(
                source=keys_by_offset[table.source].gather(frame["source"]),
                target=keys_by_offset[table.target].gather(frame["target"]),
            )
        else:
            offsets = frame["_offset"]  # Deleted nodes leave holes.
            rows = pl.zeros(offsets.sort()[-1] + 1, pl.UInt32, eager=True).scatter(
                offsets, pl.int_range(len(offsets), dtype=pl.UInt32, eager=True)
            )
            keys_by_offset[table] = frame["key"].gather(rows)
        if table in tables:
            frames[table] = table.frame(frame)
    return frames
