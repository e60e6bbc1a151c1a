"""The bound on pathways of a given number of steps: the best walk of that many steps, at Lagrangian prices.

A walk may repeat an action, though not straight after one other step. The rows, the distance and each visit have a
price, in that order. Distances are priced and never rounded, so zero, directed and non-metric ones need no care.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinpath.kernels import Floats, Mask
from kinpath.queries.pathways.solver.arrays import FALSE, NONE, Model, inner, lean_kernel, part
from kinpath.queries.pathways.solver.prices import Prices, adjust, price_rows, spend
from kinpath.queries.pathways.solver.problem import Indices

Ranking = NDArray[np.uint32]
"""Unsigned, so that the inner loops need not test for indices that count from the end."""
LEAST_TOLL = 1e-300
"""The price of distance is never quite 0, so that a forbidden move stays infinitely dear."""


class Walks(NamedTuple):
    """Line s is for the walks that begin at an action and take s more steps."""

    best: Floats
    following: Indices
    second: Floats
    """The best that does not go on to `following`."""
    runner_up: Indices
    ranking: Ranking
    """The actions by falling `best`."""
    gain: Floats
    nearest: Floats
    """No move from an action is shorter."""
    rough: Mask
    """Actions that are simply credited with the best next step at their shortest distance, to save time."""
    walk: Indices
    """The best walk at the latest prices."""


def empty_walks(steps: int, nearest: Floats) -> Walks:
    shape = steps, len(nearest)
    return Walks(
        best=np.empty(shape),
        following=np.empty(shape, np.int64),
        second=np.empty(shape),
        runner_up=np.empty(shape, np.int64),
        ranking=np.empty(shape, np.uint32),
        gain=np.empty(len(nearest)),
        nearest=nearest,
        rough=np.zeros(len(nearest), np.bool_),
        walk=np.zeros(steps, np.int64),
    )


@lean_kernel
def fill_walks(
    model: Model, actions: Indices, price: Floats, walks: Walks, steps: int, back: bool
) -> tuple[float, int]:
    """Fill the first `steps` lines, or with `back` do so against the arrows. Returns all limits' price, and the work.

    Next steps are tried from the best down, and only until none could win even at the shortest distance.
    """
    best, following, second, runner_up, ranking, gain, nearest, rough, _ = walks
    rows, count, work = len(model.most), len(actions), 0
    toll = max(price[rows], LEAST_TOLL)
    limits = price_rows(model, actions, price, gain) + toll * model.reach
    for at, action in enumerate(actions):
        gain[action] -= price[rows + 1 + action]
        limits += price[rows + 1 + action]
        best[0, action] = second[0, action] = gain[action] - toll * (model.first if back else model.last)[action]
        following[0, action], ranking[0, at] = -1, action
    _rank(ranking[0], count, best[0])
    for line in range(1, steps):
        below, detour, onto, ranked = best[line - 1], second[line - 1], following[line - 1], ranking[line - 1]
        for at, a in enumerate(ranked[:count]):
            top = next_best = -math.inf
            winner = loser = -1
            least = 0.0 if back else toll * nearest[a]
            if rough[a]:
                top = next_best = below[ranked[0]] - least
            for b in ranked[:count]:
                if below[b] - least <= next_best:
                    break
                work += 2
                value = below[b] - toll * (model.distance[b, a] if back else model.distance[a, b])
                if value > next_best and a != b:
                    if onto[b] == a:
                        value += detour[b] - below[b]
                    if value > top:
                        top, winner, next_best, loser = value, b, top, winner
                    elif value > next_best:
                        next_best, loser = value, b
            best[line, a], following[line, a] = gain[a] + top, winner
            second[line, a], runner_up[line, a] = gain[a] + next_best, loser
            ranking[line, at] = a
        _rank(ranking[line], count, best[line])
    return limits, work * (1 + count // 2500) + 40 * count * steps


@inner
def _rank(actions: Ranking, count: int, value: Floats) -> None:
    """Shell sort, which is quick here because each line starts in the order of the one before."""
    gap = count // 8 + 1
    while gap:
        for at in range(gap, count):
            action = actions[at]
            while at >= gap and value[actions[at - gap]] < value[action]:
                actions[at] = actions[at - gap]
                at -= gap
            actions[at] = action
        gap = gap // 3 + 1 if gap > 2 else gap - 1


@lean_kernel
def tune(
    model: Model,
    actions: Indices,
    prices: Prices,
    walks: Walks,
    bounds: Floats,
    fewest: int,
    most: int,
    to_beat: float,
    rounds: int,
) -> int:
    """Lower `bounds[fewest : most + 1]`, on pathways of that many steps among `actions`. Returns the work."""
    rows, work = len(model.most), 0
    for _ in range(rounds):
        while most >= fewest and bounds[most] < to_beat:
            most -= 1
        if most < fewest:
            break
        limits, effort = fill_walks(model, actions, prices.trial, walks, most, FALSE)
        work += effort + 6 * len(prices.trial)
        toll, highest, size, action = max(prices.trial[rows], LEAST_TOLL), -math.inf, 0, NONE
        for steps in range(fewest, most + 1):
            top, opening = -math.inf, -1
            for a in actions:
                bound = limits + walks.best[steps - 1, a] - toll * model.first[a]
                if bound > top:
                    top, opening = bound, a
            bounds[steps] = min(bounds[steps], top)
            if top > highest and bounds[steps] >= to_beat:
                highest, size, action = top, steps, opening
        if size == 0:
            break
        _trace(model, walks, action, size, prices.slack)
        adjust(prices, highest, to_beat)
    return work


@part
def _trace(model: Model, walks: Walks, opening: int, size: int, slack: Floats) -> None:
    """Write out the best walk of `size` steps from `opening`, and what it leaves of each priced limit."""
    rows, previous, action = len(model.most), -1, opening
    for limit in range(len(slack)):
        slack[limit] = model.most[limit] if limit < rows else 1.0
    slack[rows] = model.reach - model.first[action]
    for line in range(size - 1, -1, -1):
        walks.walk[size - 1 - line] = action
        spend(model, action, slack, 1.0)
        slack[rows + 1 + action] -= 1
        onto = walks.following[line, action]
        if line and onto == previous:
            onto = walks.runner_up[line, action]
        slack[rows] -= model.distance[action, onto] if line else model.last[action]
        previous, action = action, onto


@lean_kernel
def best_through(actions: Indices, ahead: Walks, behind: Walks, fewest: int, most: int, through: Floats) -> None:
    """For each action, the most gain of a walk of `fewest` to `most` steps that takes it."""
    for at, a in enumerate(actions):
        top = -math.inf
        for before in range(most):
            for after in range(max(0, fewest - 1 - before), most - before):
                top = max(top, behind.best[before, a] + ahead.best[after, a])
        through[at] = top - ahead.gain[a]
