"""Linear models of many yes-or-no answers at once, on plain arrays. NaN is a feature that is not known."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from kinpath.kernels import Floats, Ints

Table = NDArray[np.floating[Any]]
PENALTY = 3.0
_ROUNDS = 20
_LEAST_GAIN = 0.002
"""In log likelihood. The search ends when no column gains this much in a round."""


@dataclass(frozen=True, eq=False)
class Linear:
    """`log odds = (features - centre) @ weights + base`, where a feature that is not known adds nothing."""

    centre: Floats
    weights: Floats
    base: Floats
    axes: Floats | None = None
    variances: Floats | None = None
    """How uncertain each answer's weights are along each of the `axes`."""

    def chances(self, features: Table) -> Floats:
        return squashed(np.where(np.isnan(features), 0, features - self.centre) @ self.weights + self.base)

    def pulls(self, features: Table, fields: Ints, count: int) -> Floats:
        """What each of `count` fields adds to each answer's log odds. `fields` covers the first features."""
        pulls: Floats = self._by_field(features, fields, count) @ self.weights[: len(fields)]
        return pulls

    def doubts(self, features: Table, fields: Ints, count: int) -> Floats:
        """Roughly the standard error of each of the `pulls` of a logistic regression."""
        assert self.axes is not None and self.variances is not None
        doubts: Floats = np.sqrt(
            (self._by_field(features, fields, count) @ self.axes[: len(fields)]) ** 2 @ self.variances
        )
        return doubts

    def _by_field(self, features: Table, fields: Ints, count: int) -> Floats:
        known = np.nan_to_num(features[: len(fields)] - self.centre[: len(fields)])
        by_field: Floats = (fields == np.arange(count)[:, None]) * known
        return by_field


def centre_of(features: Table) -> Floats:
    centre: Floats = np.nansum(features, axis=0, dtype=np.float64) / np.maximum((~np.isnan(features)).sum(axis=0), 1)
    return centre


def logistic(features: Table, answers: Table, asked: Table | None = None, penalty: float = PENALTY) -> Linear:
    """Ridge logistic regression for each column of `answers`, over the rows where `asked` is 1.

    A rare answer is penalised less, as the square root of its variance.
    """
    with _one_thread():
        return _logistic(features, answers, asked, penalty)


def _one_thread() -> AbstractContextManager[object]:
    """On matrices this small, threads mostly wait for each other."""
    limit: AbstractContextManager[object] = _blas_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _blas_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _logistic(features: Table, answers: Table, asked: Table | None, penalty: float) -> Linear:
    centre = centre_of(features)
    centred = np.nan_to_num(features - centre).astype(np.float32)
    spreads, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    design = np.hstack([centred @ axes.astype(np.float32), np.ones((len(centred), 1), np.float32)])
    answers = answers.astype(np.float32)
    asked = np.ones_like(answers) if asked is None else asked.astype(np.float32)
    trials = asked.sum(axis=0, dtype=np.float64)
    rate = (answers.sum(axis=0, dtype=np.float64) + 0.2) / (trials + 0.4 + 2 * (trials == 0))
    variance, base = rate * (1 - rate), np.log(rate / (1 - rate))
    ridge = np.append(np.full(len(spreads), penalty), 0.5)[:, None] * np.sqrt(variance / 0.1)
    curvature = np.append(spreads.clip(0), len(design))[:, None] * variance * trials / max(len(design), 1)
    weights = _descend(design, answers, asked, base, ridge, curvature + ridge)
    return Linear(centre, axes @ weights[:-1], base + weights[-1], axes, (curvature / (curvature + ridge) ** 2)[:-1])


def _descend(design: Table, answers: Table, asked: Table, base: Floats, ridge: Floats, curvature: Floats) -> Floats:
    """Conjugate gradients (Polak and Ribiere) for every column at once, each with its own direction and step.

    The columns of `design` are uncorrelated, so `curvature` is about the whole Hessian at the start, and a few rounds
    are enough. A step is Newton's, shortened to `ln(1 + x)` where it would move some log odds by x. That always
    lowers the loss, since the curvature grows no faster than `exp(x)`, and so the loss need never be worked out.
    """
    weights, heading, last_slope = (np.zeros(ridge.shape) for _ in range(3))
    odds, last_norm = np.tile(base.astype(np.float32), (len(design), 1)), 1.0
    for _ in range(_ROUNDS):
        chances = asked / (1 + np.exp(-odds.clip(-30, 30)))
        slope = design.T @ (chances - answers) + ridge * weights
        downhill = -slope / curvature
        heading = downhill + heading * ((downhill * (last_slope - slope)).sum(axis=0) / last_norm).clip(0)
        last_slope, last_norm = slope, 1e-30 - (downhill * slope).sum(axis=0)
        change, fall = design @ heading.astype(np.float32), -(slope * heading).sum(axis=0)
        bend = np.einsum("ij,ij,ij->j", chances * (1 - chances), change, change) + (ridge * heading**2).sum(axis=0)
        newton, farthest = fall / (bend + 1e-30), np.abs(change).max(axis=0, initial=1e-30)
        step = np.sign(newton) * np.log1p(np.abs(newton) * farthest) / farthest
        weights += step * heading
        odds += step.astype(np.float32) * change
        if (fall * newton).max(initial=0) < _LEAST_GAIN:
            break
    return weights


def naive_bayes(features: Table, answers: Table, fields: Ints) -> Linear:
    """Each field is one draw from its features, independent of the others given the answer; Laplace's smoothing."""
    counts = np.nan_to_num(features).astype(np.float64)
    with _one_thread():
        yes = counts.T @ answers
    same_field = (fields[:, None] == fields).astype(np.float64)
    likely = [np.log((side + 1) / (same_field @ (side + 1))) for side in (yes, counts.sum(axis=0)[:, None] - yes)]
    takers = answers.sum(axis=0, dtype=np.float64)
    return Linear(np.zeros(len(fields)), likely[0] - likely[1], np.log((takers + 0.01) / (len(answers) - takers + 0.5)))


def ridge_guesses(vectors: Floats, values: Floats) -> Floats:
    """`values` with each NaN predicted from its vector, on a log scale and within the range of the others."""
    known = ~np.isnan(values)
    centred, logs = vectors - vectors[known].mean(axis=0), np.log1p(values[known])
    gram = centred[known].T @ centred[known] + np.eye(vectors.shape[1])
    slopes = np.linalg.solve(gram, centred[known].T @ (logs - logs.mean()))
    guesses = np.expm1(centred @ slopes + logs.mean()).clip(values[known].min(), values[known].max())
    return np.where(known, values, guesses.round(2))


def squashed(odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
    return chances
