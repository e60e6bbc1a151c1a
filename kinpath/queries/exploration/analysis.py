"""Handing part of the graph to NetworkX: for centrality, communities, GraphML, or the user's own work.

Centrality and communities treat the graph as simple and undirected, and ignore costs.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

import numpy as np
lazy import networkx as nx

from kinpath.errors import NotFound, unknown
from kinpath.kernels import Mask, rows_of
from kinpath.queries.exploration.network import Network
from kinpath.queries.exploration.parts import Links
from kinpath.queries.exploration.values import Node
from kinpath.settings import Settings

_LEAST_SAMPLE = 30
"""From fewer starting nodes than this, betweenness mostly ranks their own neighbours."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class CentralityMeasure(StrEnum):
    DEGREE = "degree"
    PAGERANK = "pagerank"
    BETWEENNESS = "betweenness"


@dataclass(frozen=True)
class Central:
    node: Node
    score: float


@dataclass(frozen=True)
class Centrality:
    ranking: tuple[Central, ...]
    exact: bool
    """False if betweenness was estimated from a seeded sample of starting nodes."""


@dataclass(frozen=True)
class Community:
    size: int
    nodes: tuple[Node, ...]
    """Its best linked members, most links first."""


@dataclass(frozen=True)
class Communities:
    communities: tuple[Community, ...]
    """Largest first. A node with no links is in none."""
    total_count: int
    modularity: float
    method: Literal["louvain", "label propagation"]


@dataclass(frozen=True, eq=False)
class Scope:
    """The part of a network to work on."""

    network: Network
    nodes: Mask
    links: Sequence[Links]

    @staticmethod
    def of(
        network: Network, nodes: Sequence[str] | None, within: Sequence[str] | None, relations: Sequence[str] | None
    ) -> Scope:
        """The `nodes` given, or all; less those outside the schemes and collections named `within`.

        The node of a scheme or collection counts only if it is given, or its relation is.
        """
        given = network.numbers(nodes or ())
        links = network.chosen(relations, given)
        kept = network.mask(given) if nodes is not None else np.ones(len(network), np.bool_)
        owners = sorted({owner for _, owner in network.groups})
        for owner in within or ():
            if owner not in owners:
                raise NotFound(unknown("scheme or collection", owner, owners))
        idle = {it.target for it in network.links if it.membership} - {it.target for it in links}
        for name, span in network.spans.items():
            if (within is not None and name[1] not in within) or (nodes is None and name in idle):
                kept[span] = False
        return Scope(network, kept, links)

    def simple(self, settings: Settings) -> nx.Graph[int]:
        def check(size: int) -> None:
            what = f"An analysis of {size:,} or more nodes and links (narrow it with `within`, `nodes` or `relations`)"
            settings.enforce("max_analysis_size", size, what)

        numbers = rows_of(self.nodes)
        check(len(numbers))
        rows = self.network.among(self.nodes, self.links)
        check(len(numbers) + rows.height)
        graph: nx.Graph[int] = nx.Graph()
        graph.add_nodes_from(numbers.tolist())
        graph.add_edges_from(rows.select("source", "target").iter_rows())
        return graph

    def labelled(self) -> nx.MultiDiGraph[str]:
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        graph.add_nodes_from((node.id, _attributes(node, "id")) for node in self.network.nodes(rows_of(self.nodes)))
        # An edge's key becomes its id in GraphML, where it must be unique in the whole document.
        for key, edge in enumerate(self.network.edges(self.network.among(self.nodes, self.links))):
            graph.add_edge(edge.source, edge.target, key, **_attributes(edge, "source", "target"))
        return graph


def _attributes(value: object, *but: str) -> dict[str, Any]:
    return {name: each for name, each in vars(value).items() if each is not None and name not in but}


def graphml(scope: Scope) -> str:
    graph = scope.labelled()
    for _, attributes in graph.nodes(data=True):
        attributes["label"] = _NOT_IN_XML.sub(" ", attributes["label"])
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(graph), ""])


def centrality(scope: Scope, measure: CentralityMeasure, settings: Settings, *, first: int) -> Centrality:
    graph, exact = scope.simple(settings), True
    if measure is CentralityMeasure.BETWEENNESS:
        size = len(graph) + graph.number_of_edges()
        what = f"Betweenness on {size:,} nodes and links (narrow it with `within`, `nodes` or `relations`)"
        settings.enforce("betweenness_steps", size * min(_LEAST_SAMPLE, len(graph)), what)
        starts = settings.betweenness_steps // max(size, 1)
        exact = starts >= len(graph)
        scores = nx.betweenness_centrality(graph, k=None if exact else starts, seed=0)
    elif measure is CentralityMeasure.PAGERANK:
        # NetworkX multiplies the tolerance by the number of nodes, which by default stops a large graph at once.
        scores = nx.pagerank(graph, tol=1e-8 / max(len(graph), 1), max_iter=200)
    else:
        scores = dict(graph.degree)
    best = sorted(scores, key=lambda number: (-round(scores[number], 12), number))[:first]
    nodes = scope.network.nodes(best)
    return Centrality(tuple(Central(node, float(scores[it])) for node, it in zip(nodes, best, strict=True)), exact)


def communities(scope: Scope, settings: Settings, *, first: int, members: int) -> Communities:
    graph = scope.simple(settings)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    if not graph:
        return Communities((), 0, 0.0, "louvain")
    small = len(graph) + graph.number_of_edges() <= settings.max_louvain_size
    find = nx.community.louvain_communities if small else nx.community.fast_label_propagation_communities
    found = sorted(find(graph, seed=0), key=lambda it: (-len(it), min(it)))
    degrees = dict(graph.degree)
    shown = tuple(
        Community(len(each), scope.network.nodes(sorted(each, key=lambda it: (-degrees[it], it))[:members]))
        for each in found[:first]
    )
    modularity = nx.community.modularity(graph, found)
    return Communities(shown, len(found), modularity, "louvain" if small else "label propagation")
