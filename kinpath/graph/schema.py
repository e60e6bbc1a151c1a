"""The graph, declared once. Each store derives its DDL and statements from these tables."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

FORMAT = 1
"""The version of what is stored. A release opens its own format and every earlier one."""

TEXT = pl.String()
JSON = pl.String()
INTEGER = pl.Int64()
FLOAT = pl.Float64()
BOOLEAN = pl.Boolean()


@dataclass(frozen=True, eq=False)
class Table:
    """One kind of node or edge, held in memory as a data frame with a row for each."""

    name: str
    properties: dict[str, pl.DataType]

    @property
    def identity(self) -> tuple[str, ...]:
        """The columns that tell one row from another."""
        raise NotImplementedError

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema(dict.fromkeys(self.identity, TEXT) | self.properties)

    @cached_property
    def _empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.schema)

    def frame(self, rows: pl.DataFrame | list[dict[str, object]] | None = None) -> pl.DataFrame:
        """`rows` with exactly this table's columns, in order; any that they lack is null."""
        if not isinstance(rows, pl.DataFrame):
            return pl.DataFrame(rows, schema=self.schema) if rows else self._empty.clone()
        if rows.schema == self.schema:
            return rows
        return rows.with_columns(
            pl.col(name).cast(kind) if name in rows.columns else pl.lit(None, kind).alias(name)
            for name, kind in self.schema.items()
        ).select(self.schema.names())

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return table_named, (self.name,)


@dataclass(frozen=True, eq=False)
class Nodes(Table):
    """Nodes with the label `name`, each with a `key` that is unique among them."""

    versioned: bool = True
    """Whether writing one makes a revision, which history shows and undo can reverse."""

    @property
    def identity(self) -> tuple[str, ...]:
        return ("key",)


@dataclass(frozen=True, eq=False, kw_only=True)
class Edges(Table):
    """Edges of the type `relation`, whose `source` and `target` columns hold the keys of their ends."""

    relation: str
    source: Nodes
    target: Nodes
    told_apart_by: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, ...]:
        return ("source", "target", *self.told_apart_by)


def _edges(
    source: Nodes, relation: str, target: Nodes, *told_apart_by: str, name: str = "", **properties: pl.DataType
) -> Edges:
    return Edges(
        name or relation, properties, relation=relation, source=source, target=target, told_apart_by=told_apart_by
    )


def key(owner: str, id: str) -> str:
    """The key of something that is named within a scheme or a collection, whose own names hold no slash."""
    return f"{owner}/{id}"


def split_key(key: str) -> tuple[str, str]:
    owner, _, id = key.partition("/")
    return owner, id


# `imported` holds what the last import said, so that the next can tell a curator's edit from a change in the file.
# `statements` holds the RDF about a node that Kinpath does not interpret, so that an export loses nothing.
# `derived` marks what was made from a collection's values, and so is as private as they are.
SCHEME = Nodes("Scheme", {"title": TEXT, "definition": JSON, "statements": JSON, "imported": JSON})
CONCEPT = Nodes(
    "Concept",
    {
        "scheme": TEXT,
        "id": TEXT,
        "label": TEXT,
        "notation": TEXT,
        "labels": JSON,
        "notes": JSON,
        "deprecated": BOOLEAN,
        "derived": BOOLEAN,
        "statements": JSON,
        "imported": JSON,
    },
)
COLLECTION = Nodes("Collection", {"definition": JSON})
# `cells` maps each column to its text as written; `unmatched` maps a field to the terms that named no concept.
RECORD = Nodes(
    "Record", {"collection": TEXT, "id": TEXT, "title": TEXT, "cells": JSON, "unmatched": JSON, "imported": JSON}
)
# Left by a curator's deletion, so that the next import does not bring the record back.
DELETED_RECORD = Nodes("DeletedRecord", {"collection": TEXT, "id": TEXT})
EPISODE = Nodes(
    "Episode",
    {
        "collection": TEXT,
        "id": TEXT,
        "title": TEXT,
        "start": TEXT,
        "end": TEXT,
        "cells": JSON,
        "unmatched": JSON,
        "imported": JSON,
    },
)
# Left when a curator removes an imported episode, with what the file said, so that the next import leaves it out.
DELETED_EPISODE = Nodes(
    "DeletedEpisode", {"collection": TEXT, "record": TEXT, "id": TEXT, "start": TEXT, "end": TEXT, "cells": JSON}
)
PATHWAY = Nodes("Pathway", {"collection": TEXT, "id": TEXT, "outcome": TEXT, "cells": JSON, "imported": JSON})
ACTION = Nodes(
    "Action",
    {
        "collection": TEXT,
        "id": TEXT,
        "label": TEXT,
        "cost": FLOAT,
        "evidence_only": BOOLEAN,
        "derived": BOOLEAN,
        "cells": JSON,
        "unmatched": JSON,
        "imported": JSON,
    },
)
PROFILE = Nodes("Profile", {"collection": TEXT, "id": TEXT, "definition": JSON}, versioned=False)
VIEW = Nodes("SavedView", {"author": TEXT, "title": TEXT, "definition": JSON}, versioned=False)
# `query` is the words of a search if `search` is set, and otherwise a record's id.
JUDGEMENT = Nodes(
    "Judgement",
    {
        "collection": TEXT,
        "query": TEXT,
        "search": BOOLEAN,
        "record": TEXT,
        "grade": FLOAT,
        "author": TEXT,
        "time": TEXT,
    },
    versioned=False,
)
TOKEN = Nodes("Token", {"role": TEXT, "digest": TEXT, "collections": JSON, "created": TEXT}, versioned=False)

