"""The three steps of a search for people like me: whose profile fits, which episodes count, and how to compare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kinpath.errors import BadInput
from kinpath.kernels import Mask
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter, column_named, passing
from kinpath.queries.similarity.fields.timeline import TimelineColumn
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.scoring import Scoring, by_field, score_record, score_typed
from kinpath.queries.timelines.episodes import Typed
from kinpath.queries.timelines.layout import TIMELINE
from kinpath.queries.timelines.values import Episode
from kinpath.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Search:
    """Who I am, and whom to compare me with. Typed values are never stored."""

    to: str | None = None
    like: Mapping[str, object] | None = None
    episodes: Sequence[Typed] | None = None
    same: Sequence[str] = ()
    near: Mapping[str, float] = field(default_factory=dict)
    where: Sequence[Filter] = ()
    options: Options = field(default_factory=Options)

    @property
    def has_person(self) -> bool:
        return not (self.to is None and self.like is None and self.episodes is None)


def timeline_of(collection: Collection) -> TimelineColumn:
    if collection.timeline is None:
        raise BadInput(f"The collection {collection.id!r} has no episodes. Add an `episodes` table to its recipe.")
    return collection.timeline


def episodes_of(collection: Collection, row: int) -> tuple[Episode, ...]:
    column = collection.timeline
    return column.reader.episodes(column.values.one(int(column.codes[row]), nodes=True)) if column else ()


def check_length(typed: object, settings: Settings) -> None:
    if isinstance(typed, list | tuple):
        settings.enforce("max_episodes", len(typed), f"A timeline of {len(typed):,} episodes")


def scoring_for(collection: Collection, search: Search) -> Scoring:
    """By default only the timeline is weighed."""
    timeline_of(collection)
    options = search.options if search.options.weights is not None else replace(search.options, weights={TIMELINE: 1})
    if not search.has_person or (search.to is not None and (search.like, search.episodes) != (None, None)):
        raise BadInput("Give either `to`, a person's id, or `episodes` and any profile values in `like`.")
    if search.to is None and not search.episodes and search.options.weights is None:
        raise BadInput("Give at least one episode in `episodes`, or weigh some profile fields in `weights`.")
    if search.to is not None:
        return score_record(collection, collection.row(str(search.to)), options)
    episodes = {} if search.episodes is None else {TIMELINE: search.episodes}
    return score_typed(collection, by_field(collection, search.like or {}) | episodes, options)


def fitting(collection: Collection, search: Search) -> Mask | None:
    """The records whose profiles fit, or None if nothing was asked of them."""
    same = [search.same] if isinstance(search.same, str) else search.same
    if not (same or search.near or search.where):
        return None
    kept = passing(collection, search.where)
    for name, within in (dict.fromkeys(same) | dict(search.near)).items():
        column = column_named(collection, name)
        if column.name == TIMELINE and collection.timeline:
            raise BadInput("`same` and `near` name profile fields, not the timeline.")
        if within is not None and not (isinstance(within, int | float) and within >= 0):
            raise BadInput(f"How near {name!r} must be is a number that is 0 or more, not {within!r}.")
        if search.to is not None:
            row = collection.row(str(search.to))
            value, code = column.field.cell(collection.cells(row)), int(column.codes[row])
        else:
            value = by_field(collection, search.like or {}).get(column.name)
            column, code = column.with_typed(value)
        if not column.values.known[code]:
            raise BadInput(
                f"You have no value for {column.name!r}, so nobody's can match it. Give one, or leave it out."
            )
        kept &= (_equal(*column.groups(), code) if within is None else column.near(value, within))[column.codes]
    return kept


def _equal(offsets: np.ndarray, members: np.ndarray, code: int) -> Mask:
    """The codes that have exactly the members that `code` has."""
    mine = members[offsets[code] : offsets[code + 1]]
    shared = np.diff(np.concatenate([[0], np.cumsum(np.isin(members, mine))])[offsets])
    equal: Mask = (shared == len(mine)) & (np.diff(offsets) == len(mine))
    return equal
