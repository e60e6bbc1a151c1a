"""One way of comparing timelines, made ready: which episodes count, which are equal, and how alike the rest are."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from kinpath.errors import BadInput, unknown
from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.similarity.options import Options
from kinpath.queries.timelines import equality, graded
from kinpath.queries.timelines.episodes import EPOCH
from kinpath.queries.timelines.lanes import side_by_side
from kinpath.queries.timelines.layout import SLOTS, EpisodeLayout
from kinpath.queries.timelines.options import Metric, TimelineOptions
from kinpath.queries.timelines.packed import GAP, NO_DAY, Packed, kept
from kinpath.taxonomies.closeness import Measure, Walker
from kinpath.taxonomies.scheme import Scheme

_NO_DAYS = np.empty(0, np.int32)
_GRADED = (Metric.SEMANTIC, Metric.NEEDLEMAN_WUNSCH)
_MOST_TABULATED = 1_000
_MOST_READINGS = 8
NONE = -1
"""In place of a concept's position, an empty slot. Lower numbers are terms that named no concept."""


@dataclass(frozen=True, eq=False)
class Tokens:
    """A vocabulary, as some schemes, a depth and a choice of categories read it."""

    concepts: Ints
    """For each slot, each token's concept."""
    loose: tuple[dict[str, int], ...]
    """For each slot, the number of each term that named no concept."""
    counts: Mask
    """Whether each token's category counts."""
    classes: Ints
    """Equal for the tokens that are equal once lifted, and 0 for those that do not count."""

    def translated(self, other: Tokens, tokens: Ints) -> Ints:
        """The concepts of `other`'s `tokens`, in this vocabulary's numbers."""
        concepts = other.concepts[:, tokens]
        for slot, loose in enumerate(other.loose):
            numbers = {number: self.loose[slot].get(term, -2 - len(self.loose[slot])) for term, number in loose.items()}
            for place in np.flatnonzero(concepts[slot] < NONE):
                concepts[slot, place] = numbers[concepts[slot, place]]
        return concepts


@dataclass(frozen=True, eq=False)
class Query:
    tokens: Tokens
    places: Ints
    """Where the episodes that count stand in their timeline."""
    distinct: Ints
    """A token for each class that it has."""
    order: Ints
    """For each episode, its place in `distinct`."""
    days: Ints


