"""One collection at one revision: its records in id order, and a dictionary-coded column for each field."""

import json
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.frames import FEW, starting_with
from kinpath.graph.schema import (
    CLASSIFIED_AS,
    EPISODE,
    EPISODE_CLASSIFIED_AS,
    EPISODE_TABLES,
    HELD_TABLES,
    IN_COLLECTION,
    RECORD,
    key,
)
from kinpath.kernels import Ints, Mask, rows_of
from kinpath.queries.cells import unpack
from kinpath.queries.definition import Definition
from kinpath.queries.later import Later
from kinpath.queries.similarity.fields.base import Column, Field, Schemes
from kinpath.queries.similarity.fields.concepts import BETWEEN, UNMATCHED, ConceptsColumn
from kinpath.queries.similarity.fields.timeline import TimelineColumn
from kinpath.queries.timelines.layout import TIMELINE
from kinpath.queries.timelines.packed import Packed, episode_rows
from kinpath.words import caseless

Columns = Mapping[str, Column[Any, Any]]
_KEPT = ("id", "title", "cells", "unmatched", "imported")


@dataclass(frozen=True, eq=False)
class Collection:
    id: str
    definition: Definition
    records: pl.DataFrame
    """The Record rows without their key and collection, sorted by id, so that a row's number breaks ties."""
    classified: Mapping[str, ConceptsColumn]
    """The columns of the concepts fields, which are where the CLASSIFIED_AS edges are held."""
    plain: Later[Columns]
    """The other fields' columns, read from the cells when first wanted."""
    whole: bool = True
    """False for the view that the public gets."""
    rewritten: int = 0
    """Records replaced or deleted since the columns were built. Each leaves an unused value until the next rebuild."""
    timeline: TimelineColumn | None = None
    """Where the episodes are held, if the collection has any."""
    left_out: frozenset[str] = frozenset()
    """The ids of the records that are never among other records' matches."""
    handed_on: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    """What a query worked out, shared with later revisions and other views. Each entry knows what it was made from."""

    @staticmethod
    def build(id: str, definition: Definition, rows: Graph, schemes: Schemes) -> Collection:
        """The collection made of `rows`, which are this collection's alone."""
        records = rows[RECORD].select(_KEPT).sort("id")
        classified = {
            name: field.index(name, _resolved_cells(id, records, rows, name, field.scheme), schemes)
            for name, field in definition.concept_fields.items()
        }
        layout, plain = definition.episodes, Later(_read_columns, definition, records["cells"])
        timeline = TimelineColumn.of(layout, Packed.from_rows(id, records["id"], rows), schemes) if layout else None
        return Collection(id, definition, records, classified, plain, timeline=timeline)

    def __len__(self) -> int:
        return self.records.height

    @cached_property
    def ids(self) -> pl.Series:
        return self.records["id"]

    @cached_property
    def columns(self) -> Columns:
        columns = {**self.plain.get(), **self.classified}
        ordered = {name: columns[name] for name in self.definition.fields}
        return ordered | {TIMELINE: self.timeline} if self.timeline else ordered

    @property
    def fields(self) -> Mapping[str, Field[Any]]:
        """The definition's fields, and the timeline."""
        return {**self.definition.fields, TIMELINE: self.timeline.field} if self.timeline else self.definition.fields

    @property
    def concept_columns(self) -> tuple[ConceptsColumn, ...]:
        """Every way that a record has concepts: in its own fields, and in the slots of its episodes."""
        return (*self.classified.values(), *(self.timeline.slots.values() if self.timeline else ()))

    @cached_property
    def left_out_rows(self) -> Ints:
        return rows_of(self.having(sorted(self.left_out))) if self.left_out else np.empty(0, np.int32)

    @property
    def shown_columns(self) -> tuple[str, ...]:
        return self.definition.columns if self.whole else self.definition.shown_to_public

    @property
    def hides_records(self) -> bool:
        return not self.whole and bool(self.definition.hide_when or self.definition.show_when)

    def column(self, field: str) -> Column[Any, Any]:
        """The column of the field that a user named, whatever the case."""
        if field in self.columns:
            return self.columns[field]
        alike = [column for name, column in self.columns.items() if caseless(name) == caseless(field)]
        if len(alike) != 1:
            raise BadInput(unknown("field", field, self.columns))
        return alike[0]

    def find(self, id: str) -> int | None:
        row = bisect_left(self.ids, id)  # quicker than a Polars call, for one id
        return row if row < len(self) and self.ids[row] == id else None

    def row(self, id: str) -> int:
        if (row := self.find(id)) is None:
            raise NotFound(f"There is no record {id!r} in the collection {self.id!r}.")
        return row

    def having(self, ids: Iterable[str]) -> Mask:
        return self.ids.is_in(pl.Series(ids, dtype=pl.String).implode()).to_numpy()

    def cells(self, row: int) -> dict[str, str]:
        """Every cell of a record, including those that this view must not show."""
        cells: dict[str, str] = json.loads(self.records["cells"][row])
        return cells

    def table(self, columns: Iterable[str]) -> pl.DataFrame:
        return unpack(self.records["cells"], list(columns))

    def episodes(self, rows: Ints | None = None) -> pl.DataFrame:
        """The episodes of these records, or of all, in order. Only for a collection that has a `timeline`.

        Each has its record's `row`, a `start` and an `end` (dates, or null), a `category`, `primary` and `secondary`
        (each a concept's id, a term behind `UNMATCHED`, or null). Its node's `cells` must not be shown to the public.
        """
        assert self.timeline is not None
        return self.timeline.frame(rows)

    def stored_episodes(self, rows: Ints | None = None) -> pl.DataFrame:
        """`episodes`, with each one's `record` and with its dates as text."""
        episodes = self.episodes(rows)
        return episodes.with_columns(pl.col("start", "end").cast(pl.String), record=self.ids.gather(episodes["row"]))

    def owners_of(self, *parts: Graph) -> pl.Series:
        """The ids of this collection's records that `parts`, in the tables that collections hold, are about."""
        ids, prefix = [pl.Series("id", [], pl.String)], key(self.id, "")
        for table, frame in (each for rows in parts for each in rows.only(*HELD_TABLES)):
            own = starting_with(frame, table.identity[0], prefix)[table.identity[0]].str.strip_prefix(prefix)
            ids.append(own.str.replace(r"/\d+$", "") if table in (EPISODE, EPISODE_CLASSIFIED_AS) else own)
        return pl.concat(ids).unique()

    def graph(self, rows: Ints | None = None) -> Graph:
        """The nodes of these records, or of all, with their episodes and their edges, exactly as they are stored."""
        return self.record_graph(rows) + self.episode_graph(rows)

    def episode_graph(self, rows: Ints | None = None) -> Graph:
        layout = self.definition.episodes
        return episode_rows(self.id, layout, self.stored_episodes(rows)) if layout else Graph()

    def record_graph(self, rows: Ints | None = None) -> Graph:
        records = self.records if rows is None else self.records[rows]
        keys = key(self.id, "") + records["id"]
        edges = [CLASSIFIED_AS.frame()]
        for name, column in self.classified.items():
            owners, terms = column.values.entries(column.codes if rows is None else column.codes[rows])
            pairs = pl.DataFrame({"source": keys.gather(owners), "target": column.values.vocabulary.gather(terms)})
            pairs = pairs.filter(~pl.col("target").str.starts_with(UNMATCHED))
            edges.append(pairs.with_columns(target=key(column.field.scheme, "") + pl.col("target"), field=pl.lit(name)))
        return Graph(
            {
                RECORD: records.with_columns(key=keys, collection=pl.lit(self.id))[RECORD.schema.names()],
                IN_COLLECTION: keys.to_frame("source").with_columns(target=pl.lit(self.id)),
                CLASSIFIED_AS: pl.concat(edges),
            }
        )

    def after(self, changes: ChangeSet, definition: Definition, schemes: Schemes) -> Collection:
        """The next revision, given the part of a change that is this collection's. Only what it touched is read."""
        touched = self.owners_of(changes.removed, changes.added)
        old = self._rows_among(touched)
        rewritten = self.rewritten + len(old)
        redefined = (definition.fields, definition.episodes) != (self.definition.fields, self.definition.episodes)
        if redefined or rewritten * 3 > len(self) or not len(self):
            return Collection.build(self.id, definition, self.graph().after(changes), schemes)
        collection = replace(self, definition=definition, rewritten=rewritten)
        if len(touched):
            collection = collection._rewritten(old, changes)
        return collection.under(schemes)

    def _rows_among(self, ids: pl.Series) -> Ints:
        if len(ids) <= FEW:
            return np.array([row for row in map(self.find, ids) if row is not None], np.int32)
        return rows_of(self.having(ids))

    def _rewritten(self, old: Ints, changes: ChangeSet) -> Collection:
        rows = self.graph(old).after(changes)
        new = rows[RECORD].select(_KEPT).sort("id")
        kept = np.delete(np.arange(len(self), dtype=np.int32), old)
        before = np.searchsorted(kept, self.ids.search_sorted(new["id"]).to_numpy())
        sources = np.insert(kept, before, np.arange(len(self), len(self) + new.height))
        # When records are only edited, a column that the edit left alone is shared, and keeps its caches.
        earlier = self.records[np.sort(old)]
        in_place = earlier["id"].equals(new["id"])
        if in_place:
            edited = [cells for cells in new if not cells.equals(earlier[cells.name])]
            records = self.records.with_columns(
                self.records[it.name].clone().scatter(np.sort(old), it) for it in edited
            )
        else:
            records = pl.concat([self.records, new])[sources]
        reclassified = {
            *changes.removed[CLASSIFIED_AS]["field"].unique(),
            *changes.added[CLASSIFIED_AS]["field"].unique(),
        }
        same_terms = in_place and earlier["unmatched"].equals(new["unmatched"])
        classified = {
            name: column
            if same_terms and name not in reclassified
            else column.updated(sources, _resolved_cells(self.id, new, rows, name, column.field.scheme))
            for name, column in self.classified.items()
        }
        timeline = self.timeline
        if timeline and (not in_place or changes.only(*EPISODE_TABLES)):
            timeline = timeline.rewritten(sources, Packed.from_rows(self.id, new["id"], rows))
        changed = replace(self, records=records, classified=classified, timeline=timeline)
        if not self.plain.ready:
            return replace(changed, plain=Later(_read_columns, self.definition, records["cells"]))
        table = unpack(new["cells"], self.definition.field_columns)
        was = unpack(earlier["cells"], self.definition.field_columns)
        plain = {
            name: column
            if in_place and all(was[each].equals(table[each]) for each in column.field.columns)
            else column.updated(sources, column.field.cells(table))
            for name, column in self.plain.get().items()
        }
        return replace(changed, plain=Later.of(plain))

    def under(self, schemes: Schemes) -> Collection:
        """This collection once its concepts are looked up in `schemes`."""
        if all(column.schemes is schemes for column in (*self.classified.values(), self.timeline) if column):
            return self
        classified = {name: column.under(schemes) for name, column in self.classified.items()}
        return replace(self, classified=classified, timeline=self.timeline and self.timeline.under(schemes))

    def leaving_out(self, ids: frozenset[str]) -> Collection:
        return self if ids == self.left_out else replace(self, left_out=ids)

    @cached_property
    def public(self) -> Collection:
        """This collection without its hidden records, which then count for nothing in any score."""
        definition, timeline = self.definition, self.timeline and replace(self.timeline, whole=False)
        if not (conditions := {**definition.hide_when, **definition.show_when}):
            return replace(self, whole=False, timeline=timeline)
        rows = np.flatnonzero(definition.public_rows(self.table(conditions)).to_numpy())
        classified = {name: replace(column, codes=column.codes[rows]) for name, column in self.classified.items()}
        plain = Later(lambda: {name: replace(each, codes=each.codes[rows]) for name, each in self.plain.get().items()})
        timeline = timeline and replace(timeline, codes=timeline.codes[rows])
        records = self.records[rows]
        return replace(self, records=records, classified=classified, plain=plain, timeline=timeline, whole=False)


