"""The pathway that local search edits, and the moves that shorten it.

It is a loop through a stop that stands for "outside": `stops[0]` and `stops[size + 1]`. Link i joins stops i and i + 1.
"""

import math
from typing import NamedTuple

from kinpath.kernels import Floats, Mask
from kinpath.queries.pathways.solver.arrays import LATER, Model, inner, part
from kinpath.queries.pathways.solver.ordering import reverse
from kinpath.queries.pathways.solver.prices import spend
from kinpath.queries.pathways.solver.problem import Indices


class Route(NamedTuple):
    moves: Floats
    """The distances, with a last line and column for outside. A forbidden move is merely too long."""
    arrivals: Floats
    """`moves` transposed."""
    near: Indices
    """For each stop, the few that are nearest, in order."""
    symmetric: bool
    stops: Indices
    place: Indices
    """-1 for an action that is not taken."""
    size: Indices
    room: Floats
    """What each row has left."""
    changed: Mask
    """The stops whose links have changed since they were last looked at."""


@inner
def length_of(route: Route) -> float:
    length = 0.0
    for link in range(route.size[0] + 1):
        length += route.moves[route.stops[link], route.stops[link + 1]]
    return length


@inner
def cheapest_link(model: Model, route: Route, action: int) -> tuple[int, float]:
    """Where the action adds the least distance while keeping its order, and how much. The link is -1 if nowhere."""
    low, high = 0, route.size[0]
    for pair in range(model.pair_offsets[action], model.pair_offsets[action + 1]):
        place = route.place[model.partner[pair]]
        if place > 0 and model.relation[pair] == LATER:
            high = min(high, place - 1)
        elif place > 0:
            low = max(low, place)
    chosen, least = -1, math.inf
    for link in range(low, high + 1):
        a, b = route.stops[link], route.stops[link + 1]
        extra = route.arrivals[action, a] + route.moves[action, b] - route.moves[a, b]
        if extra < least:
            chosen, least = link, extra
    return chosen, least


@inner
def insert(model: Model, route: Route, action: int, link: int) -> None:
    stops = route.stops
    route.size[0] += 1
    stops[route.size[0] + 1] = stops[0]
    for at in range(route.size[0], link + 1, -1):
        stops[at] = stops[at - 1]
        route.place[stops[at]] = at
    stops[link + 1], route.place[action] = action, link + 1
    route.changed[action] = True
    spend(model, action, route.room, 1.0)


@inner
def remove(model: Model, route: Route, action: int) -> None:
    stops, place = route.stops, route.place[action]
    route.size[0] -= 1
    for at in range(place, route.size[0] + 1):
        stops[at] = stops[at + 1]
        route.place[stops[at]] = at
    stops[route.size[0] + 1], route.place[action] = stops[0], -1
    route.changed[stops[place - 1]] = route.changed[stops[place]] = True
    spend(model, action, route.room, -1.0)


@inner
def shorten(model: Model, route: Route) -> bool:
    """Make 2-opt and 3-opt moves, which include or-opt, around the changed stops until none helps."""
    shortened, at = False, 1
    while at <= route.size[0]:
        stop = route.stops[at]
        at += 1
        if route.changed[stop]:
            route.changed[stop] = False
            if _relink(model, route, stop):
                shortened, at = True, 1
    return shortened


@part
def _relink(model: Model, route: Route, a: int) -> bool:
    """Cut a link of a to join a near b, and a link of b to join its loose end to a near c, while that gains."""
    moves, stops, place, last_link = route.moves, route.stops, route.place, route.size[0]
    sides = 2 if route.symmetric else 1
    for side in range(sides):
        one = place[a] - side
        cut = moves[stops[one], stops[one + 1]]
        for b in route.near[a]:
            if moves[a, b] >= cut:
                break
            for after_b in range(sides if place[b] >= 0 else 0):
                two = place[b] - 1 + after_b if place[b] or after_b else last_link
                if two == one:
                    continue
                if route.symmetric and side != after_b and _reconnect(model, route, one, two, two):
                    return True
                loose = stops[two + after_b]
                gain = cut - moves[a, b] + moves[stops[two], stops[two + 1]]
                for c in route.near[loose]:
                    if moves[loose, c] >= gain:
                        break
                    for after_c in range(sides if place[c] >= 0 else 0):
                        three = place[c] - 1 + after_c if place[c] or after_c else last_link
                        closing = moves[stops[three + after_c], stops[one + 1 - side]]
                        total = gain - moves[loose, c] + moves[stops[three], stops[three + 1]] - closing
                        if total > 0 and one != three != two and _reconnect(model, route, one, two, three):
                            return True
    return False


@inner
def _reconnect(model: Model, route: Route, one: int, two: int, three: int) -> bool:
    """Cut these links, which frees two runs of stops, and put the runs back swapped or turned if that is shorter."""
    moves, stops = route.moves, route.stops
    low, high = min(one, two, three), max(one, two, three)
    middle = high if two == three else one + two + three - low - high
    a, b, c, d, e, f = stops[low], stops[low + 1], stops[middle], stops[middle + 1], stops[high], stops[high + 1]
    old = moves[a, b] + moves[c, d] + (moves[e, f] if middle < high else 0.0)
    swap, turn_first, turn_second = middle < high, middle == high, False
    new = moves[a, d] + moves[e, b] + moves[c, f] if swap else moves[a, c] + moves[b, d]
    if route.symmetric and swap:
        if moves[a, d] + moves[e, c] + moves[b, f] < new:
            new, turn_first = moves[a, d] + moves[e, c] + moves[b, f], True
        if moves[a, e] + moves[d, b] + moves[c, f] < new:
            new, turn_first, turn_second = moves[a, e] + moves[d, b] + moves[c, f], False, True
        if moves[a, c] + moves[b, e] + moves[d, f] < new:
            new, swap, turn_first, turn_second = moves[a, c] + moves[b, e] + moves[d, f], False, True, True
    if new >= old * (1 - 1e-10):
        return False
    for at in range(low + 1, high + 1 if len(model.partner) else 0):
        for pair in range(model.pair_offsets[stops[at]], model.pair_offsets[stops[at] + 1]):
            other = route.place[model.partner[pair]]
            if at < other <= high and (turn_second if at > middle else turn_first if other <= middle else swap):
                return False
    if turn_first != swap:
        reverse(stops, route.place, low + 1, middle)
    if turn_second != swap:
        reverse(stops, route.place, middle + 1, high)
    if swap:
        reverse(stops, route.place, low + 1, high)
    for stop in (a, b, c, d, e, f):
        route.changed[stop] = True
    return True
