"""Turning an adviser's brief into the solver's problem."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from kinpath.errors import BadInput, NoPathway, unknown
from kinpath.kernels import Floats, Ints
from kinpath.numerals import read_numbers
from kinpath.queries.pathways.actions import attributes_in
from kinpath.queries.pathways.brief import ActionLimit, Brief
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.evidence import Evidence
from kinpath.queries.pathways.reasons import Case, listed
from kinpath.queries.pathways.relevance import best_length
from kinpath.queries.pathways.solver import Constraints, Limit, Method, Owner
from kinpath.queries.pathways.solver.request import choice, number
from kinpath.words import caseless

FLOOR_SHARE = 1 / 6
"""Of the expected F. An action raises that only if its relevance is over half of it, so this leaves room to differ."""
_MOST_FLOOR = 0.1


@dataclass(frozen=True, eq=False, kw_only=True)
class Posed:
    """The solver's index of an action is its place in `open`, the actions that may be recommended."""

    open: Ints
    relevance: Floats
    cost: Floats
    distance: Floats
    budget: float
    max_distance: float
    start: int | None
    end: int | None
    constraints: Constraints
    time_limit: float
    method: Method | str
    defaults: tuple[str, ...]
    """The rules that nobody asked for, as the solver names them, in the order in which they give way."""

    @property
    def arguments(self) -> dict[str, Any]:
        names = ("relevance", "cost", "distance", "max_distance", "start", "end", "constraints", "time_limit", "method")
        return {name: getattr(self, name) for name in names}

    def relaxed(self, conflicts: Sequence[str]) -> Posed | None:
        """This problem without the first default among `conflicts`; None if they hold none."""
        rule = next((name for name in self.defaults if name in conflicts), None)
        posed = replace(self, defaults=tuple(name for name in self.defaults if name != rule))
        match rule:
            case "budget":
                return replace(posed, budget=math.inf)
            case "max_distance":
                return replace(posed, max_distance=math.inf)
            case "max_steps":
                most = (self.constraints.max_steps or 0) * 5 // 4 + 1
                posed = self if most < len(self.open) else posed
                return replace(posed, constraints=replace(self.constraints, max_steps=most))
            case "relevance_floor":  # the least that fits is then put forward, so that nothing is padding
                unbounded = self.constraints.max_steps is None
                loosened = replace(self.constraints, relevance_floor=0, max_steps=self.constraints.max_steps or 1)
                return replace(posed, constraints=loosened, defaults=posed.defaults + ("max_steps",) * unbounded)
        return None


def pose(case: Case, brief: Brief) -> Posed:
    evidence, outlook = case.catalogue.evidence, case.outlook
    brief = _swapped(brief, evidence) if brief.swap else brief
    start, end = (None if it is None else evidence.position(it) for it in (brief.start, brief.end))
    required, excluded = (
        {evidence.position(it) for it in listed(name, getattr(brief, name))} for name in ("require", "exclude")
    )
    pairs = [(evidence.position(it.earlier), evidence.position(it.later), it.prerequisite) for it in brief.order]
    if same := [a for a, b, _ in pairs if a == b]:
        raise BadInput(f"{evidence.labels[same[0]]!r} cannot come before itself.")
    needs = [(a, b) for a, b in (*evidence.prerequisites, *(it[:2] for it in pairs if it[2])) if outlook.undone[a]]
    closed = _closed(case, needs, [(a, b) for a, b, _ in pairs])
    asked = {"required": required, "start": {start}, "end": {end}}
    _refuse_closed(evidence, closed, asked)
    open = np.array([it for it in range(len(evidence.ids)) if it not in closed], np.int32)
    place = {action: index for index, action in enumerate(open.tolist())}
    distances = outlook.distances(choice(Distance, brief.distance))

    forced = _with_prerequisites({*required, *(it for it in (start, end) if it is not None)}, needs)
    hopeful = np.where(np.isin(np.arange(len(evidence.ids)), list(set(place) - excluded)), case.relevance, 0)
    length, expected = best_length(hopeful)
    ranked = np.argsort(-hopeful, kind="stable")
    floor = (
        min(max(expected * FLOOR_SHARE, 1e-6), _MOST_FLOOR) if brief.relevance_floor is None else brief.relevance_floor
    )
    floor = number("relevance_floor", floor, most=1)
    budget, reach, move = outlook.usual(evidence.costs, distances)
    support = outlook.precedence(case.relevance)
    reach = max(reach, outlook.span(hopeful, support, distances))
    budget += float(evidence.costs[list(forced)].sum())
    reach += move * len(forced) if forced else 0
    steps = None if brief.max_steps is None else int(number("max_steps", brief.max_steps, least=1, most=1e9))
    if brief.budget is not None or steps is not None:  # the adviser has set the size, and no default may shrink it
        budget = math.inf if brief.budget is None else number("budget", brief.budget)
        fitting = np.cumsum(np.sort(evidence.costs[hopeful >= floor])) <= budget
        reach = max(reach, move * (min(int(fitting.sum()) + len(forced), steps or len(open)) or 1))
    else:
        steps = len(_with_prerequisites(forced.union(ranked[:length].tolist()), needs))
    limits = [_limit(it, evidence, open) for it in brief.limits]
    if start is not None and start == end:
        limits.append(Limit("steps, since one action is both first and last", np.ones(len(open)), at_most=1))
    if brief.swap:
        limits.append(Limit("steps in a swap", np.ones(len(open)), at_least=steps or 0))
    square = np.ix_(open, open)
    constraints = Constraints(
        required=sorted(place[it] for it in required),
        excluded=sorted(place[it] for it in excluded if it in place),
        entry=None if case.last_done is None else distances[case.last_done, open],
        prerequisites=[(place[a], place[b]) for a, b in needs if b in place],
        order=[(place[a], place[b]) for a, b, strict in pairs if not strict and a in place and b in place],
        max_steps=steps,
        limits=limits,
        relevance_floor=floor,
        preference=support[square],
        labels=[evidence.labels[it] for it in open],
    )
    rules = ("max_distance", "budget", "max_steps", "relevance_floor")
    return Posed(
        open=open,
        relevance=case.relevance[open],
        cost=evidence.costs[open],
        distance=distances[square],
        budget=budget,
        max_distance=reach if brief.max_distance is None else number("max_distance", brief.max_distance),
        start=None if start is None else place[start],
        end=None if end is None else place[end],
        constraints=constraints,
        time_limit=brief.time_limit,
        method=brief.solver,
        defaults=tuple(name for name in rules if getattr(brief, name) is None and (name != "max_steps" or steps)),
    )


