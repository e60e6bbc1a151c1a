"""`kinpath like-me` and `typical`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
lazy import numpy as np

from kinpath.cli.app import AsJson, CollectionName, First, app, opened
from kinpath.cli.conditions import Weights, Where, filters_from, number, pairs, weights_from
from kinpath.cli.similarity import match_as_json
from kinpath.cli.terminal import note, say, show_json, show_table
from kinpath.errors import BadInput
lazy from kinpath.loaders.files import atomic_write
lazy from kinpath.queries.similarity.matches import Match
lazy from kinpath.queries.timelines.futures import Goal, WhatNext
lazy from kinpath.queries.timelines.values import Episode, State
lazy from kinpath.workspace.timelines import Comparing, Searching

Many = list[str] | None
Categories = Annotated[Many, typer.Option("--category", "-c", help="Count only these categories of episode.")]
Depth = Annotated[int | None, typer.Option(help="Lift classifications to this depth; 0 drops them.")]
MetricName = Annotated[str | None, typer.Option(help="semantic (the default), levenshtein, jaro, jaccard...")]
Durations = Annotated[float | None, typer.Option(help="From 0 to 1: how much durations matter.")]
_PARTS = ("category", "primary", "secondary")
_TYPED = "CATEGORY[:PRIMARY[:SECONDARY]]"


@app.command("like-me")
def like_me(
    collection: CollectionName,
    id: Annotated[str | None, typer.Argument(help="Your id. Or give --episode.")] = None,
    episode: Annotated[
        Many, typer.Option("--episode", "-e", metavar=f"{_TYPED}[@START[..END]]", help="Repeat, in order.")
    ] = None,
    like: Annotated[Many, typer.Option(metavar="FIELD=VALUE", help="A value of your profile.")] = None,
    same: Annotated[Many, typer.Option(metavar="FIELD", help="A field that must equal yours.")] = None,
    near: Annotated[Many, typer.Option(metavar="FIELD=WITHIN", help="A field that must be near yours: age=5.")] = None,
    where: Where = None,
    categories: Categories = None,
    depth: Depth = None,
    metric: MetricName = None,
    gap_cost: Annotated[float | None, typer.Option(help="What an episode with no partner costs (1).")] = None,
    duration_weight: Durations = None,
    gap_days: Annotated[int | None, typer.Option(help="Count a gap this long as an episode.")] = None,
    further_along: Annotated[bool | None, typer.Option("--further-along", help="Match the start of theirs.")] = None,
    weight: Weights = None,
    profile: Annotated[str | None, typer.Option(help="Start from this saved profile.")] = None,
    why: Annotated[bool, typer.Option("--why", help="Align each match's timeline with yours.")] = False,
    what_next: Annotated[bool, typer.Option("--next", help="Show what they did next.")] = False,
    goal: Annotated[str | None, typer.Option(metavar=_TYPED, help="Show who reached this, and by what routes.")] = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """Find the people whose timelines are most like yours, why, and what they did next."""
    if what_next and goal:
        raise BadInput("Give either --next or --goal.")
    if id is None and not (episode or like or goal):
        raise BadInput("Give your id, or your timeline with --episode.")
    search: Searching = {
        "to": id,
        "episodes": [_typed(text) for text in episode or ()] or None,
        "like": pairs(like, "--like") or None,
        "same": same,
        "near": {name: number(text, f"How near {name!r} must be") for name, text in pairs(near, "--near").items()},
        "where": filters_from(where),
        "categories": categories or None,
        "depth": depth,
        "metric": metric,
        "gap_cost": gap_cost,
        "duration_weight": duration_weight,
        "gap_days": gap_days,
        "further_along": further_along,
        "weights": weights_from(weight),
        "profile": profile,
    }
    with opened() as workspace:
        if what_next:
            (show_json if as_json else _show_next)(workspace.what_next(collection, first=first, **search))
        elif goal:
            _show_goal(workspace.routes_to(collection, _typed(goal), first=first, **search), why, as_json)
        elif as_json:
            show_json([match_as_json(it, why) for it in workspace.people_like_me(collection, first=first, **search)])
        else:
            _show_people(workspace.people_like_me(collection, first=first, **search), why)


@app.command()
def typical(
    collection: CollectionName,
    count: Annotated[int, typer.Option(help="The most clusters.")] = 5,
    where: Where = None,
    categories: Categories = None,
    depth: Depth = None,
    metric: MetricName = None,
    duration_weight: Durations = None,
    matrix: Annotated[Path | None, typer.Option(metavar="FILE.npz", help="Save every distance instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Group timelines into clusters, and show a real one from each."""
    how: Comparing = {"where": filters_from(where), "categories": categories or None, "depth": depth}
    how |= {"metric": metric, "duration_weight": duration_weight}
    with opened() as workspace:
        if matrix:
            found = workspace.timeline_distances(collection, **how)
            with atomic_write(matrix) as file:
                np.savez(file, ids=np.array(found.ids), matrix=found.matrix)
            say(f"Wrote {matrix}.")
            return
        clusters = workspace.typical_timelines(collection, count=count, **how)
    if as_json:
        show_json(clusters)
    else:
        rows = [(it.size, f"{it.share:.0%}", it.similarity, it.representative, _line(it.episodes)) for it in clusters]
        show_table(["people", "share", "similarity", "representative", "timeline"], rows)


