"""Exploring the graph as nodes and links, and the saved views of it."""

import secrets
from collections.abc import Sequence

lazy from networkx import MultiDiGraph

from kinpath.access import Role
from kinpath.errors import BadInput, Forbidden
from kinpath.graph.changes import ChangeSet
from kinpath.graph.schema import VIEW
from kinpath.paging import check_page_size
from kinpath.queries.exploration import analysis, walks
from kinpath.queries.exploration.analysis import Centrality, CentralityMeasure, Communities, Scope
from kinpath.queries.exploration.network import Network, network_of
from kinpath.queries.exploration.values import (
    Direction,
    GraphStatistics,
    LinkCount,
    Neighbourhood,
    Neighbours,
    Node,
    Subgraph,
)
from kinpath.queries.exploration.views import Pin, SavedView, checked_view, view_named, views_of
from kinpath.queries.similarity.options import choice
from kinpath.queries.snapshot import Snapshot
from kinpath.workspace.door import Door

Names = Sequence[str] | None


class ExplorationCalls(Door):
    """Where `relations` is None, every link counts except those to a scheme or collection that was not named."""

    def find_nodes(self, text: str, *, kinds: Names = None, first: int = 20) -> tuple[Node, ...]:
        """Nodes of any kind, by id or by the beginnings of the words in a label."""
        check_page_size(first, self.settings)
        return self._network().find(text, kinds, first)

    def node(self, id: str) -> Node:
        network = self._network()
        return network.nodes([network.number(id)])[0]

    def link_counts(self, node: str) -> tuple[LinkCount, ...]:
        """How many links a node has, by relation and direction."""
        network = self._network()
        return walks.link_counts(network, network.number(node))

    def neighbours(
        self,
        node: str,
        *,
        relations: Names = None,
        direction: Direction | str = Direction.BOTH,
        first: int = 50,
        after: str | None = None,
    ) -> Neighbours:
        """How many nodes are one link away, and a page of them."""
        check_page_size(first, self.settings)
        network = self._network()
        number = network.number(node)
        links = network.chosen(relations, [number])
        return walks.neighbours(network, number, links, _direction(direction), first=first, after=after)

    def neighbourhood(
        self,
        node: str,
        *,
        depth: int = 1,
        relations: Names = None,
        direction: Direction | str = Direction.BOTH,
        limit: int = 200,
    ) -> Neighbourhood:
        """Up to `limit` other nodes within `depth` links, nearest first, and the links among them."""
        if min(depth, limit) < 0:
            raise BadInput(f"`depth` and `limit` must be 0 or more, not {min(depth, limit)}.")
        self.settings.enforce("max_graph_nodes", limit, f"A neighbourhood of {limit:,} nodes")
        self.settings.enforce("max_graph_steps", depth, f"A depth of {depth:,}")
        network, edges = self._network(), self.settings.max_graph_edges
        number = network.number(node)
        links = network.chosen(relations, [number])
        return walks.neighbourhood(network, number, links, _direction(direction), depth=depth, limit=limit, edges=edges)

    def path(
        self, start: str, end: str, *, relations: Names = None, direction: Direction | str = Direction.BOTH
    ) -> Subgraph:
        """The nodes of a route with the fewest links, in order. It has none if there is no route."""
        network, steps = self._network(), self.settings.max_graph_steps
        ends = network.number(start), network.number(end)
        return walks.path(network, *ends, network.chosen(relations, ends), _direction(direction), most_steps=steps)

    def subgraph(self, nodes: Sequence[str], *, relations: Names = None) -> Subgraph:
        """These nodes and the links among them."""
        scope = self._scope(nodes, None, relations)
        numbers = scope.network.numbers(nodes)
        return walks.subgraph(scope.network, numbers, scope.links, edges=self.settings.max_graph_edges)

    def graph_statistics(self) -> GraphStatistics:
        return self._network().statistics()

    def centrality(
        self,
        measure: CentralityMeasure | str = CentralityMeasure.PAGERANK,
        *,
        nodes: Names = None,
        within: Names = None,
        relations: Names = None,
        first: int = 20,
    ) -> Centrality:
        """The most central of `nodes`, or of the schemes and collections named `within`, or of everything."""
        self._check_count(first)
        chosen = choice(CentralityMeasure, measure, "measure of centrality") or CentralityMeasure.PAGERANK
        return analysis.centrality(self._scope(nodes, within, relations), chosen, self.settings, first=first)

    def communities(
        self, *, nodes: Names = None, within: Names = None, relations: Names = None, first: int = 20, members: int = 10
    ) -> Communities:
        """The `first` largest groups of closely linked nodes, each with its best linked `members`."""
        check_page_size(first, self.settings)
        self._check_count(members)
        return analysis.communities(self._scope(nodes, within, relations), self.settings, first=first, members=members)

    def to_networkx(self, *, nodes: Names = None, within: Names = None, relations: Names = None) -> MultiDiGraph:  # type: ignore[type-arg]
        """A copy of the graph, of any size, keyed by node id. Attributes are as in `Node` and `Edge`."""
        return Scope.of(self._network(), nodes, within, relations).labelled()

    def graphml(self, nodes: Sequence[str], *, relations: Names = None) -> str:
        """A GraphML document of these nodes and the links among them."""
        scope = self._scope(nodes, None, relations)
        size = scope.network.among(scope.nodes, scope.links).height
        self.settings.enforce("max_graph_edges", size, f"A GraphML document of {size:,} links")
        return analysis.graphml(scope)

    def views(self) -> tuple[SavedView, ...]:
        """The caller's own views, by title. An admin gets everyone's."""
        network = self._network()
        return tuple(view.seen_by(self.principal, network) for view in views_of(self._whole().graph, self.principal))

    def view(self, id: str) -> SavedView:
        """Anyone's view, cut down to what the caller may see."""
        return view_named(self._whole().graph, id).seen_by(self.principal, self._network())

    def save_view(
        self, title: str, nodes: Sequence[str], *, pins: Sequence[Pin] = (), layout: str = "", id: str | None = None
    ) -> SavedView:
        """Save a new view, or replace the caller's view `id`."""
        self.principal.require(Role.VIEWER, "save a view")
        self._scope(nodes, None, None)
        author = self.principal.name if id is None else str(self._own_view(id, "replace").author)
        view = checked_view(id or secrets.token_hex(12), title, author, layout, nodes, pins)

        def planned(now: Snapshot) -> ChangeSet:
            if id is None:
                count = now.graph[VIEW].filter(author=author).height + 1
                self.settings.enforce("max_saved_views", count, f"Saving view number {count:,}")
            return ChangeSet.between(now.graph.matching(view.rows()), view.rows())

        self._save(planned)
        return view

    def delete_view(self, id: str) -> None:
        self.principal.require(Role.VIEWER, "delete a view")
        rows = self._own_view(id, "delete").rows()
        self._save(lambda now: ChangeSet(now.graph.matching(rows)))

    def _own_view(self, id: str, action: str) -> SavedView:
        if not (view := self.view(id)).belongs_to(self.principal):
            raise Forbidden(f"Only its author or an admin can {action} this view. You can save a copy of your own.")
        return view

    def _network(self) -> Network:
        return network_of(self._seen())

    def _scope(self, nodes: Names, within: Names, relations: Names) -> Scope:
        self._check_count(len(nodes) - 1 if nodes else 0)  # a whole neighbourhood fits, with its centre
        return Scope.of(self._network(), nodes, within, relations)

    def _check_count(self, count: int) -> None:
        if count < 0:
            raise BadInput(f"A number of nodes must be 0 or more, not {count}.")
        self.settings.enforce("max_graph_nodes", count, "That number of nodes")


def _direction(direction: Direction | str) -> Direction:
    return choice(Direction, direction, "direction") or Direction.BOTH