IN_SCHEME = _edges(CONCEPT, "IN_SCHEME", SCHEME)
BROADER = _edges(CONCEPT, "BROADER", CONCEPT, cost=FLOAT)
# Walked both ways and stored once, from the lesser key to the greater.
RELATED = _edges(CONCEPT, "RELATED", CONCEPT, cost=FLOAT)
MAPS_TO = _edges(CONCEPT, "MAPS_TO", CONCEPT, "kind", kind=TEXT)
REPLACED_BY = _edges(CONCEPT, "REPLACED_BY", CONCEPT)
IN_COLLECTION = _edges(RECORD, "IN_COLLECTION", COLLECTION)
CLASSIFIED_AS = _edges(RECORD, "CLASSIFIED_AS", CONCEPT, "field", field=TEXT)
EPISODE_CLASSIFIED_AS = _edges(EPISODE, "CLASSIFIED_AS", CONCEPT, "field", name="EPISODE_CLASSIFIED_AS", field=TEXT)
ACTION_CLASSIFIED_AS = _edges(ACTION, "CLASSIFIED_AS", CONCEPT, "field", name="ACTION_CLASSIFIED_AS", field=TEXT)
HAS_EPISODE = _edges(RECORD, "HAS_EPISODE", EPISODE)
HAD_EPISODE = _edges(RECORD, "HAD_EPISODE", DELETED_EPISODE)
# From a record that is never among other records' matches.
LEFT_OUT_OF = _edges(RECORD, "LEFT_OUT_OF", COLLECTION)
FOLLOWED = _edges(RECORD, "FOLLOWED", PATHWAY)
# `added` marks a step that a curator gave, which an import keeps.
STEP = _edges(
    PATHWAY,
    "STEP",
    ACTION,
    "position",
    position=INTEGER,
    start=TEXT,
    end=TEXT,
    outcome=TEXT,
    cost=FLOAT,
    added=BOOLEAN,
    cells=JSON,
)
NEXT = _edges(ACTION, "NEXT", ACTION, count=INTEGER, median_days=FLOAT)
REQUIRES = _edges(ACTION, "REQUIRES", ACTION)

NODES = (
    SCHEME,
    CONCEPT,
    COLLECTION,
    RECORD,
    DELETED_RECORD,
    EPISODE,
    DELETED_EPISODE,
    PATHWAY,
    ACTION,
    PROFILE,
    VIEW,
    JUDGEMENT,
    TOKEN,
)
EDGES = (
    IN_SCHEME,
    BROADER,
    RELATED,
    MAPS_TO,
    REPLACED_BY,
    IN_COLLECTION,
    CLASSIFIED_AS,
    EPISODE_CLASSIFIED_AS,
    ACTION_CLASSIFIED_AS,
    HAS_EPISODE,
    HAD_EPISODE,
    LEFT_OUT_OF,
    FOLLOWED,
    STEP,
    NEXT,
    REQUIRES,
)
TABLES: tuple[Table, ...] = (*NODES, *EDGES)
UNVERSIONED: tuple[Table, ...] = tuple(table for table in NODES if not table.versioned)
VERSIONED = tuple(table for table in TABLES if table not in UNVERSIONED)
RECORD_TABLES = (RECORD, IN_COLLECTION, CLASSIFIED_AS)
EPISODE_TABLES = (EPISODE, HAS_EPISODE, EPISODE_CLASSIFIED_AS)
HELD_TABLES = (*RECORD_TABLES, *EPISODE_TABLES)
"""The bulk of the graph, which is read a collection at a time, and which each collection holds in its own way."""
OUTLINE_TABLES = tuple(table for table in TABLES if table not in HELD_TABLES)

# A store's own bookkeeping. It is in the database beside the tables above, but never in a `Graph`.
STATE = Nodes("Workspace", {"format": INTEGER, "revision": INTEGER, "writes": INTEGER, "rewrites": INTEGER})
CHANGE = Nodes(
    "Change",
    {
        "revision": INTEGER,
        "author": TEXT,
        "time": TEXT,
        "kind": TEXT,
        "summary": TEXT,
        "comment": TEXT,
        "schemes": JSON,
        "collections": JSON,
        "undoes": INTEGER,
        "whole": BOOLEAN,
        "parts": INTEGER,
    },
)
# The rows of a change, packed and cut into pieces, so that listing the history does not read them.
CHANGE_PART = Nodes("ChangePart", {"data": TEXT})
STORED: tuple[Table, ...] = (STATE, CHANGE, CHANGE_PART, *TABLES)


def table_named(name: str) -> Table:
    return {table.name: table for table in TABLES}[name]
