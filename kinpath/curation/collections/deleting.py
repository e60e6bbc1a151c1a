"""Deleting a collection, with the concepts and schemes that were made from its values alone."""

from dataclasses import replace

import polars as pl

from kinpath.curation.records.belongings import with_edges
from kinpath.curation.records.rows import grows
from kinpath.curation.stored import CLASSIFYING, among, classified_as
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import BROADER, COLLECTION, CONCEPT, REPLACED_BY, SCHEME, VERSIONED, key
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.rows import rows_of_collection
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SCHEME_TABLES, STAND_IN
from kinpath.taxonomies.scheme import Scheme

KIND = "delete_collection"
_OWN_TABLES = tuple(table for table in VERSIONED if table not in SCHEME_TABLES)


def plan_deletion(snapshot: Snapshot, id: str) -> Plan:
    collection = snapshot.collection(id)
    own = collection.graph() + rows_of_collection(snapshot.graph.only(*_OWN_TABLES), id)
    own += Graph({COLLECTION: snapshot.graph[COLLECTION].filter(key=id)})
    others = [other for other in snapshot.collections.values() if other.id != id]
    shared = {scheme for other in others for scheme in _schemes_of(other)}
    concepts, schemes, redefined = [CONCEPT.frame()["key"]], [], ChangeSet()
    for name in sorted(_schemes_of(collection) & snapshot.schemes.keys()):
        scheme = snapshot.schemes[name]
        concepts.append(gone := _made_for(snapshot, scheme, own, shared=name in shared))
        if name not in shared and len(gone) == len(scheme) and grows(scheme):
            schemes.append(name)
        else:
            redefined += _without_terms(scheme, gone)
    keys = {CONCEPT: pl.concat(concepts), SCHEME: pl.Series(schemes, dtype=pl.String)}
    made = with_edges(snapshot.graph.only(*SCHEME_TABLES), keys)  # type: ignore[arg-type]
    summary = f"Deleted the collection {id!r} ({len(collection):,} record{'s' * (len(collection) != 1)})"
    return Plan(ChangeSet(own + made) + redefined, KIND, summary)


def _schemes_of(collection: Collection) -> set[str]:
    return set(collection.definition.schemes_by_field.values())


def _made_for(snapshot: Snapshot, scheme: Scheme, own: Graph, *, shared: bool) -> pl.Series:
    """The keys of the concepts that were made from values, and that nothing but the rows `own` is under."""
    keys = key(scheme.id, "") + scheme.ids
    derived = keys.filter(scheme.derived)
    if derived.is_empty():
        return derived
    gone = derived.filter(~derived.str.ends_with(STAND_IN))
    needed = derived.clear()
    if shared:
        needed = _under(scheme, classified_as(snapshot, keys).without(own))
        gone = gone.filter(gone.is_in(_under(scheme, own).implode()) & ~gone.is_in(needed.implode()))
    # What was merged into one of them, or stands in for it, would lead nowhere.
    merged = scheme.rows[REPLACED_BY].filter(among("source", derived), ~among("source", needed))
    return _reached(gone, merged.select(source="target", target="source"))


def _under(scheme: Scheme, rows: Graph) -> pl.Series:
    """The keys of the concepts that `rows` are classified as, and of their ancestors in `scheme`."""
    return _reached(pl.concat([rows[table]["target"] for table in CLASSIFYING]), scheme.rows[BROADER])


def _reached(start: pl.Series, links: pl.DataFrame) -> pl.Series:
    found = latest = start.unique()
    while len(latest := links.filter(among("source", latest), ~among("target", found))["target"].unique()):
        found = pl.concat([found, latest])
    return found


def _without_terms(scheme: Scheme, gone: pl.Series) -> ChangeSet:
    """The change that unmaps the terms that lead to the concepts `gone`."""
    lost = set(gone)
    terms = {term: id for term, id in scheme.definition.terms.items() if key(scheme.id, id) not in lost}
    if len(terms) == len(scheme.definition.terms):
        return ChangeSet()
    row = scheme.rows[SCHEME].with_columns(definition=pl.lit(replace(scheme.definition, terms=terms).to_json()))
    return ChangeSet(scheme.rows.only(SCHEME), Graph({SCHEME: row}))
