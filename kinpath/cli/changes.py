"""What the commands that make a change share: their options, and how the change is shown."""

from typing import Annotated

import typer

from kinpath.cli.terminal import say, show_json, show_table
lazy from kinpath.curation.impact import Impact
lazy from kinpath.curation.outcome import Change

Preview = Annotated[bool, typer.Option("--preview", "--dry-run", help="Show the effect, and store nothing.")]
Comment = Annotated[str, typer.Option("--comment", "-m", help="Why, for the history.")]
MOST_ITEMS_SHOWN = 12


def show_change(change: Change, *, preview: bool, as_json: bool) -> None:
    impact, difference = change.impact if preview else None, change.difference
    if as_json:
        shown = {"revision": change.revision, "kind": change.kind, "summary": change.summary}
        show_json(shown | {"difference": difference, "impact": impact})
        return
    if change.revision is None and not preview:
        say("Nothing changed.")
        return
    say(f"{'Preview' if preview else f'Revision {change.revision}'}: {change.summary}\n{difference.headline}")
    for item in difference.items[:MOST_ITEMS_SHOWN]:
        say(str(item))
    if (more := sum(tally.total for tally in difference.tallies) - MOST_ITEMS_SHOWN) > 0:
        say(f"and {more:,} more")
    if impact is not None:
        show_impact(impact)


def show_impact(impact: Impact) -> None:
    say(f"\nConcepts affected: {impact.concept_count:,}. Records affected: {impact.record_count:,}.")
    for shift in impact.shifts:
        say(f"\nTop matches of {shift.title} ({shift.collection}/{shift.id}):")
        rows = [
            [it.rank_after, it.rank_before, it.score_after, it.score_before, it.id, it.title] for it in shift.matches
        ]
        show_table(["rank", "was", "score", "was", "id", "title"], rows)
