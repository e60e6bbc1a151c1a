"""Depth-first branch and bound over the pathways of one number of steps, pausing whenever its quota is spent."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats, Mask
from kinpath.queries.pathways.solver.arrays import LATER, NEEDED, TO_BEAT, Best, Model, lean_kernel, part, record
from kinpath.queries.pathways.solver.detours import Detours, still_to_go
from kinpath.queries.pathways.solver.prices import tally
from kinpath.queries.pathways.solver.problem import Indices
from kinpath.queries.pathways.solver.walks import LEAST_TOLL, Ranking, Walks, fill_walks

_VIEWS = np.array([(1, 1, 1), (1.6, 1, 1), (0.6, 1, 1), (1, 1.6, 1), (1, 0.6, 1), (4, 1, 1), (1, 1, 0.3)])
"""Factors on the prices of distance, budget and visits. Each gives a bound, and the lowest counts: a pathway that has
already used much of one limit is judged best at a higher price for it."""


class Tree(NamedTuple):
    ranking: Ranking
    following: Indices
    best: Floats
    """By line, action and view, as are `second` and `following`. See `Walks`."""
    second: Floats
    gain: Floats
    toll: Floats
    earned: Floats
    """By depth and view: the price of the limits, plus the gain so far."""
    travelled: Floats
    steps: Indices
    tried: Indices
    """By depth, how far down the ranking the search has got."""
    taken: Mask
    room: Floats
    """What each row has left, if every action with a negative amount is taken."""
    saved: Floats
    """By entry, the room in its row before its action was taken."""
    left: Floats
    """What a finished pathway leaves of each row."""
    missing: Indices
    """By depth, how many required actions are still to come."""
    detours: Detours
    goals: Indices
    """By depth, the goals of `detours` that are still to come."""
    names: Indices
    """By depth, the sums of the codes of the steps so far."""
    depth: Indices


class Memory(NamedTuple):
    """The shortest distance at which each set of actions, with its last step, has been reached in this pass."""

    codes: Indices
    """Random numbers for each action, whose sums give such a beginning a name of 128 bits."""
    names: Indices
    travelled: Floats


def empty_memory(size: int, slots: int) -> Memory:
    """`slots` is a power of 2."""
    codes = np.random.default_rng(0).integers(-(2**63), 2**63, (size, 4))
    return Memory(codes, np.zeros((slots, 2), np.int64), np.empty(slots))


def plant(
    model: Model, detours: Detours, actions: Indices, prices: Floats, walks: Walks, steps: int
) -> Generator[int, None, Tree]:
    """The tables for searches of up to `steps` steps, pausing as a search does."""
    size, rows, views = len(model.relevance), len(model.most), len(_VIEWS)
    best, second = np.empty((2, steps, size, views))
    following = np.empty((steps, size, views), np.int64)
    gain, toll, earned = np.empty((size, views)), np.empty(views), np.empty((steps + 1, views))
    for view in reversed(range(views)):
        price = prices.copy()
        price[rows] *= _VIEWS[view, 0]
        price[0] *= _VIEWS[view, 1]
        price[rows + 1 :] *= _VIEWS[view, 2]
        earned[0, view], effort = fill_walks(model, actions, price, walks, steps, False)
        best[:, :, view], second[:, :, view] = walks.best[:steps], walks.second[:steps]
        following[:, :, view], gain[:, view] = walks.following[:steps], walks.gain
        toll[view] = max(price[rows], LEAST_TOLL)
        yield effort + 15_000
    return Tree(
        ranking=walks.ranking[:steps, : len(actions)].copy(),
        following=following,
        best=best,
        second=second,
        gain=gain,
        toll=toll,
        earned=earned,
        travelled=np.zeros(steps + 1),
        steps=np.zeros(steps, np.int64),
        tried=np.zeros(steps + 1, np.int64),
        taken=np.zeros(size, np.bool_),
        room=model.most - np.bincount(model.row, np.minimum(model.amount, 0), rows),
        saved=np.empty(len(model.row)),
        left=np.empty(rows),
        missing=np.full(steps + 1, model.required.sum()),
        detours=detours,
        goals=np.full(steps + 1, len(detours.onward) - 1),
        names=np.zeros((steps + 1, 2), np.int64),
        depth=np.zeros(1, np.int64),
    )


def restart(tree: Tree, number: int) -> None:
    """Go back to the root. A new `number` changes every name, so nothing in the memory is recognised."""
    tree.depth[0], tree.tried[0], tree.names[0, 1] = 0, 0, number


@lean_kernel
def descend(model: Model, tree: Tree, memory: Memory, best: Best, size: int, aim: float, quota: int) -> int:
    """Look at every pathway of `size` steps that could reach `aim` and beat the best. The depth ends at -1."""
    views, depth, work = len(tree.toll), tree.depth[0], 0
    while depth >= 0 and work < quota:
        line, here = size - 1 - depth, tree.steps[depth - 1] if depth else -1
        needed, chosen, move = max(aim, best.marks[TO_BEAT]), -1, 0.0
        for at in range(tree.tried[depth], tree.ranking.shape[1]):
            action = tree.ranking[line, at]
            hope = tree.earned[depth, 0] + tree.best[line, action, 0]
            if hope < needed:
                break
            work += 3
            move = model.distance[here, action] if depth else model.first[action]
            if hope - tree.toll[0] * move < needed or tree.taken[action]:
                continue
            work += 20
            for view in range(views):
                returns = tree.following[line, action, view] == here
                onward = tree.second[line, action, view] if returns else tree.best[line, action, view]
                hope = min(hope, tree.earned[depth, view] + onward - tree.toll[view] * move)
            if hope >= needed and _may_follow(model, tree, memory, depth, line, action, move):
                chosen, tree.tried[depth] = action, at + 1
                break
        work += 40
        if chosen < 0:
            depth -= 1
            if depth >= 0:
                tree.taken[here] = False
                for entry in range(model.offsets[here], model.offsets[here + 1]):
                    tree.room[model.row[entry]] = tree.saved[entry]
            continue
        tree.steps[depth] = chosen
        if line == 0:
            _finish(model, tree.steps[:size], tree.left, best)
            continue
        tree.taken[chosen] = True
        for entry in range(model.offsets[chosen], model.offsets[chosen + 1]):
            tree.saved[entry] = tree.room[model.row[entry]]
            tree.room[model.row[entry]] -= max(model.amount[entry], 0.0)
        for view in range(views):
            tree.earned[depth + 1, view] = tree.earned[depth, view] + tree.gain[chosen, view] - tree.toll[view] * move
        for half in range(2):
            tree.names[depth + 1, half] = tree.names[depth, half] ^ memory.codes[chosen, half]
        tree.travelled[depth + 1] = tree.travelled[depth] + move
        tree.missing[depth + 1] = tree.missing[depth] - model.required[chosen]
        tree.goals[depth + 1] = tree.goals[depth] & ~tree.detours.bit[chosen]
        depth += 1
        tree.tried[depth] = 0
    tree.depth[0] = depth
    return work


@part
def _may_follow(model: Model, tree: Tree, memory: Memory, depth: int, to_come: int, action: int, move: float) -> bool:
    """Whether the step keeps every rule, and the same actions have not already led to it by a way as short."""
    travelled = tree.travelled[depth] + move
    goals = tree.goals[depth] & ~tree.detours.bit[action]
    if travelled + (still_to_go(tree.detours, action, goals) if to_come else model.last[action]) > model.reach:
        return False
    if tree.missing[depth] - model.required[action] > to_come:
        return False
    for entry in range(model.offsets[action], model.offsets[action + 1]):
        if model.amount[entry] > tree.room[model.row[entry]]:
            return False
    for pair in range(model.pair_offsets[action], model.pair_offsets[action + 1]):
        if model.relation[pair] == (LATER if tree.taken[model.partner[pair]] else NEEDED):
            return False
    low, high = tree.names[depth, 0] ^ memory.codes[action, 2], tree.names[depth, 1] ^ memory.codes[action, 3]
    slot = low & (len(memory.names) - 1)
    if memory.names[slot, 0] == low and memory.names[slot, 1] == high and memory.travelled[slot] <= travelled:
        return False
    memory.names[slot, 0], memory.names[slot, 1], memory.travelled[slot] = low, high, travelled
    return True


@part
def _finish(model: Model, steps: Indices, left: Floats, best: Best) -> None:
    worth = 0.0
    for at in range(len(steps)):
        worth += model.relevance[steps[at]]
    if worth >= best.marks[TO_BEAT] and tally(model, steps, left):
        record(best, steps, len(steps), worth)
