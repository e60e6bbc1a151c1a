"""A collection's actions and past pathways, as far as one reader can see them."""

import json
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np
import polars as pl

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.graph.changes import Graph
from kinpath.graph.schema import PATHWAY, REQUIRES, key
from kinpath.kernels import Floats
from kinpath.queries.cells import unpack
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.choosing import chosen_relevance
from kinpath.queries.pathways.diagnosis import Diagnosis, Person
from kinpath.queries.pathways.distances import action_vectors
from kinpath.queries.pathways.fitting import Fits
from kinpath.queries.pathways.keeping import Kept
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.pathways.learners import ridge_guesses
from kinpath.queries.pathways.relevance import Outlook, Relevance
from kinpath.queries.pathways.rows import summarised
from kinpath.queries.pathways.steps import Steps
from kinpath.queries.snapshot import Snapshot
from kinpath.words import caseless

_MOST_MODELS = 6


def evidence_of(snapshot: Snapshot, name: str) -> Evidence:
    collection = snapshot.collection(name)
    held = snapshot.pathways[name]
    with held.lock:
        evidence: Evidence | None = held.evidence.get(collection.whole)
        if evidence is None or not evidence.holds_for(collection):
            steps = evidence.stored if evidence and evidence.stored.hold_for(collection) else None
            evidence = held.evidence[collection.whole] = Evidence(collection, held.rows.get(), held.fits, steps)
    return evidence


