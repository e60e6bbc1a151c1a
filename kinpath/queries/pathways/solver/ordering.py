"""Putting chosen actions in order: exactly for up to `EXACT_STEPS` of them, and by moving short runs beyond that."""

import math
from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import LATER, NONE, Model, inner, lean_kernel, model_of, part, read_only
from kinpath.queries.pathways.solver.problem import Indices, Problem, Steps

EXACT_STEPS = 15
NO_PREFERENCE = read_only(np.zeros((0, 0)))
_FARTHEST_SHIFT = 60
_MOST_TRIES = 2_000_000


class Table(NamedTuple):
    """Held and Karp's table. A subset is a bit mask over places in `steps`."""

    onward: Floats
    """`onward[subset, a]`: the shortest way to start at a and finish the pathway, taking exactly that subset."""
    reached: Indices
    """For each subset, those of its steps from which it can be finished within reach."""
    later: Indices
    """For each step, the subset that must come after it."""
    nearest: Floats
    order: Indices
    """Where an order is written out."""


def empty_table(steps: int) -> Table:
    steps = min(steps, EXACT_STEPS)
    return Table(
        onward=np.empty((1 << steps, steps)),
        reached=np.empty(1 << steps, np.int64),
        later=np.empty(steps, np.int64),
        nearest=np.empty(steps),
        order=np.empty(steps, np.int64),
    )


def arrange(problem: Problem, steps: Steps, preference: Floats | None) -> Steps:
    """Of the valid orders of a valid pathway's steps, the one with the most preference, and then the shortest."""
    model, order, size = model_of(problem), np.array(steps), len(steps)
    place = np.full(problem.size, -1)
    shift_runs(model, order, size, place, NO_PREFERENCE if preference is None else read_only(preference), 0.0)
    if size <= EXACT_STEPS:
        table = empty_table(size)
        fill_table(model, order, size, table, model.reach if preference is not None else problem.length(steps) * 1.001)
        support = np.zeros((size, size)) if preference is None else preference[np.ix_(order, order)]
        support /= np.abs(support).max() or 1
        chosen, most, (travelled, earned) = np.arange(size), np.zeros(1 << size), np.zeros((2, size + 1))
        _best_order(model, order, table, support, most, travelled, earned, chosen, problem.length(order.tolist()))
        order = order[chosen]
    arranged = tuple(order.tolist())
    return arranged if problem.permits(arranged) else steps


@inner
def move(model: Model, a: int, b: int) -> float:
    """The distance from a to b, where -1 is outside the pathway. A forbidden move is merely too long."""
    distance: float = model.first[b] if a < 0 else model.last[a] if b < 0 else model.distance[a, b]
    return min(distance, 2 * model.reach + 1e-300)


@inner
def _length(model: Model, steps: Indices, size: int) -> float:
    length: float = model.first[steps[0]] + model.last[steps[size - 1]]
    for at in range(1, size):
        length += model.distance[steps[at - 1], steps[at]]
    return length


@lean_kernel
def shift_runs(model: Model, steps: Indices, size: int, place: Indices, preference: Floats, enough: float) -> float:
    """Swap a run of up to three steps with its neighbouring run while that helps, and return the length.

    Stops once the length is under `enough`. `place` is all -1, before and after.
    """
    for at in range(size):
        place[steps[at]] = at
    length = _length(model, steps, size)
    for _ in range(20):
        settled = True
        for low in range(size):
            for middle in range(low + 1, min(size, low + _FARTHEST_SHIFT)):
                support = 0.0
                for high in range(middle, min(size, middle + (_FARTHEST_SHIFT if middle - low <= 3 else 3))):
                    mover, barred = steps[high], length < enough
                    for pair in range(model.pair_offsets[mover], model.pair_offsets[mover + 1]):
                        barred |= low <= place[model.partner[pair]] < middle
                    if barred:
                        break
                    if len(preference):
                        for at in range(low, middle):
                            support += preference[mover, steps[at]] - preference[steps[at], mover]
                    before, after = steps[low - 1] if low else -1, steps[high + 1] if high + 1 < size else -1
                    old = move(model, before, steps[low]) + move(model, steps[middle - 1], steps[middle])
                    old += move(model, mover, after)
                    new = move(model, before, steps[middle]) + move(model, mover, steps[low])
                    new += move(model, steps[middle - 1], after)
                    shorter = support >= 0 and new < old * (1 - 1e-12)
                    if shorter or (support > 0 and length + new - old <= model.reach):
                        reverse(steps, place, low, middle - 1)
                        reverse(steps, place, middle, high)
                        reverse(steps, place, low, high)
                        length, settled = _length(model, steps, size), False
                        break
        if settled:
            break
    for at in range(size):
        place[steps[at]] = -1
    return length


