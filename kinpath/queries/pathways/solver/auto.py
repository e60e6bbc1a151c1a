"""The default method: three searches take turns, sharing the best pathway, until a bound meets it.

Turns are measured in work and not in time, so a search that finishes always gives the same pathway.
"""

import math
import time
from dataclasses import replace
from itertools import islice

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import (
    GRAIN,
    TO_BEAT,
    Search,
    grain_of,
    model_of,
    no_best,
    offer,
    read_only,
    steps_of,
    survey,
)
from kinpath.queries.pathways.solver.greedy import extend
from kinpath.queries.pathways.solver.improving import LocalSearch
from kinpath.queries.pathways.solver.prices import knapsack_bound
from kinpath.queries.pathways.solver.problem import Outcome, Problem
from kinpath.queries.pathways.solver.proving import PathSearch
from kinpath.queries.pathways.solver.sets import SetSearch

_FEWEST_TURNS = 12
"""Even with no time at all, the search takes this many turns to find a first pathway."""
_FIRST_SHORTLIST = 150
_PATIENCE = 30_000_000
"""A search that takes more work than this also tries the greedy method, so as never to end with less."""
_LONG = 28
"""From about this many steps a proof is unlikely, and the time is better spent on local search."""


class Searches:
    """The three searches of one problem, which allows at least one action. Their greatest relevance is 1."""

    def __init__(self, problem: Problem) -> None:
        problem, nearest = _bound_distance(problem)
        self.problem = problem
        self.scale = float(problem.relevance[problem.allowed].max()) or 1.0
        self.model = model_of(problem, self.scale)
        self.best = no_best(problem.size, grain_of(problem.relevance[problem.allowed]) / self.scale)
        self.sets = SetSearch(_with_distance_row(problem, nearest), self.scale, self.best)
        self.paths = PathSearch(problem, self.model, nearest, self.sets, self.best)
        self.local = LocalSearch(problem, self.scale, self.paths, self.best)

    @property
    def bound(self) -> float:
        """No pathway that beats the best has more relevance."""
        return min(self.sets.bound, self.paths.bound)

    @property
    def finished(self) -> bool:
        return bool(self.bound < self.best.marks[TO_BEAT])

    def run(self) -> Search:
        runs = [self.sets.run(), self.local.run(), self.paths.run(), self._among_few()]
        spent = [0.0] * len(runs)
        while not self.finished:
            turn = spent.index(min(spent))
            if (work := next(runs[turn], None)) is None:
                spent[turn] = math.inf
            else:
                spent[turn] += work / self._shares()[turn]
                yield work

    def _shares(self) -> tuple[float, ...]:
        """How to divide the work among sets, local search, paths and shortlists."""
        to_beat, bound = float(self.best.marks[TO_BEAT]), float(self.sets.bound)
        distance_is_loose = self.paths.bound > 0.8 * bound + 0.2 * to_beat
        sets = 4 if distance_is_loose and bound < 1.1 * to_beat else 0.5
        steps, gap = self.best.size[0], 1 - max(to_beat, 0) / max(float(self.bound), to_beat, 1e-300)
        local = 60 if steps >= _LONG else 1 + 10 * gap * (steps >= _LONG / 2)
        return sets, local, 6 + self.problem.size / 1000, 6 + self.problem.size / 1000

    def _among_few(self) -> Search:
        """Solve ever longer shortlists, whose best pathways are good and come far sooner."""
        count = _FIRST_SHORTLIST
        while 3 * count <= self.problem.allowed.sum():
            actions = self.local.shortlist(count)
            if 2 * len(actions) > self.problem.size:
                return
            few, left = Searches(self.problem.among(actions)), 2000 * count**2
            offer(few.best, few.model, np.searchsorted(actions, steps_of(self.best)).tolist())
            for work in few.run():
                offer(self.best, self.model, actions[list(steps_of(few.best))].tolist())
                yield work
                if (left := left - work) < 0:
                    break
            count = count * 8 // 5


def solve(problem: Problem, deadline: float) -> Outcome:
    if not problem.allowed.any() or not problem.max_steps:
        return Outcome((), 0, True)
    searches = Searches(problem)
    best, spent, greedy_due = searches.best, 0, bool(problem.relevance.any())
    for turns, work in enumerate(searches.run()):
        spent += work
        late = time.monotonic() >= deadline and (best.size[0] or turns >= _FEWEST_TURNS)
        if greedy_due and not searches.finished and (late or spent > (_PATIENCE if best.size[0] else _PATIENCE / 10)):
            greedy_due, greedy = False, solve_greedily(problem, deadline)
            if greedy.proved and not greedy.steps:
                return greedy
            offer(best, searches.model, greedy.steps)
        if late and not searches.finished:
            bound, grain = searches.bound, best.marks[GRAIN]
            bound = min(bound, math.floor(bound / grain + 1e-3) * grain) if grain else bound
            return Outcome(steps_of(best), float(bound * searches.scale), False)
    return Outcome(steps_of(best), problem.worth(steps_of(best)), True)


def find_any(problem: Problem, deadline: float) -> Outcome:
    """A pathway with no step to spare, or a proof that there is none."""
    indifferent = replace(problem, relevance=np.zeros(problem.size))
    outcome = solve(indifferent, deadline)
    return replace(outcome, steps=indifferent.without_padding(outcome.steps))


def solve_greedily(problem: Problem, deadline: float) -> Outcome:
    """The greedy method cannot plan ahead, so what the constraints demand is first met by a search."""
    steps = () if (problem.most < 0).any() else extend(problem, (), deadline)
    if not steps:
        core = find_any(problem, deadline)
        if core.proved and not core.steps:
            return core
        steps = core.steps and extend(problem, core.steps, deadline)
    worth = problem.worth(steps)
    bound = knapsack_bound(problem, model_of(problem), max(worth, 0.0))[0]
    return Outcome(steps, bound, bound <= worth)


def _bound_distance(problem: Problem) -> tuple[Problem, Floats]:
    """Make `reach` finite, count the steps that it allows, and find each action's shortest move."""
    nearest = np.empty(problem.size)
    ends = np.concatenate([problem.first, problem.last])
    longest = max(survey(read_only(problem.distance), nearest), ends[ends < math.inf].max(initial=0))
    reach = min(problem.reach, float(longest) * (problem.max_steps + 2))
    steps = 1 + int((np.cumsum(np.sort(nearest[problem.allowed])) <= reach).sum())
    return replace(problem, reach=reach, max_steps=min(problem.max_steps, steps)), nearest


def _with_distance_row(problem: Problem, nearest: Floats) -> Problem:
    """Add what the distance implies for a set: every step but the last makes at least its shortest move."""
    least = np.minimum(nearest, problem.reach)
    most = problem.reach * (1 + 1e-9) - problem.first.min() + (least - problem.last).max()
    ends = problem.offsets[1:]
    return replace(
        problem,
        action=np.insert(problem.action, ends, np.arange(problem.size)),
        row=np.insert(problem.row, ends, len(problem.most)),
        amount=np.insert(problem.amount, ends, least),
        most=np.append(problem.most, max(most, -1 - problem.reach)),
    )


def compile_kernels(problem: Problem) -> None:
    """Run each search alone on a small problem, so that every kernel is reached."""
    for search in (Searches(problem).sets, Searches(problem).local, Searches(problem).paths):
        list(islice(search.run(), 30))
