"""How to rank: what a request may say, and what a saved profile holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from kinpath.errors import member_named
from kinpath.queries.timelines.options import TimelineOptions
from kinpath.taxonomies.closeness import Measure
from kinpath.taxonomies.model import Costs
from kinpath.words import caseless


class Missing(StrEnum):
    """What a field counts for when a candidate lacks it."""

    AVERAGE = "average"
    """Its mean similarity over the other records that have it, so that no record ranks high for what it lacks."""
    DISCOUNT = "discount"
    """Nothing: its weight becomes 0 for that pair, as in Gower's rule."""


@dataclass(frozen=True)
class Tuning:
    """How one field is compared. Each is None where that is left to the field."""

    field: str
    scale: float | None = None
    """For a number, period or place: the distance, in its own unit, at which similarity reaches 0."""
    curve: float | None = None
    """For the same: the power of `distance / scale`. Below 1, similarity falls fastest over the first steps."""
    query_share: float | None = None
    """For concepts or keywords: how much the query's terms count in the mean, against the match's. 0.5 is even."""
    by_word: bool | None = None
    """For keywords: whether each word of a keyword is a term of its own."""

    def given(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if name != "field" and value is not None}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is None where the request, or the profile, leaves it to the default."""

    weights: Mapping[str, float] | None = None
    """These replace the collection's weights wholly: a field that is not named has weight 0."""
    missing: Missing | None = None
    costs: Costs | None = None
    measure: Measure | None = None
    rarity: bool | None = None
    vary_by: str | None = None
    """A field, no value of which may have more than `at_most` matches."""
    at_most: int | None = None
    fold: float | None = None
    """The score against a better match at which a record is folded under it as a near-duplicate."""
    timeline: TimelineOptions | None = None
    tuning: Sequence[Tuning] | None = None
    """These replace a profile's wholly."""

    def tuning_of(self, field: str) -> Tuning:
        return next((each for each in self.tuning or () if caseless(each.field) == caseless(field)), Tuning(field))

    def over(self, base: Options) -> Options:
        given = {option.name: value for option in fields(self) if (value := getattr(self, option.name)) is not None}
        if self.timeline and base.timeline:
            given["timeline"] = self.timeline.over(base.timeline)
        return replace(base, **given)


def choice[Choice: StrEnum](kind: type[Choice], name: str | None, what: str) -> Choice | None:
    """The member of `kind` that a user named, whatever the case."""
    return None if name is None else member_named(kind, name, what)
