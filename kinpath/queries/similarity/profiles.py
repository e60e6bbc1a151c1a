"""Saved ways of ranking a collection."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import polars as pl
import pydantic

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.graph.changes import Graph
from kinpath.graph.schema import PROFILE, key
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.options import Missing, Options, choice
from kinpath.taxonomies.closeness import Measure
from kinpath.words import caseless


@dataclass(frozen=True)
class Profile:
    collection: str
    id: str
    options: Options

    def lost_name(self, records: Collection) -> str | None:
        """A field, column or category that it names and `records` lacks, as after an import that removed or hid one."""
        fields = set(map(caseless, records.fields))
        named = [*(self.options.weights or ()), *(each.field for each in self.options.tuning or ())]
        lost = [name for name in named if caseless(name) not in fields]
        if (varied := self.options.vary_by) and caseless(varied) not in {
            *fields,
            *map(caseless, records.shown_columns),
        }:
            lost.append(varied)
        if categories := self.options.timeline and self.options.timeline.categories:
            scheme = records.timeline and records.timeline.schemes.get(records.timeline.field.layout.scheme)
            lost += [name for name in categories if not scheme or scheme.resolve(name).id is None]
        return next(iter(lost), None)

    def rows(self) -> Graph:
        definition = _json().dump_json(self.options, exclude_none=True).decode()
        row = {"key": key(self.collection, self.id), "collection": self.collection, "id": self.id}
        return Graph({PROFILE: PROFILE.frame([{**row, "definition": definition}])})


def as_stored(options: Options) -> Options:
    """`options` as they will be read back. A profile that could not be would spoil its collection's whole list."""
    missing, measure = (
        choice(Missing, options.missing, "rule for missing values"),
        choice(Measure, options.measure, "measure"),
    )
    try:
        return _json().validate_json(
            _json().dump_json(replace(options, missing=missing, measure=measure), warnings=False)
        )
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"A profile's `{problem['loc'][0]}` cannot be {problem['input']!r}. {problem['msg']}.") from None


def profiles_of(graph: Graph, collection: str) -> dict[str, Profile]:
    rows = graph[PROFILE].filter(pl.col("collection") == collection).sort("id").select("id", "definition")
    return {id: Profile(collection, id, _json().validate_json(stored)) for id, stored in rows.iter_rows()}


def profiles_seen(graph: Graph, collections: Mapping[str, Collection]) -> Graph:
    """The profiles of `collections`. Where only the public's part is seen, none that would give away a hidden name."""
    keys = [
        key(id, profile.id)
        for id, records in collections.items()
        for profile in (profiles_of(graph, id).values() if PROFILE in graph else ())
        if records.whole or profile.lost_name(records) is None
    ]
    return Graph({PROFILE: graph[PROFILE].filter(pl.col("key").is_in(keys))} if keys else {})


def profile_named(graph: Graph, collection: str, id: str) -> Profile:
    profiles = profiles_of(graph, collection)
    if id not in profiles:
        raise NotFound(unknown("profile", id, profiles))
    return profiles[id]


def over_profile(options: Options, graph: Graph, records: Collection, id: str | None) -> Options:
    """`options`, with what they leave open taken from the saved profile `id`, if one is named."""
    if id is None:
        return options
    profile = profile_named(graph, records.id, id)
    if (lost := profile.lost_name(records)) is not None:
        raise BadInput(
            f"The profile {id!r} names {lost!r}, which {records.id!r} no longer has. "
            "Save the profile again without it, or delete it."
        )
    return options.over(profile.options)


@cache
def _json() -> pydantic.TypeAdapter[Options]:
    return pydantic.TypeAdapter(Options)
