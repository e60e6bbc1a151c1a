"""People like me, what they did next, and the episodes that timelines are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import TypedDict, Unpack, cast

from kinpath.curation.episodes.editing import plan_add, plan_edit, plan_leave_out, plan_remove
from kinpath.curation.outcome import Change
from kinpath.errors import BadInput, unknown
from kinpath.paging import Page, check_page_size
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter
from kinpath.queries.similarity.matches import Match
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.profiles import over_profile
from kinpath.queries.similarity.ranking import check_options, rank
from kinpath.queries.similarity.scoring import by_field
from kinpath.queries.timelines import analysis, futures
from kinpath.queries.timelines.categories import EpisodeCategory, categories_used
from kinpath.queries.timelines.episodes import Typed
from kinpath.queries.timelines.layout import TIMELINE
from kinpath.queries.timelines.options import Metric, TimelineOptions
from kinpath.queries.timelines.people import Search, check_length, episodes_of, fitting, scoring_for
from kinpath.queries.timelines.selecting import EpisodeSchemes, schemes_for
from kinpath.queries.timelines.values import Episode
from kinpath.taxonomies.model import Costs
from kinpath.workspace.door import Door


class Comparing(TypedDict, total=False):
    """Which records to compare, and how: see `TimelineOptions`. Anything given overrides the saved `profile`."""

    where: Sequence[Filter] | None
    profile: str | None
    categories: Sequence[str] | None
    depth: int | None
    metric: Metric | str | None
    gap_cost: float | None
    duration_weight: float | None
    gap_days: int | None
    further_along: bool | None
    costs: Costs | None


class Searching(Comparing, total=False):
    """Who I am: the stored person `to`, or some `episodes` and a profile in `like`, which are never stored."""

    to: str | None
    like: Mapping[str, object] | None
    episodes: Sequence[Typed] | None
    same: Sequence[str] | None
    """Profile fields that must equal mine."""
    near: Mapping[str, float] | None
    """Profile fields that must be within so much of mine, such as `{"age": 5}`."""
    weights: Mapping[str, float] | None
    """By default only the timeline is weighed."""


class TimelineCalls(Door):
    def people_like_me(
        self, collection: str, *, first: int = 20, after: str | None = None, **search: Unpack[Searching]
    ) -> Page[Match]:
        """The people whose timelines are most like mine; best first, ties by id. Each match has its `alignment`."""
        check_page_size(first, self.settings)
        people, asked = self._search(collection, search)
        scoring = scoring_for(people, asked)
        return rank(scoring, where=(), first=first, after=after, among=fitting(people, asked))

    def what_next(
        self, collection: str, *, neighbours: int = futures.NEIGHBOURS, first: int = 10, **search: Unpack[Searching]
    ) -> futures.WhatNext:
        """What came next for the `neighbours` most like me, and any tied with them, who were once where I am now."""
        check_page_size(first, self.settings)
        return futures.what_next(*self._search(collection, search), neighbours=neighbours, first=first)

    def routes_to(
        self, collection: str, goal: Typed, *, steps: int = 3, first: int = 10, **search: Unpack[Searching]
    ) -> futures.Goal:
        """Who reached `goal`, and by what last `steps`. Given a person, also those who came the most similar way."""
        check_page_size(first, self.settings)
        people, asked = self._search(collection, search)
        return futures.routes_to(people, goal, asked, steps=steps, first=first)

    def timeline_distances(self, collection: str, **how: Unpack[Comparing]) -> analysis.Distances:
        """The distance between every two timelines that have something to compare, as a NumPy array."""
        people, asked = self._search(collection, cast("Searching", how), Comparing)
        return analysis.distances(people, asked.options, asked.where, self.settings)

    def typical_timelines(
        self, collection: str, *, count: int = 5, **how: Unpack[Comparing]
    ) -> tuple[analysis.TypicalTimeline, ...]:
        """At most `count` clusters of timelines, the largest first, each with a real one to represent it."""
        people, asked = self._search(collection, cast("Searching", how), Comparing)
        return analysis.typical(people, asked.options, asked.where, count, self.settings)

    def episodes(self, collection: str, record: str) -> tuple[Episode, ...]:
        """A record's timeline, in order."""
        people = self._collection(collection)
        return episodes_of(people, people.row(str(record)))

    def episode_schemes(self, collection: str, category: str | None = None) -> EpisodeSchemes | None:
        """The schemes that episodes of this category draw on, or else that all do. None if there are no timelines."""
        column = self._collection(collection).timeline
        return schemes_for(column.field.layout, column.schemes, category) if column else None

    def episode_categories(self, collection: str) -> tuple[EpisodeCategory, ...]:
        """The categories that some record has an episode in or under, the commonest first."""
        return categories_used(self._collection(collection))

    def is_left_out(self, collection: str, record: str) -> bool:
        people = self._collection(collection)
        return people.ids[people.row(str(record))] in people.left_out

    def add_episode(
        self,
        collection: str,
        record: str,
        episode: Typed,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Add an episode to a record's timeline. Later imports keep it."""
        self._may(collection, "add an episode")
        return self._write(
            lambda snapshot: plan_add(snapshot, collection, str(record), episode, self.settings),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def edit_episode(
        self,
        collection: str,
        id: str,
        parts: Typed,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Set the `parts` that a mapping names, or all those of an `EpisodeInput`. Later imports keep the edit."""
        self._may(collection, "edit an episode")
        return self._write(
            lambda snapshot: plan_edit(snapshot, collection, id, parts),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def remove_episode(
        self,
        collection: str,
        id: str,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Remove an episode. It stays in the history, and no import brings it back."""
        self._may(collection, "remove an episode")
        return self._write(
            lambda snapshot: plan_remove(snapshot, collection, id),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def leave_out(
        self,
        collection: str,
        record: str,
        left_out: bool = True,
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Keep a record out of everyone else's results, or let it back in. It can still be the query."""
        self._may(collection, "leave a record out")
        return self._write(
            lambda snapshot: plan_leave_out(snapshot, collection, str(record), left_out),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def _search(self, collection: str, given: Searching, kind: type = Searching) -> tuple[Collection, Search]:
        for name in given.keys() - kind.__annotations__.keys():
            raise BadInput(unknown("argument", name, kind.__annotations__))
        snapshot = self._seen()
        people = snapshot.collection(collection)
        episodes = given.get("episodes")
        if TIMELINE in by_field(people, given.get("like") or {}):
            raise BadInput("Give the timeline as `episodes`, and only the profile in `like`.")
        check_length(episodes, self.settings)
        how = TimelineOptions(**{it.name: given.get(it.name) for it in fields(TimelineOptions)})  # type: ignore[arg-type]
        options = Options(weights=given.get("weights"), costs=given.get("costs"), timeline=how)
        options = over_profile(options, snapshot.graph, people, given.get("profile"))
        check_options(people, options)
        return people, Search(
            to=given.get("to"),
            like=given.get("like"),
            episodes=episodes,
            same=given.get("same") or (),
            near=given.get("near") or {},
            where=given.get("where") or (),
            options=options,
        )
