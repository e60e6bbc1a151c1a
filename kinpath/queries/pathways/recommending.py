"""Solving for a client's pathways, and laying each out with its reasons."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kinpath.errors import NoPathway, OutOfTime
from kinpath.queries.pathways.brief import Brief, finite
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.posing import Posed, pose
from kinpath.queries.pathways.reasons import Case
from kinpath.queries.pathways.results import Bound, Pathway, PathwayStep, TradeOff
from kinpath.queries.pathways.solver import Owner, Solution, alternatives, trade_off
from kinpath.queries.pathways.solver.request import choice, number
from kinpath.settings import Settings

ESSENTIAL = 2 / 3
"""A step of the best pathway that is this relevant may be in every alternative, since no adviser would drop it."""
LEAST_SHARE = 0.5
"""Of the best pathway's relevance. An alternative with less is not offered."""
_BUDGETS = 8
_LEAST_TOGETHER = 3


def solved(case: Case, brief: Brief, count: int, settings: Settings) -> tuple[Posed, tuple[Solution, ...]]:
    """Up to `count` pathways that differ. Only the adviser's own constraints can end in `NoPathway`."""
    posed = pose(case, brief)
    while True:
        try:
            return posed, alternatives(
                **posed.arguments, budget=posed.budget, count=count, essential=ESSENTIAL, settings=settings
            )
        except NoPathway as error:
            if (looser := posed.relaxed(error.conflicts)) is None:
                raise
            posed = looser


def recommend(case: Case, brief: Brief, count: int, settings: Settings) -> tuple[Pathway, ...]:
    posed, solutions = solved(case, brief, count, settings)
    ranked = sorted(solutions, key=lambda solution: -solution.relevance)
    offered = [it for it in ranked if it.relevance >= LEAST_SHARE * ranked[0].relevance]
    why = "No other plan was found that differs enough, using only steps that are likely for this client."
    if weak := ranked[len(offered) :]:
        share = math.floor(100 * weak[0].relevance / ranked[0].relevance)
        why = f"No other plan is offered: the next that differs enough has only {share}% of the best one's relevance."
    pathways = (_pathway(case, brief, posed, solution) for solution in offered)
    return tuple(replace(it, caveat=f"{it.caveat} {why}") if len(offered) < count else it for it in pathways)


def budget_trade_off(case: Case, brief: Brief, budgets: Sequence[float], settings: Settings) -> tuple[TradeOff, ...]:
    """With no `budgets`, they rise evenly to the brief's budget, or to twice the usual one."""
    if not (budgets := [number("Each budget", budget) for budget in budgets]):
        usual = pose(case, replace(brief, max_steps=None))
        most = min(usual.budget * (2 if brief.budget is None else 1), float(usual.cost.sum()))
        budgets = sorted({float(f"{most * (step + 1) / _BUDGETS:.3g}") for step in range(_BUDGETS)})
    posed = pose(case, replace(brief, budget=max(budgets)))
    solutions = trade_off(**posed.arguments, budgets=budgets, settings=settings)
    points = []
    for budget, solution in zip(budgets, solutions, strict=True):
        own = replace(posed, budget=budget)
        if solution is None:  # a default may be all that is in the way
            with suppress(NoPathway, OutOfTime):
                hurried = replace(brief, budget=budget, time_limit=brief.time_limit / len(budgets))
                own, [solution] = solved(case, hurried, 1, settings)
        points.append(TradeOff(budget, _pathway(case, brief, own, solution) if solution else None))
    return tuple(points)


def _pathway(case: Case, brief: Brief, posed: Posed, solution: Solution) -> Pathway:
    actions = posed.open[list(solution.steps)].tolist()
    return Pathway(
        steps=_steps(case, posed, solution.steps),
        relevance=solution.relevance,
        cost=solution.cost,
        unit=case.catalogue.evidence.unit,
        distance=solution.distance,
        optimal=solution.optimal,
        gap=solution.gap,
        bounds=_bounds(posed, solution),
        relevance_floor=posed.constraints.relevance_floor,
        drivers=case.drivers(actions),
        done=tuple(case.catalogue[action] for action in case.outlook.done),
        relevance_method=case.method,
        distance_method=choice(Distance, brief.distance),
        evidence=len(case.outlook.others),
        caveat=case.caveat("The cost is effort and not calendar time, since steps may run at once."),
    )


def _bounds(posed: Posed, solution: Solution) -> tuple[Bound, ...]:
    rules = posed.constraints
    own = (
        ("budget", Owner.BENEFICIARY, solution.cost, finite(posed.budget)),
        ("max_distance", Owner.BENEFICIARY, solution.distance, finite(posed.max_distance)),
        ("max_steps", Owner.ADVISER, len(solution.steps), rules.max_steps),
    )
    bounds = [
        Bound(name=name, owner=owner, used=used, at_most=most, default=name in posed.defaults)
        for name, owner, used, most in own
        if most is not None
    ]
    for limit in rules.limits:
        used, most, least = float(np.take(limit.amounts, solution.steps).sum()), limit.at_most, limit.at_least
        bounds.append(
            Bound(name=limit.name, owner=Owner(limit.owner), used=used, at_most=finite(most), at_least=finite(least))
        )
    return tuple(bounds)


def _steps(case: Case, posed: Posed, order: Sequence[int]) -> tuple[PathwayStep, ...]:
    """A step joins a stage if, for each step in that, most of those who took both started them at once."""
    past, row, rules = case.outlook.past, case.outlook.person.row, posed.constraints
    together, before = past.together.apart_from(row), past.before.apart_from(row)
    ordered = {*rules.prerequisites, *rules.order}

    def go_together(one: int, other: int) -> bool:
        a, b = posed.open[[one, other]]
        return (one, other) not in ordered and together[a, b] >= max(_LEAST_TOGETHER, before[a, b] + before[b, a] + 1)

    steps: list[PathwayStep] = []
    stage, count, start, after = list[int](), 0, 0.0, case.last_done
    for place, index in enumerate(order):
        action = int(posed.open[index])
        if not (stage and all(go_together(other, index) for other in stage)):
            after = int(posed.open[stage[-1]]) if stage else after
            start = max((step.end_day for step in steps), default=0.0)
            start += (case.wait(after, action) or 0) if stage and after is not None else 0
            stage, count = [], count + 1
        stage.append(index)
        entry = 0 if rules.entry is None else np.take(rules.entry, index)
        step = PathwayStep(
            action=case.catalogue[action],
            relevance=float(posed.relevance[index]),
            distance=float(posed.distance[order[place - 1], index] if place else entry),
            stage=count,
            start_day=start,
            end_day=start + (case.catalogue[action].typical_days or 0),
            required=index in (*rules.required, posed.start, posed.end),
            reason=case.reason(action, after),
        )
        steps.append(step)
    return tuple(steps)
