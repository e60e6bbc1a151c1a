"""One revision of the graph, held for reading. It never changes: a change set yields the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kinpath.access import Principal
from kinpath.errors import NotFound, unknown
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import COLLECTION, HELD_TABLES, LEFT_OUT_OF, OUTLINE_TABLES, VERSIONED, key
from kinpath.graph.store import Outline
from kinpath.queries.collection import Collection
from kinpath.queries.definition import Definition
from kinpath.queries.on_demand import OnDemand
from kinpath.queries.pathways.rows import PathwayRows, pathways_after, rows_of_collection
from kinpath.queries.similarity.profiles import profiles_seen
from kinpath.taxonomies.building import build_schemes, schemes_touched
from kinpath.taxonomies.scheme import Scheme


@dataclass(frozen=True, eq=False)
class Snapshot:
    revision: int
    graph: Graph
    """The `OUTLINE_TABLES`. The collections hold the rest."""
    schemes: Mapping[str, Scheme]
    collections: Mapping[str, Collection]
    pathways: Mapping[str, PathwayRows] = field(default_factory=dict)
    """By collection. Read them through `evidence_of`, which keeps to the records in `collections`."""
    _views: dict[frozenset[str], Snapshot] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def of(outline: Outline) -> Snapshot:
        """Its collections are read when first wanted, which must be before the store's next revision."""
        graph = outline.graph
        schemes = build_schemes(graph, {}, schemes_touched(ChangeSet(added=graph)))
        definitions = dict(graph[COLLECTION].sort("key").iter_rows())

        def read(ids: Sequence[str]) -> dict[str, Collection]:
            rows = outline.held(ids)
            return {
                id: Collection.build(
                    id, Definition.model_validate_json(definitions[id]), rows_of_collection(rows, id), schemes
                ).leaving_out(_left_out(graph, id))
                for id in ids
            }

        pathways = pathways_after({}, ChangeSet(), graph, definitions)
        return Snapshot(outline.version.revision, graph, schemes, OnDemand(list(definitions), read), pathways)

    def read_whole(self) -> None:
        """Read whatever is still in the store, before that changes or is closed."""
        self.collections.values()

    def after(self, changes: ChangeSet, revision: int) -> Snapshot:
        """The snapshot that `changes` lead to, sharing all that they leave alone."""
        graph = self.graph.after(changes.only(*OUTLINE_TABLES))
        if revision == self.revision and not changes.only(*VERSIONED):
            return replace(self, graph=graph)
        touched = schemes_touched(changes)
        schemes = build_schemes(graph, self.schemes, touched) if touched else self.schemes
        redefined = set(changes.added[COLLECTION]["key"])
        held, collections = changes.only(*HELD_TABLES), {}
        for id, stored in graph[COLLECTION].sort("key").iter_rows():
            own = ChangeSet(rows_of_collection(held.removed, id), rows_of_collection(held.added, id))
            if id not in self.collections:
                collection = Collection.build(id, Definition.model_validate_json(stored), own.added, schemes)
            elif id in redefined:
                collection = self.collections[id].after(own, Definition.model_validate_json(stored), schemes)
            elif own:
                collection = self.collections[id].after(own, self.collections[id].definition, schemes)
            else:
                collection = self.collections[id].under(schemes)
            collections[id] = collection.leaving_out(_left_out(graph, id))
        pathways = pathways_after(self.pathways, changes, graph, collections)
        return Snapshot(revision, graph, schemes, collections, pathways)

    def scheme(self, id: str) -> Scheme:
        if id not in self.schemes:
            raise NotFound(unknown("scheme", id, self.schemes))
        return self.schemes[id]

    def collection(self, id: str) -> Collection:
        if id not in self.collections:
            raise NotFound(unknown("collection", id, self.collections))
        return self.collections[id]

    def has_pathways(self, collection: str) -> bool:
        """Whether it holds or declares any. Episodes that would only stand in for steps do not count."""
        return bool(self.pathways[collection].rows.get() or self.collections[collection].definition.steps)

    def seen_by(self, principal: Principal) -> Snapshot:
        """This snapshot without what `principal` may not see, so that no query on it can leak."""
        if principal.sees_everything:
            return self
        granted = principal.collections.intersection(self.collections)
        if granted not in self._views:
            self._views[granted] = self._view(granted)
        return self._views[granted]

    def _view(self, granted: frozenset[str]) -> Snapshot:
        collections = {
            id: collection if id in granted else collection.public
            for id, collection in self.collections.items()
            if id in granted or collection.definition.public
        }
        schemes = {id: seen for id in self.schemes if (seen := self._scheme_seen(id, collections)) is not None}
        if schemes == self.schemes:
            schemes = self.schemes  # type: ignore[assignment]  # the same object, so that columns keep their caches
        collections = {id: collection.under(schemes) for id, collection in collections.items()}
        return replace(self, graph=profiles_seen(self.graph, collections), schemes=schemes, collections=collections)

    def _scheme_seen(self, id: str, visible: Mapping[str, Collection]) -> Scheme | None:
        """A concept that was made from a collection's values is seen only with a record or an action under it."""
        scheme = self.schemes[id]
        if not scheme.derived.any() and len(scheme):
            return scheme
        used = [
            column.totals > 0
            for collection in visible.values()
            for column in collection.concept_columns
            if column.field.scheme == id
        ]
        used += [
            scheme.ids.is_in(self.pathways[name].concepts(id, whole=collection.whole).implode()).to_numpy()
            for name, collection in visible.items()
            if collection.definition.steps and id in collection.definition.steps.schemes
        ]
        hidden = scheme.derived & ~np.any(used, axis=0)
        named = any(id in collection.definition.schemes_by_field.values() for collection in self.collections.values())
        if not used and hidden.all() and (named or len(scheme)):
            return None
        return scheme.without(hidden)


def _left_out(graph: Graph, collection: str) -> frozenset[str]:
    keys = graph[LEFT_OUT_OF].filter(target=collection)["source"] if LEFT_OUT_OF in graph else ()
    return frozenset(each.removeprefix(key(collection, "")) for each in keys)
