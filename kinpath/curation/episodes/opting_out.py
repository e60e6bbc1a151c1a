"""A column of the people's file that says who is left out of other people's results."""

import polars as pl

from kinpath.errors import BadFile
from kinpath.graph.changes import Graph
from kinpath.graph.schema import LEFT_OUT_OF, key
from kinpath.loaders.tables import Table
from kinpath.words import NO, YES


def opted_out(collection: str, table: Table, ids: pl.Series, column: str, kept: pl.Series) -> Graph:
    """The edges that leave out those of `ids`, one for each row, who say yes and are among the records `kept`."""
    cells = table.frame[table.column(column)]
    said = cells.fill_null("").str.strip_chars().str.to_lowercase()
    if (unclear := ~said.is_in([*YES, *NO, ""])).any():
        raise BadFile(
            f"{table.name}, row {table.rows.filter(unclear)[0]}: {cells.filter(unclear)[0]!r} in the column "
            f"{column!r} does not say whether to leave the person out. Write yes or no."
        )
    out = ids.filter(said.is_in(YES) & ids.is_in(kept.implode())).unique()
    return Graph({LEFT_OUT_OF: (key(collection, "") + out).to_frame("source").with_columns(target=pl.lit(collection))})
