"""Checking a caller's arguments, and turning each constraint into a named rule."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinpath.errors import BadInput, member_named
from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.model import Constraints, Limit, Owner
from kinpath.settings import Settings


@dataclass(frozen=True)
class Row:
    """`sum(amounts of the actions taken) <= most`."""

    actions: ArrayLike
    amounts: ArrayLike
    most: float


@dataclass(frozen=True, eq=False)
class Rule:
    """One constraint as its owner sees it. A conflict is a set of these."""

    name: str
    wording: str
    budget: float = math.inf
    max_distance: float = math.inf
    max_steps: float = math.inf
    start: int | None = None
    end: int | None = None
    required: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    rows: tuple[Row, ...] = ()
    order: tuple[int, int] | None = None
    prerequisite: bool = False


@dataclass(frozen=True)
class Request:
    relevance: Floats
    cost: Floats
    distance: Floats
    entry: Floats
    preference: Floats | None
    rules: tuple[Rule, ...]


def read_request(
    relevance: ArrayLike,
    cost: ArrayLike,
    distance: ArrayLike,
    budget: float,
    max_distance: float,
    start: int | None,
    end: int | None,
    constraints: Constraints | None,
    settings: Settings,
) -> Request:
    given = constraints or Constraints()
    if not isinstance(given, Constraints):
        raise BadInput(f"constraints must be a Constraints, not a {type(given).__name__}.")
    relevance = _array("relevance", relevance, None)
    size = len(relevance)
    settings.enforce("max_solver_actions", size, f"A choice among {size:,} actions")
    max_distance = number("max_distance", max_distance)
    rules = [
        budget_rule(budget),
        Rule("max_distance", f"a total distance of at most {max_distance:g}", max_distance=max_distance),
        *_action_rules(given, relevance, start, end),
        *(_limit_rule(limit, size) for limit in given.limits),
    ]
    if given.max_steps is not None:
        most = number("max_steps", given.max_steps)
        rules.append(Rule("max_steps", f"at most {most:g} step{'s' * (most != 1)}", max_steps=most))
    square = (size, size)
    return Request(
        relevance,
        _array("cost", cost, (size,)),
        _array("distance", distance, square, infinite=True),
        np.zeros(size) if given.entry is None else _array("entry", given.entry, (size,), infinite=True),
        None if given.preference is None else _array("preference", given.preference, square, signed=True),
        tuple(rules),
    )


def budget_rule(budget: float) -> Rule:
    budget = number("budget", budget)
    return Rule("budget", f"a budget of {budget:g}", budget=budget)


def number(name: str, value: Any, *, least: float = 0, most: float = math.inf) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        span = f" from {least:g} to {most:g}" if most < math.inf else f" of {least:g} or more" * (least > -math.inf)
        raise BadInput(f"{name} must be a number{span}, not {value!r}.")
    return float(value)


def choice[Choice: StrEnum](kind: type[Choice], value: object) -> Choice:
    return member_named(kind, str(value), kind.__name__.lower())


def _array(
    name: str, values: ArrayLike, shape: tuple[int, ...] | None, *, infinite: bool = False, signed: bool = False
) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise BadInput(f"{name} must hold only numbers, in rows of one length: {error}") from None
    shape = shape or (array.size,)
    if array.size == 0 == shape[0]:
        return array.reshape(shape)
    if array.shape != shape:
        per = "action" if len(shape) == 1 else "pair of actions"
        raise BadInput(f"{name} must have one number for each {per}: shape {shape}, not {array.shape}.")
    least = -np.finfo(float).max if signed else 0
    if not (array.min() >= least and (infinite or array.max() < math.inf)):
        place = np.argwhere(~((array >= least) & (infinite | (array < math.inf))))[0]
        wanted = f"a {'finite ' * (not infinite)}number{' of 0 or more' * (not signed)}"
        raise BadInput(f"{name}{place.tolist()} is {array[tuple(place)]}, but must be {wanted}.")
    return array


def _index(name: str, value: Any, size: int) -> int:
    try:
        if 0 <= (index := operator.index(value)) < size and not isinstance(value, bool):
            return index
    except TypeError:
        pass
    raise BadInput(f"{name} must name an action by its index, from 0 to {size - 1}, not {value!r}.")


def _indices(name: str, values: Iterable[int], size: int) -> list[int]:
    if not isinstance(values, Iterable):
        raise BadInput(f"{name} must be a list of actions, not {values!r}.")
    return [_index(name, value, size) for value in values]


def _pairs(name: str, values: Sequence[tuple[int, int]], size: int) -> list[tuple[int, int]]:
    pairs = [_indices(f"Each pair in {name}", pair, size) for pair in values]
    for pair in pairs:
        if len(pair) != 2 or pair[0] == pair[1]:
            raise BadInput(f"{name} must hold pairs of two different actions, not {pair}.")
    return sorted({(earlier, later) for earlier, later in pairs})


def _action_rules(given: Constraints, relevance: Floats, start: int | None, end: int | None) -> list[Rule]:
    size = len(relevance)
    if given.labels is not None and len(given.labels) != size:
        raise BadInput(f"labels must have one text for each of the {size} actions, not {len(given.labels)}.")

    def label(action: int) -> str:
        return f"action {action}" if given.labels is None else str(given.labels[action])

    rules = []
    start = None if start is None else _index("start", start, size)
    end = None if end is None else _index("end", end, size)
    if start is not None and start == end:
        wording = f"a round trip from {label(start)}"
        rules.append(Rule(f"round trip: {label(start)}", wording, start=start, end=end, required=(start,)))
    if start is not None and start != end:
        rules.append(Rule(f"start: {label(start)}", f"starting with {label(start)}", start=start, required=(start,)))
    if end is not None and start != end:
        rules.append(Rule(f"end: {label(end)}", f"ending with {label(end)}", end=end, required=(end,)))
    for action in sorted(set(_indices("required", given.required, size))):
        rules.append(Rule(f"required: {label(action)}", f"taking {label(action)}", required=(action,)))
    for action in sorted(set(_indices("excluded", given.excluded, size))):
        rules.append(Rule(f"excluded: {label(action)}", f"leaving out {label(action)}", excluded=(action,)))
    for earlier, later in _pairs("order", given.order, size):
        wording = f"{label(earlier)} before {label(later)}"
        rules.append(Rule(f"order: {wording}", wording, order=(earlier, later)))
    unlocks: dict[int, list[int]] = {}
    for earlier, later in _pairs("prerequisites", given.prerequisites, size):
        name = f"prerequisite: {label(earlier)} before {label(later)}"
        wording = f"{label(later)} only after {label(earlier)}"
        row = Row([later, earlier], [1, -1], 0)
        rules.append(Rule(name, wording, order=(earlier, later), prerequisite=True, rows=(row,)))
        unlocks.setdefault(earlier, []).append(later)
    floor = number("relevance_floor", given.relevance_floor)
    asked_for = {action for rule in rules for action in rule.required}
    if weak := [action for action in np.flatnonzero(relevance < floor).tolist() if action not in asked_for]:
        rows = tuple(Row([a, *unlocks[a]], [1] + [-1] * len(unlocks[a]), 0) for a in weak if a in unlocks)
        useless = tuple(action for action in weak if action not in unlocks)
        rules.append(Rule("relevance_floor", f"a relevance of at least {floor:g} a step", excluded=useless, rows=rows))
    return rules


def _limit_rule(limit: Limit, size: int) -> Rule:
    if not isinstance(limit, Limit):
        raise BadInput(f"Each of limits must be a Limit, not a {type(limit).__name__}.")
    amounts = _array(f"The limit {limit.name!r}: amounts", limit.amounts, (size,), signed=True)
    most = number(f"The limit {limit.name!r}: at_most", limit.at_most, least=-math.inf)
    least = number(f"The limit {limit.name!r}: at_least", limit.at_least, least=-math.inf)
    owner = choice(Owner, limit.owner)
    actions = np.flatnonzero(amounts)
    rows = (Row(actions, amounts[actions], most), Row(actions, -amounts[actions], -least))
    sides = [f"at least {least:g}"] * (least > -math.inf) + [f"at most {most:g}"] * (most < math.inf)
    wording = f"the {owner}'s limit on {limit.name} ({' and '.join(sides)})"
    return Rule(f"{limit.name} ({owner})", wording, rows=tuple(row for row in rows if row.most < math.inf))
