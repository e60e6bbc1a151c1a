"""The steps that a walk can take and what each costs, as arrays for the search."""

import threading
import weakref
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from kinpath.kernels import Floats, Ints
from kinpath.taxonomies.adjacency import Adjacency, ints, offsets_of
from kinpath.taxonomies.model import DEFAULT_COSTS, Costs, MappingKind
from kinpath.taxonomies.scheme import Scheme

Relation = Literal["broader", "narrower", "related", "mapping"]
RELATIONS: tuple[Relation, ...] = ("broader", "narrower", "related", "mapping")

WHOLE = 232_792_560 * 10.0**6
"""Costs are counted in whole parts of this, a multiple of every depth up to 22 and of a million. So sums are exact,
and walks that cost the same on paper tie, whatever the order of their steps."""
MOST_HOPS = 2.0**32
DENSITY_FACTOR = 0.3
BREADTH_FACTOR = 0.1
NETWORKS_KEPT = 8

# What a step does to a walk's heading. A LEVEL step leads to an equivalent concept, so the heading stays as it was.
_UP, _DOWN, _ACROSS, _LEVEL = range(4)
_MAPPING_HEADINGS: dict[MappingKind, tuple[int, int]] = {
    "exact": (_LEVEL, _LEVEL),
    "close": (_LEVEL, _LEVEL),
    "broad": (_UP, _DOWN),
    "narrow": (_DOWN, _UP),
    "related": (_ACROSS, _ACROSS),
}


