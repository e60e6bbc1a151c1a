"""The nodes and edges of some records, given their cells. Imports and edits both end here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import polars as pl

from kinpath.graph.changes import Graph
from kinpath.graph.schema import (
    CLASSIFIED_AS,
    COLLECTION,
    CONCEPT,
    IN_COLLECTION,
    IN_SCHEME,
    RECORD,
    SCHEME,
    Table,
    key,
)
from kinpath.loaders.records.cells import held_concepts, held_terms
from kinpath.loaders.records.terms import names_one_concept, resolution, with_concepts, written_terms
from kinpath.queries.cells import pack, unpack
from kinpath.queries.definition import Definition
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.similarity.fields.concepts import ConceptsField
from kinpath.taxonomies.model import Concept, Label, SchemeContent
from kinpath.taxonomies.naming import Resolution
from kinpath.taxonomies.scheme import Scheme
from kinpath.words import caseless, unstopped

KEPT = ("id", "cells", "imported")
"""The columns from which all the rest of a record is worked out."""
_HOW_READ = {"scheme", "column", "separator", "missing_values"}


@dataclass(frozen=True)
class Stored:
    """Some records as the workspace holds them, and the definition that they were read by."""

    definition: Definition | None
    rows: Graph


@dataclass(frozen=True)
class Rewritten:
    rows: Graph
    grown: Graph
    """The schemes and concepts that were made from the values met."""
    unmatched: Mapping[str, pl.DataFrame]
    """For each concepts field, the `id` and `term` of each term that named no concept."""


def rewritten(
    collection: str,
    definition: Definition,
    records: pl.DataFrame,
    stored: Stored,
    schemes: Schemes,
    *,
    closed: Collection[str] = (),
) -> Rewritten:
    """The rows of `records`, which have an `id`, `cells` and `imported` each. No scheme in `closed` grows."""
    fields = definition.concept_fields
    table = unpack(records["cells"], [field.column for field in fields.values()])
    schemes, grown, edges, unmatched = dict(schemes), Graph(), [CLASSIFIED_AS.frame()], {}
    for name, field in fields.items():
        if field.scheme not in schemes:
            schemes[field.scheme] = Scheme(SchemeContent(field.scheme).rows())
            grown += schemes[field.scheme].rows
        scheme = schemes[field.scheme]
        cells = pl.DataFrame({"id": records["id"], "cell": table[field.column]})
        same = _unchanged(name, field, scheme, cells, stored)
        fresh = written_terms(field, scheme, cells.join(same, on="id", how="anti"))
        if field.scheme not in closed and grows(scheme) and (new := new_concepts(scheme, fresh["term"])):
            scheme = schemes[field.scheme] = Scheme(scheme.rows + new)
            grown += new
        terms = with_concepts(scheme, pl.concat([fresh, held_terms(stored.rows, name).join(same, on="id")]))
        kept = held_concepts(stored.rows, name).join(same, on="id")
        concepts = pl.concat([kept, terms.select("id", "concept").drop_nulls()]).unique(maintain_order=True)
        ends = {"source": key(collection, "") + pl.col("id"), "target": key(scheme.id, "") + pl.col("concept")}
        edges.append(concepts.select(**ends).with_columns(field=pl.lit(name)))
        unmatched[name] = terms.filter(pl.col("concept").is_null()).select("id", "term").unique()
    nodes = records.with_columns(
        key=key(collection, "") + pl.col("id"),
        collection=pl.lit(collection),
        title=titles(records, definition),
    ).join(_unmatched_column(unmatched, stored), on="id", how="left", maintain_order="left")
    rows: dict[Table, pl.DataFrame] = {
        RECORD: nodes[RECORD.schema.names()],
        IN_COLLECTION: nodes.select(source="key", target="collection"),
        CLASSIFIED_AS: pl.concat(edges),
    }
    return Rewritten(Graph(rows), grown, unmatched)


def collection_node(name: str, definition: Definition) -> Graph:
    return Graph({COLLECTION: COLLECTION.frame([{"key": name, "definition": definition.model_dump_json()}])})


def titles(records: pl.DataFrame, definition: Definition) -> pl.Series:
    written = unpack(records["cells"], [definition.title or definition.id]).to_series()
    return written.str.strip_chars().fill_null(records["id"]).alias("title")


def _unchanged(name: str, field: ConceptsField, scheme: Scheme, cells: pl.DataFrame, stored: Stored) -> pl.DataFrame:
    """The `id` of each record that keeps its edges, which may hold a curator's work, because its cell is as it was."""
    before = stored.definition.concept_fields.get(name) if stored.definition else None
    if before is None or before.model_dump(include=_HOW_READ) != field.model_dump(include=_HOW_READ):
        return cells.select("id").clear()
    records = stored.rows[RECORD]
    old = records.select("id", "unmatched").with_columns(cell=unpack(records["cells"], [field.column]).to_series())
    same = old.join(cells, on=["id", "cell"], how="semi", nulls_equal=True)
    if not same["unmatched"].count():
        return same.select("id")
    retried = same.join(held_terms(stored.rows, name), on="id", how="semi")
    now_whole = retried.filter(names_one_concept(field, scheme, field.cleaned(retried["cell"])))
    return same.select("id").join(now_whole, on="id", how="anti")


def grows(scheme: Scheme) -> bool:
    """Whether the scheme was made from values, and no file has defined it since."""
    return scheme.rows[SCHEME]["imported"][0] is None and (bool(scheme.derived.any()) or not len(scheme))


def new_concepts(scheme: Scheme, terms: pl.Series) -> Graph:
    """A concept for each term that names none, in its commonest spelling."""
    spellings: dict[str, str] = {}
    for term in terms.value_counts().sort("count", "term", descending=[True, False])["term"]:
        if resolution(scheme, term) == Resolution() and caseless(term):
            spellings.setdefault(caseless(unstopped(term)), " ".join(term.split()))
    concepts = [Concept(term, (Label(term),), derived=True) for term in spellings.values()]
    return SchemeContent(scheme.id, concepts=concepts).rows().only(CONCEPT, IN_SCHEME) if concepts else Graph()


def _unmatched_column(unmatched: Mapping[str, pl.DataFrame], stored: Stored) -> pl.DataFrame:
    """The `id` and `unmatched` of each record that has any. Stored text that means the same is left as it is."""
    new = _encoded(unmatched)
    if stored.definition is None or new.is_empty():
        return new
    old = _encoded({name: held_terms(stored.rows, name) for name in stored.definition.concept_fields})
    same = stored.rows[RECORD].select("id", "unmatched").join(new.join(old, on=new.columns), on="id", how="semi")
    return new.update(same, on="id")


def _encoded(unmatched: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    found = {name: terms.group_by("id").agg(pl.col("term").sort()) for name, terms in unmatched.items() if terms.height}
    if not found:
        return RECORD.frame().select("id", "unmatched")
    ids = pl.concat(terms.select("id") for terms in found.values()).unique()
    lists = {name: ids.join(terms, "id", "left", maintain_order="left")["term"] for name, terms in found.items()}
    return ids.with_columns(unmatched=pack(pl.DataFrame(lists)))
