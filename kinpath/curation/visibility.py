"""The part of a change that a reader may see, judged by what they may see now."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from kinpath.access import Principal
from kinpath.curation.facts import LINKS
from kinpath.curation.stored import among
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CLASSIFIED_AS, CONCEPT, RECORD, SCHEME, Edges, Table, key, split_key
from kinpath.queries.cells import pack, unpack
from kinpath.queries.collection import Collection
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SCHEME_TABLES, SchemeDefinition


def owner_of(column: str) -> pl.Expr:
    return pl.col(column).str.splitn("/", 2).struct[0]


def visible_records(column: str, principal: Principal, *views: Snapshot) -> pl.Expr:
    """Whether the key in `column` is of a granted collection, or of a record in one of the reader's `views`."""
    if principal.sees_everything:
        return pl.lit(True)
    public = [key(id, "") + it.ids for view in views for id, it in view.collections.items() if not it.whole]
    granted = owner_of(column).is_in(sorted(principal.collections))
    return granted | among(column, pl.concat(public)) if public else granted


def ends_of(table: Table) -> dict[str, Table]:
    """The columns that hold nodes' keys, and the table of each."""
    return {"source": table.source, "target": table.target} if isinstance(table, Edges) else {"key": table}


def visible_changes(changes: ChangeSet, principal: Principal, *snapshots: Snapshot) -> ChangeSet:
    """`changes` without the rows, cells and terms that `principal` can see in none of the whole `snapshots`."""
    if principal.sees_everything:
        return changes
    sight = _Sight(changes, principal, snapshots)
    return ChangeSet.between(sight.cut(changes.removed), sight.cut(changes.added))


def vouching(changes: ChangeSet, seen: Snapshot) -> ChangeSet:
    """The plain concepts in `changes` that are not `seen` now. Each makes the rows beside it that name it visible."""
    if not changes.only(CONCEPT):
        return ChangeSet()
    held = pl.concat([CONCEPT.frame(), *(scheme.rows[CONCEPT] for scheme in seen.schemes.values())])["key"]
    unseen = ~pl.col("derived") & ~among("key", held)
    return ChangeSet(*(Graph({CONCEPT: side[CONCEPT].filter(unseen)}) for side in (changes.removed, changes.added)))


def made_from_values(changes: ChangeSet) -> Graph:
    """The concepts that `changes` delete and that were made from values, and the schemes that had no others."""
    deleted = changes.removed.without(changes.added)
    plain = deleted[CONCEPT].filter(derived=False)["scheme"]
    return Graph({CONCEPT: deleted[CONCEPT].filter("derived"), SCHEME: deleted[SCHEME].filter(~among("key", plain))})


def without_gone(changes: ChangeSet, collections: Sequence[str], made: Sequence[Graph]) -> ChangeSet:
    """`changes` without deleted `collections` and the nodes `made` from them, whose keys others may have by now."""
    schemes, concepts = (pl.concat([rows[table]["key"] for rows in (Graph(), *made)]) for table in (SCHEME, CONCEPT))

    def gone(column: str, node: Table) -> pl.Expr:
        if node not in (SCHEME, CONCEPT):
            return owner_of(column).is_in(collections)
        return owner_of(column).is_in(schemes.implode()) | among(column, concepts)  # even a concept deleted earlier

    def cut(rows: Graph) -> Graph:
        return Graph({table: frame.filter(*(~gone(*end) for end in ends_of(table).items())) for table, frame in rows})

    return ChangeSet(cut(changes.removed), cut(changes.added))


def sight(whole: Snapshot, seen: Snapshot) -> object:
    """A digest that differs whenever other schemes, collections, columns or concepts made from values are `seen`."""
    schemes = [(id, it.ids.filter(it.derived).hash().sum()) for id, it in seen.schemes.items()]
    collections = [(id, it.whole or it.definition.model_dump_json()) for id, it in seen.collections.items()]
    return hashlib.sha256(repr((schemes, collections, sorted(whole.schemes))).encode()).digest()


