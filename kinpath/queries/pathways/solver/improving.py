"""Closing the gap from below: runs of local search that grow longer, each cooling from a different beginning."""

import math
import random
from dataclasses import dataclass, field

import numpy as np

from kinpath.queries.pathways.solver.annealing import Annealer, anneal
from kinpath.queries.pathways.solver.arrays import WORTH, Best, Search, model_of, no_best, offer, record, steps_of
from kinpath.queries.pathways.solver.problem import Indices, Problem, Steps
from kinpath.queries.pathways.solver.proving import PathSearch
from kinpath.queries.pathways.solver.routes import Route

_NEIGHBOURS = 16
_MOST_ACTIONS = 1200
_QUOTA = 5_000_000
_HOT, _WARM, _COLD = 0.5, 0.2, 0.08
"""The heat at a fresh start, at a start from a known pathway, and at the end of a run."""
_POOL_SIZE = 10


@dataclass
class _Pool:
    """Good pathways that differ from one another, with their relevance."""

    chance: random.Random
    members: dict[Steps, float] = field(default_factory=dict)
    top: float = 0
    """The most relevance that local search has already begun from or found."""

    def add(self, steps: Steps, worth: float) -> None:
        taken = set(steps)
        alike = [other for other in self.members if len(taken & set(other)) >= 0.9 * len(taken | set(other))]
        if steps and all(self.members[other] <= worth for other in alike):
            kept = [(other, value) for other, value in self.members.items() if other not in alike]
            self.members = dict(sorted([(steps, worth), *kept], key=lambda member: -member[1])[:_POOL_SIZE])

    def offspring(self, *, crossing: bool) -> list[int]:
        """Nothing, for a fresh start; or a member; or one with a stretch between two stops taken from another."""
        members, chance = list(self.members), self.chance
        if len(members) < 2 or chance.random() < (0.2 if len(members) == _POOL_SIZE else 0.6):
            return []
        one, other = members[int(chance.random() ** 2 * len(members))], chance.choice(members)
        shared = list(set(one) & set(other))
        if not crossing or len(shared) < 2 or chance.random() > 0.7:
            return list(one)
        low, high = sorted(map(one.index, chance.sample(shared, 2)))
        start, end = other.index(one[low]), other.index(one[high])
        return [*one[:low], *other[start : end : 1 if start < end else -1], *one[high:]]


@dataclass(frozen=True)
class LocalSearch:
    problem: Problem
    scale: float
    paths: PathSearch
    best: Best

    def run(self) -> Search:
        actions = self.shortlist(_MOST_ACTIONS)
        local = self.problem.among(actions)
        model, route = model_of(local, self.scale), _empty_route(local)
        found, state = no_best(local.size), _annealer(local)
        numbers = dict(zip(actions.tolist(), range(len(actions)), strict=True))
        yield 15 * local.size**2
        pool = _Pool(random.Random(1))
        hint: Steps = ()
        rounds = 40
        while True:
            outside = steps_of(self.best) if self.best.marks[WORTH] > pool.top * (1 + 1e-9) else ()
            pool.top = float(self.best.marks[WORTH])
            if not outside and hint != self.paths.hint and not route.symmetric and not len(local.pairs):
                outside = hint = self.paths.hint
            beginning = [numbers[action] for action in outside if action in numbers]
            steps = np.array(list(dict.fromkeys(beginning or pool.offspring(crossing=not len(local.pairs)))), np.int64)
            # A score of minus infinity has the first round repair this beginning, and not disturb it.
            record(state.current, steps, len(steps), -math.inf if len(steps) else -1e300)
            found.marks[WORTH], heat = -math.inf, _WARM if len(steps) else _HOT
            cooling, left = (_COLD / heat) ** (1 / rounds), rounds
            while left:
                work = 1500 + (local.size + 100) * (int(state.current.size[0]) + 30)
                batch = min(left, _QUOTA // work + 1, 1 + rounds - left + 40 * (local.size < 200))
                anneal(model, route, state, found, batch, heat, cooling)
                heat, left = heat * cooling**batch, left - batch
                offer(self.best, self.paths.model, actions[found.steps[: found.size[0]]].tolist())
                yield batch * work
            pool.add(steps_of(found), max(float(found.marks[WORTH]), 0))
            pool.top = max(pool.top, float(found.marks[WORTH]))
            rounds = rounds + 5 if rounds > 300 else rounds * 3 // 2

    def shortlist(self, count: int) -> Indices:
        """The actions with the most relevance for what they use, besides the required ones and the best pathway's."""
        merit = 0.55 * self.paths.sets.gain + 0.45 * self.paths.model.relevance
        merit[self.problem.required] = merit[list(steps_of(self.best))] = math.inf
        count = min(int(self.problem.allowed.sum()), max(count, 2 * int(np.isposinf(merit).sum())))
        return np.sort(np.argsort(-merit, kind="stable")[:count])


def _empty_route(problem: Problem) -> Route:
    size = problem.size
    moves = np.empty((size + 1, size + 1))
    moves[:size, :size], moves[size, :size], moves[:size, size] = problem.distance, problem.first, problem.last
    np.fill_diagonal(moves, math.inf)
    near = np.argpartition(moves, min(_NEIGHBOURS, size), axis=1)[:, :_NEIGHBOURS]
    near = np.take_along_axis(near, np.argsort(np.take_along_axis(moves, near, 1), axis=1, kind="stable"), 1)
    np.minimum(moves, 2 * problem.reach or 1, out=moves)
    moves[size, size] = 0
    arrivals = moves.T.copy()
    symmetric = np.array_equal(moves[:size, :size], arrivals[:size, :size])
    return Route(
        moves=moves,
        arrivals=arrivals,
        near=near,
        symmetric=symmetric,
        stops=np.zeros(size + 2, np.int64),
        place=np.zeros(size + 2, np.int64),
        size=np.zeros(1, np.int64),
        room=problem.most.copy(),
        changed=np.zeros(size + 1, np.bool_),
    )


def _annealer(problem: Problem) -> Annealer:
    size, most = problem.size, problem.most[problem.row]
    positive = np.maximum(problem.amount, 0)
    binds = (np.bincount(problem.row, positive)[problem.row] > most) & (most > 1e-6 * positive)
    return Annealer(
        current=no_best(size),
        weight=np.bincount(problem.action[binds], positive[binds] / most[binds], size).astype(np.float64),
        luck=np.random.default_rng(0).random(2 * size),
        appeal=np.zeros(size),
        extra=np.zeros(size),
        touched=np.zeros(size, np.bool_),
        random=np.array([1], np.uint64),
    )
