"""Branch and bound over which actions to take, looking for an order only when a set would be the best so far.

It settles a problem at once when the budget binds and the distance does not, where a search over pathways would
meet every order of every good set. The bound is a knapsack table over the budget, with prices on the other rows.
"""

import math
from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import (
    LATER,
    TO_BEAT,
    ZERO,
    Best,
    Model,
    Search,
    lean_kernel,
    model_of,
    part,
    record,
)
from kinpath.queries.pathways.solver.ordering import (
    NO_PREFERENCE,
    Table,
    empty_table,
    fill_table,
    move,
    shift_runs,
    shortest_order,
)
from kinpath.queries.pathways.solver.prices import knapsack_bound, price_rows
from kinpath.queries.pathways.solver.problem import Indices, Problem

_TABLE_CELLS = 2_000_000
_UNTRIED, _TAKEN, _SKIPPED = range(3)


class _Tree(NamedTuple):
    """Depth d decides `actions[d]`."""

    actions: Indices
    gain: Floats
    units: Floats
    """Each action's cost in columns of `hope`, not yet rounded."""
    hope: Floats
    """`hope[d, c]`: the most gain from depth d on, within c columns of budget, with each cost rounded down."""
    decision: Indices
    earned: Floats
    left: Floats
    """By depth, as are `decision` and `earned`: the columns of budget that are left."""
    room: Floats
    """What each row has left, if every undecided action with a negative amount is taken."""
    saved: Floats
    """By entry, the room in its row before its action was decided."""
    steps: Indices
    place: Indices
    depth: Indices
    doubt: Floats
    """The most relevance of a set that was too large to order exactly."""


