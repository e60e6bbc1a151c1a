"""The solver's public calls: one pathway, several that differ, and relevance against budget."""

import math
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from kinpath.errors import BadInput, OutOfTime
from kinpath.queries.pathways.solver import auto
from kinpath.queries.pathways.solver.conflicts import Rules, explain
from kinpath.queries.pathways.solver.model import Constraints, Method, Solution
from kinpath.queries.pathways.solver.ordering import arrange
from kinpath.queries.pathways.solver.problem import Outcome, Problem, Steps, formulate
from kinpath.queries.pathways.solver.request import Request, Row, Rule, budget_rule, choice, number, read_request
from kinpath.settings import Settings
lazy from kinpath.queries.pathways.solver.exact import solve_exactly


def solve_pathway(
    relevance: ArrayLike,
    cost: ArrayLike,
    distance: ArrayLike,
    *,
    budget: float,
    max_distance: float,
    start: int | None = None,
    end: int | None = None,
    time_limit: float = 10,
    method: Method | str = Method.AUTO,
    constraints: Constraints | None = None,
    settings: Settings | None = None,
) -> Solution:
    """The distinct actions, in order, with the most relevance within `budget` and `max_distance`.

    `distance[a, b]` is paid when b comes straight after a, and infinity forbids that. If `start == end` the pathway
    is a round trip, which lists that action once and pays for the way back. `time_limit` is in seconds.

    Raises `NoPathway` if none can exist, and `OutOfTime` if the time ended before that was settled.

    >>> solve_pathway([3, 2, 2], [2, 1, 1], [[0, 1, 1], [1, 0, 1], [1, 5, 0]], budget=2, max_distance=1).steps
    (1, 2)
    """
    run = _Run(method, time_limit, settings)
    request = read_request(relevance, cost, distance, budget, max_distance, start, end, constraints, run.settings)
    return run.best(request, request.rules, 1) or run.refuse(request)


def alternatives(
    relevance: ArrayLike,
    cost: ArrayLike,
    distance: ArrayLike,
    *,
    budget: float,
    max_distance: float,
    count: int = 3,
    overlap: float = 0.5,
    essential: float = math.inf,
    start: int | None = None,
    end: int | None = None,
    time_limit: float = 10,
    method: Method | str = Method.AUTO,
    constraints: Constraints | None = None,
    settings: Settings | None = None,
) -> tuple[Solution, ...]:
    """Up to `count` pathways: the best, then each time the best that differs from all the earlier ones.

    Two pathways differ if the actions in both are at most `overlap` of each. Actions that the constraints force on
    every pathway are not counted, nor are the best pathway's steps whose relevance is at least `essential`. `optimal`
    and `bound` refer to the pathways that differ in this way, and all the searches share `time_limit`.
    """
    run = _Run(method, time_limit, settings)
    count, overlap = int(number("count", count, least=1, most=1e9)), number("overlap", overlap, most=1)
    essential = number("essential", essential)
    run.settings.enforce("max_solver_pathways", count, f"A request for {count:,} pathways")
    request = read_request(relevance, cost, distance, budget, max_distance, start, end, constraints, run.settings)
    rules = request.rules
    found = [run.best(request, rules, count) or run.refuse(request)]
    core = [step for step in found[0].steps if request.relevance[step] >= essential]
    optional = np.setdiff1d(np.flatnonzero(~formulate(request, rules).required), core)
    while len(found) < count:
        shared = np.isin(optional, found[-1].steps)
        size = int(shared.sum())
        rows = [Row(optional[~shared], -np.ones(len(optional) - size), -1), Row(optional, shared - overlap, 0)]
        if size:
            rows.append(Row(optional[shared], np.ones(size), min(math.floor(overlap * size + 1e-9), size - 1)))
        rules = (*rules, Rule("different", "differing from an earlier pathway", rows=tuple(rows)))
        try:
            another = run.best(request, rules, count - len(found))
        except OutOfTime:
            break
        if another is None or another.relevance == 0:
            break
        found.append(another)
    return tuple(found)