def _swapped(brief: Brief, evidence: Evidence) -> Brief:
    assert brief.swap is not None
    steps = {evidence.position(it) for it in listed("pathway", brief.swap.pathway)}
    if (out := evidence.position(brief.swap.step)) not in steps:
        raise BadInput(f"{brief.swap.step!r} is not a step of the pathway, so it cannot be swapped.")
    kept = [evidence.ids[it] for it in steps - {out}] + [brief.swap.into or ""] * bool(brief.swap.into)
    most = len(steps) if brief.max_steps is None else min(len(steps), brief.max_steps)
    return replace(brief, require=[*brief.require, *kept], exclude=[*brief.exclude, evidence.ids[out]], max_steps=most)


def _closed(case: Case, needs: list[tuple[int, int]], orders: list[tuple[int, int]]) -> dict[int, tuple[str, ...]]:
    """The actions that cannot be recommended, each with the rules that close it."""
    evidence, undone = case.catalogue.evidence, case.outlook.undone
    labels = evidence.labels
    closed = {
        it: (f"evidence only: {labels[it]}",) for it, cells in enumerate(evidence.cells) if "evidence_only" in cells
    }
    why: dict[int, tuple[str, ...]] = {**closed, **{it: (f"done: {labels[it]}",) for it in case.outlook.done}}
    for a, b in orders:
        if undone[a] and not undone[b]:
            why.setdefault(a, (f"order: {labels[a]} before {labels[b]}", f"done: {labels[b]}"))
    while blocked := [(a, b) for a, b in needs if a in why and b not in why]:
        why |= {b: (f"prerequisite: {labels[a]} before {labels[b]}", *why[a]) for a, b in blocked}
    return why


def _refuse_closed(evidence: Evidence, closed: dict[int, tuple[str, ...]], asked: dict[str, Any]) -> None:
    for rule, actions in asked.items():
        for action in sorted(closed.keys() & actions):
            conflicts = (f"{rule}: {evidence.labels[action]}", *closed[action])
            raise NoPathway(f"No pathway fits. These cannot hold together: {'; '.join(conflicts)}.", conflicts)
    if len(closed) == len(evidence.ids):
        kinds = sorted({rule.partition(":")[0] for rules in closed.values() for rule in rules})
        raise NoPathway("Nothing is left to recommend: every action is done or cannot be recommended.", kinds)


def _with_prerequisites(actions: Iterable[int], needs: list[tuple[int, int]]) -> set[int]:
    found = set(actions)
    while more := {a for a, b in needs if b in found} - found:
        found |= more
    return found


def _limit(limit: ActionLimit, evidence: Evidence, open: Ints) -> Limit:
    if limit.at_most is None and limit.at_least is None:
        raise BadInput(f"The limit on {limit.attribute!r} needs `at_most` or `at_least`.")
    most = number("at_most", math.inf if limit.at_most is None else limit.at_most, least=-math.inf)
    least = number("at_least", -math.inf if limit.at_least is None else limit.at_least, least=-math.inf)
    amounts, owner = _attribute(evidence, limit.attribute)[open], choice(Owner, limit.owner)
    if not limit.each:
        return Limit(limit.attribute, np.nan_to_num(amounts), at_most=most, at_least=least, owner=owner)
    sides = [f"under {least:g}"] * (least > -math.inf) + [f"over {most:g}"] * (most < math.inf)
    outside = ((amounts < least) | (amounts > most)).astype(np.float64)
    return Limit(f"steps with {limit.attribute} {' or '.join(sides)}", outside, at_most=0, owner=owner)


def _attribute(evidence: Evidence, name: str) -> Floats:
    """Each action's value, or NaN. `cost` and `days` are always there."""
    built_in = {"cost": evidence.costs, "days": evidence.days}
    names = {caseless(it): it for it in (*built_in, *(it for cells in evidence.cells for it in attributes_in(cells)))}
    if (found := names.get(caseless(name))) is None:
        raise BadInput(unknown("attribute", name, names.values()))
    cells = pl.Series([cells.get(found) for cells in evidence.cells], dtype=pl.String)
    if found == "cost" or not cells.count():
        return built_in[found]
    numbers = read_numbers(cells, ".")
    for place in (numbers.is_null() & cells.is_not_null()).arg_true():
        raise BadInput(f"The {found!r} of {evidence.ids[place]!r} is {cells[place]!r}, which is not a number to limit.")
    return numbers.to_numpy()
