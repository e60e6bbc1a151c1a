"""The distance that the required actions alone still demand, by the shortest ways through any other actions."""

import math
from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import lean_kernel, part, read_only
from kinpath.queries.pathways.solver.problem import Indices, Problem

_MOST_GOALS = 10
_MOST_WORK = 20_000_000


class Detours(NamedTuple):
    """Goals are some of the required actions, and a set of them is a bit mask."""

    bit: Indices
    """For each action, its bit if it is a goal, or 0."""
    towards: Floats
    """`towards[action, goal]`: the shortest way there."""
    onward: Floats
    """`onward[goals, goal]`: the shortest way from that goal through the rest of them. Infinite unless it is one."""


def plan_detours(problem: Problem) -> Detours:
    goals = np.flatnonzero(problem.required)
    goals = goals[np.argsort(problem.last[goals] > 0, kind="stable")]
    goals = goals[: min(_MOST_GOALS, _MOST_WORK // problem.size**2)]
    count, bit = len(goals), np.zeros(problem.size, np.int64)
    bit[goals] = 1 << np.arange(count)
    towards, onward = np.full((count + 1, problem.size), math.inf), np.full((1 << count, count), math.inf)
    if count:
        towards[np.arange(count), goals], towards[count] = 0, problem.last
        for ways in towards:
            _shorten(read_only(problem.distance), np.flatnonzero(problem.allowed), ways)
        between, sets = towards[:count, goals].T, np.arange(1 << count)
        earlier = np.zeros(problem.size, np.int64)
        np.bitwise_or.at(earlier, problem.pairs[:, 1], bit[problem.pairs[:, 0]])
        onward[bit[goals], np.arange(count)] = towards[count, goals]
        for size in range(2, count + 1):
            for goal, action in enumerate(goals):
                chosen = sets[
                    (np.bitwise_count(sets) == size) & (sets & (bit[action] | earlier[action]) == bit[action])
                ]
                onward[chosen, goal] = (between[goal] + onward[chosen ^ bit[action]]).min(axis=1, initial=math.inf)
    return Detours(bit, towards[:count].T.copy(), onward * (1 - 1e-12))


@part
def still_to_go(detours: Detours, action: int, goals: int) -> float:
    least = math.inf if goals else 0.0
    for goal in range(detours.towards.shape[1]):
        least = min(least, detours.towards[action, goal] * (1 - 1e-12) + detours.onward[goals, goal])
    return least


@lean_kernel
def _shorten(distance: Floats, waiting: Indices, ways: Floats) -> None:
    """Dijkstra's algorithm against the arrows, through the actions in `waiting`."""
    for count in range(len(waiting), 0, -1):
        nearest = 0
        for at in range(count):
            if ways[waiting[at]] < ways[waiting[nearest]]:
                nearest = at
        b, waiting[nearest] = waiting[nearest], waiting[count - 1]
        for a in waiting[: count - 1]:
            ways[a] = min(ways[a], distance[a, b] + ways[b])
