"""Episodes: reading a record's timeline, and editing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kinpath.api.declare import COSTLY, ID, JSON, accept, expose, field, json_object, mutation
from kinpath.curation.outcome import Change
from kinpath.queries.overview import CollectionOutline
from kinpath.queries.records import Record
from kinpath.queries.timelines.categories import EpisodeCategory
from kinpath.queries.timelines.selecting import EpisodeSchemes
from kinpath.queries.timelines.values import Class, Episode, EpisodeInput, State
from kinpath.workspace import Workspace

_RECORD, _ID = "The record's id.", "The episode's id."
_SLOTS: dict[str, Any] = {
    "category": "What kind of episode it is.",
    "primary": "Its first classification, such as a subject or a sector.",
    "secondary": "Its second classification, such as a qualification or a position.",
}
_DETAILS: dict[str, Any] = {"title": "Its title.", "description": "What happened.", "link": "A web address."}


@dataclass(frozen=True)
class GoalInput:
    category: str | None = None
    primary: str | None = None
    secondary: str | None = None


accept(
    EpisodeInput,
    "An episode as it would be typed in a file. Concepts go by id, code or label.",
    **_SLOTS,
    start=(str | None, "A day, a month or a year."),
    end=(str | None, "The first day, month or year after it. Left out, the episode is ongoing."),
    keywords=(list[str] | None, "Words to find it by."),
    **_DETAILS,
)
accept(GoalInput, "An episode to reach: any that is at or under each concept given.", **_SLOTS)
expose(
    Class,
    "A category or a classification.",
    named="EpisodeClass",
    label="What it is called.",
    concept=(ID | None, "The concept's id. Null for a term that named no concept, and for a gap."),
    scheme=(ID | None, "The concept's scheme."),
)
expose(State, "What an episode is, without when.", named="EpisodeState", label="In a few words.", **_SLOTS)
expose(
    Episode,
    "A part of someone's life. The public sees only its category, dates, title and classifications.",
    id=(ID | None, "Null for a typed episode, and for a gap."),
    label="Its category and classifications, in a few words.",
    **_SLOTS,
    ongoing="Whether it has no end yet, or lasts until observation ended.",
    keywords="Words to find it by.",
    cells="The file's other columns, and any date that could not be used.",
    **_DETAILS,
)
expose(
    EpisodeSchemes,
    "The ids of the schemes that an episode draws on.",
    category=(ID | None, "The scheme of categories."),
    primary=(ID | None, "The scheme of its first classification. Null if it has none."),
    secondary=(ID | None, "The scheme of its second classification. Null if it has none."),
)
expose(
    EpisodeCategory,
    "A category that a collection's episodes use.",
    id="The concept's id.",
    label="What it is called.",
    record_count="How many records have an episode in it or under it.",
)


@field(CollectionOutline, cost=COSTLY)
def episode_categories(collection: CollectionOutline, workspace: Workspace) -> Sequence[EpisodeCategory]:
    """The categories that a record that the caller can see has an episode in or under, the commonest first."""
    return workspace.episode_categories(collection.id)


@field(CollectionOutline, category="By id, code or label. Left out, you get the schemes that every episode draws on.")
def episode_schemes(
    collection: CollectionOutline, workspace: Workspace, category: str | None = None
) -> EpisodeSchemes | None:
    """The schemes that classify episodes of a category. Null if the collection has no timelines."""
    return workspace.episode_schemes(collection.id, category)


@field(Episode)
def start(episode: Episode) -> str | None:
    """Its first day, as YYYY-MM-DD."""
    return episode.start.isoformat() if episode.start else None


@field(Episode)
def end(episode: Episode) -> str | None:
    """The first day after it, as YYYY-MM-DD."""
    return episode.end.isoformat() if episode.end else None


@field(Record, cost=COSTLY)
def episodes(record: Record, workspace: Workspace) -> Sequence[Episode]:
    """Its timeline, in order."""
    return workspace.episodes(record.collection, record.id)


@field(Record)
def left_out(record: Record, workspace: Workspace) -> bool:
    """Whether it is kept out of everyone else's results."""
    return workspace.is_left_out(record.collection, record.id)


@mutation(record=_RECORD, episode="The new episode.")
def add_episode(
    workspace: Workspace,
    collection: ID,
    record: ID,
    episode: EpisodeInput,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Add an episode to a timeline. Later imports keep it. Needs the role `EDITOR`."""
    return workspace.add_episode(
        collection, record, episode, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(id=_ID, parts="An object with any of the fields of `EpisodeInput`. Null clears one.")
def edit_episode(
    workspace: Workspace,
    collection: ID,
    id: ID,
    parts: JSON,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Set some parts of an episode, and leave the rest. Later imports keep the edit. Needs the role `EDITOR`."""
    given = json_object(parts, "parts") or {}
    return workspace.edit_episode(
        collection, id, given, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(id=_ID)
def remove_episode(
    workspace: Workspace,
    collection: ID,
    id: ID,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Remove an episode. It stays in the history, so this can be undone. Needs the role `EDITOR`."""
    return workspace.remove_episode(
        collection, id, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(record=_RECORD, left_out="False lets the record back in.")
def leave_out(
    workspace: Workspace,
    collection: ID,
    record: ID,
    left_out: bool = True,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Keep a record out of everyone else's results. It can still be the query. Needs the role `EDITOR`."""
    return workspace.leave_out(
        collection, record, left_out, expected_revision=expected_revision, preview=preview, comment=comment
    )
