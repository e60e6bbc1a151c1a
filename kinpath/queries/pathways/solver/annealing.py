"""One round of local search: disturb the route, repair it, and keep the result by the rule of simulated annealing."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinpath.kernels import Floats, Mask
from kinpath.queries.pathways.solver.arrays import NONE, WORTH, Best, Model, inner, lean_kernel, part, record
from kinpath.queries.pathways.solver.prices import tally
from kinpath.queries.pathways.solver.routes import Route, cheapest_link, insert, length_of, remove, shorten

_NOISE = 0.5
_SLACK_WORTH = 0.3
"""Unused distance earns this share of the relevance that used distance earns, so a shorter route scores better."""
_LARGEST_SHARE = 0.35
"""The most of a route that one round disturbs."""
_ADDING, _ALSO_REMOVING, _SCATTERING, _SHUNNING, _TRIMMING_RUNS = 0.35, 0.3, 0.25, 0.3, 0.8
"""The chance of each variation on a round."""


class Annealer(NamedTuple):
    current: Best
    """The route that the next round starts from, with its score in place of its relevance."""
    weight: Floats
    """The share of the limits that each action uses."""
    luck: Floats
    """Twice as many random numbers as actions. Each filling reads them from a different place."""
    appeal: Floats
    """What filling would gain by each action: 0 if it is ruled out, and negated if it helps to meet an unmet row."""
    extra: Floats
    """At most the distance that each action would add."""
    touched: Mask
    """The actions that this round's disturbance put in or took out."""
    random: NDArray[np.uint64]


@inner
def _random(state: Annealer) -> float:
    """Uniform in [0, 1), from Knuth's 64-bit congruential generator."""
    state.random[0] = state.random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(state.random[0] >> np.uint64(11)) / 2.0**53


@lean_kernel
def anneal(model: Model, route: Route, state: Annealer, best: Best, rounds: int, heat: float, cooling: float) -> None:
    """`heat` is the loss that is often accepted, in mean steps' relevance. `cooling` multiplies it each round."""
    current = state.current
    for _ in range(rounds):
        _load(model, route, state)
        row_share = _random(state)  # how much the rows count in what an action uses; the rest is its distance
        if current.marks[WORTH] > -math.inf:
            _disturb(model, route, state)
        else:
            for at in range(route.size[0]):
                route.changed[route.stops[at + 1]] = True
        noise = _NOISE * _random(state)
        for stage in range(6):
            shortened = shorten(model, route)
            trimmed = _trim(model, route, state, row_share) if stage or _random(state) < 0.7 else False
            if trimmed:
                shorten(model, route)
            if stage > 1 and not (shortened or trimmed):
                break
            _fill(model, route, state, row_share, noise, stage == 0)
        size, worth, length = route.size[0], 0.0, length_of(route)
        steps = route.stops[1 : size + 1]
        for at in range(size):
            worth += model.relevance[steps[at]]
        valid = tally(model, steps, route.room) and size > 0 and length <= model.reach
        if valid and worth > best.marks[WORTH]:
            record(best, steps, size, worth)
        score = worth * (1 + _SLACK_WORTH * (1 - length / (model.reach + 1e-300))) if valid else -1e300
        heat *= cooling
        if score - heat * worth / max(size, 1) * math.log(1 - _random(state)) >= current.marks[WORTH]:
            record(current, steps, size, score)


@part
def _load(model: Model, route: Route, state: Annealer) -> None:
    outside, size = len(model.relevance), state.current.size[0]
    for action in range(outside):
        route.place[action], route.changed[action], state.touched[action] = -1, False, False
    steps = state.current.steps[:size]
    for at in range(size):
        route.stops[at + 1], route.place[steps[at]] = steps[at], at + 1
    tally(model, steps, route.room)
    route.size[0], route.stops[0], route.stops[size + 1], route.place[outside] = size, outside, outside, 0


@part
def _disturb(model: Model, route: Route, state: Annealer) -> None:
    """Take out runs of steps or scattered ones, or force in a group of neighbouring actions."""
    outside, size = len(model.relevance), route.size[0]
    adding = _random(state) < _ADDING or size == 0
    count = 1 + int(_random(state) ** 2 * max(3.0, min(size * _LARGEST_SHARE, 50.0)))
    action = int(_random(state) * outside)
    if adding:
        for _ in range(10):
            if route.place[action] > 0:
                action = int(_random(state) * outside)
        for _ in range(count):
            link = cheapest_link(model, route, action)[0] if route.place[action] < 0 else -1
            if link >= 0:
                insert(model, route, action, link)
                state.touched[action] = True
            for other in route.near[action]:
                if route.place[other] < 0:
                    action = other
                    break
        if _random(state) > _ALSO_REMOVING:
            return
    run = 1 if _random(state) < _SCATTERING else count if _random(state) < 0.5 else (count + 1) // 2
    at = 1 + int(_random(state) * route.size[0])
    for taken in range(1, min(count, route.size[0]) + 1):
        action = route.stops[min(at, route.size[0])]
        remove(model, route, action)
        state.touched[action] = True
        if taken % run == 0:
            at = route.place[route.near[action, int(_random(state) * route.near.shape[1])]]
            if at <= 0 or _random(state) < 0.3:
                at = 1 + int(_random(state) * route.size[0])