@dataclass(frozen=True, eq=False)
class Network:
    """The steps among the concepts of some schemes, numbered one scheme after another from the walker's own.

    A walk is in a state: at a concept, having just come down to it (1) or not (0). `costs` and `onward` have a row
    for each. Only states that can be both entered and left are numbered, from 1, which spares the search most leaves.
    """

    starts: Mapping[str, int]
    """The number of each scheme's first concept."""
    limit: float
    """The distance at which closeness is 0."""
    offsets: Ints
    targets: Ints
    relations: Ints
    costs: Floats
    onward: Ints
    """The number of the state that each step leads to, or 0 if no walk goes on from there."""
    states: Ints
    """Twice the concept, plus 1 if just come down to, by the state's number."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def locate(self, concept: int) -> tuple[str, int]:
        """The scheme that a numbered concept is in, and its position there."""
        return next((id, concept - start) for id, start in reversed(list(self.starts.items())) if start <= concept)


class _Steps(NamedTuple):
    sources: Ints
    targets: Ints
    costs: Floats
    relations: Ints
    headings: Ints


_networks: weakref.WeakKeyDictionary[Scheme, dict[Hashable, Network]] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def network_for(
    scheme: Scheme, costs: Costs, schemes: Mapping[str, Scheme], *, count_hops: bool, breadth: bool = False
) -> Network:
    """The network around `scheme`, kept for as long as the scheme lives and it is among the last few used.

    One that crosses mappings is reused only for the very same `schemes`, so it is never stale and hides what they hide.
    """
    crosses = scheme.definition.costs.walk_mappings if costs.walk_mappings is None else costs.walk_mappings
    visible = {id: schemes[id] for id in sorted(schemes)} | {scheme.id: scheme} if crosses else {}
    identity = (costs, count_hops, breadth, *map(weakref.ref, visible.values()))
    with _lock:
        kept = _networks.setdefault(scheme, {})
        if identity in kept:
            kept[identity] = kept.pop(identity)
            return kept[identity]
    network = _build(scheme, costs, visible, count_hops, breadth)
    with _lock:
        kept[identity] = network
        if len(kept) > NETWORKS_KEPT:
            del kept[next(iter(kept))]
    return network


def _settled(costs: Costs, scheme: Scheme) -> dict[str, float]:
    return costs.over(scheme.definition.costs.over(DEFAULT_COSTS)).given()


def _build(scheme: Scheme, costs: Costs, visible: Mapping[str, Scheme], count_hops: bool, breadth: bool) -> Network:
    members = _connected(scheme, visible)
    bounds = np.cumsum([0, *map(len, members)]).tolist()
    starts = {member.id: start for member, start in zip(members, bounds, strict=False)}
    own = _settled(costs, scheme)
    parts = [
        part for it in members for part in _inner_steps(it, starts[it.id], _settled(costs, it), count_hops, breadth)
    ]
    if visible:
        parts += _mapping_steps(members, starts, own, count_hops)
    steps = _Steps(*map(np.concatenate, zip(*parts, strict=True)))
    if count_hops:
        return _index(steps, starts, bounds[-1], MOST_HOPS, turn=0 if own["shared_child"] < 1 else MOST_HOPS)
    steps = steps._replace(costs=np.rint(np.minimum(steps.costs, 1) * WHOLE))
    return _index(steps, starts, bounds[-1], WHOLE, turn=round(min(own["shared_child"], 1) * WHOLE))


def _connected(scheme: Scheme, visible: Mapping[str, Scheme]) -> list[Scheme]:
    """`scheme`, then those of `visible` that mappings lead to or from, directly or not."""
    mapped = {id: {mapping.scheme for mapping in other.mappings} for id, other in visible.items()}
    members = [scheme]
    for member in members:
        rest = [other for other in visible.values() if other not in members]
        members += [other for other in rest if other.id in mapped[member.id] or member.id in mapped[other.id]]
    return members


def _inner_steps(
    scheme: Scheme, start: int, costs: Mapping[str, float], count_hops: bool, breadth: bool
) -> Iterator[_Steps]:
    sizes = scheme.branch_sizes if breadth else None
    kinds: list[tuple[Relation, int, Adjacency]] = [
        ("broader", _UP, scheme.parent_links),
        ("narrower", _DOWN, scheme.child_links),
        ("related", _ACROSS, scheme.related_links),
    ]
    for relation, heading, links in kinds:
        sources, targets = links.sources, links.members
        cost = np.full(len(sources), costs[relation])
        if costs["depth_scaling"]:
            cost /= np.maximum(np.maximum(scheme.depths[sources], scheme.depths[targets]), 2)
        if costs["density"] and heading != _ACROSS:
            cost *= DENSITY_FACTOR * np.log2(2 + scheme.child_links.counts[targets if heading == _UP else sources])
        if sizes is not None and heading != _ACROSS:
            parent, child = (sizes[targets], sizes[sources]) if heading == _UP else (sizes[sources], sizes[targets])
            cost *= BREADTH_FACTOR * np.log2(parent * (parent + 1) / child)
        cost = np.ones_like(cost) if count_hops else np.where(np.isnan(links.costs), cost, links.costs)
        relations, headings = np.full_like(sources, RELATIONS.index(relation)), np.full_like(sources, heading)
        yield _Steps(sources + start, targets + start, cost, relations, headings)


def _mapping_steps(
    members: Sequence[Scheme], starts: Mapping[str, int], costs: Mapping[str, float], count_hops: bool
) -> Iterator[_Steps]:
    schemes = {member.id: member for member in members}
    rows = [
        (
            starts[member.id] + member.position(mapping.source),
            starts[mapping.scheme] + schemes[mapping.scheme].position(mapping.target),
            mapping.kind == "exact",
            *_MAPPING_HEADINGS[mapping.kind],
        )
        for member in members
        for mapping in member.visible_mappings(schemes)
    ]
    sources, targets, exact, outward, inward = ints(rows).reshape(-1, 5).T
    cost = np.where(exact, 0.0, 1.0 if count_hops else costs["mapping"])
    if costs["depth_scaling"] and not count_hops:
        depths = np.concatenate([member.depths for member in members])
        cost /= np.maximum(np.maximum(depths[sources], depths[targets]), 2)
    relations = np.full_like(sources, RELATIONS.index("mapping"))
    yield _Steps(sources, targets, cost, relations, outward)
    yield _Steps(targets, sources, cost, relations, inward)


def _index(steps: _Steps, starts: Mapping[str, int], size: int, limit: float, *, turn: float) -> Network:
    usable = np.flatnonzero(steps.costs < limit)
    order = usable[np.argsort(steps.sources[usable], kind="stable")]
    sources, targets, cost, relations, headings = _Steps._make(column[order] for column in steps)
    costs = np.stack([cost, cost + turn * (headings == _UP)])
    leads_to = 2 * targets + np.stack([headings == _DOWN, (headings == _DOWN) | (headings == _LEVEL)])
    can_enter, can_leave = np.zeros((2, 2 * size), np.bool_)
    can_enter[leads_to] = True
    for came_down in (0, 1):
        can_leave[2 * sources[costs[came_down] < limit] + came_down] = True
    states = np.flatnonzero(can_enter & can_leave)
    numbers = np.zeros(2 * size, np.int32)
    numbers[states] = np.arange(1, len(states) + 1)
    return Network(
        starts,
        limit,
        offsets_of(sources, size),
        ints(targets),
        ints(relations),
        costs,
        ints(numbers[leads_to]),
        ints(np.concatenate([[0], states])),
    )
