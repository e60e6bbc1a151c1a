"""One held-out person against one training fold: what Kinpath recommends, and what each baseline does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kinpath.curation.pathways.actions import met_in_steps
from kinpath.errors import NoPathway, OutOfTime
from kinpath.evaluation.pathways_measures import order_precision, pairs_f1, reciprocal_rank
from kinpath.graph.changes import Graph
from kinpath.kernels import Floats, Ints
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.actions import Catalogue
from kinpath.queries.pathways.brief import Brief
from kinpath.queries.pathways.distances import Distance, transition_chances
from kinpath.queries.pathways.evidence import Evidence
from kinpath.queries.pathways.past import UNDATED
from kinpath.queries.pathways.reasons import Case
from kinpath.queries.pathways.recommending import solved
from kinpath.queries.pathways.relevance import BOUND_QUANTILE, Relevance, best_length
from kinpath.queries.pathways.solver import Constraints, solve_pathway
from kinpath.queries.similarity.fields.base import Field, Schemes
from kinpath.queries.similarity.fields.document import DocumentField
from kinpath.settings import Settings

OURS = "Kinpath"
WHOLE, ORDER, NEXT_RIGHT, NEXT_RANK = "F", "pairs-F1", "next step, right first time", "next step, reciprocal rank"
GIVEN_ORDER, RIGHT_ORDER = "pairs-F1, given the real actions", "pairs in order, of those taken"
_BASELINES = {
    "popularity": (Relevance.POPULARITY, Distance.TRANSITION),
    "naive Bayes, learned distance": (Relevance.NAIVE_BAYES, Distance.CLASSIFIER),
}
_BASELINE_SECONDS = 0.05
"""Baselines fill their bounds with pathways too long to prove. Ten times as long finds under 0.1% more relevance."""
Score = tuple[str, str, float]
"""A measure, a method and its value."""


class Fold:
    """A collection rebuilt from the training records alone, so that not even a range comes from a test record."""

    def __init__(self, whole: Evidence, training: Ints, schemes: Schemes, settings: Settings) -> None:
        old, self.whole, self.schemes, self.settings = whole.collection, whole, schemes, settings
        collection = Collection.build(old.id, old.definition, old.graph(training), schemes)
        self.evidence = Evidence(collection, _with_every_action(whole))
        self.method = self.evidence.default_relevance()

    @cached_property
    def mean_positions(self) -> Floats:
        """Each action's mean stage; the last of all for one that nobody took."""
        past = self.evidence.past
        dated = past.stages != UNDATED
        sums, counts = (np.bincount(past.members[dated], it, past.actions) for it in (past.stages[dated], None))
        return np.where(counts > 0, sums / np.maximum(counts, 1), np.inf)

    def trial(self, row: int) -> Trial:
        collection, past = self.whole.collection, self.whole.past
        cells, own = collection.cells(row), slice(past.offsets[row], past.offsets[row + 1])
        typed = {name: _as_typed(column.field, cells) for name, column in self.evidence.diagnosis.columns.items()}
        readable = {name: text if _known(collection, name, row) else None for name, text in typed.items()}
        outlook = self.evidence.outlook(self.evidence.diagnosis.of_typed(readable), ())
        case = Case(self.evidence.collection, Catalogue(self.evidence, self.schemes), outlook, self.method)
        return Trial(self, case, dict(zip(past.members[own].tolist(), past.stages[own].tolist(), strict=True)), row)


def _as_typed(field: Field[Any], cells: Mapping[str, str]) -> object:
    return [cells.get(column) for column in field.columns] if isinstance(field, DocumentField) else field.cell(cells)


def _known(collection: Collection, field: str, row: int) -> bool:
    column = collection.columns[field]
    return bool(column.values.known[column.codes[row]])


def _with_every_action(whole: Evidence) -> Graph:
    """So that actions have the same places in every fold. One that no training record took has no relevance."""
    return whole.rows + met_in_steps(whole.collection.id, whole.ids).without(whole.rows)


