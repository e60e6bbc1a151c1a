"""Reversing one change, if no later one is in the way."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NoReturn

import polars as pl

from kinpath.access import Principal, Role
from kinpath.curation import editing
from kinpath.curation.difference import without_bookkeeping
from kinpath.curation.draft import route
from kinpath.curation.facts import read_bases, write_bases
from kinpath.curation.history import History
from kinpath.curation.pathways.editing import ACTION_EDIT
from kinpath.curation.pathways.following import bare, kept_in_step
from kinpath.curation.records.belongings import with_edges
from kinpath.curation.stored import CLASSIFYING, among, classified_as, stored
from kinpath.curation.visibility import owner_of
from kinpath.errors import BadInput, Conflict
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import (
    BROADER,
    CLASSIFIED_AS,
    COLLECTION,
    CONCEPT,
    EDGES,
    EPISODE,
    EPISODE_CLASSIFIED_AS,
    NODES,
    RECORD,
    RELATED,
    REPLACED_BY,
    REQUIRES,
    SCHEME,
    Edges,
    Table,
    key,
)
from kinpath.graph.store import Entry
from kinpath.graph.stretches import revisions_in, stretches
from kinpath.kernels import rows_of
from kinpath.queries.definition import Definition
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SchemeDefinition

KIND = "undo"
_MERGED = (SCHEME, CONCEPT)
"""Their `imported` is kept fact by fact, so edits to different facts of one node do not get in each other's way."""
_EXACT = tuple(table for table in (*NODES, *EDGES) if table not in _MERGED)


def plan_undo(history: History, revision: int) -> Plan:
    entry, snapshot = history.entry(revision), history.snapshot
    original = history.original(entry)
    _require_rights(history.principal, original)
    if original.kind.startswith("erase"):
        raise BadInput(f"Revision {revision} is an erasure, which keeps nothing to bring back.")
    made = bare(history.changes(revision))
    real = made.only(*_EXACT)
    nodes = without_bookkeeping(made.only(*_MERGED))
    left, replaced = real.added + nodes.added, real.removed + nodes.removed
    held = stored(snapshot, made.added + made.removed.without(made.added))
    now = held.matching(left + replaced.without(left))
    drift = ChangeSet.between(left.only(*_EXACT), now.only(*_EXACT))
    drift = drift.then(without_bookkeeping(ChangeSet(left.only(*_MERGED), now.only(*_MERGED))))
    if drift:
        _refuse(history, entry, drift.removed + drift.added.without(drift.removed), "changed the same things")
    wanted = real.removed + Graph({table: _restored(table, made, nodes, held) for table in _MERGED})
    changes = kept_in_step(snapshot, ChangeSet.between(held, wanted))
    if loose := _dangling(snapshot, changes):
        _refuse(history, entry, loose, "depends on it")
    for cycle in _cycles(snapshot, changes):
        if _blocker(history, entry, cycle):  # otherwise it is a file's own cycle, which the change had repaired
            _refuse(history, entry, cycle, "would form a cycle with it")
    if (replacements := _replaced_ends(snapshot, changes)) and _blocker(history, entry, replacements):
        _refuse(history, entry, replacements, "replaced a concept that it needs")
    for name in history.lives.beyond_undo(entry):
        which = f"an earlier collection called {name!r}" if history.principal.granted(name) else "what has since gone"
        raise Conflict(f"Revision {revision} cannot be undone: it changed {which}.")
    summary = history.described(original).summary
    return Plan(changes, KIND, f"Undid revision {revision}" + f": {summary}" * (original is entry), undoes=revision)


def _require_rights(principal: Principal, original: Entry) -> None:
    if original.kind == editing.KIND:
        principal.require(Role.CURATOR, "undo an edit to a scheme")
    elif original.kind == ACTION_EDIT:
        for collection in original.collections:
            principal.require(Role.CURATOR, "undo an edit to an action", collection=collection)
    elif original.kind.endswith(("_record", "_records")):
        for collection in original.collections:
            principal.require(Role.EDITOR, "undo an edit to a record", collection=collection)
    else:
        principal.require(Role.ADMIN, f"undo a change of the kind {original.kind!r}")


def _restored(table: Table, made: ChangeSet, real: ChangeSet, held: Graph) -> pl.DataFrame:
    """The nodes of `table` that `made` touched, with its own part of each taken back."""
    old, new, now = (
        {row["key"]: row for row in it[table].iter_rows(named=True)}
        for it in (made.removed, made.added.matching(made.removed), held.matching(made.removed))
    )
    altered, rows = set(real.removed[table]["key"]), []
    for each, row in old.items():
        if each in now and each in new:
            was, left, bases = (read_bases(it[each]["imported"]) for it in (old, new, now))
            for name in was.keys() | left.keys():
                if bases.get(name) == left.get(name):
                    bases.pop(name, None)
                    bases |= {name: was[name]} if name in was else {}
            rows.append((row if each in altered else now[each]) | {"imported": write_bases(bases)})
        elif each in altered:
            rows.append(row)
    return table.frame(rows)


