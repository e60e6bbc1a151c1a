"""Saved views of the explorer. A view holds node ids, so it shows today's labels and links."""

import json
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from kinpath.access import Principal, Role
from kinpath.errors import BadInput, NotFound
from kinpath.graph.changes import Graph
from kinpath.graph.schema import VIEW
from kinpath.queries.exploration.network import Network

LONGEST_NAME = 200


@dataclass(frozen=True)
class Pin:
    node: str
    x: float
    y: float


@dataclass(frozen=True)
class SavedView:
    id: str
    """Hard to guess: giving it to someone is how a view is shared."""
    title: str | None
    """None for a reader who cannot see all of the view, since a title may name what is hidden."""
    author: str | None
    layout: str
    node_ids: tuple[str, ...]
    pins: tuple[Pin, ...]

    def rows(self) -> Graph:
        definition = json.dumps({"layout": self.layout, "nodes": self.node_ids, "pins": list(map(astuple, self.pins))})
        row: dict[str, object] = {"key": self.id, "author": self.author, "title": self.title, "definition": definition}
        return Graph({VIEW: VIEW.frame([row])})

    def belongs_to(self, principal: Principal) -> bool:
        return principal.sees_everything or (principal.role is not Role.PUBLIC and principal.name == self.author)

    def seen_by(self, principal: Principal, network: Network) -> SavedView:
        """Without the nodes that are not in the reader's `network`, whether hidden or deleted."""
        seen = dict.fromkeys(node for node in self.node_ids if network.locate(node) is not None)
        view = replace(self, node_ids=tuple(seen), pins=tuple(pin for pin in self.pins if pin.node in seen))
        if self.belongs_to(principal):
            return view
        if not seen:
            raise _missing(self.id)
        if len(seen) < len(self.node_ids):
            return replace(view, title=None, author=None)
        return replace(view, author=None) if principal.role is Role.PUBLIC else view


def checked_view(id: str, title: str, author: str, layout: str, nodes: Sequence[str], pins: Sequence[Pin]) -> SavedView:
    if not title.strip() or not nodes:
        raise BadInput("A view needs a title and at least one node.")
    if max(len(title), len(layout)) > LONGEST_NAME:
        raise BadInput(f"A view's title and the name of its layout take at most {LONGEST_NAME} characters each.")
    members = dict.fromkeys(nodes)
    for pin in pins:
        if pin.node not in members:
            raise BadInput(f"{pin.node[:200]!r} is pinned but is not in the view. Add the node or drop the pin.")
        if not (math.isfinite(pin.x) and math.isfinite(pin.y)):
            raise BadInput(f"The pin of {pin.node!r} needs two finite numbers, not {pin.x} and {pin.y}.")
    return SavedView(id, title.strip(), author, layout, tuple(members), tuple({it.node: it for it in pins}.values()))


def _read(id: str, author: str, title: str, definition: str) -> SavedView:
    stored = json.loads(definition)
    pins = tuple(Pin(*pin) for pin in stored["pins"])
    return SavedView(id, title, author, stored["layout"], tuple(stored["nodes"]), pins)


def views_of(graph: Graph, principal: Principal) -> list[SavedView]:
    views = (_read(*row) for row in graph[VIEW].sort("title", "key").iter_rows())
    return [view for view in views if view.belongs_to(principal)]


def view_named(graph: Graph, id: str) -> SavedView:
    rows = graph[VIEW].filter(key=id)
    if rows.is_empty():
        raise _missing(id)
    return _read(*rows.row(0))


def _missing(id: str) -> NotFound:
    return NotFound(f"There is no view {id[:200]!r} that you may see. Check the link, or sign in.")