def _read_columns(definition: Definition, cells: pl.Series) -> Columns:
    fields = {name: field for name, field in definition.fields.items() if name not in definition.concept_fields}
    table = unpack(cells, [column for field in fields.values() for column in field.columns])
    return {name: field.index(name, field.cells(table), {}) for name, field in fields.items()}


def _resolved_cells(collection: str, records: pl.DataFrame, rows: Graph, field: str, scheme: str) -> pl.Series:
    """What each of `records` is classified as in `field`, in the form that a concepts column reads."""
    edges = (
        rows[CLASSIFIED_AS]
        .lazy()
        .filter(pl.col("field") == field)
        .select(
            id=pl.col("source").str.strip_prefix(key(collection, "")),
            term=pl.col("target").str.strip_prefix(key(scheme, "")),
        )
    )
    unmatched = [
        (id, UNMATCHED + term)
        for id, terms in records.select("id", "unmatched").drop_nulls().iter_rows()
        for term in json.loads(terms).get(field, ())
    ]
    terms = pl.concat([edges, pl.LazyFrame(unmatched, schema={"id": pl.String, "term": pl.String}, orient="row")])
    cells = terms.sort("term").group_by("id").agg(pl.col("term").str.join(BETWEEN))
    return records.lazy().select("id").join(cells, on="id", how="left", maintain_order="left").collect()["term"]
