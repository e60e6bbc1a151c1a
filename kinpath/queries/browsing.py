"""Listing a collection: its records, the counts of a field's values, and a hierarchy with the records under it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kinpath.errors import StaleCursor
from kinpath.paging import GONE, Page, id_in
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter, column_named, passing
from kinpath.queries.listing import listed_rows, listing_order
from kinpath.queries.records import Record, record_at
from kinpath.queries.search import containing
from kinpath.queries.similarity.fields.concepts import ConceptsColumn
from kinpath.queries.similarity.reasons import FacetValue


@dataclass(frozen=True)
class Facet:
    field: str
    type: str
    values: tuple[FacetValue, ...]
    missing: int
    """How many of the records lack the field."""


@dataclass(frozen=True)
class Branch:
    """A concept, with the records that are classified as it or as anything under it, each counted once."""

    scheme: str
    id: str
    label: str
    count: int
    has_narrower: bool


def list_records(
    collection: Collection, *, where: Sequence[Filter], search: str | None, first: int, after: str | None
) -> Page[Record]:
    """Records by id; with a search, those that have its words in their title come first."""
    kept, listed = passing(collection, where), listed_rows(collection)
    rank = np.arange(len(collection))
    if search:
        kept &= containing(collection, search)
        rank += ~containing(collection, search, titles_only=True)[listed] * len(collection)
    ranks = np.sort(rank[kept[listed]]) if search else rank[kept[listed]]
    if after is None:
        start = 0
    elif (row := collection.find(id_in(after))) is not None:
        start = int(np.searchsorted(ranks, rank[np.argmax(listed == row)], side="right"))
    elif search:
        raise StaleCursor(GONE)
    else:  # It has been deleted, so go on from where it would be.
        with_it = listing_order(pl.concat([collection.ids, pl.Series([id_in(after)])]))
        start = int(np.searchsorted(ranks, np.argmax(with_it)))
    records = tuple(record_at(collection, row) for row in listed[ranks[start : start + first] % len(listed)].tolist())
    return Page(records, len(ranks), start + first < len(ranks), records[-1].id if records else None)


def facet(collection: Collection, field: str, *, where: Sequence[Filter], first: int) -> Facet:
    column = column_named(collection, field)
    counts = column.tally(column.codes[passing(collection, where)]) if where else column.counts

    def cell_of(code: int) -> str:
        return column.field.cell(collection.cells(int(np.argmax(column.codes == code)))) or ""

    values = column.facet(counts, first, cell_of) if first else []
    return Facet(column.name, column.field.type, tuple(values), int(counts[~column.values.known].sum()))


def branches(
    collection: Collection,
    field: str,
    *,
    under: str | None,
    where: Sequence[Filter],
    empty: bool,
    language: str | None,
    first: int,
    after: str | None,
) -> Page[Branch]:
    """The concepts directly under one, or the top concepts, in the scheme's order."""
    column = collection.column(field)
    if not isinstance(column, ConceptsColumn):
        raise column.refusal("be browsed as a hierarchy")
    scheme = column.scheme
    totals = column.totals_of(column.tally(column.codes[passing(collection, where)])) if where else column.totals
    listed = (totals > 0) | empty
    positions = np.asarray(scheme.tops if under is None else scheme.children(scheme.position(under)), np.int32)
    positions = positions[listed[positions]]
    start = 0
    if after is not None:
        ids = scheme.ids.gather(positions).to_list()
        if id_in(after) not in ids:
            raise StaleCursor(GONE)
        start = ids.index(id_in(after)) + 1
    page = tuple(
        Branch(
            scheme.id,
            scheme.ids[position],
            scheme.label(position, language),
            int(totals[position]),
            bool(listed[np.asarray(scheme.children(position), np.int32)].any()),
        )
        for position in positions[start : start + first].tolist()
    )
    return Page(page, len(positions), start + first < len(positions), page[-1].id if page else None)
