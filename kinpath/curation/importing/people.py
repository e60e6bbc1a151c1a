"""The records that a file of episodes or of steps is about."""

import polars as pl

from kinpath.graph.changes import ChangeSet
from kinpath.graph.schema import RECORD
from kinpath.loaders.tables import Table
from kinpath.loaders.tables.table import column_key
from kinpath.queries.collection import Collection
from kinpath.queries.snapshot import Snapshot

_NO_ROW = 0


def collection_of(snapshot: Snapshot, ids: pl.Series) -> Collection | None:
    """The one private collection whose ids are headed as these are, and include them all."""
    fitting = [
        it
        for it in snapshot.collections.values()
        if column_key(it.definition.id) == column_key(ids.name) != "id"
        and not it.definition.public
        and ids.str.strip_chars().drop_nulls().is_in(it.ids.implode()).all()
    ]
    return fitting[0] if len(fitting) == 1 else None


def people_table(name: str, existing: Collection | None, id_column: str, ids: pl.Series) -> Table:
    """What stands in for a file of people when there is none: the stored records, then those `ids` that are new."""
    frame, new = pl.DataFrame(), ids.unique().sort()
    if existing is not None:
        frame = existing.table(existing.definition.columns)
        id_column = existing.definition.id if len(existing) else id_column
        new = new.filter(~new.is_in(existing.ids.implode()))
    frame = pl.concat([frame, new.to_frame(id_column)], how="diagonal")
    return Table(name, frame, pl.repeat(_NO_ROW, frame.height, eager=True))


def stands_in(table: Table) -> bool:
    """Whether it is a `people_table`, whose cells are no part of the file being imported."""
    return bool((table.rows.head(1) == _NO_ROW).any())


def ids_after(existing: Collection | None, changes: ChangeSet) -> pl.Series:
    """The ids that a collection has once `changes`, which are to it alone, are made."""
    ids = existing.ids if existing is not None else pl.Series("id", [], pl.String)
    return pl.concat([ids.filter(~ids.is_in(changes.removed[RECORD]["id"].implode())), changes.added[RECORD]["id"]])
