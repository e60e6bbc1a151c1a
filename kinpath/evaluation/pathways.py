"""Cross-validating a collection's recommendations, with nothing learned from the test fold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinpath.errors import BadInput
from kinpath.evaluation.pathways_measures import action_similarity, f_at
from kinpath.evaluation.pathways_trials import OURS, Fold
from kinpath.evaluation.plots import Line, line_chart, stacked
from kinpath.kernels import rows_of
from kinpath.progress import Progress, silent
from kinpath.queries.pathways.brief import Brief
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.evidence import evidence_of
from kinpath.queries.pathways.relevance import Relevance
from kinpath.queries.pathways.sampling import folds_of, spaced
from kinpath.queries.pathways.solver.request import choice, number
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings

THRESHOLDS = tuple(step / 10 for step in range(11))
_CURVE_SECONDS = 0.05


@dataclass(frozen=True, kw_only=True)
class Result:
    measure: str
    method: str
    value: float
    """The mean over the people tested."""
    standard_error: float
    behind: float
    """Kinpath's value less this one, over the same people."""
    behind_error: float
    people: int


@dataclass(frozen=True)
class CurvePoint:
    threshold: float
    precision: float
    recall: float
    f: float
    spread: float
    """The standard deviation of F over the folds."""


@dataclass(frozen=True)
class Curve:
    distance: Distance
    budget: float | None
    """None for each person's default bounds."""
    points: tuple[CurvePoint, ...]


@dataclass(frozen=True, kw_only=True)
class PathwayEvaluation:
    collection: str
    unit: str
    people: int
    tested: int
    relevance: tuple[Relevance, ...]
    """The method that each training fold picked."""
    results: tuple[Result, ...]
    curves: tuple[Curve, ...]

    def result(self, measure: str, method: str = OURS) -> Result:
        return next(it for it in self.results if (it.measure, it.method) == (measure, method))

    def plot(self) -> str:
        """F against the similarity threshold as SVG: a chart for each distance, and a line for each budget."""
        charts = []
        for distance in dict.fromkeys(curve.distance for curve in self.curves):
            lines = [
                Line(
                    "default bounds" if curve.budget is None else f"{curve.budget:g} {self.unit}",
                    [(point.threshold, point.f) for point in curve.points],
                    [point.spread for point in curve.points],
                )
                for curve in self.curves
                if curve.distance is distance
            ]
            title = f"{self.collection}: {distance} distance"
            charts.append(line_chart(lines, title=title, x_label="Similarity threshold", y_label="F"))
        return stacked(charts)


def evaluate_pathways(
    snapshot: Snapshot,
    name: str,
    settings: Settings,
    *,
    budgets: Sequence[float] = (),
    distances: Sequence[Distance | str] = tuple(Distance),
    folds: int = 3,
    people: int = 150,
    progress: Progress = silent,
) -> PathwayEvaluation:
    """With no `budgets`, the curves are for the quartiles of what past pathways cost. `distances` may be empty."""
    whole, methods = evidence_of(snapshot, name), [choice(Distance, it) for it in distances]
    folds, people = int(number("folds", folds, least=2, most=20)), int(number("people", people, least=1, most=1e9))
    settings.enforce("max_actions", len(whole.ids), f"The number of actions in {name!r}")
    settings.enforce("max_solver_pathways", len(budgets), f"A request for {len(budgets):,} budgets")
    walkers, fold_of = whole.past.walkers, folds_of(whole.collection.ids, folds)
    if len(np.unique(fold_of[walkers])) < folds:
        raise BadInput(f"Only {len(walkers)} records of {name!r} have pathways: too few to make {folds} folds.")
    if not budgets:
        spent = (whole.past.taken.by_person @ whole.costs)[walkers]
        budgets = sorted({float(f"{it:.3g}") for it in np.quantile(spent, [0.25, 0.5, 0.75])})
    tried = [(method, budget) for method in methods for budget in (None, *budgets)]
    tested, picked = spaced(walkers, people), []
    scores: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    curves: defaultdict[tuple[Distance, float | None], list[list[tuple[float, ...]]]] = defaultdict(list)
    order = tested[np.argsort(fold_of[tested], kind="stable")]
    for done, row in enumerate(order.tolist()):
        progress("Cross-validating", done, len(order))
        if not done or fold_of[row] != fold_of[order[done - 1]]:
            fold = Fold(whole, rows_of(fold_of != fold_of[row]), snapshot.schemes, settings)
            picked.append(fold.method)
        trial = fold.trial(row)
        for measure, method, value in trial.scores():
            scores[measure, method] += [] if np.isnan(value) else [value]
        for distance, budget in tried:
            ours = trial.recommended(Brief(distance=distance, budget=budget, time_limit=_CURVE_SECONDS))
            similarity = action_similarity(trial.case.outlook.distances(distance))
            curves[distance, budget].append([f_at(it, ours, list(trial.real), similarity) for it in THRESHOLDS])
    measures = [measure for measure, _ in scores]
    listed = sorted(scores, key=lambda which: measures.index(which[0]))
    return PathwayEvaluation(
        collection=name,
        unit=whole.unit,
        people=len(walkers),
        tested=len(tested),
        relevance=tuple(picked),
        results=tuple(_result(*which, scores[which], scores[which[0], OURS]) for which in listed if scores[which]),
        curves=tuple(Curve(*which, _points(np.array(curves[which]), fold_of[order])) for which in tried),
    )


def _result(measure: str, method: str, values: list[float], ours: list[float]) -> Result:
    lead = np.subtract(ours, values)
    error, lead_error = (float(np.std(it) / np.sqrt(max(len(values) - 1, 1))) for it in (np.array(values), lead))
    return Result(
        measure=measure,
        method=method,
        value=float(np.mean(values)),
        standard_error=error,
        behind=float(lead.mean()),
        behind_error=lead_error,
        people=len(values),
    )


def _points(scores: np.ndarray, folds: np.ndarray) -> tuple[CurvePoint, ...]:
    """`scores` has a row for each person, a column for each threshold, and then precision, recall and F."""
    spreads = np.std([scores[folds == fold, :, 2].mean(axis=0) for fold in np.unique(folds)], axis=0)
    rows = np.column_stack([THRESHOLDS, scores.mean(axis=0), spreads])
    return tuple(CurvePoint(*row) for row in rows.tolist())