@dataclass(frozen=True, eq=False)
class Comparer:
    layout: EpisodeLayout
    all_schemes: Schemes
    options: Options

    @cached_property
    def how(self) -> TimelineOptions:
        return self.options.timeline or TimelineOptions()

    @cached_property
    def metric(self) -> Metric:
        return self.how.metric or Metric.SEMANTIC

    @cached_property
    def gap(self) -> float:
        return float(self.how.gap_cost or 1)

    @cached_property
    def slots(self) -> tuple[str, ...]:
        return self.layout.slots

    @cached_property
    def schemes(self) -> list[Scheme | None]:
        ids = self.layout.schemes
        return [self.all_schemes.get(ids.get(slot, "")) for slot in self.slots]

    def tokens(self, packed: Packed) -> Tokens:
        """The latest few readings are kept, since advisers who ask at the same time choose different depths."""
        latest: dict[object, Tokens] = kept(packed.readings, "tokens", self.schemes, dict)
        if (tokens := latest.get(wanted := (self.how.depth, self.how.categories))) is None:
            if len(latest) >= _MOST_READINGS:
                latest.clear()
            tokens = latest[wanted] = self._tokens(packed)
        return tokens

    def prepared(self, packed: Packed) -> Packed:
        """`packed`, with its long gaps as episodes if that was asked for."""
        if not (days := self.how.gap_days):
            return packed
        tokens = self.tokens(packed)
        return kept(packed.kept, "gaps", (tokens, days), lambda: _with_gaps(packed, tokens.counts[packed.tokens], days))

    def query(self, one: Packed) -> Query:
        one = self.prepared(one)
        tokens = self.tokens(one)
        places = np.flatnonzero(tokens.counts[one.tokens]).astype(np.int32)
        _, firsts, order = np.unique(tokens.classes[one.tokens[places]], return_index=True, return_inverse=True)
        return Query(tokens, places, one.tokens[places[firsts]], order.astype(np.int32), self.days(one)[places])

    def cells(self, tokens: Tokens, chosen: Ints) -> pl.DataFrame:
        """The slots of the `chosen` tokens, once lifted."""
        cells = {}
        for slot, scheme, loose, concepts in zip(self.slots, self.schemes, tokens.loose, tokens.concepts, strict=True):
            names = pl.Series("id", [*reversed(loose), None], pl.String)
            cells[slot] = (pl.concat([scheme.ids, names]) if scheme else names).gather(concepts[chosen])
        return pl.DataFrame(cells)

    def days(self, packed: Packed) -> Ints:
        """How long each episode lasts, and at least a day; 0 with no start. If ongoing, until observation ends."""
        until = date.fromisoformat(self.layout.observed_until) if self.layout.observed_until else date.today()
        ends = np.where(packed.ends == NO_DAY, (until - EPOCH).days, packed.ends).astype(np.int64)
        return np.where(packed.starts == NO_DAY, 0, np.maximum(ends - packed.starts, 1)).astype(np.int32)

    def among(self, packed: Packed) -> Callable[[int], Floats]:
        """`similarities` from any one of `packed` to them all. A small vocabulary's likenesses are found only once."""
        if self.metric not in _GRADED or packed.vocabulary.height > _MOST_TABULATED:
            return lambda code: self.similarities(self.query(packed.only(code)), packed)
        ready = self.prepared(packed)
        tokens, days, every = self.tokens(ready), self.days(ready), np.arange(ready.vocabulary.height, dtype=np.int32)
        likeness = self.likeness(Query(tokens, every, every, every, _NO_DAYS), tokens)

        def from_one(code: int) -> Floats:
            places = np.arange(ready.offsets[code], ready.offsets[code + 1], dtype=np.int32)
            places = places[tokens.counts[ready.tokens[places]]]
            return self.similarities(Query(tokens, places, every, ready.tokens[places], days[places]), packed, likeness)

        return from_one

    def similarities(self, query: Query, packed: Packed, likeness: Floats | None = None) -> Floats:
        """For each timeline, or NaN where either side has no episode that counts."""
        found = np.full(len(packed), np.nan)
        if not len(query.order) or not len(packed.tokens):
            return found
        packed = self.prepared(packed)
        tokens, metric = self.tokens(packed), self.metric
        if metric in _GRADED:
            lanes, weight, days = packed.lanes, float(self.how.duration_weight or 0), _NO_DAYS
            if weight:
                lay = lambda: side_by_side(self.days(packed), packed.offsets, lanes.codes, lanes.tiles)  # noqa: E731
                days = kept(packed.kept, "days", (self.layout.observed_until, date.today()), lay)
            likeness = self.likeness(query, tokens) if likeness is None else likeness
            how = graded.Aligning(self.gap, weight, bool(self.how.further_along))
            graded.aligned(lanes, likeness, tokens.counts, query.order, query.days, days, how, found)
        else:
            equality.by_equality(metric, packed, tokens.classes, self.classes(query, tokens)[query.order], found)
        return found

    def classes(self, query: Query, tokens: Tokens) -> Ints:
        """The class in `tokens` of each of the query's distinct tokens: a new one, if it has no equal there."""
        mine, unused = tokens.translated(query.tokens, query.distinct), int(tokens.classes.max()) + 1
        return equality.equals_among(np.ascontiguousarray(mine), tokens.concepts, tokens.classes, unused)

    def like_last(self, query: Query, tokens: Tokens) -> Mask:
        """The tokens that equal the query's last in every slot that it fills."""
        last = tokens.translated(query.tokens, query.distinct[query.order[-1:]])
        found: Mask = np.all((tokens.concepts == last) | (last == NONE), axis=0) & tokens.counts
        return found

    def likeness(self, query: Query, tokens: Tokens) -> Floats:
        """1 less the cost of substituting: a row for each of the query's distinct tokens, a column for each token."""
        mine = tokens.translated(query.tokens, query.distinct)
        if self.metric is not Metric.SEMANTIC:
            equal = self.classes(query, tokens)[:, None] == tokens.classes
            kindred = (mine[0][:, None] == tokens.concepts[0]) * (self.metric is Metric.NEEDLEMAN_WUNSCH)
            return np.where(equal, 1.0, kindred * 0.5)
        category, primary, secondary = (self._closeness(slot, mine[slot], tokens) for slot in range(len(SLOTS)))
        filled = np.count_nonzero(mine[1:] != NONE, axis=0)
        likeness = graded.token_likeness(category, primary, secondary, filled, tokens.concepts)
        for slot in range(len(SLOTS), len(mine)):
            if (mine[slot] != NONE).any():
                closeness = self._closeness(slot, mine[slot], tokens)
                graded.add_slot(likeness, category, closeness, filled, tokens.concepts, slot)
        return likeness

    def _closeness(self, slot: int, mine: Ints, tokens: Tokens) -> Floats:
        """From each of `mine` to each concept. Negative numbers count from the end of a row, as indices do."""
        scheme, measure = self.schemes[slot], self.options.measure or Measure.TRAVERSAL
        size = len(scheme) if scheme else 0
        table = np.zeros((len(mine), size + len(tokens.loose[slot]) + 2))
        if scheme and (mine >= 0).any():
            if measure.needs_usage:
                raise BadInput(
                    f"Timelines cannot be compared by the measure {measure}. Choose another, or weigh them 0."
                )
            walker = Walker(scheme, costs=self.options.costs, measure=measure, schemes=self.all_schemes)
            sources, rows = np.unique(np.maximum(mine, NONE), return_inverse=True)
            table[:, :size] = walker.table(sources)[rows]
        table[np.arange(len(mine)), mine] = mine != NONE
        return table

    def _tokens(self, packed: Packed) -> Tokens:
        concepts, loose = np.empty((len(self.slots), packed.vocabulary.height), np.int32), []
        for slot, (terms, scheme) in enumerate(zip(packed.terms.values(), self.schemes, strict=True)):
            names = terms.vocabulary
            positions = scheme.positions(names).copy() if scheme else np.full(len(names), NONE, np.int32)
            unnamed = np.flatnonzero(positions < 0)
            loose.append({names[int(term)]: -2 - number for number, term in enumerate(unnamed)})
            if slot and scheme and self.how.depth:
                positions = _lifted(scheme, positions, self.how.depth)
            positions[unnamed] = list(loose[slot].values())
            concepts[slot] = np.where(terms.known, np.append(positions[terms.members], NONE)[terms.offsets[:-1]], NONE)
        if self.how.depth == 0:
            concepts[1:] = NONE
        counts = concepts[0] != NONE
        if self.how.categories is not None:
            counts = np.isin(concepts[0], [*self._wanted, loose[0].get(GAP, NO_DAY)])
        ranks = pl.DataFrame(list(concepts)).select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
        return Tokens(concepts, tuple(loose), counts, (ranks * counts).astype(np.int32))

    @cached_property
    def _wanted(self) -> list[int]:
        scheme, tops = self.schemes[0], []
        for name in self.how.categories or ():
            if scheme is None or (id := scheme.resolve(str(name)).id) is None:
                raise BadInput(unknown("category", str(name), scheme.labels if scheme else ()))
            tops.append(scheme.position(id))
        return np.flatnonzero(scheme.descendants(np.array(tops, np.int32))).tolist() if scheme else []


