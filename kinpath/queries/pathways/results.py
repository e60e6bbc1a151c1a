"""A recommended pathway, and why. Every reason is an association in past pathways, and none is a promise."""

from dataclasses import dataclass

from kinpath.queries.pathways.actions import Action
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.relevance import Relevance
from kinpath.queries.pathways.solver import Owner


@dataclass(frozen=True)
class Driver:
    field: str
    value: str
    effect: float
    """What it adds to the log odds of taking the action; for a pathway, the mean over its steps."""


@dataclass(frozen=True)
class OutcomeCount:
    outcome: str
    count: int
    good: bool


@dataclass(frozen=True, kw_only=True)
class StepReason:
    text: str
    enough_evidence: bool
    drivers: tuple[Driver, ...]
    similar_people: int
    similar_takers: int
    examples: tuple[str, ...]
    """The ids of a few of the most similar people who took it. Nobody who opted out is named."""
    takers: int
    after: str | None
    """The id of the step before, done or recommended."""
    times_followed: int
    times_possible: int
    """How often anything followed the step before."""
    typical_wait_days: float | None
    typical_days: float | None
    outcomes: tuple[OutcomeCount, ...]


@dataclass(frozen=True, kw_only=True)
class NextStep:
    action: Action
    chance: float
    reason: StepReason
    caveat: str


@dataclass(frozen=True, kw_only=True)
class PathwayStep:
    action: Action
    relevance: float
    distance: float
    """From the step before, done or recommended."""
    stage: int
    """Counted from 1. Steps that people usually start together share one."""
    start_day: float
    end_day: float
    """Days from now, if each step and each wait takes its typical time."""
    required: bool
    reason: StepReason


@dataclass(frozen=True, kw_only=True)
class Bound:
    name: str
    owner: Owner
    used: float
    at_most: float | None
    at_least: float | None = None
    default: bool = False
    """Whether it came from similar people, and not from the request."""


@dataclass(frozen=True, kw_only=True)
class Pathway:
    steps: tuple[PathwayStep, ...]
    relevance: float
    cost: float
    """Effort, and not calendar time: steps may run at once."""
    unit: str
    distance: float
    optimal: bool
    gap: float
    bounds: tuple[Bound, ...]
    relevance_floor: float
    drivers: tuple[Driver, ...]
    done: tuple[Action, ...]
    relevance_method: Relevance
    distance_method: Distance
    evidence: int
    """How many people's pathways it was learned from."""
    caveat: str


@dataclass(frozen=True)
class TradeOff:
    budget: float
    pathway: Pathway | None