@dataclass(frozen=True, eq=False)
class Trial:
    fold: Fold
    case: Case
    real: dict[int, int]
    """The stage of each action that the person really took, in order."""
    row: int

    def recommended(self, brief: Brief, case: Case | None = None) -> list[int]:
        try:
            posed, [solution] = solved(case or self.case, brief, 1, self.fold.settings)
        except NoPathway, OutOfTime:
            return []
        return [int(action) for action in posed.open[list(solution.steps)]]

    def scores(self) -> Iterator[Score]:
        ours = self.recommended(Brief())
        yield WHOLE, OURS, self._f(ours)
        for name, (relevance, distance) in _BASELINES.items():
            yield WHOLE, name, self._f(self._baseline(relevance, distance, BOUND_QUANTILE))
            yield WHOLE, f"{name}, median bounds", self._f(self._baseline(relevance, distance, 0.5))
            chosen = self._baseline(relevance, distance, BOUND_QUANTILE, best_length_only=True)
            yield WHOLE, f"{name}, Kinpath's length rule", self._f(chosen)
        dated = {action: stage for action, stage in self.real.items() if stage != UNDATED}
        for name, order in ((OURS, ours), ("mean past position", self._by_position(ours))):
            yield ORDER, name, pairs_f1(order, dated)
            yield RIGHT_ORDER, name, order_precision(order, dated)
        yield ORDER, "best order, with hindsight", pairs_f1(sorted(ours, key=lambda it: dated.get(it, 0)), dated)
        yield GIVEN_ORDER, OURS, pairs_f1(self._ordered(sorted(dated)), dated)
        yield GIVEN_ORDER, "mean past position", pairs_f1(self._by_position(list(dated)), dated)
        yield from self._next_steps(dated)

    @cached_property
    def _support(self) -> Floats:
        return self.case.outlook.precedence(self.case.relevance)

    def _by_position(self, actions: Sequence[int]) -> list[int]:
        return sorted(actions, key=lambda it: (self.fold.mean_positions[it], it))

    def _ordered(self, actions: list[int]) -> list[int]:
        if (size := len(actions)) < 2:
            return actions
        rules = Constraints(required=range(size), preference=self._support[np.ix_(actions, actions)])
        free = np.ones(size), np.zeros(size), np.zeros((size, size))
        return [actions[it] for it in solve_pathway(*free, budget=0, max_distance=0, constraints=rules).steps]

    def _f(self, recommended: Sequence[int]) -> float:
        return 2 * len(self.real.keys() & recommended) / (len(recommended) + len(self.real))

    def _baseline(
        self, method: Relevance, distance: Distance, quantile: float, *, best_length_only: bool = False
    ) -> Sequence[int]:
        """The most relevance within the cost and the distance that `quantile` of the similar people kept to."""
        outlook, costs = self.case.outlook, self.fold.evidence.costs
        relevance, distances = outlook.relevance(method), outlook.distances(distance)
        budget, reach, _ = outlook.usual(costs, distances, quantile)
        if quantile == BOUND_QUANTILE:  # stretched as the default is
            reach = max(reach, outlook.span(relevance, self._support, distances))
        rules = Constraints(max_steps=best_length(relevance)[0] if best_length_only else None, relevance_floor=1e-9)
        try:
            return solve_pathway(
                relevance,
                costs,
                distances,
                budget=budget,
                max_distance=reach,
                constraints=rules,
                time_limit=_BASELINE_SECONDS,
            ).steps
        except NoPathway, OutOfTime:
            return ()

    def _next_steps(self, stages: dict[int, int]) -> Iterator[Score]:
        """Means over each point at which the person went on. The chain is given the whole of their last stage."""
        found: dict[str, list[float]] = {OURS: [], "first-order Markov chain": []}
        chain, first_steps = transition_chances(self.case.outlook.followed), []
        cuts = range(1, max(stages.values(), default=0) + 1)
        for cut in cuts:
            done = [it for it in stages if stages[it] < cut]
            last, wanted = ([it for it in stages if stages[it] == stage] for stage in (cut - 1, cut))
            outlook = replace(self.case.outlook, done=done)
            for name, chances in zip(found, (outlook.next_chances, chain[last].mean(axis=0)), strict=True):
                found[name].append(reciprocal_rank(np.where(outlook.undone, chances, -1), wanted))
            if cut == cuts[self.row % len(cuts)]:
                plan = self.recommended(Brief(), replace(self.case, outlook=outlook))
                first_steps = [(OURS, bool(plan) and plan[0] in wanted)]
                first_steps.append(("first-order Markov chain", found["first-order Markov chain"][-1] == 1))
        for name, ranks in found.items() if cuts else ():
            yield NEXT_RIGHT, name, float(np.mean(np.equal(ranks, 1)))
            yield NEXT_RANK, name, float(np.mean(ranks))
        for name, right in first_steps:
            yield "first step of a continued pathway", name, float(right)
