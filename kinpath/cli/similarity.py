"""`kinpath similar`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, First, app, opened
from kinpath.cli.conditions import CostOptions, Weights, Where, costs_from, filters_from, pairs, weights_from
from kinpath.cli.terminal import note, say, show_json, show_table
lazy from kinpath.paging import cursor_after
lazy from kinpath.queries.filters import Filter
lazy from kinpath.queries.similarity.matches import Match
lazy from kinpath.queries.similarity.options import Missing, Options, choice
lazy from kinpath.taxonomies.closeness import Measure


@app.command()
def similar(
    collection: CollectionName,
    id: Annotated[str | None, typer.Argument(help="The record to find more like. Or give --like.")] = None,
    like: Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE", help="A value, as typed in a file.")] = None,
    weight: Weights = None,
    where: Where = None,
    within: Annotated[str | None, typer.Option(metavar="ID,ID...", help="Rank only these records.")] = None,
    profile: Annotated[str | None, typer.Option(help="Start from this saved profile.")] = None,
    save_profile: Annotated[str | None, typer.Option(metavar="NAME", help="Save these options as a profile.")] = None,
    missing: Annotated[str | None, typer.Option(help="average (the default) or discount.")] = None,
    cost: CostOptions = None,
    measure: Annotated[str | None, typer.Option(help="The measure of closeness between concepts.")] = None,
    rarity: Annotated[bool | None, typer.Option(help="Count rare concepts and keywords for more.")] = None,
    vary_by: Annotated[str | None, typer.Option(metavar="FIELD", help="Limit the matches for each value.")] = None,
    at_most: Annotated[int | None, typer.Option(help="How many for each value of --vary-by (2).")] = None,
    fold: Annotated[float | None, typer.Option(metavar="SCORE", help="Fold records this alike under one.")] = None,
    why: Annotated[bool, typer.Option("--why", help="Give the reasons for each match.")] = False,
    first: First = 20,
    after: Annotated[str | None, typer.Option(metavar="ID", help="Continue after this match.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the records most like one, and show why."""
    options = Options(
        weights=weights_from(weight),
        missing=choice(Missing, missing, "rule for missing values"),
        costs=costs_from(cost),
        measure=choice(Measure, measure, "measure"),
        rarity=rarity,
        vary_by=vary_by,
        at_most=at_most,
        fold=fold,
    )
    filters = filters_from(where) + ([Filter(ids=[id.strip() for id in within.split(",")])] if within else [])
    with opened() as workspace:
        matches = workspace.similar(
            collection,
            to=id,
            like=pairs(like, "--like") or None,
            profile=profile,
            where=filters,
            first=first,
            after=after and cursor_after(after),
            **vars(options),
        )
        if save_profile:
            bases = [saved.options for saved in workspace.profiles(collection) if saved.id == profile]
            workspace.save_profile(collection, save_profile, options.over(bases[0]) if bases else options)
            note(f"Saved the profile {save_profile!r}.")
        show_matches(matches, why=why, as_json=as_json)


def show_matches(matches: Sequence[Match], *, why: bool, as_json: bool) -> None:
    if as_json:
        show_json([match_as_json(match, why) for match in matches])
    elif not matches:
        note("No match: no other record has a value to compare in the weighed fields, within the conditions given.")
    elif why:
        for match in matches:
            say(f"{match.score:.3f}  {match.id}  {_title(match)}")
            for score in match.fields:
                say(f"  +{score.contribution:.3f}  {score.field}: {score.reason.text}")
            say()
    else:
        headings = ["id", "score", *(score.field for score in matches[0].fields), "title"]
        rows = [[it.id, it.score, *(score.similarity for score in it.fields), _title(it)] for it in matches]
        show_table(headings, rows)


def _title(match: Match) -> str:
    return match.record.title + (f" (and {match.duplicate_count} like it)" if match.duplicate_count else "")


def match_as_json(match: Match, why: bool) -> dict[str, object]:
    fields = [
        {"field": score.field, "similarity": score.similarity, "contribution": score.contribution}
        | ({"reason": score.reason} if why else {})
        for score in match.fields
    ]
    return {
        "id": match.id,
        "title": match.record.title,
        "score": match.score,
        "coverage": match.coverage,
        "fields": fields,
        "duplicates": [duplicate.id for duplicate in match.duplicates],
    }
