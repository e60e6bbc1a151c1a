"""Every source's nodes under one numbering, so that a search is a few array operations a step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.graph.schema import EDGES, split_key
from kinpath.kernels import Ints, Mask
from kinpath.queries.exploration.parts import Group, GroupName, Links
from kinpath.queries.exploration.sources import SOURCES
from kinpath.queries.exploration.values import Direction, Edge, GraphStatistics, Node, Tally
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.adjacency import ints
from kinpath.words import folded, words

_ENDS = pl.Schema(
    {"source": pl.Int32, "target": pl.Int32, "relation": pl.String, "label": pl.String, "cost": pl.Float64}
)
_networks: WeakKeyDictionary[Snapshot, Network] = WeakKeyDictionary()


def network_of(snapshot: Snapshot) -> Network:
    if (network := _networks.get(snapshot)) is None:
        network = _networks[snapshot] = Network([part for source in SOURCES for part in source(snapshot)])
    return network


def _parsed(node: str) -> tuple[GroupName, str]:
    kind, _, rest = node.partition(":")
    owner, id = split_key(rest)
    return (kind, owner), id


class Network:
    """Nodes are numbered by kind, then scheme or collection, then id."""

    def __init__(self, parts: Sequence[Group | Links]) -> None:
        self.groups = dict(sorted(((it.kind, it.owner), it) for it in parts if isinstance(it, Group)))
        self._bounds = [0, *accumulate(map(len, self.groups.values()))]
        self.spans = {name: slice(*self._bounds[place : place + 2]) for place, name in enumerate(self.groups)}
        self.links = [it for it in parts if isinstance(it, Links) and {it.source, it.target} <= self.groups.keys()]

    def __len__(self) -> int:
        return self._bounds[-1]

    def locate(self, node: str) -> int | None:
        name, id = _parsed(node)
        if (group := self.groups.get(name)) is None:
            return None
        position = group.ids.search_sorted(id)
        found = position < len(group) and group.node_id(group.ids[position]) == node
        return self.spans[name].start + position if found else None

    def number(self, node: str) -> int:
        if (number := self.locate(node)) is None:
            raise NotFound(
                f"There is no node {node[:200]!r}. A node's id is like 'Concept:SCHEME/ID' or 'Record:COLLECTION/ID'; "
                "search for it by its label to find it."
            )
        return number

    def numbers(self, nodes: Iterable[str]) -> Ints:
        return ints([self.number(node) for node in dict.fromkeys(nodes)])

    def first_after(self, node: str) -> int:
        """The number of the first node that comes after `node`, which need not exist any longer."""
        name, id = _parsed(node)
        before = sum(len(group) for other, group in self.groups.items() if other < name)
        return before + (self.groups[name].ids.search_sorted(id, side="right") if name in self.groups else 0)

    def mask(self, numbers: Ints | Sequence[int]) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        mask[ints(numbers)] = True
        return mask

    def nodes(self, numbers: Ints | Sequence[int]) -> tuple[Node, ...]:
        numbers, found = ints(numbers), {}
        for name, group in self.groups.items():
            span = self.spans[name]
            own = numbers[(numbers >= span.start) & (numbers < span.stop)]
            ids, labels = (column.gather(own - span.start).to_list() for column in (group.ids, group.labels))
            for number, id, label in zip(own.tolist(), ids, labels, strict=True):
                found[number] = Node(group.node_id(id), group.kind, label or id, group.owner, id or None)
        return tuple(found[number] for number in numbers.tolist())

    def chosen(self, relations: Sequence[str] | None, ends: Ints | Sequence[int] = ()) -> list[Links]:
        """The links of `relations`. By default all, but those to a scheme or collection that is not among `ends`."""
        if relations is None:
            return [it for it in self.links if not it.membership or self.spans[it.target].start in ends]
        known = sorted({it.relation for it in EDGES} | {it.relation for it in self.links})
        for relation in relations:
            if relation.upper() not in known:
                raise BadInput(unknown("relation", relation, known))
        wanted = {relation.upper() for relation in relations}
        return [it for it in self.links if it.relation in wanted]

    def steps(self, nodes: Mask, links: Iterable[Links], direction: Direction) -> Iterator[tuple[Ints, Ints]]:
        """For each link at one of `nodes`: that node, and the one at its other end."""
        for each in links:
            source, target = self.spans[each.source], self.spans[each.target]
            if (each.both_ways or direction is not Direction.IN) and nodes[source].any():
                pairs = each.leaving(nodes[source])
                yield pairs.sources + source.start, pairs.targets + target.start
            if (each.both_ways or direction is not Direction.OUT) and nodes[target].any():
                pairs = each.arriving(nodes[target])
                yield pairs.targets + target.start, pairs.sources + source.start

    def around(self, nodes: Mask, links: Iterable[Links], direction: Direction) -> Mask:
        reached = np.zeros(len(self), np.bool_)
        for _, others in self.steps(nodes, links, direction):
            reached[others] = True
        return reached

    def among(self, nodes: Mask, links: Iterable[Links]) -> pl.DataFrame:
        """A row for each link with both ends in `nodes`, by their numbers."""
        frames = [_ENDS.to_frame()]
        for each in links:
            source, target = self.spans[each.source], self.spans[each.target]
            if nodes[source].any() and nodes[target].any():
                sources, targets, costs = each.leaving(nodes[source])
                frame = pl.DataFrame({"source": sources + source.start, "target": targets + target.start})
                frame = frame.with_columns(
                    relation=pl.lit(each.relation),
                    label=pl.lit(each.label),
                    cost=pl.lit(None) if costs is None else pl.Series(costs, nan_to_null=True),
                )
                frames.append(frame.cast(_ENDS).filter(nodes[target][targets]))
        return pl.concat(frames).sort("source", "target", "relation", "label")

    def edges(self, rows: pl.DataFrame) -> tuple[Edge, ...]:
        ends = pl.concat([rows["source"], rows["target"]]).unique().to_list()
        ids = {number: node.id for number, node in zip(ends, self.nodes(ends), strict=True)}
        return tuple(Edge(ids[source], ids[target], *rest) for source, target, *rest in rows.iter_rows())

    def find(self, text: str, kinds: Sequence[str] | None, first: int) -> tuple[Node, ...]:
        """Ids and whole labels first, then labels that begin with `text`; the groups take turns within each."""
        text, wanted = text.strip(), None if kinds is None else {kind.casefold() for kind in kinds}
        ranks: dict[int, int] = {}
        for name, group in self.groups.items():
            if text and (wanted is None or group.kind.casefold() in wanted):
                for rank, position in enumerate(group.find(text[:200], first) if words(text[:200]) else ()):
                    ranks[self.spans[name].start + int(position)] = rank
                for id in (text, group.node_id(text), f"{group.kind}:{text}"):
                    if _parsed(id)[0] == name and (number := self.locate(id)) is not None:
                        ranks[number] = -1
        whole = folded(text)

        def order(found: tuple[Node, int]) -> tuple[bool, bool, int]:
            label, rank = folded(found[0].label), found[1]
            return rank >= 0 and label != whole, rank >= 0 and not label.startswith(whole), rank

        found = sorted(zip(self.nodes(list(ranks)), ranks.values(), strict=True), key=order)
        return tuple(node for node, _ in found[:first])

    def statistics(self) -> GraphStatistics:
        counts: Counter[tuple[str, str]] = Counter()
        for each in self.links:
            counts[each.relation, each.source[1]] += len(each)
        kinds = tuple(Tally(*name, len(group)) for name, group in self.groups.items())
        relations = tuple(Tally(*name, count) for name, count in sorted(counts.items()) if count)
        return GraphStatistics(len(self), counts.total(), kinds, relations)
