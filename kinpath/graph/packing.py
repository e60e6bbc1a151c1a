"""The rows of a change as text: Base64 of a zip that holds `removed/<table>` and `added/<table>`, each in Parquet."""

import base64
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence

import polars as pl

from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import BOOLEAN, INTEGER, TABLES, Table, table_named
from kinpath.graph.store import REVISION, Packed, Recorded, Stretch

_SIDES = ("removed", "added")
_END = "_end"


def pack(recorded: Recorded) -> Packed:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for side in _SIDES:
            for table, frame in getattr(recorded.changes, side):
                archive.writestr(f"{side}/{table.name}", _parquet(frame))
    return Packed(recorded.entry, base64.b64encode(packed.getbuffer()).decode(), recorded.whole)


def unpack(packed: Packed, tables: Sequence[Table] = TABLES) -> Recorded:
    sides: dict[str, dict[Table, pl.DataFrame]] = {side: {} for side in _SIDES}
    for side, table, file in _files(packed, tables):
        sides[side][table] = table.frame(pl.read_parquet(file))
    return Recorded(packed.entry, ChangeSet(*map(Graph, sides.values())), packed.whole)


def unpack_together(group: Sequence[Packed], tables: Sequence[Table] = TABLES, *, identities: bool = False) -> Stretch:
    """With `identities`, the rows have no other columns of their own."""
    files: dict[tuple[str, Table], dict[int, bytes]] = defaultdict(dict)
    for packed in group:
        for side, table, file in _files(packed, tables):
            files[side, table][packed.entry.revision] = file
    sides: dict[str, dict[Table, pl.DataFrame]] = {side: {} for side in _SIDES}
    for (side, table), by_revision in files.items():
        sides[side][table] = _read_together(table, by_revision, table.identity if identities else table.schema.names())
    changes = ChangeSet(*map(Graph, sides.values()))
    return Stretch(tuple(packed.entry for packed in group), changes, all(packed.whole for packed in group))


def _read_together(table: Table, files: dict[int, bytes], columns: Sequence[str]) -> pl.DataFrame:
    """One query for them all. Polars does not tell files in memory apart, so a marking row goes between them."""
    end = _parquet(pl.DataFrame({_END: [True]}))
    sources = [source for file in files.values() for source in (end, file)][1:]
    rows = pl.scan_parquet(sources, schema=dict(table.schema) | {_END: BOOLEAN}, missing_columns="insert")
    marked = rows.select(*columns, _END).collect().rechunk()
    ends = marked.drop_in_place(_END).is_not_null()
    marked = marked.hstack([pl.Series(REVISION, list(files), INTEGER).gather(ends.cum_sum())])
    return marked.filter(~ends) if len(files) > 1 else marked


def _files(packed: Packed, tables: Sequence[Table]) -> Iterator[tuple[str, Table, bytes]]:
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed.text))) as archive:
        for member in archive.namelist():
            side, name = member.split("/")
            if (table := table_named(name)) in tables:
                yield side, table, archive.read(member)


def _parquet(frame: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    frame.write_parquet(file, statistics=False)
    return file.getvalue()