class SetSearch:
    def __init__(self, problem: Problem, scale: float, best: Best) -> None:
        self.problem, self.model, self.best = problem, model_of(problem, scale), best
        self.relaxed, self.prices, self.gain = knapsack_bound(problem, self.model, best.marks[TO_BEAT])
        self.bound = self.relaxed

    def hopeful(self) -> Indices:
        """The actions that a better pathway could take."""
        return np.flatnonzero(self.relaxed + np.minimum(self.gain, 0) >= self.best.marks[TO_BEAT])

    def run(self) -> Search:
        tree, table = self._tree(), empty_table(self.problem.max_steps)
        _fill_hope(tree)
        self.bound = min(self.bound, tree.earned[0] + tree.hope[0, -1])
        quota = 150_000
        while tree.depth[0] >= 0:
            yield _descend(self.model, tree, table, NO_PREFERENCE, self.best, quota)
            quota = min(quota * 5 // 4, 5_000_000)
        self.bound = tree.doubt[0]

    def _tree(self) -> _Tree:
        problem, actions = self.problem, self.hopeful()
        actions = actions[np.lexsort((-self.gain[actions], ~problem.required[actions]))]
        size, gain, prices = len(actions), np.zeros(problem.size), self.prices.copy()
        prices[0] = 0
        columns = min(1024, _TABLE_CELLS // (size + 1))
        earned, left = np.zeros((2, size + 1))
        earned[0], left[0] = price_rows(self.model, actions, prices, gain), columns - 0.001
        helps = np.zeros(problem.size)
        helps[actions] = 1
        relief = np.bincount(problem.row, np.minimum(problem.amount, 0) * helps[problem.action], len(problem.most))
        return _Tree(
            actions=actions,
            gain=gain[actions],
            units=problem.cost[actions] / (problem.most[0] or 1) * (columns - 0.002),
            hope=np.empty((size + 1, columns)),
            decision=np.zeros(size + 1, np.int64),
            earned=earned,
            left=left,
            room=problem.most - relief,
            saved=np.empty(len(problem.row)),
            steps=np.empty(size, np.int64),
            place=np.full(problem.size, -1),
            depth=np.array([0 if (problem.most >= relief).all() else -1]),
            doubt=np.array([-math.inf]),
        )


@lean_kernel
def _fill_hope(tree: _Tree) -> None:
    size, columns = len(tree.actions), tree.hope.shape[1]
    for column in range(columns):
        tree.hope[size, column] = 0
    for depth in range(size - 1, -1, -1):
        here, below, cost, gain = tree.hope[depth], tree.hope[depth + 1], int(tree.units[depth]), tree.gain[depth]
        for column in range(min(cost, columns)):
            here[column] = below[column]
        dearer, without = here[cost:], below[cost:]
        for column in range(columns - cost):
            dearer[column] = max(without[column], below[column] + gain)


@lean_kernel
def _descend(model: Model, tree: _Tree, table: Table, no_preference: Floats, best: Best, quota: int) -> int:
    depth, work = tree.depth[0], 0
    while depth >= 0 and work < quota:
        work += 12
        if depth == len(tree.actions):
            work += _try_set(model, tree, table, no_preference, best)
            depth -= 1
            continue
        action, decision = tree.actions[depth], tree.decision[depth] + 1
        fits = decision <= _SKIPPED
        for entry in range(model.offsets[action], model.offsets[action + 1]):
            row, amount = model.row[entry], model.amount[entry]
            if decision == _TAKEN:
                tree.saved[entry] = tree.room[row]
            used = max(amount, 0.0) if decision == _TAKEN else max(-amount, 0.0) if decision == _SKIPPED else 0.0
            tree.room[row] = tree.saved[entry] - used
            fits &= tree.room[row] >= 0
        if decision > _SKIPPED:
            tree.decision[depth] = _UNTRIED
            depth -= 1
            continue
        tree.decision[depth] = decision
        earned, left = tree.earned[depth], tree.left[depth]
        if decision == _TAKEN:
            earned, left = earned + tree.gain[depth], left - tree.units[depth]
        if fits and earned + tree.hope[depth + 1, int(left)] >= best.marks[TO_BEAT]:
            depth += 1
            tree.earned[depth], tree.left[depth] = earned, left
    tree.depth[0] = depth
    return work


@part
def _try_set(model: Model, tree: _Tree, table: Table, no_preference: Floats, best: Best) -> int:
    """Record the set if it is better and has a valid order. Returns the work."""
    steps, size, worth = tree.steps, ZERO, 0.0
    for depth in range(len(tree.actions)):
        if tree.decision[depth] == _TAKEN:
            steps[size] = tree.actions[depth]
            size, worth = size + 1, worth + model.relevance[tree.actions[depth]]
    work = len(tree.actions)
    if size == 0 or worth < best.marks[TO_BEAT]:
        return work
    work += 6 * size * size
    if _least_length(model, steps, size) > model.reach or not _chain(model, steps, size, tree.place):
        return work
    work += 300 * size * min(size, 60)
    if shift_runs(model, steps, size, tree.place, no_preference, model.reach) <= model.reach:
        record(best, steps, size, worth)
    elif size > len(table.order):
        tree.doubt[0] = max(tree.doubt[0], worth)
    else:
        work += fill_table(model, steps, size, table, model.reach)
        if shortest_order(model, steps, size, table):
            record(best, table.order, size, worth)
    return work


@part
def _least_length(model: Model, steps: Indices, size: int) -> float:
    """Every step but the last leaves for another, and every step but the first arrives from one."""
    leaving = arriving = 0.0
    entry = finish = spared_leaving = spared_arriving = math.inf
    for a in steps[:size]:
        away = towards = model.reach
        for b in steps[:size]:
            if a != b:
                away, towards = min(away, model.distance[a, b]), min(towards, model.distance[b, a])
        leaving, spared_leaving = leaving + away, min(spared_leaving, model.last[a] - away)
        arriving, spared_arriving = arriving + towards, min(spared_arriving, model.first[a] - towards)
        entry, finish = min(entry, model.first[a]), min(finish, model.last[a])
    return max(entry + leaving + spared_leaving, finish + arriving + spared_arriving) - model.reach * 1e-9


@part
def _chain(model: Model, steps: Indices, size: int, place: Indices) -> bool:
    """Order the steps by always going to the nearest that may come next. False if their pairs form a cycle."""
    for action in steps[:size]:
        place[action] = 0
    possible = True
    for at in range(size):
        chosen, shortest = at, math.inf
        for other in range(at, size):
            action = steps[other]
            distance = move(model, steps[at - 1] if at else -1, action)
            for pair in range(model.pair_offsets[action], model.pair_offsets[action + 1]):
                if model.relation[pair] != LATER and place[model.partner[pair]] == 0:
                    distance = math.inf
            if distance < shortest:
                chosen, shortest = other, distance
        possible &= shortest < math.inf
        steps[at], steps[chosen] = steps[chosen], steps[at]
        place[steps[at]] = -1
    return possible