def _dangling(snapshot: Snapshot, changes: ChangeSet) -> Graph:
    """The rows that would be left pointing at nothing, or the nodes that a restored edge would lack."""
    gone = changes.removed.without(changes.added).only(*NODES)
    attached = classified_as(snapshot, gone[CONCEPT]["key"]).only(CLASSIFIED_AS, EPISODE_CLASSIFIED_AS)
    for id, collection in snapshot.collections.items():
        ids = collection.ids if id in gone[COLLECTION]["key"] else gone[RECORD].filter(collection=id)["id"]
        if len(ids):
            attached += collection.graph(rows_of(collection.having(ids))).without(attached)
        if len(owners := collection.owners_of(gone.only(EPISODE))):
            episodes = collection.episode_graph(rows_of(collection.having(owners)))
            attached += with_edges(episodes, {EPISODE: gone[EPISODE]["key"]}).without(attached)
    for table, frame in snapshot.graph.only(*EDGES):
        assert isinstance(table, Edges)
        ends = among("source", gone[table.source]["key"]) | among("target", gone[table.target]["key"])
        attached += Graph({table: frame.filter(ends)})
    if loose := attached.without(changes.removed):
        return loose
    for table, frame in changes.added.only(*EDGES):
        assert isinstance(table, Edges)
        for column, node in ("source", table.source), ("target", table.target):
            ends_needed = _nodes(node, frame[column].unique()).without(changes.added)
            if lacking := ends_needed.without(stored(snapshot, ends_needed).without(gone)):
                return lacking
    return _unfit_definitions(snapshot, changes)


def _unfit_definitions(snapshot: Snapshot, changes: ChangeSet) -> Graph:
    """Definitions name schemes, concepts and fields without an edge."""
    graph = snapshot.graph.only(SCHEME, CONCEPT, COLLECTION).after(changes.only(SCHEME, CONCEPT, COLLECTION))
    for id, text in graph[SCHEME].select("key", "definition").iter_rows():
        targets = {key(id, it) for it in SchemeDefinition.from_json(text).terms.values()}
        if lacking := _nodes(CONCEPT, pl.Series(list(targets), dtype=pl.String)).without(graph):
            return lacking + _nodes(SCHEME, pl.Series([id]))
    for id, text in graph[COLLECTION].iter_rows():
        definition, own = Definition.model_validate_json(text), _nodes(COLLECTION, pl.Series([id]))
        needed = pl.Series(list(set(definition.schemes_by_field.values())), dtype=pl.String)
        if lacking := _nodes(SCHEME, needed).without(graph):
            return lacking + own
        edges = changes.added
        if id in changes.added[COLLECTION]["key"] and id in snapshot.collections:
            edges = snapshot.collections[id].graph().after(changes)
        fields = [key(name, scheme) for name, scheme in definition.schemes_by_field.items()]
        unfit = ~(pl.col("field") + "/" + owner_of("target")).is_in(fields) & (owner_of("source") == id)
        if rows := Graph({table: edges[table].filter(unfit) for table in (CLASSIFIED_AS, EPISODE_CLASSIFIED_AS)}):
            return rows + own
    return Graph()


def _cycles(snapshot: Snapshot, changes: ChangeSet) -> Iterator[Graph]:
    """The other links of each cycle that a restored link would close."""
    for table in BROADER, REPLACED_BY, REQUIRES:
        restored = changes.added.without(changes.removed)[table]
        if restored.is_empty():
            continue
        links = snapshot.graph.only(table).after(changes.only(table))[table]
        targets: dict[str, list[str]] = defaultdict(list, links.group_by("source").agg("target").iter_rows())
        for source, target in restored.select("source", "target").iter_rows():
            if steps := route(target, source, targets.__getitem__):
                yield Graph({table: table.frame(pl.DataFrame({"source": steps[:-1], "target": steps[1:]}))})


def _replaced_ends(snapshot: Snapshot, changes: ChangeSet) -> Graph:
    """The replacements of the concepts that a restored record or link would be left on."""
    restored = changes.added.without(changes.removed)
    ends = [frame["target"] for _, frame in restored.only(*CLASSIFYING, BROADER, RELATED)]
    ends += [restored[table]["source"] for table in (BROADER, RELATED)]
    staying = snapshot.graph.only(REPLACED_BY).without(changes.removed)[REPLACED_BY]
    return Graph({REPLACED_BY: staying.filter(among("source", pl.concat(ends)))})


def _nodes(table: Table, keys: pl.Series) -> Graph:
    return Graph({table: table.frame(keys.to_frame("key"))})


def _refuse(history: History, entry: Entry, rows: Graph, how: str) -> NoReturn:
    """Name the latest change that touched `rows`. One that the caller cannot see goes unnamed."""
    blocker = _blocker(history, entry, rows)
    if blocker is None or not history.shows(blocker):
        raise Conflict(f"Revision {entry.revision} can no longer be undone here. Make a new edit, or ask an admin.")
    if blocker.undoes == entry.revision:
        raise Conflict(f"Revision {entry.revision} was already undone, by revision {blocker.revision}.")
    raise Conflict(f"Revision {entry.revision} cannot be undone: {history.cite(blocker)} {how}. Undo that first.")


def _blocker(history: History, entry: Entry, rows: Graph) -> Entry | None:
    later = [revision for revision in reversed(history.entries) if revision > entry.revision]
    cancelled: set[int] = set()
    found = []
    for stretch in stretches(history.store, later, [table for table, _ in rows]):
        matching = ChangeSet(stretch.changes.removed.matching(rows), stretch.changes.added.matching(rows))
        touching = revisions_in(without_bookkeeping(matching))
        for each in stretch.entries:
            if each.revision not in cancelled and each.undoes is not None and each.undoes > entry.revision:
                cancelled |= {each.revision, each.undoes}
            if each.revision in touching and each.revision not in cancelled:
                return each
            found += [each] if each.revision in touching else []
    return found[0] if found else None
