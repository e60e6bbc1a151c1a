"""From the cells of episodes to their concepts and their rows. Imports and edits both end here."""

from collections.abc import Collection as Names
from dataclasses import dataclass

import polars as pl

from kinpath.curation.records.rows import grows, new_concepts
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.loaders.records.terms import with_concepts
from kinpath.queries.cells import pack, unpack
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.similarity.fields.concepts import UNMATCHED
from kinpath.queries.timelines.layout import SLOTS, EpisodeLayout, place_of, slot_field
from kinpath.queries.timelines.packed import episode_rows
from kinpath.queries.timelines.selecting import selecting, slot_filled
from kinpath.taxonomies.model import SchemeContent
from kinpath.taxonomies.scheme import Scheme
from kinpath.taxonomies.starters import EPISODE_CATEGORIES, starter

WRITTEN = ("record", "id", "start", "end", "cells", "imported")
"""What says all there is to say about an episode, but for its concepts."""


@dataclass(frozen=True)
class Classified:
    episodes: pl.DataFrame
    grown: Graph
    """The schemes and concepts that were made from the values met."""


def scheme_or_new(schemes: Schemes, id: str) -> Scheme:
    if id in schemes:
        return schemes[id]
    return Scheme((starter(id) if id == EPISODE_CATEGORIES else SchemeContent(id)).rows())


def classified(
    episodes: pl.DataFrame,
    held: pl.DataFrame,
    layout: EpisodeLayout,
    schemes: Schemes,
    closed: Names[str] = (),
    *,
    reselect: bool = True,
) -> Classified:
    """`episodes` with their slots, `title` and `unmatched`.

    A cell that is as it was in `held` keeps its concept, which may be a curator's work. If its category now selects
    another scheme, it follows only when asked to `reselect`. An unknown category is always added; an unknown
    classification only if its scheme is made from values and is not `closed`.
    """
    schemes, grown = dict(schemes), Graph()
    before = episodes.select("id").join(held, "id", "left", maintain_order="left")
    cells, earlier = unpack(episodes["cells"], [*SLOTS, "title"]), unpack(before["cells"], SLOTS)
    nothing = pl.repeat(None, len(episodes), dtype=pl.String, eager=True)
    slots = dict.fromkeys(layout.slots, nothing)
    for slot, id in layout.schemes.items():
        if id not in schemes:
            schemes[id] = scheme_or_new(schemes, id)
            grown += schemes[id].rows
        written = cells[place := place_of(slot)]
        unchanged = (written == earlier[place]).fill_null(False)
        if layout.by_category and slot != "category":
            chosen = selecting(layout, schemes[layout.scheme], slots["category"], place)["slot"]
            filled = before.select(slot_filled(layout, place)).to_series()
            stays = unchanged & filled.is_not_null() & (chosen.is_null() | (not reselect))
            written = written.zip_with(filled.zip_with(stays, chosen).eq_missing(slot), nothing)
        same = unchanged & written.is_not_null() & before[slot].is_not_null()
        open_ended = slot == "category" or (id not in closed and grows(schemes[id]))
        if open_ended and (new := new_concepts(schemes[id], written.filter(~same).drop_nulls().alias("term"))):
            schemes[id], grown = Scheme(schemes[id].rows + new), grown + new
        loose = before[slot].str.starts_with(UNMATCHED).fill_null(False)
        terms = before[slot].str.strip_prefix(UNMATCHED).zip_with(same, written)
        found = with_concepts(schemes[id], terms.filter(~same | loose).drop_nulls().unique().to_frame("term"))
        resolved = terms.replace_strict(
            found["term"], found["concept"].fill_null(UNMATCHED + found["term"]), default=None, return_dtype=pl.String
        )
        slots[slot] = before[slot].zip_with(same & ~loose, resolved)
    episodes = episodes.select(WRITTEN).with_columns(**slots, title=cells["title"].str.strip_chars())
    return Classified(episodes.with_columns(unmatched=_unmatched(episodes, layout)), grown)


def _unmatched(episodes: pl.DataFrame, layout: EpisodeLayout) -> pl.Series:
    terms = episodes.select(
        pl.when(pl.col(slot).str.starts_with(UNMATCHED))
        .then(pl.concat_list(pl.col(slot).str.slice(1)))
        .alias(slot_field(slot))
        for slot in layout.slots
    )
    return pack(terms).replace("{}", None)


def between(
    collection: str, old: EpisodeLayout, before: pl.DataFrame, new: EpisodeLayout, after: pl.DataFrame
) -> ChangeSet:
    """The least change from one set of classified episodes to another."""
    if old.schemes == new.schemes:
        same = before.join(after, after.columns, "semi", nulls_equal=True).select("id")
        before, after = before.join(same, "id", "anti"), after.join(same, "id", "anti")
    return ChangeSet.between(episode_rows(collection, old, before), episode_rows(collection, new, after))