class Evidence:
    def __init__(
        self, collection: Collection, rows: Graph, kept: Kept | None = None, stored: Steps | None = None
    ) -> None:
        self.collection, self.rows, self._kept = collection, rows, kept or Kept()
        self.layout = collection.definition.steps or StepLayout()
        self.stored = stored = stored or Steps(collection, rows)
        self.actions, self.steps, self.past = stored.actions, stored.table, stored.past
        self.from_episodes = stored.from_episodes
        named = pl.when(pl.col("label") != pl.col("id")).then("label")
        self.ids: list[str] = self.actions["id"].to_list()
        self.labels: list[str] = self.actions.select(pl.coalesce(named, "met", "id")).to_series().to_list()
        self._places = {id: place for place, id in enumerate(self.ids)}
        self._fits: dict[frozenset[str], Fits] = {}
        self._methods: dict[Hashable, Relevance] = {}

    def holds_for(self, collection: Collection) -> bool:
        """Readers with different grants get their own copy of a collection, which may differ in its schemes alone."""
        return collection is self.collection or all(
            mine is theirs for mine, theirs in zip_longest(self._inputs(self.collection), self._inputs(collection))
        )

    def _inputs(self, collection: Collection) -> Iterator[object]:
        yield from (collection.records, collection.definition)
        for column in collection.concept_columns if self.from_episodes else collection.classified.values():
            yield from (column.codes, column.schemes.get(column.field.scheme))

    def position(self, action: str) -> int:
        """The place of the action with this id; or with this id or label in any case, if only one has it."""
        if (action := str(action)) in self._places:
            return self._places[action]
        names = zip(self.ids, self.labels, strict=True)
        alike = [place for place, each in enumerate(names) if caseless(action) in map(caseless, each)]
        if len(alike) != 1:
            raise NotFound(unknown("action", action, self.ids))
        return alike[0]

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        return [json.loads(text or "{}") for text in self.actions["cells"]]

    @cached_property
    def prerequisites(self) -> list[tuple[int, int]]:
        """`(a, b)`: b requires a."""
        ends = self.rows[REQUIRES].select(pl.col("target", "source").str.strip_prefix(key(self.collection.id, "")))
        return sorted((self._places[a], self._places[b]) for a, b in ends.iter_rows() if b in self._places)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return self._kept.get(("diagnosis", self.collection.whole), self.collection, lambda: Diagnosis(self.collection))

    @cached_property
    def days(self) -> Floats:
        """The median days that people spent on each action, or NaN."""
        days = self.past.medians("days")
        return days if (self.past.spent["days"] > 0).any() else np.full(len(days), np.nan)

    @cached_property
    def unit(self) -> str:
        counted = "steps" if np.isnan(self.days).all() and not self.actions["cost"].count() else "days"
        return self.layout.unit or self.layout.cost or counted

    @cached_property
    def known_costs(self) -> Floats:
        """The cost that a curator gave, else the median that people spent; NaN where there is neither."""
        in_days = self.layout.unit is None or caseless(self.layout.unit) in ("day", "days")
        spent = np.maximum(self.days, 1) if in_days and not self.layout.cost else self.past.medians("cost")
        given = self.actions["cost"].to_numpy()
        return np.where(np.isnan(given), spent, given)

    @cached_property
    def costs(self) -> Floats:
        unknown = np.isnan(self.known_costs)
        if unknown.all() or not unknown.any():
            return np.nan_to_num(self.known_costs, nan=1)
        return ridge_guesses(action_vectors(self.past, self.diagnosis.features, self.past.walkers), self.known_costs)

    @cached_property
    def transitions(self) -> pl.DataFrame:
        return summarised(self.past.successions)

    @cached_property
    def outcomes(self) -> pl.Series:
        """How each record's pathway ended: as the record says, else as the pathway does."""
        collection, column = self.collection, self.layout.record_outcome
        held = self.rows[PATHWAY].select("id", "outcome").filter(collection.whole)
        outcomes = collection.ids.to_frame().join(held, on="id", how="left", maintain_order="left")["outcome"]
        if column and collection.whole:
            return _cells_in(collection, column).str.strip_chars().fill_null(outcomes).alias("outcome")
        return outcomes

    @cached_property
    def outcome_counts(self) -> dict[int, dict[str, int]]:
        return self.outcomes_by_action(pl.lit(True))

    def outcomes_by_action(self, which: pl.Expr) -> dict[int, dict[str, int]]:
        """How the steps ended, by action; or, if no step says, how the pathways of those who took each did."""
        ended = self.past.steps.filter(which)
        if not self.past.steps["outcome"].count():
            ended = self.past.firsts.filter(which)
            ended = ended.with_columns(self.outcomes.gather(ended["person"]))
        counts: dict[int, dict[str, int]] = {}
        for action, outcome, count in ended.drop_nulls("outcome").group_by("action", "outcome").len().iter_rows():
            counts.setdefault(action, {})[outcome] = count
        return counts

    def good(self) -> tuple[str, ...]:
        if not (self.layout.good_outcomes and self.collection.whole):
            raise BadInput("No outcome is marked as good. Name the outcomes, or set `good_outcomes` in the recipe.")
        return self.layout.good_outcomes

    def fits(self, outcomes: Sequence[str] = ()) -> Fits:
        """To the pathways that ended in one of `outcomes`, or to all of them."""
        wanted = frozenset(map(caseless, outcomes))
        if (fits := self._fits.get(wanted)) is None:
            past = self.past
            if wanted:
                known = self.outcomes.drop_nulls().unique().sort().to_list()
                if not known:
                    raise BadInput(
                        "No pathway has a known outcome. Give the steps an `outcome` column, "
                        "or name a column of the records as `record_outcome` in the recipe."
                    )
                if not (found := [it for it in known if caseless(it) in wanted]):
                    raise BadInput(unknown("outcome", outcomes[0], known))
                past = past.only(self.outcomes.is_in(found).fill_null(False).to_numpy())
            if len(self._fits) >= _MOST_MODELS:
                self._fits, self._methods = {}, {}
            fits = self._fits[wanted] = Fits(past, self.diagnosis, self._kept, (self.collection.whole, wanted))
        return fits

    def default_relevance(self, outcomes: Sequence[str] = ()) -> Relevance:
        fits = self.fits(outcomes)
        if (method := self._methods.get(fits.purpose)) is None:
            method = self._methods[fits.purpose] = chosen_relevance(fits)
        return method

    def outlook(self, person: Person, done: Sequence[int], outcomes: Sequence[str] = ()) -> Outlook:
        fits, row = self.fits(outcomes), person.row
        past = fits.past
        others = past.walkers if row is None else past.walkers[past.walkers != row]
        return Outlook(past, self.diagnosis, fits.apart_from(row), person, done, others, past.taken.apart_from(row))


def _cells_in(collection: Collection, column: str) -> pl.Series:
    """Every record's cell. Only the records that have changed since the last call are unpacked."""
    name, packed = ("outcomes", column), collection.records["cells"]
    earlier, cells = collection.handed_on.get(name, ((), None))
    if cells is None or len(earlier) != len(packed):
        cells = collection.table([column]).to_series()
    elif len(changed := (packed != earlier).arg_true()):
        cells = cells.clone().scatter(changed, unpack(packed.gather(changed), [column]).to_series())
    collection.handed_on[name] = packed, cells
    found: pl.Series = cells
    return found
