"""`kinpath evaluate`: measuring, comparing and learning rankings, and user studies."""

from pathlib import Path
from typing import Annotated

import typer

from kinpath.cli.app import AsJson, CollectionName, evaluate, opened
from kinpath.cli.evaluation_options import (
    RANKING_HELP,
    Depth,
    Described,
    GivenTruth,
    Html,
    Measures,
    Merges,
    Moves,
    PerQuery,
    edited,
    ranking_from,
    show,
    with_truth,
)
from kinpath.cli.terminal import note, progress_bar
from kinpath.errors import BadInput
from kinpath.settings import Settings
lazy from kinpath.evaluation.measures import USUAL
lazy from kinpath.evaluation.reports import Result
lazy from kinpath.evaluation.sheets import read_participants, read_ratings
lazy from kinpath.evaluation.studies import analyse_study


@evaluate.command("ranking")
@with_truth
def measure_ranking(
    truth: GivenTruth,
    collection: CollectionName,
    ranking: Described = "default",
    measure: Measures = None,
    depth: Depth = None,
    per_query: PerQuery = False,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Measure a ranking against the stored judgements, or against a held-out column."""
    ranked, measures = ranking_from(ranking), measure or USUAL
    with opened() as workspace, progress_bar() as progress:
        found = workspace.evaluate(collection, ranked, truth=truth, measures=measures, depth=depth, progress=progress)
    show(found, as_json=as_json, html=html, per_query=per_query)


@evaluate.command()
@with_truth
def compare(
    truth: GivenTruth,
    collection: CollectionName,
    before: Annotated[str, typer.Argument(help=RANKING_HELP)] = "default",
    after: Annotated[str | None, typer.Argument(help="The ranking to try. By default, the first again.")] = None,
    scheme: Annotated[str | None, typer.Option(help="The scheme that --move and --merge are in.")] = None,
    move: Moves = None,
    merge: Merges = None,
    measure: Measures = None,
    depth: Depth = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Did my change help? Compare two rankings, or one before and after an edit that is only previewed."""
    if not (after or move or merge):
        raise BadInput("Give two rankings to compare, such as: default rarity=yes. Or give --move or --merge.")
    two = ranking_from(before), edited(ranking_from(after or before), scheme, move, merge)
    with opened() as workspace, progress_bar() as progress:
        found = workspace.compare(
            collection, *two, truth=truth, measures=measure or USUAL, depth=depth, progress=progress
        )
    show(found, as_json=as_json, html=html)


@evaluate.command()
@with_truth
def learn(
    truth: GivenTruth,
    collection: CollectionName,
    start: Described = "default",
    field: Annotated[list[str] | None, typer.Option(help="Weigh this field. Repeat for more.")] = None,
    costs: Annotated[bool, typer.Option(help="Learn traversal costs too.")] = True,
    tune: Annotated[bool, typer.Option(help="Learn how to compare each field too.")] = True,
    folds: Annotated[int, typer.Option(help="How many parts to split the queries into.")] = 5,
    cut: Annotated[int, typer.Option(help="The rank down to which nDCG is made best.")] = 10,
    save_profile: Annotated[str | None, typer.Option(metavar="NAME", help="Save the result as a profile.")] = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Learn field weights, tunings and traversal costs, and measure the gain on held-out queries."""
    ranked = ranking_from(start)
    with opened() as workspace, progress_bar() as progress:
        found = workspace.learn(
            collection,
            ranked,
            truth=truth,
            fields=field,
            costs=costs,
            tune=tune,
            folds=folds,
            cut=cut,
            save_as=save_profile,
            progress=progress,
        )
    show(found, as_json=as_json, html=html)
    if save_profile:
        note(f"Saved the profile {save_profile!r}{'' if found.improved else ', though it showed no clear gain'}.")


@evaluate.command()
def closeness(
    scheme: Annotated[str, typer.Argument(help="The scheme's name.")],
    ratings: Annotated[Path, typer.Argument(help="A table with the columns first, second and rating.")],
    ranking: Annotated[str, typer.Argument(help="Such as 'measure=is_a' or 'cost.density=yes'.")] = "default",
    other: Annotated[str | None, typer.Argument(help="A second, to compare with the first.")] = None,
    collection: Annotated[str | None, typer.Option(help="For a profile, or a measure that needs usage.")] = None,
    move: Moves = None,
    merge: Merges = None,
    per_query: PerQuery = False,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Correlate closeness with people's ratings of pairs of concepts."""
    pairs, first = read_ratings(ratings, Settings.from_environment()), ranking_from(ranking)
    found: Result
    with opened() as workspace, progress_bar() as progress:
        if other or move or merge:
            second = edited(ranking_from(other or ranking), scheme, move, merge)
            found = workspace.compare_closeness(scheme, pairs, first, second, collection=collection, progress=progress)
        else:
            found = workspace.evaluate_closeness(scheme, pairs, first, collection=collection, progress=progress)
    show(found, as_json=as_json, html=html, per_query=per_query)


@evaluate.command()
def study(
    table: Annotated[Path, typer.Argument(help="A row for each participant, with their group and two scores.")],
    participant: Annotated[str | None, typer.Option(metavar="COLUMN", help="If not called 'participant'.")] = None,
    group: Annotated[str | None, typer.Option(metavar="COLUMN", help="If not called 'group'.")] = None,
    before: Annotated[str | None, typer.Option(metavar="COLUMN", help="If not called 'before'.")] = None,
    after: Annotated[str | None, typer.Option(metavar="COLUMN", help="If not called 'after'.")] = None,
    control: Annotated[str | None, typer.Option(metavar="GROUP", help="Else 'control', else the first.")] = None,
    maximum: Annotated[float | None, typer.Option(help="The highest possible score, for normalised gain.")] = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Learning gain in a user study, with its test, effect size, power and sample size. Needs no workspace."""
    settings = Settings.from_environment()
    people = read_participants(table, settings, participant=participant, group=group, before=before, after=after)
    show(analyse_study(people, control=control, maximum=maximum), as_json=as_json, html=html)
