"""The nodes and edges of actions, given their cells. An action is kept as a record is, so that the two share one
way of naming concepts and one way of keeping a curator's edits through an import.
"""

import json
from collections.abc import Collection, Iterable

import polars as pl
lazy import networkx as nx

from kinpath.curation.records.rows import KEPT, Stored, rewritten
from kinpath.errors import BadInput, unknown
from kinpath.graph.changes import Graph
from kinpath.graph.schema import ACTION, ACTION_CLASSIFIED_AS, CLASSIFIED_AS, RECORD, REQUIRES, key
from kinpath.queries.cells import pack_one, unpack
from kinpath.queries.definition import Definition
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.similarity.fields.base import Schemes

ACTION_TABLES = (ACTION, ACTION_CLASSIFIED_AS, REQUIRES)


def as_records(rows: Graph, layout: StepLayout, more_columns: Iterable[str] = ()) -> Stored:
    columns = {"id", *more_columns, *layout.schemes_by_field}.union(*map(json.loads, rows[ACTION]["cells"]))
    fields = {name: {"type": "concepts", "scheme": scheme} for name, scheme in layout.schemes_by_field.items()}
    definition = Definition.model_validate({"id": "id", "title": "label", "columns": sorted(columns), "fields": fields})
    return Stored(definition, Graph({RECORD: RECORD.frame(rows[ACTION]), CLASSIFIED_AS: rows[ACTION_CLASSIFIED_AS]}))


def met_in_steps(collection: str, ids: Iterable[str]) -> Graph:
    """Actions about which nothing is known but their ids."""
    nodes: list[dict[str, object]] = [
        {"key": key(collection, id), "collection": collection, "id": id, "label": id, "cells": pack_one({"id": id})}
        | {"evidence_only": False, "derived": True}
        for id in ids
    ]
    return Graph({ACTION: ACTION.frame(nodes)})


def action_rows(
    collection: str, actions: pl.DataFrame, stored: Stored, schemes: Schemes, closed: Collection[str]
) -> tuple[Graph, Graph]:
    """The rows of all a collection's `actions`, which have `KEPT` and `derived`; and any concepts made from cells."""
    assert stored.definition is not None
    if actions.is_empty():
        return Graph(), Graph()
    written = rewritten(collection, stored.definition, actions.select(KEPT), stored, schemes, closed=closed)
    cells = unpack(actions["cells"], ["cost", "evidence_only", "requires"])
    nodes = written.rows[RECORD].with_columns(
        label="title",
        cost=cells["cost"].cast(pl.Float64),
        evidence_only=cells["evidence_only"].is_not_null(),
        derived=actions["derived"],
    )
    links = _prerequisites(actions["id"], cells["requires"])
    edges = REQUIRES.frame([{"source": key(collection, a), "target": key(collection, b)} for a, b in links])
    rows = Graph({ACTION: ACTION.frame(nodes), ACTION_CLASSIFIED_AS: written.rows[CLASSIFIED_AS], REQUIRES: edges})
    return rows, written.grown


def required_by(cell: str | None, ids: Collection[str]) -> list[str]:
    """The ids in a `requires` cell: one id, a JSON list of them, or several between semicolons."""
    if not cell or cell in ids:
        return [cell] if cell else []
    try:
        listed = json.loads(cell) if cell.startswith("[") else cell.split(";")
    except ValueError:
        listed = [cell]
    return [id for each in listed if (id := str(each).strip())]


def _prerequisites(ids: pl.Series, cells: pl.Series) -> list[tuple[str, str]]:
    known = set(ids)
    links = sorted({(id, it) for id, cell in zip(ids, cells, strict=True) for it in required_by(cell, known)})
    for id, needed in links:
        if needed not in known:
            raise BadInput(f"The action {id!r} requires {needed!r}. {unknown('action', needed, known)}")
    if not nx.is_directed_acyclic_graph(graph := nx.DiGraph(links)):
        circle = [first for first, *_ in nx.find_cycle(graph)]
        raise BadInput(f"Prerequisites go round: {' requires '.join(map(repr, [*circle, circle[0]]))}. Remove one.")
    return links
