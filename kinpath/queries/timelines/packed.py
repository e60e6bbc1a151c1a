"""Timelines as arrays. An episode is a token, a start and an end, and its node is kept beside them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np
import polars as pl

from kinpath.graph.changes import Graph
from kinpath.graph.schema import EPISODE, EPISODE_CLASSIFIED_AS, HAS_EPISODE, key
from kinpath.kernels import Ints, Mask, spread
from kinpath.queries.similarity.fields.concepts import BETWEEN, UNMATCHED, ConceptsField
from kinpath.queries.similarity.fields.values import TermSets, places_in
from kinpath.queries.timelines.lanes import Lanes
from kinpath.queries.timelines.layout import SLOTS, EpisodeLayout, in_order, slot_field

NO_DAY = np.iinfo(np.int32).max
"""A start that is not known, or an end that has not come. Either sorts last."""
GAP = UNMATCHED * 2
"""The category of a long gap that counts as an episode."""
NODE = ("id", "title", "cells", "unmatched", "imported")
Kept = dict[str, tuple[object, object]]


def kept[Result](store: Kept, name: str, wanted: object, work: Callable[[], Result]) -> Result:
    """What `work` gave last time, unless that was for something other than `wanted`."""
    last = store.get(name)
    if last is None or last[0] != wanted:
        last = store[name] = wanted, work()
    return cast(Result, last[1])


@dataclass(frozen=True, eq=False)
class Packed:
    """The episodes of timeline `code` are at `offsets[code]:offsets[code + 1]`, in order."""

    offsets: Ints
    tokens: Ints
    starts: Ints
    ends: Ints
    """Days since 1970."""
    vocabulary: pl.DataFrame
    """For each token, the cell of each slot, in the form that a concepts column reads."""
    nodes: pl.DataFrame
    readings: Kept = field(default_factory=dict, repr=False)
    """Like `kept`, for what depends on the vocabulary alone, and so is shared by all that is taken from this."""
    kept: Kept = field(default_factory=dict, init=False, repr=False)
    """The last of each kind of thing that a query worked out from these arrays, and what it was worked out for."""

    @staticmethod
    def of(episodes: pl.DataFrame, count: int, slots: tuple[str, ...] = SLOTS) -> Packed:
        """`count` timelines, from each episode's `code`, ISO `start` and `end`, slots and node."""
        days = (pl.col(it).str.to_date("%Y-%m-%d").cast(pl.Int32).fill_null(NO_DAY) for it in ("start", "end"))
        vocabulary = episodes.select(slots).unique().sort(slots)
        numbered = vocabulary.with_columns(token=pl.int_range(pl.len(), dtype=pl.Int32))
        episodes = episodes.with_columns(days).join(numbered, slots, "left", nulls_equal=True)
        episodes = episodes.sort("code", "start", "end", "token", "id")
        offsets = np.searchsorted(episodes["code"].to_numpy(), np.arange(count + 1)).astype(np.int32)
        tokens, starts, ends = (episodes[name].to_numpy(writable=True) for name in ("token", "start", "end"))
        return Packed(offsets, tokens, starts, ends, vocabulary, episodes.select(NODE))

    @staticmethod
    def from_rows(collection: str, ids: pl.Series, rows: Graph) -> Packed:
        """A timeline for each of the records `ids`, in the slots that their episodes fill."""
        owners = rows[HAS_EPISODE].select(
            key="target", code=places_in(key(collection, "") + ids, rows[HAS_EPISODE]["source"])
        )
        episodes = rows[EPISODE].join(owners.filter(pl.col("code") >= 0), "key")
        fields = {*rows[EPISODE_CLASSIFIED_AS]["field"].unique()}
        fields = fields.union(*map(json.loads, rows[EPISODE]["unmatched"].drop_nulls().unique()))
        slots = in_order(name.removeprefix(slot_field("")) for name in fields)
        for slot in slots:
            episodes = episodes.join(_slot_cells(rows, slot), "key", "left")
        return Packed.of(episodes, len(ids), slots)

    def in_slots(self, slots: tuple[str, ...]) -> Packed:
        """These timelines with all of `slots`, including those that no episode fills."""
        empty = {slot: pl.lit(None, pl.String) for slot in slots if slot not in self.vocabulary}
        return replace(self, vocabulary=self.vocabulary.with_columns(**empty).select(slots), readings={})

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Ints:
        """The code of each episode."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached_property
    def lanes(self) -> Lanes:
        return Lanes.of(self.offsets, self.tokens)

    @cached_property
    def terms(self) -> dict[str, TermSets]:
        """For each slot, the terms of each token: one or none, unless a curator has split a concept."""
        return {slot: ConceptsField().read(self.vocabulary[slot]) for slot in self.vocabulary.columns}

    @cached_property
    def sets(self) -> dict[str, TermSets]:
        """For each slot, the terms that each timeline has anywhere."""
        sets = {}
        for slot, terms in self.terms.items():
            episodes, members = terms.entries(self.tokens)
            pairs = pl.Series(self.owners[episodes].astype(np.int64) << 32 | members).unique().sort().to_numpy()
            offsets = np.searchsorted(pairs >> 32, np.arange(len(self) + 1)).astype(np.int32)
            sets[slot] = TermSets(offsets, pairs.astype(np.int32), np.ones(len(pairs), np.int32), terms.vocabulary)
        return sets

    def places(self, codes: Ints) -> Ints:
        return spread(self.offsets[codes], self.sizes[codes])

    def taking(self, places: Ints, sizes: Ints, *, nodes: bool = False) -> Packed:
        """Timelines of these `sizes`, made of the episodes at `places`."""
        offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        held = self.nodes[places] if nodes else self.nodes.clear()
        arrays = self.tokens[places], self.starts[places], self.ends[places]
        taken = Packed(offsets, *arrays, self.vocabulary, held, self.readings)
        vars(taken)["terms"] = self.terms
        return taken

    def only(self, code: int, *, nodes: bool = False) -> Packed:
        codes = np.array([code], np.int32)
        return self.taking(self.places(codes), self.sizes[codes], nodes=nodes)

    def joined(self, more: Packed) -> Packed:
        both = pl.concat([self.vocabulary, more.vocabulary])
        vocabulary = both.unique(maintain_order=True)
        numbered = vocabulary.with_columns(token=pl.int_range(pl.len(), dtype=pl.Int32))
        tokens = more.vocabulary.join(numbered, both.columns, "left", nulls_equal=True, maintain_order="left")["token"]
        return Packed(
            np.concatenate([self.offsets, more.offsets[1:] + self.offsets[-1]]),
            np.concatenate([self.tokens, tokens.to_numpy()[more.tokens]]),
            np.concatenate([self.starts, more.starts]),
            np.concatenate([self.ends, more.ends]),
            vocabulary,
            pl.concat([self.nodes, more.nodes], rechunk=True),
        )

    def frame(self, places: Ints) -> pl.DataFrame:
        """The node, the slots, and the `start` and `end` dates of the episodes at `places`."""
        days = {"start": self.starts[places], "end": self.ends[places]}
        dates = [pl.Series(name, it).set(pl.Series(it == NO_DAY), None).cast(pl.Date) for name, it in days.items()]
        return self.nodes[places].hstack(self.vocabulary[self.tokens[places]]).hstack(dates)


@dataclass(frozen=True, eq=False)
class Timelines:
    """The timelines as they were built, and then those written since, so that an edit copies only the second part."""

    built: Packed
    recent: Packed | None = None

    @cached_property
    def known(self) -> Mask:
        return np.concatenate([part.sizes > 0 for _, part in self.parts()])

    def joined(self, more: Timelines) -> Timelines:
        return Timelines(self.built, more.built if self.recent is None else self.recent.joined(more.built))

    def parts(self) -> Iterator[tuple[int, Packed]]:
        """Each part, with its first code."""
        yield 0, self.built
        if self.recent is not None:
            yield len(self.built), self.recent

    def split(self, codes: Ints) -> Iterator[tuple[Packed, Ints, Ints]]:
        """Each part, with the places in `codes` of those that it holds, and its own codes for them."""
        for first, part in self.parts():
            held = np.flatnonzero((codes >= first) & (codes < first + len(part))).astype(np.int32)
            yield part, held, codes[held] - first

    def one(self, code: int, *, nodes: bool = False) -> Packed:
        first, part = [it for it in self.parts() if it[0] <= code][-1]
        return part.only(code - first, nodes=nodes)

    @cached_property
    def sets(self) -> dict[str, TermSets]:
        recent = self.recent
        return {slot: it if recent is None else it.joined(recent.sets[slot]) for slot, it in self.built.sets.items()}


def episode_rows(collection: str, layout: EpisodeLayout, episodes: pl.DataFrame) -> Graph:
    """The nodes and edges of `episodes`, which each have a `record`, a node, slots, a `start` and an `end`."""
    nodes = episodes.with_columns(
        pl.col("start", "end").cast(pl.String), key=key(collection, "") + pl.col("id"), collection=pl.lit(collection)
    )
    edges = [
        nodes.select(source="key", target=pl.col(slot).str.split(BETWEEN))
        .drop_nulls()
        .explode("target")
        .filter(~pl.col("target").str.starts_with(UNMATCHED))
        .with_columns(target=key(scheme, "") + pl.col("target"), field=pl.lit(slot_field(slot)))
        for slot, scheme in layout.schemes.items()
    ]
    return Graph(
        {
            EPISODE: nodes[EPISODE.schema.names()],
            HAS_EPISODE: nodes.select(source=key(collection, "") + pl.col("record"), target="key"),
            EPISODE_CLASSIFIED_AS: pl.concat(edges),
        }
    )


def _slot_cells(rows: Graph, slot: str) -> pl.DataFrame:
    name = slot_field(slot)
    edges = rows[EPISODE_CLASSIFIED_AS].filter(field=name)
    terms = edges.select(key="source", term=pl.col("target").str.splitn("/", 2).struct[1])
    if (loose := rows[EPISODE].select("key", "unmatched").drop_nulls()).height:
        lists = pl.col("unmatched").str.json_decode(pl.Struct({name: pl.List(pl.String)})).struct[0]
        loose = loose.select("key", term=lists).filter(pl.col("term").list.len() > 0).explode("term")
        terms = pl.concat([terms, loose.with_columns(term=UNMATCHED + pl.col("term"))])
    if terms["key"].n_unique() < terms.height:
        terms = terms.sort("term").group_by("key").agg(pl.col("term").str.join(BETWEEN))
    return terms.rename({"term": slot})