def records_in_sight(seen: Snapshot, keys: Iterable[str] | None = None) -> object:
    """What differs whenever other records are `seen`, among `keys` or among all."""
    public = {id: it for id, it in seen.collections.items() if not it.whole}
    if keys is None:
        return tuple(it.ids.hash().sum() for it in public.values())
    return frozenset((of, id) for of, id in map(split_key, keys) if of in public and public[of].find(id) is not None)


class _Sight:
    def __init__(self, changes: ChangeSet, principal: Principal, snapshots: tuple[Snapshot, ...]) -> None:
        self._principal = principal
        self._views = [snapshot.seen_by(principal) for snapshot in snapshots]
        schemes = [scheme for view in self._views for scheme in view.schemes.values()]
        held = pl.concat([CONCEPT.frame(), *(scheme.rows[CONCEPT] for scheme in schemes)]).select("key", "derived")
        self._derived = held.filter("derived")["key"]
        sides = (changes.removed, changes.added)
        plain = pl.concat(side[CONCEPT].select("key", "scheme", "derived") for side in sides).filter(derived=False)
        hidden = {id for it in snapshots for id in it.schemes} - {scheme.id for scheme in schemes}
        self._concepts = pl.concat([held["key"], plain.filter(~among("scheme", hidden))["key"]])
        # A scheme that is gone is known to have been public only by its concepts.
        self._schemes = {scheme.id for scheme in schemes} | set(plain["scheme"]) - hidden
        self._public = {id: it for view in self._views for id, it in view.collections.items() if not it.whole}

    def cut(self, rows: Graph) -> Graph:
        frames: dict[Table, pl.DataFrame] = {}
        for table, frame in rows:
            if table is SCHEME:
                frames[table] = self._scheme_rows(frame.filter(among("key", self._schemes)))
            elif table is CONCEPT:
                shown = pl.when("derived").then(among("key", self._derived)).otherwise(among("key", self._concepts))
                frames[table] = frame.filter(shown).with_columns(imported=pl.lit(None, pl.String))
            elif table.name in LINKS:
                frames[table] = frame.filter(among("source", self._concepts), among("target", self._concepts))
            elif table not in SCHEME_TABLES:
                frames[table] = self._collection_rows(table, frame)
        return Graph(frames)

    def _scheme_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        definitions = []
        for id, text in frame.select("key", "definition").iter_rows():
            definition = SchemeDefinition.from_json(text)
            targets = key(id, "") + pl.Series(list(definition.terms.values()), dtype=pl.String)
            shown = targets.is_in(self._concepts.implode())
            terms = dict(item for item, kept in zip(definition.terms.items(), shown, strict=True) if kept)
            definitions.append(replace(definition, terms=terms).to_json())
        return frame.with_columns(definition=pl.Series(definitions, dtype=pl.String), imported=pl.lit(None, pl.String))

    def _collection_rows(self, table: Table, frame: pl.DataFrame) -> pl.DataFrame:
        column = table.identity[0]
        parts = [frame.filter(owner_of(column).is_in(sorted(self._principal.collections)))]
        for id, collection in self._public.items() if table in (RECORD, CLASSIFIED_AS) else ():
            own = frame.filter(among(column, key(id, "") + collection.ids))
            if table is CLASSIFIED_AS:
                parts.append(own.filter(among("field", collection.classified)))
            elif own.height:
                parts.append(_public_records(own, collection))
        kept = pl.concat(parts)
        return (
            kept.filter(among("target", self._concepts))
            if isinstance(table, Edges) and table.target is CONCEPT
            else kept
        )


def _public_records(records: pl.DataFrame, collection: Collection) -> pl.DataFrame:
    """Without the versions that were hidden, or the columns that are."""
    definition = collection.definition
    if conditions := [*{**definition.hide_when, **definition.show_when}]:
        records = records.filter(definition.public_rows(unpack(records["cells"], conditions)))
    if records.is_empty():
        return records
    unmatched = [
        text and json.dumps({name: it for name, it in json.loads(text).items() if name in collection.classified})
        for text in records["unmatched"]
    ]
    return records.with_columns(
        cells=pack(unpack(records["cells"], collection.shown_columns or (definition.id,))),
        unmatched=pl.Series(unmatched, dtype=pl.String).replace("{}", None),
        imported=pl.lit(None, pl.String),
    )