@part
def _trim(model: Model, route: Route, state: Annealer, row_share: float) -> bool:
    """While a limit is passed, drop the step, or at times the run, that loses the least relevance for what it frees."""
    moves, stops, trimmed = route.moves, route.stops, False
    longest = 40 if _random(state) < _TRIMMING_RUNS else 1
    while True:
        excess, chosen, count, least = length_of(route) - model.reach, 0, 0, math.inf
        for low in range(1, route.size[0] + 1):
            lost, relief, inside = 1e-9, 0.0, 0.0
            for high in range(low, min(low + longest, route.size[0] + 1)):
                action, after = stops[high], stops[high + 1]
                if model.required[action]:
                    break
                lost += model.relevance[action] * (1e3 if state.touched[action] else 1.0)
                inside += moves[stops[high - 1], action]
                saving = inside + moves[action, after] - moves[stops[low - 1], after]
                for entry in range(model.offsets[action], model.offsets[action + 1]):
                    if route.room[model.row[entry]] < 0 < model.amount[entry]:
                        relief += row_share * state.weight[action] + 1e-6
                freed = relief + (max(saving / (model.reach + 1e-300), 1e-6) if excess > 0 else 0.0)
                if lost < least * freed:
                    chosen, count, least = low, high - low + 1, lost / freed
                if saving >= excess or excess <= 0:
                    break
        if count == 0:
            return trimmed
        for _ in range(count):
            remove(model, route, stops[chosen])
        trimmed = True


@part
def _fill(model: Model, route: Route, state: Annealer, row_share: float, noise: float, wary: bool) -> None:
    """Add the action with the most relevance for what it uses, until none fits.

    One that helps to meet an unmet row goes first, however far it is. If `wary`, those just taken out may be shunned.
    """
    count, extra, appeal = len(model.relevance), state.extra, state.appeal
    shun, length, unmet = wary and _random(state) < _SHUNNING, length_of(route), False
    for row in range(len(route.room)):
        unmet |= route.room[row] < 0
    shift = int(_random(state) * count)
    for action in range(count):
        extra[action] = math.inf
        luck = 1 + noise * state.luck[action + shift]
        out = route.place[action] > 0 or (shun and state.touched[action] and not model.required[action])
        appeal[action] = 0.0 if out else model.relevance[action] * luck
        if unmet and not out and _helps(model, route, action):
            appeal[action] = -(appeal[action] + 1e-3 * luck)
    for link in range(route.size[0] + 1):
        _offer_link(route, link, extra)
    per_distance = (1 - row_share) / (model.reach + 1e-300)
    while True:
        chosen, top, spare = NONE, 0.0, max(model.reach - length, 0.0)
        for action in range(count):
            if appeal[action] < 0 or (appeal[action] > 0 and extra[action] <= spare):
                use = max(extra[action], 0.0) * per_distance + row_share * state.weight[action] + 1e-5
                merit = appeal[action] if appeal[action] > 0 else -1e9 * appeal[action]
                if merit > top * use:
                    if _fits(model, route, action):
                        chosen, top = action, merit / use
                    else:
                        appeal[action] = 0
        if chosen < 0:
            return
        link, added = cheapest_link(model, route, chosen)
        if appeal[chosen] < 0 and not _helps(model, route, chosen):
            appeal[chosen] = model.relevance[chosen]
        elif added > extra[chosen] and link >= 0:
            extra[chosen] = added
        else:
            appeal[chosen] = 0
            if link >= 0:
                insert(model, route, chosen, link)
                length += added
                _offer_link(route, link, extra)
                _offer_link(route, link + 1, extra)


@inner
def _offer_link(route: Route, link: int, extra: Floats) -> None:
    a, b = route.stops[link], route.stops[link + 1]
    away, back, direct = route.moves[a], route.arrivals[b], route.moves[a, b]
    for action in range(len(extra)):
        added = away[action] + back[action] - direct
        extra[action] = added if added < extra[action] else extra[action]


@part
def _fits(model: Model, route: Route, action: int) -> bool:
    fits = True
    for entry in range(model.offsets[action], model.offsets[action + 1]):
        fits &= model.amount[entry] <= max(route.room[model.row[entry]], 0.0)
    return fits or model.required[action]


@inner
def _helps(model: Model, route: Route, action: int) -> bool:
    helps = False
    for entry in range(model.offsets[action], model.offsets[action + 1]):
        helps |= model.amount[entry] < 0 and route.room[model.row[entry]] < 0
    return helps
