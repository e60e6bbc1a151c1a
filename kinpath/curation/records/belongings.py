"""What goes when a record does."""

import polars as pl

from kinpath.curation.stored import among
from kinpath.graph.changes import Graph
from kinpath.graph.schema import COLLECTION, CONCEPT, EDGES, RECORD, Table

_SHARED = (COLLECTION, CONCEPT, RECORD)
OWNING = tuple(edges for edges in EDGES if edges.source is RECORD and edges.target not in _SHARED)
"""The edges that lead from a record to a node that is its alone, such as an episode or a pathway."""


def having(rows: pl.DataFrame, column: str, keys: pl.Series) -> pl.DataFrame:
    """An erasure asks this of every table of every change, and most of those are empty."""
    return rows.filter(among(column, keys)) if rows.height and len(keys) else rows.clear()


def owned_keys(graph: Graph, records: pl.Series) -> dict[Table, pl.Series]:
    """The keys of `records`, and of the nodes that they own, by table."""
    owned = {edges.target: having(graph[edges], "source", records)["target"] for edges in OWNING}
    return {RECORD: records, **owned}  # type: ignore[dict-item]


def with_edges(graph: Graph, keys: dict[Table, pl.Series]) -> Graph:
    """The nodes of `graph` with these keys, and every edge that starts or ends at one."""
    found = {table: having(graph[table], "key", own) for table, own in keys.items()}
    for edges in (edges for edges in EDGES if edges in graph):
        ends = (("source", edges.source), ("target", edges.target))
        touching = [among(end, keys[table]) for end, table in ends if table in keys]
        if touching:
            found[edges] = graph[edges].filter(pl.any_horizontal(touching))
    return Graph(found)


def belongings(graph: Graph, records: pl.Series) -> Graph:
    """All that `graph` holds of the records with these keys."""
    return with_edges(graph, owned_keys(graph, records))
