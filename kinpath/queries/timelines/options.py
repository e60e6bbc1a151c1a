"""How to compare timelines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from kinpath.errors import BadInput, member_named

MOST_CATEGORIES = 200


class Metric(StrEnum):
    SEMANTIC = "semantic"
    LEVENSHTEIN = "levenshtein"
    NEEDLEMAN_WUNSCH = "needleman_wunsch"
    JARO = "jaro"
    MATCHING = "matching"
    EUCLIDEAN = "euclidean"
    BLOCK = "block"
    JACCARD = "jaccard"
    COSINE = "cosine"
    DICE = "dice"
    OVERLAP = "overlap"


@dataclass(frozen=True, kw_only=True)
class TimelineOptions:
    """Each is None where it is left to the default. All after `depth` are for `SEMANTIC` alone."""

    metric: Metric | None = None
    categories: Sequence[str] | None = None
    """Only episodes in these categories, or under them, count."""
    depth: int | None = None
    """Each classification is lifted to its ancestor at this depth. 0 drops it."""
    gap_cost: float | None = None
    """What an episode with no partner costs; 1 by default."""
    duration_weight: float | None = None
    """From 0 to 1: the share of two episodes' likeness that is multiplied by the shorter duration over the longer."""
    gap_days: int | None = None
    """A gap of at least this many days counts as an episode."""
    further_along: bool | None = None
    """Match my timeline to the start of theirs, so that what they did afterwards costs nothing."""

    def __post_init__(self) -> None:
        if self.categories is not None:
            listed = [self.categories] if isinstance(self.categories, str) else self.categories
            object.__setattr__(self, "categories", tuple(listed))
        if self.metric is not None:
            object.__setattr__(self, "metric", member_named(Metric, str(self.metric), "metric"))

    def over(self, base: TimelineOptions) -> TimelineOptions:
        given = {option.name: value for option in fields(self) if (value := getattr(self, option.name)) is not None}
        return replace(base, **given)

    def check(self) -> None:
        for name, least, most in (
            ("depth", 0, 1000),
            ("gap_cost", 0, 10),
            ("duration_weight", 0, 1),
            ("gap_days", 1, 1e6),
        ):
            value = getattr(self, name)
            if value is not None and not (
                isinstance(value, int | float) and math.isfinite(value) and least <= value <= most
            ):
                raise BadInput(f"`{name}` must be from {least} to {most:,.0f}, not {value!r}.")
        if self.gap_cost == 0:
            raise BadInput("`gap_cost` must be above 0, or every timeline would match perfectly.")
        if self.categories is not None and not 0 < len(self.categories) <= MOST_CATEGORIES:
            raise BadInput(
                f"`categories` takes from 1 to {MOST_CATEGORIES} categories. Leave it out to count them all."
            )
        if self.metric not in (None, Metric.SEMANTIC):
            for name in ("gap_cost", "duration_weight", "gap_days", "further_along"):
                if getattr(self, name):
                    raise BadInput(f"`{name}` is an option of the metric semantic, not of {self.metric}.")