def _lifted(scheme: Scheme, positions: Ints, depth: int) -> Ints:
    """Each concept's ancestor at `depth`. Of several parents it follows the shallowest, then the first by id."""
    links, depths = scheme.parent_links, scheme.depths
    parents = np.full(len(scheme), len(scheme), np.int32)
    nearer = depths[links.members] < depths[links.sources]
    np.minimum.at(parents, links.sources[nearer], links.members[nearer])
    while len(deep := np.flatnonzero((positions >= 0) & (np.append(depths, 0)[positions] > depth))):
        positions[deep] = parents[positions[deep]]
    return positions


def _with_gaps(packed: Packed, counted: Mask, days: int) -> Packed:
    """The episodes that count, and one more wherever none of them runs for `days` or longer."""
    places = np.flatnonzero(counted).astype(np.int32)
    owners, starts = packed.owners[places].astype(np.int64), packed.starts[places]
    apart = owners << 33  # keeps each timeline's running maximum to itself
    reached = np.maximum.accumulate(apart + packed.ends[places]) - apart
    before = 1 + np.flatnonzero((np.diff(owners) == 0) & (starts[1:] - reached[:-1] >= days) & (starts[1:] != NO_DAY))
    sizes = np.bincount(np.concatenate([owners, owners[before]]), minlength=len(packed))
    gap = packed.vocabulary.clear(1).with_columns(category=pl.lit(GAP))
    nodes = packed.nodes
    if len(packed) == 1 and nodes.height:
        nodes = pl.concat([nodes, nodes.clear(1)])[np.insert(places, before, nodes.height)]
    return replace(
        packed,
        offsets=np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32),
        tokens=np.insert(packed.tokens[places], before, packed.vocabulary.height),
        starts=np.insert(starts, before, reached[before - 1]),
        ends=np.insert(packed.ends[places], before, starts[before]),
        vocabulary=pl.concat([packed.vocabulary, gap]),
        nodes=nodes,
        readings={},
    )
