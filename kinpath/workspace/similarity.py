"""More like this, and the saved profiles that say how to rank."""

from collections.abc import Mapping, Sequence

from kinpath.access import Role
from kinpath.errors import BadInput
from kinpath.graph.changes import ChangeSet
from kinpath.paging import Page, check_page_size
from kinpath.queries.filters import Filter
from kinpath.queries.similarity.matches import Match
from kinpath.queries.similarity.options import Missing, Options, Tuning, choice
from kinpath.queries.similarity.profiles import Profile, as_stored, over_profile, profile_named, profiles_of
from kinpath.queries.similarity.ranking import check_options, rank
from kinpath.queries.similarity.scoring import by_field, score_record, score_typed
from kinpath.queries.timelines.layout import TIMELINE
from kinpath.queries.timelines.options import TimelineOptions
from kinpath.queries.timelines.people import check_length
from kinpath.taxonomies.closeness import Measure
from kinpath.taxonomies.model import Costs
from kinpath.workspace.door import Door


class SimilarityCalls(Door):
    def similar(
        self,
        collection: str,
        *,
        to: str | None = None,
        like: Mapping[str, object] | None = None,
        profile: str | None = None,
        weights: Mapping[str, float] | None = None,
        where: Sequence[Filter] = (),
        missing: Missing | str | None = None,
        costs: Costs | None = None,
        measure: Measure | str | None = None,
        rarity: bool | None = None,
        vary_by: str | None = None,
        at_most: int | None = None,
        fold: float | None = None,
        timeline: TimelineOptions | None = None,
        tuning: Sequence[Tuning] | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> Page[Match]:
        """The records most like the record `to`, or like the field values typed in `like`; best first, ties by id.

        Anything given here overrides the saved `profile`, which overrides the collection's defaults. See `Options`.
        """
        check_page_size(first, self.settings)
        if (to is None) == (like is None):
            raise BadInput("Give either `to`, a record's id, or `like`, some field values.")
        snapshot = self._seen()
        records = snapshot.collection(collection)
        options = Options(
            weights=weights,
            missing=choice(Missing, missing, "rule for missing values"),
            costs=costs,
            measure=choice(Measure, measure, "measure"),
            rarity=rarity,
            vary_by=vary_by,
            at_most=at_most,
            fold=fold,
            timeline=timeline,
            tuning=tuning,
        )
        options = over_profile(options, snapshot.graph, records, profile)
        check_options(records, options)
        if like is None:
            scoring = score_record(records, records.row(str(to)), options)
        else:
            check_length(by_field(records, like).get(TIMELINE), self.settings)
            scoring = score_typed(records, like, options)
        return rank(scoring, where=where, first=first, after=after)

    def profiles(self, collection: str) -> tuple[Profile, ...]:
        snapshot = self._seen()
        return tuple(profiles_of(snapshot.graph, snapshot.collection(collection).id).values())

    def save_profile(self, collection: str, id: str, options: Options) -> Profile:
        """Save `options` under the name `id`, replacing any profile of that name."""
        records = self._granted(collection, Role.EDITOR, "save a profile")
        if not id.strip():
            raise BadInput("A profile needs a name.")
        check_options(records.public if records.definition.public else records, options)
        profile = Profile(collection, id, as_stored(options))
        self._save(lambda now: ChangeSet.between(now.graph.matching(profile.rows()), profile.rows()))
        return profile

    def delete_profile(self, collection: str, id: str) -> None:
        self._granted(collection, Role.EDITOR, "delete a profile")
        self._save(lambda now: ChangeSet(now.graph.matching(profile_named(now.graph, collection, id).rows())))
