"""Fitting weights, costs and tunings to a smooth stand-in for nDCG, over a small pool of candidates for each query.

One candidate is drawn by the softmax of the scores, and the loss is minus the logarithm of its expected grade, as in
neighbourhood components analysis. Unlike nDCG it moves with every score, so it chooses well from few queries.
It heeds only the very top, so nDCG itself picks the costs and has the last word on the weights.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
lazy from scipy.optimize import minimize

from kinpath.evaluation.candidates import Planes, Pools
from kinpath.evaluation.measures import discounts
from kinpath.evaluation.statistics import mean_of
from kinpath.kernels import Floats, Ints
from kinpath.queries.similarity.options import Options

LEAST_T = 1.0
"""The result must gain this many standard errors, so that few or noisy judgements leave a ranking as it was."""
SURE_T = 2.0
"""The same for other costs, or a last step in one weight, which are picked from many by nDCG itself."""
LEAST_GAIN = 1e-3
"""A tuning that lowers the loss by less is not worth explaining."""
HOPELESS = 0.015
"""Added to the expected grade, so that a query which no weights can answer does not decide them."""
SHRINKAGE = 3e-5
HARDEST = 15
"""Settings are tried on the candidates that a first fit ranks highest: so many for each rank down to the cut-off."""
_FACTORS = (0.12, 0.25, 0.4, 0.6, 0.8, 1.0, 1.25, 1.6, 2.5)
_STEPS = (0, 0.25, 0.5, 2, 4, 10)
_SLIGHT = 1e-4


@dataclass(frozen=True, eq=False)
class Table:
    planes: Planes
    """By field, query and candidate."""
    grades: Planes

    @cached_property
    def _parts(self) -> tuple[Planes, Planes, Planes]:
        """The planes with 0 for NaN, 1 where they count, and 1 for each query that a field counts for at all."""
        counted = ~np.isnan(self.planes)
        return np.where(counted, self.planes, 0), counted.astype(np.float32), np.array(counted.any(axis=2), np.float32)

    @cached_property
    def _worth(self) -> Planes:
        worth: Planes = self.grades / self.grades.max(axis=1, keepdims=True, initial=1)
        return worth

    def _sums(self, weights: Floats) -> tuple[Planes, Planes, Planes]:
        """Each candidate's score (-1 with nothing to compare) and weight, and each query's weight."""
        points, totals, whole = (np.tensordot(weights.astype(np.float32), part, 1) for part in self._parts)
        scores = np.divide(points, totals, out=np.full_like(points, -1), where=totals > 0)
        return scores, totals, whole[:, None]

    def leaders(self, weights: Floats, count: int) -> Ints:
        return np.argsort(-self._sums(weights)[0], axis=1, kind="stable")[:, :count].astype(np.int32)

    def dcg(self, weights: Floats, cut: int) -> Floats:
        ranked = np.where(self._sums(weights)[1] > 0, self.grades, 0)
        grades = np.take_along_axis(ranked, self.leaders(weights, cut), axis=1)
        found: Floats = grades @ discounts(cut)[: grades.shape[1]]
        return found

    def _drawn(self, scores: Planes, totals: Planes, whole: Planes) -> tuple[Planes, Planes]:
        """Each candidate's chance, and each query's expected grade. The greater the weights, the surer the draw."""
        chances = np.exp((scores - scores.max(axis=1, keepdims=True)) * whole) * (totals > 0)
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1)
        return chances, (chances * self._worth).sum(axis=1, keepdims=True)

    def losses(self, weights: Floats) -> Floats:
        return _losses(self._drawn(*self._sums(weights))[1], weights)

    def loss_and_slope(self, weights: Floats) -> tuple[float, Floats]:
        scores, totals, whole = sums = self._sums(weights)
        chances, expected = self._drawn(*sums)
        pull = chances * (expected - self._worth) / (expected + HOPELESS)
        scaled = pull * whole / np.where(totals > 0, totals, 1)
        values, counted, asked = self._parts
        slope = np.tensordot(values, scaled) - np.tensordot(counted, scaled * scores) + asked @ (pull * scores).sum(1)
        return float(_losses(expected, weights).mean()), slope / len(scores) + SHRINKAGE * weights

    def best_weights(self, start: Floats) -> Floats:
        bounds, stop = [(_SLIGHT, None)] * len(start), {"maxiter": 40, "ftol": 1e-5}
        found: Floats = minimize(self.loss_and_slope, start, jac=True, bounds=bounds, options=stop).x
        return found


def _losses(expected: Planes, weights: Floats) -> Floats:
    losses: Floats = SHRINKAGE * (weights @ weights) / 2 - np.log(expected[:, 0] + HOPELESS, dtype=np.float64)
    return losses


def fitted(
    pools: Pools, queries: Ints, start: Options, given: Floats, *, tune: bool, stepped: Callable[[], None]
) -> tuple[Floats, Options]:
    """The weights and settings that do best on `queries`; or `given` and `start`, unless nDCG is clearly better."""

    def table(options: Options, among: Ints | None = None) -> Table:
        stepped()
        cells = queries if among is None else (queries[:, None], among)
        return Table(np.stack([pools.plane(name, options)[cells] for name in pools.fields]), pools.grades[cells])

    def ndcg(of: Table, weights: Floats) -> Floats:
        found: Floats = of.dcg(weights, pools.cut) / pools.ideals[queries]
        return found

    def best(trials: Iterable[Floats], least_t: float = SURE_T) -> int:
        """The place of the best of `trials` that is clearly better than the first, or 0."""
        first, *others = trials
        gains = [mean_of(each - first, pools.groups[queries]) for each in others]
        return int(np.argmax([0, *(it.value * (it.value > least_t * it.error + 1e-6) for it in gains)]))

    first = table(start)
    weights = first.best_weights(np.ones(len(given)))
    costed = [replace(start, costs=costs) for costs in pools.costs]
    options = costed[best(ndcg(table(each), weights) for each in costed)]
    hardest = np.sort(table(options).leaders(weights, HARDEST * max(pools.cut, 10)), axis=1)
    for place, field in enumerate(pools.fields if tune else ()):
        weights = table(options, hardest).best_weights(weights)
        tuned = [options, *_tunings(pools, options, field)]
        losses = [_least_loss(table(each, hardest), weights, place) for each in tuned]
        options = tuned[int(np.argmin([losses[0] - LEAST_GAIN, *losses[1:]]))]
    last = table(options)
    weights = last.best_weights(weights)
    weights = np.where(weights < weights.max() / 200, 0, weights / weights.max())
    for place in range(len(weights)):
        stepped()
        steps = [_with(weights, place, (weights[place] or 0.1) * factor) for factor in _STEPS]
        trials = [weights, *(each / each.max() for each in steps if each.any())]
        weights = trials[best(ndcg(last, each) for each in trials)]
    if not best([ndcg(first, given), ndcg(last, weights)], LEAST_T):
        return given / given.max(), start
    weighed = (options.tuning_of(name) for name, weight in zip(pools.fields, weights, strict=True) if weight)
    return weights, replace(options, tuning=tuple(each for each in weighed if each.given()) or None)


def _tunings(pools: Pools, options: Options, field: str) -> list[Options]:
    now = options.tuning_of(field)
    rest = [each for each in options.tuning or () if each != now]
    return [replace(options, tuning=(*rest, each)) for each in pools.collection.column(field).tunings(now)]


def _least_loss(table: Table, weights: Floats, place: int) -> float:
    """The loss once the field at `place` has the weight that suits it, since a tuning alters that."""
    trials = (_with(weights, place, max(weights[place], 1) * factor) for factor in _FACTORS)
    return min(float(table.losses(each).mean()) for each in trials)


def _with(weights: Floats, place: int, weight: float) -> Floats:
    return np.where(np.arange(len(weights)) == place, weight, weights)