def _typed(text: str) -> dict[str, str]:
    state, _, dates = text.partition("@")
    start, _, end = dates.partition("..")
    return dict(zip(_PARTS, state.split(":", 2), strict=False)) | {"start": start, "end": end}


def _line(episodes: Sequence[Episode]) -> str:
    return " > ".join(episode.label for episode in episodes)


def _dated(episode: Episode | None) -> str:
    if episode is None or episode.start is None:
        return episode.label if episode else ""
    return f"{episode.label}, {episode.start} to {episode.end or 'now'}"


def _note_unknown(states: Sequence[State]) -> None:
    parts = (it for state in states for it in (state.category, state.primary, state.secondary))
    for term in dict.fromkeys(it.label for it in parts if it and it.concept is None and it.label != "gap"):
        note(f"{term!r} names no concept, so it matches only the same spelling.")


def _show_people(matches: Sequence[Match], why: bool) -> None:
    if not matches:
        note("No match: no other timeline has an episode to compare with yours, within the conditions given.")
        return
    _note_unknown([step.mine for step in matches[0].alignment if step.mine and (step.mine.id is None)])
    if not why:
        rows = [(it.id, it.score, it.record.value("timeline").text) for it in matches]
        show_table(["id", "score", "timeline"], rows)
    for match in matches if why else ():
        say(f"{match.score:.3f}  {match.id}")
        steps = [(_dated(it.mine), it.relation.replace("_", " "), _dated(it.theirs), it.cost) for it in match.alignment]
        show_table(["mine", "relation", "theirs", "cost"], steps)
        say()


def _show_next(found: WhatNext) -> None:
    if found.current is None:
        note("You have no episode that counts, so there is nothing to go on from.")
        return
    _note_unknown([found.current])
    say(f"People like you who went on from {found.current.label}: {found.people:,}. Stopped there: {found.stopped:,}.")
    if not found.steps:
        note("Try a smaller --depth, which makes more episodes count as the same.")
        return
    rows = [(it.state.label, it.count, f"{it.share:.0%}", f"{it.median_wait_days:.0f}") for it in found.steps]
    show_table(["next", "people", "share", "typical wait (days)"], rows)


def _show_goal(goal: Goal, why: bool, as_json: bool) -> None:
    if as_json:
        show_json(vars(goal) | {"matches": [match_as_json(match, why) for match in goal.matches]})
        return
    say(f"People who reached it: {goal.people:,}.")
    rows = [
        (
            it.count,
            f"{it.share:.0%}",
            it.median_days and round(it.median_days),
            " > ".join(s.label for s in it.states) or "(began there)",
        )
        for it in goal.routes
    ]
    show_table(["people", "share", "typical days", "route"], rows)
    if goal.matches:
        say()
        _show_people(goal.matches, why)