@inner
def reverse(steps: Indices, place: Indices, low: int, high: int) -> None:
    while low < high:
        steps[low], steps[high] = steps[high], steps[low]
        place[steps[low]], place[steps[high]] = low, high
        low, high = low + 1, high - 1


@lean_kernel
def fill_table(model: Model, steps: Indices, size: int, table: Table, reach: float) -> int:
    """Fill the table from the pathway's end, leaving out whatever cannot stay within `reach`. Returns the work."""
    onward, reached, later, nearest, _ = table
    entry, work = math.inf, 1 << size
    for a in range(size):
        entry, later[a], nearest[a] = min(entry, model.first[steps[a]]), 0, math.inf
        for b in range(size):
            if a != b:
                nearest[a] = min(nearest[a], model.distance[steps[a], steps[b]])
            for pair in range(model.pair_offsets[steps[a]], model.pair_offsets[steps[a] + 1]):
                if model.partner[pair] == steps[b] and model.relation[pair] == LATER:
                    later[a] |= 1 << b
    for subset in range(1 << size):
        reached[subset] = 0
    for a in range(size):
        if later[a] == 0:
            reached[1 << a], onward[1 << a, a] = 1 << a, model.last[steps[a]]
    for subset in range(1, 1 << size):
        if reached[subset] == 0:
            continue
        work += 3 * size * size
        for a in range(size):
            if subset >> a & 1 or later[a] & ~subset:
                continue
            shortest, rest = math.inf, entry
            for b in range(size):
                if reached[subset] >> b & 1:
                    shortest = min(shortest, model.distance[steps[a], steps[b]] + onward[subset, b])
                elif b != a and not subset >> b & 1:
                    rest += nearest[b]
            if shortest + rest <= reach:
                reached[subset | 1 << a] |= 1 << a
                onward[subset | 1 << a, a] = shortest
    return work


@part
def shortest_order(model: Model, steps: Indices, size: int, table: Table) -> bool:
    """Read the actions into `table.order` from a filled table. False if no order is within reach."""
    left, previous, length = (1 << size) - 1, NONE, 0.0
    for at in range(size):
        chosen, shortest = -1, math.inf
        for a in range(size):
            if table.reached[left] >> a & 1:
                to_finish = move(model, previous, steps[a]) + table.onward[left, a]
                if to_finish < shortest:
                    chosen, shortest = a, to_finish
        if length + shortest > model.reach:
            return False
        length += move(model, previous, steps[chosen])
        left, previous, table.order[at] = left ^ 1 << chosen, steps[chosen], steps[chosen]
    return True


@inner
def _support(support: Floats, a: int, subset: int) -> float:
    total = 0.0
    for b in range(len(support)):
        if b != a and subset >> b & 1:
            total += support[a, b]
    return total


@lean_kernel
def _best_order(
    model: Model,
    steps: Indices,
    table: Table,
    support: Floats,
    most: Floats,
    travelled: Floats,
    earned: Floats,
    chosen: Indices,
    shortest: float,
) -> None:
    """Branch and bound over orders, from `chosen`. Both bounds are exact: the table, and `most` support in a subset."""
    size, left, order = len(steps), (1 << len(steps)) - 1, table.order
    for subset in range(1, 1 << size):
        most[subset] = -math.inf
        for a in range(size):
            if table.reached[subset] >> a & 1:
                most[subset] = max(most[subset], _support(support, a, subset) + most[subset ^ 1 << a])
    top = 0.0
    for a in range(size):
        top += _support(support, a, left >> a << a)
    depth, order[0] = 0, -1
    for _ in range(_MOST_TRIES):
        order[depth] += 1
        a = order[depth]
        if a == size:
            if depth == 0:
                return
            depth -= 1
            left |= 1 << order[depth]
        elif table.reached[left] >> a & 1:
            travelled[depth + 1] = travelled[depth] + move(model, steps[order[depth - 1]] if depth else -1, steps[a])
            earned[depth + 1] = earned[depth] + _support(support, a, left)
            length, hope = travelled[depth + 1] + table.onward[left, a], earned[depth + 1] + most[left ^ 1 << a]
            if length > model.reach or hope < top + (-1e-10 if length < shortest * (1 - 1e-12) else 1e-10):
                continue
            if depth == size - 1:
                top, shortest = hope, length
                for at in range(size):
                    chosen[at] = order[at]
            else:
                depth, left = depth + 1, left ^ 1 << a
                order[depth] = -1
