"""Lagrangian prices. Any prices of 0 or more give a valid bound, and subgradient steps look for a low one."""

import math
from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import Model, inner, lean_kernel
from kinpath.queries.pathways.solver.problem import Indices, Problem


class Prices(NamedTuple):
    """One price for each row, and after them any that a search adds."""

    trial: Floats
    best: Floats
    slack: Floats
    """What the relaxed answer at the trial prices leaves unused of each limit."""
    heading: Floats
    unit: Floats
    """About how much of each limit one step uses."""
    progress: Floats


LOWEST, STRIDE, STALLED = range(3)


def free_prices(problem: Problem, steps: int, more_units: Floats) -> Prices:
    unit = np.zeros(len(problem.most))
    np.maximum.at(unit, problem.row, np.abs(problem.amount))
    unit = np.where(problem.most > 1e-6 * unit, np.minimum(unit, 2 * problem.most / steps), unit)
    unit = np.concatenate([unit, more_units])
    unit[unit < 1e-150] = 1
    trial, best, slack, heading = np.zeros((4, len(unit)))
    return Prices(trial, best, slack, heading, unit, np.array([math.inf, 1, 0]))


@lean_kernel
def price_rows(model: Model, actions: Indices, price: Floats, gain: Floats) -> float:
    """Fill in each action's relevance less the price of what it uses, and return the price of all the limits."""
    for action in actions:
        net = model.relevance[action]
        for entry in range(model.offsets[action], model.offsets[action + 1]):
            net -= price[model.row[entry]] * model.amount[entry]
        gain[action] = net
    total = 0.0
    for row in range(len(model.most)):
        total += price[row] * model.most[row]
    return total


@inner
def spend(model: Model, action: int, left: Floats, times: float) -> None:
    for entry in range(model.offsets[action], model.offsets[action + 1]):
        left[model.row[entry]] -= times * model.amount[entry]


@inner
def tally(model: Model, steps: Indices, left: Floats) -> bool:
    """Fill in what these steps leave of each row, and say whether they keep to them all."""
    for row in range(len(left)):
        left[row] = model.most[row]
    for at in range(len(steps)):
        spend(model, steps[at], left, 1.0)
    kept = True
    for row in range(len(left)):
        kept &= left[row] >= 0
    return kept


@inner
def adjust(prices: Prices, bound: float, to_beat: float) -> None:
    """Take a deflected Polyak step, given the bound and the slack at the trial prices.

    After a few steps that lead nowhere, go back to the best prices and shorten the stride. With no
    relevance at stake, the only prices of use are those whose bound is below 0, proving that nothing fits. Full
    strides towards -1 then reach such prices as a perceptron would.
    """
    trial, best, slack, heading, unit, progress = prices
    progress[STALLED] += 1
    refuting = progress[LOWEST] <= 0
    if bound < progress[LOWEST] or refuting:
        progress[LOWEST], progress[STALLED] = min(bound, progress[LOWEST]), 0
        for limit in range(len(trial)):
            best[limit] = trial[limit]
    elif progress[STALLED] >= 5:
        progress[STRIDE], progress[STALLED] = progress[STRIDE] * 0.6, 0
        for limit in range(len(trial)):
            trial[limit] = best[limit]
        return
    norm = 0.0
    for limit in range(len(trial)):
        heading[limit] = slack[limit] / unit[limit] + 0.5 * heading[limit]
        if heading[limit] > 0 and trial[limit] == 0:
            heading[limit] = 0
        norm += heading[limit] * heading[limit]
    target = max(to_beat, 0.8 * progress[LOWEST]) * 0.998 - 0.002
    step = bound + 1 if refuting else progress[STRIDE] * min(bound - target, 2 * (progress[LOWEST] - target))
    step /= max(norm, 0.1)
    for limit in range(len(trial)):
        trial[limit] = max(0.0, trial[limit] - step * heading[limit] / unit[limit])


def knapsack_bound(problem: Problem, model: Model, to_beat: float) -> tuple[float, Floats, Floats]:
    """A bound from the rows alone, with its prices and each action's gain at those prices."""
    actions, gain = np.flatnonzero(problem.allowed), np.full(problem.size, -math.inf)
    prices = free_prices(problem, problem.max_steps, np.zeros(0))
    if problem.most[0] > 0:
        # Where the budget is the only limit, its best price is the relevance per cost of the first action left out.
        yields = model.relevance[actions] / np.maximum(problem.cost[actions], problem.most[0] * 1e-12)
        ranking = np.argsort(-yields)
        fitting = np.searchsorted(np.cumsum(problem.cost[actions[ranking]]), problem.most[0], "right")
        prices.trial[0] = yields[ranking[fitting]] if fitting < len(actions) else 0
    _tune_rows(model, actions, prices, gain, to_beat)
    bound = price_rows(model, actions, prices.best, gain) + np.maximum(gain, 0).sum()
    return float(bound), prices.best, gain


@lean_kernel
def _tune_rows(model: Model, actions: Indices, prices: Prices, gain: Floats, to_beat: float) -> None:
    for _ in range(150):
        bound = price_rows(model, actions, prices.trial, gain)
        for row in range(len(model.most)):
            prices.slack[row] = model.most[row]
        for action in actions:
            if gain[action] > 0:
                bound += gain[action]
                spend(model, action, prices.slack, 1.0)
        adjust(prices, bound, to_beat)
        if bound < to_beat or prices.progress[STRIDE] < 1e-3:
            break