def trade_off(
    relevance: ArrayLike,
    cost: ArrayLike,
    distance: ArrayLike,
    *,
    budgets: Iterable[float],
    max_distance: float,
    start: int | None = None,
    end: int | None = None,
    time_limit: float = 10,
    method: Method | str = Method.AUTO,
    constraints: Constraints | None = None,
    settings: Settings | None = None,
) -> tuple[Solution | None, ...]:
    """The best pathway for each of `budgets`, in the order given, or None where none exists.

    Relevance never falls as the budget grows. All the searches share `time_limit`.
    """
    run = _Run(method, time_limit, settings)
    if not isinstance(budgets, Iterable):
        raise BadInput(f"budgets must be a list of numbers, not {budgets!r}.")
    wanted = [number("Each budget", budget) for budget in budgets]
    run.settings.enforce("max_solver_pathways", len(wanted), f"A request for {len(wanted):,} budgets")
    request = read_request(relevance, cost, distance, math.inf, max_distance, start, end, constraints, run.settings)
    found: dict[float, Solution | None] = {}
    known: Steps = ()
    for budget in (rising := sorted(set(wanted))):
        solution = run.best(request, (*request.rules, budget_rule(budget)), len(rising) - len(found), known)
        found[budget], known = solution, solution.steps if solution else ()
    return tuple(found[budget] for budget in wanted)


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from disk."""
    request = read_request([1, 2, 3.1416], [1, 1, 1], np.ones((3, 3)), 2, 2, 0, None, None, Settings())
    problem = formulate(request, request.rules)
    auto.compile_kernels(problem)
    arrange(problem, (0, 1), None)


class _Run:
    """One call's method and clock."""

    def __init__(self, method: Method | str, time_limit: float, settings: Settings | None) -> None:
        self.settings = settings or Settings.from_environment()
        self.method = choice(Method, method)
        self.seconds = min(number("time_limit", time_limit), self.settings.max_solver_seconds)
        warm_up()
        if self.method is Method.EXACT:
            self.solve_exactly = solve_exactly
        self.deadline = time.monotonic() + self.seconds

    def best(self, request: Request, rules: Rules, searches_left: int, known: Steps = ()) -> Solution | None:
        """None if no pathway exists. `known` is a valid pathway to beat."""
        problem = formulate(request, rules)
        now = time.monotonic()
        outcome = self._search(problem, now + (self.deadline - now) / searches_left)
        if searches_left > 1 and not (outcome.steps or outcome.proved or known):
            outcome = self._search(problem, self.deadline)
        steps = max(outcome.steps, known, key=problem.worth)
        if not steps:
            if outcome.proved:
                return None
            raise OutOfTime(
                f"No pathway was found in {self.seconds:g} s, though one may exist. "
                "Allow more time, or relax a constraint."
            )
        steps = arrange(problem, problem.without_padding(steps), request.preference)
        worth = problem.worth(steps)
        bound = worth if outcome.proved else max(worth, outcome.bound)
        return Solution(
            steps=steps,
            relevance=worth,
            cost=math.fsum(problem.cost[list(steps)]),
            distance=problem.length(steps),
            optimal=outcome.proved,
            bound=bound,
            gap=(bound - worth) / bound if bound else 0.0,
        )

    def refuse(self, request: Request) -> NoReturn:
        def impossible(rules: Rules) -> bool:
            now = time.monotonic()
            outcome = auto.find_any(formulate(request, rules), now + (self.deadline - now) / 2)
            return outcome.proved and not outcome.steps

        raise explain(request, impossible)

    def _search(self, problem: Problem, deadline: float) -> Outcome:
        actions = np.flatnonzero(problem.allowed)
        if not len(actions) or not problem.max_steps:
            return Outcome((), 0, True)
        if self.method is Method.AUTO:
            return auto.solve(problem, deadline)
        if self.method is Method.GREEDY:
            return auto.solve_greedily(problem, self.deadline)
        self.settings.enforce("max_exact_actions", len(actions), f"The exact method on {len(actions):,} actions")
        outcome = self.solve_exactly(problem.among(actions), deadline)
        return replace(outcome, steps=tuple(actions[list(outcome.steps)].tolist()))
