"""A collection's actions and past pathways, as far as one reader can see them."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.graph.changes import Graph
from kinpath.graph.schema import ACTION, PATHWAY, REQUIRES, STEP, key
from kinpath.kernels import Floats
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.diagnosis import Diagnosis, Person
from kinpath.queries.pathways.distances import action_vectors
from kinpath.queries.pathways.episodes import episode_steps
from kinpath.queries.pathways.fitting import Fits
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.pathways.learners import ridge_guesses
from kinpath.queries.pathways.past import Past
from kinpath.queries.pathways.relevance import Outlook, Relevance, chosen_relevance
from kinpath.queries.pathways.rows import in_days, started, summarised, turn
from kinpath.queries.similarity.fields.values import places_in
from kinpath.queries.snapshot import Snapshot
from kinpath.words import caseless

_MOST_MODELS = 6


def evidence_of(snapshot: Snapshot, name: str) -> "Evidence":
    collection = snapshot.collection(name)
    held = snapshot.pathways[name]
    with held.lock:
        evidence: Evidence | None = held.evidence.get(collection.whole)
        if evidence is None or not evidence.holds_for(collection):
            evidence = held.evidence[collection.whole] = Evidence(collection, held.rows.get(), held.fits)
    return evidence


class Evidence:
    """A step of a record that is not in `collection` is left out, and so is an action known only from such steps.

    The public sees no outcomes.
    """

    def __init__(self, collection: Collection, rows: Graph, fits: dict[Any, Fits]) -> None:
        self.collection, self.rows, self._fits = collection, rows, fits
        self.layout = collection.definition.steps or StepLayout()
        self._models: dict[frozenset[str], tuple[Past, Fits]] = {}
        prefix = key(collection.id, "")
        episodes = episode_steps(collection, self.layout.episodes) if STEP not in rows else None
        self.from_episodes = episodes is not None
        if episodes is None:
            people = places_in(collection.ids, rows[STEP]["source"].str.strip_prefix(prefix))
            steps = rows[STEP].with_columns(person=people, id=pl.col("target").str.strip_prefix(prefix))
            steps = steps.filter(people >= 0).with_columns(label="id")
        else:
            steps = episodes
        declared = ~pl.col("derived") | pl.col("key").is_in(rows[REQUIRES]["target"].implode())
        nodes = rows[ACTION].filter(declared | pl.col("id").is_in(steps["id"].unique().implode()) | collection.whole)
        met = steps.select("id", met="label").unique("id")
        self.actions = nodes.join(met, on="id", how="full", coalesce=True).sort("id")
        named = pl.when(pl.col("label") != pl.col("id")).then("label")
        self.ids: list[str] = self.actions["id"].to_list()
        self.labels: list[str] = self.actions.select(pl.coalesce(named, "met", "id")).to_series().to_list()
        self._places = {id: place for place, id in enumerate(self.ids)}
        episodic = collection.definition.episodes if self.from_episodes else None
        until = self.layout.observed_until or (episodic and episodic.observed_until)
        self.steps = steps.with_columns(
            action=places_in(self.actions["id"], steps["id"]),
            ongoing=turn().is_null() & (pl.col("end").is_null() | (pl.col("end") >= until if until else False)),
            outcome=pl.col("outcome") if collection.whole else pl.lit(None, pl.String),
        ).sort("person", "position")
        days = {"start": started(), "end": in_days("end")}
        timed = self.steps.select("person", "action", "ongoing", "cost", "outcome", **days)
        self.past = Past(len(collection), len(self.ids), timed)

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
        return Diagnosis(self.collection)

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
            return collection.table([column]).to_series().str.strip_chars().fill_null(outcomes).alias("outcome")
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

    def model(self, outcomes: Sequence[str] = ()) -> tuple[Past, Fits]:
        """The pathways that ended in one of `outcomes`, or all of them; and what is fitted to those.

        Readers who see the same people and fields share their fits, which know nothing of outcomes.
        """
        wanted = frozenset(map(caseless, outcomes))
        if (model := self._models.get(wanted)) is None:
            past = self.past
            if wanted:
                known = self.outcomes.drop_nulls().unique().sort().to_list()
                if not (found := [it for it in known if caseless(it) in wanted]):
                    raise BadInput(unknown("outcome", outcomes[0], known))
                past = past.only(self.outcomes.is_in(found).fill_null(False).to_numpy())
            fits, name = Fits(past, self.diagnosis), (self.collection.whole, wanted)
            fits = next((kept for kept in list(self._fits.values()) if kept.digest == fits.digest), fits)
            for cache in (self._fits, self._models):
                if len(cache) >= _MOST_MODELS:
                    cache.clear()
            self._fits[name], model = fits, (past, fits)
            self._models[wanted] = model
        return model

    def default_relevance(self, outcomes: Sequence[str] = ()) -> Relevance:
        past, fits = self.model(outcomes)
        return chosen_relevance(past, self.diagnosis, fits)

    def outlook(self, person: Person, done: Sequence[int], outcomes: Sequence[str] = ()) -> Outlook:
        past, fits = self.model(outcomes)
        others = past.walkers if person.row is None else past.walkers[past.walkers != person.row]
        return Outlook(past, self.diagnosis, fits.apart_from(person.row), person, done, others)
