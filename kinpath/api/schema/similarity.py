"""More like this, and the saved profiles that say how to rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kinpath.api.declare import (
    COMMON_ARGUMENTS,
    COSTLY,
    HEAVY,
    ID,
    JSON,
    accept,
    expose,
    expose_enum,
    field,
    json_object,
    mutation,
    query,
)
from kinpath.errors import BadInput
from kinpath.paging import Page
from kinpath.queries.filters import Filter
from kinpath.queries.overview import CollectionOutline
from kinpath.queries.similarity.matches import FieldScore, Match
from kinpath.queries.similarity.options import Missing, Options, Tuning
from kinpath.queries.similarity.profiles import Profile
from kinpath.queries.similarity.reasons import Pair, Reason
from kinpath.queries.timelines.options import TimelineOptions
from kinpath.taxonomies.closeness import Measure
from kinpath.taxonomies.model import Costs
from kinpath.workspace import Workspace


@dataclass(frozen=True)
class Weight:
    field: str
    weight: float


def weights_by_field(weights: Sequence[Weight] | None) -> dict[str, float] | None:
    if weights is None:
        return None
    by_field: dict[str, float] = {}
    for each in weights:
        if by_field.setdefault(each.field, each.weight) != each.weight:
            raise BadInput(f"The field {each.field!r} is given two weights. Give it one.")
    return by_field


RANKING_OPTIONS: dict[str, Any] = {
    "missing": "What a field counts for when a record lacks it.",
    "costs": COMMON_ARGUMENTS["costs"],
    "measure": "How to measure the closeness of concepts.",
    "rarity": "Whether sharing a rare value counts for more than sharing a common one.",
    "vary_by": "A field, no value of which may have more than `atMost` matches.",
    "at_most": "The most matches for each value of `varyBy`; 2 unless given.",
    "fold": "The score against a better match at which a record is folded under it as a near-duplicate.",
    "timeline": "How to compare timelines.",
    "tuning": "How to compare single fields. These replace a profile's wholly.",
}
_TUNING: dict[str, Any] = {
    "field": "The field's name.",
    "scale": "For a number, period or place: the distance, in its own unit, at which similarity reaches 0.",
    "curve": "For the same: the power of `distance / scale`. Below 1, similarity falls fastest over the first steps.",
    "query_share": "For concepts or keywords: how much the query's terms count against the match's. 0.5 is even.",
    "by_word": "For keywords: whether each word of a keyword is a term of its own.",
}
WEIGHTS = "These replace the collection's weights wholly: a field that is not named has weight 0."

accept(Weight, "How much a field counts.", field="The field's name.", weight="0 or more. Only the ratios matter.")
expose(Weight, "How much a field counts.", named="FieldWeight", field="The field's name.", weight="0 or more.")
accept(Tuning, "How to compare one field.", named="TuningInput", **_TUNING)
expose(Tuning, "How to compare one field. Null leaves a setting to the field.", **_TUNING)
expose_enum(
    Missing,
    RANKING_OPTIONS["missing"],
    AVERAGE="Its mean similarity over the records that have it, so that none ranks high for what it lacks.",
    DISCOUNT="Nothing: its weight becomes 0 for that pair, as in Gower's rule.",
)
expose(
    Match,
    "A record that is like the query, and why.",
    id="The record's id.",
    record="The record.",
    score="From 0 to 1.",
    coverage="The share of the weight, among the fields that the query has, that was truly compared.",
    fields="A score for each weighed field. Their contributions add up to the score.",
    duplicates="The best of the near-duplicates that were folded under it.",
    duplicate_count="How many were folded under it.",
)
expose(
    FieldScore,
    "How alike a match is on one field.",
    field="The field's name.",
    similarity="From 0 to 1. Null if the two were not compared on this field.",
    contribution="Its share of the score. A field that was not compared has one if the average stood in for it.",
    weight="Its share of the weight; 0 if it was dropped.",
)
expose(
    Reason,
    "Why two values are alike.",
    text="In a sentence.",
    pairs="The terms that the score is made of: the closest first and, among equals, the rarest.",
)
expose(
    Pair,
    "A term of the query and a term of the match.",
    query="The query's term.",
    match="The match's term.",
    closeness="From 0 to 1.",
    records="How many records have the match's term.",
    walk="The steps from one concept to the other.",
)
expose(
    Profile,
    "A saved way of ranking a collection.",
    id="Its name.",
    collection=(ID, "The collection's id."),
    options="What it sets.",
)
expose(Options, "How to rank. Null leaves an option to its default.", named="RankingOptions", **RANKING_OPTIONS)


@field(Options)
def weights(options: Options) -> list[Weight] | None:
    """The weight of each field. One that is not listed has weight 0."""
    return None if options.weights is None else [Weight(*each) for each in options.weights.items()]


@field(FieldScore, cost=COSTLY)
def reason(score: FieldScore) -> Reason:
    """Why it scored so."""
    return score.reason


@query(
    cost=HEAVY,
    to="The id of the record to compare with.",
    like="An object of field names and values, as they would be typed in a file.",
    profile="A saved profile. Any argument that is passed overrides it.",
    weights=WEIGHTS,
    **RANKING_OPTIONS,
)
def similar(
    workspace: Workspace,
    given: frozenset[str],
    collection: ID,
    to: ID | None = None,
    like: JSON | None = None,
    profile: ID | None = None,
    weights: Sequence[Weight] | None = None,
    where: Sequence[Filter] | None = None,
    missing: Missing = Missing.AVERAGE,
    costs: Costs | None = None,
    measure: Measure | None = None,
    rarity: bool | None = None,
    vary_by: str | None = None,
    at_most: int | None = None,
    fold: float | None = None,
    timeline: TimelineOptions | None = None,
    tuning: Sequence[Tuning] | None = None,
    first: int = 20,
    after: str | None = None,
) -> Page[Match]:
    """Give a record, or field values as they would be typed in a file. The best match comes first, with ties by id."""
    return workspace.similar(
        collection,
        to=to,
        like=json_object(like, "like"),
        profile=profile,
        weights=weights_by_field(weights),
        where=where or (),
        missing=missing if "missing" in given else None,
        costs=costs,
        measure=measure,
        rarity=rarity,
        vary_by=vary_by,
        at_most=at_most,
        fold=fold,
        timeline=timeline,
        tuning=tuning,
        first=first,
        after=after,
    )


@field(CollectionOutline, cost=COSTLY)
def profiles(collection: CollectionOutline, workspace: Workspace) -> Sequence[Profile]:
    """Its saved ways of ranking, by name."""
    return workspace.profiles(collection.id)


@mutation(id="The profile's name.", weights=WEIGHTS, **RANKING_OPTIONS)
def save_profile(
    workspace: Workspace,
    collection: ID,
    id: ID,
    weights: Sequence[Weight] | None = None,
    missing: Missing | None = None,
    costs: Costs | None = None,
    measure: Measure | None = None,
    rarity: bool | None = None,
    vary_by: str | None = None,
    at_most: int | None = None,
    fold: float | None = None,
    timeline: TimelineOptions | None = None,
    tuning: Sequence[Tuning] | None = None,
) -> Profile:
    """Save a way of ranking, replacing any of the same name. Needs the role `EDITOR`."""
    options = Options(
        weights=weights_by_field(weights),
        missing=missing,
        costs=costs,
        measure=measure,
        rarity=rarity,
        vary_by=vary_by,
        at_most=at_most,
        fold=fold,
        timeline=timeline,
        tuning=tuning,
    )
    return workspace.save_profile(collection, id, options)


@mutation(id="The profile's name.")
def delete_profile(workspace: Workspace, collection: ID, id: ID) -> ID:
    """Delete a profile, and give back its name. Needs the role `EDITOR`."""
    workspace.delete_profile(collection, id)
    return id
