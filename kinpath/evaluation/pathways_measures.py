"""How well a recommended pathway agrees with a real one. Each measure lies in [0, 1]."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from kinpath.kernels import Floats


def action_similarity(distances: Floats) -> Floats:
    """`1 - d / the greatest d`, with d the shorter way between two actions. Only an action and itself reach 1."""
    shorter = np.minimum(distances, distances.T)
    similarity: Floats = np.minimum(1 - shorter / (shorter.max() or 1), 0.999)
    np.fill_diagonal(similarity, 1)
    return similarity


def f_at(threshold: float, recommended: Sequence[int], real: Sequence[int], similarity: Floats) -> tuple[float, ...]:
    """Precision, recall and F. Two actions match if their similarity reaches `threshold`, and each is used once."""
    if not len(recommended):
        return 0.0, 0.0, 0.0
    close = similarity[np.ix_(recommended, real)] >= threshold
    matched = int(close[linear_sum_assignment(close, maximize=True)].sum())
    return matched / len(recommended), matched / len(real), 2 * matched / (len(recommended) + len(real))


def pairs_f1(recommended: Sequence[int], stages: Mapping[int, int]) -> float:
    """F over ordered pairs (Chen, Ong and Xie 2016). Two real steps of one stage make no pair.

    NaN if the real pathway has no pair to find.
    """
    real = {(a, b) for a in stages for b in stages if stages[a] < stages[b]}
    ours = set(combinations(recommended, 2))
    return 2 * len(real & ours) / (len(real) + len(ours)) if real else np.nan


def order_precision(recommended: Sequence[int], stages: Mapping[int, int]) -> float:
    """Of the recommended pairs that were both taken, at different stages, the share in the right order; else NaN."""
    taken = [stages[it] for it in recommended if it in stages]
    right = [earlier < later for earlier, later in combinations(taken, 2) if earlier != later]
    return sum(right) / len(right) if right else np.nan


def reciprocal_rank(chances: Floats, wanted: Sequence[int]) -> float:
    """1 over the rank of the first of `wanted`; ties go by position."""
    return 1 / (1 + int(np.isin(np.argsort(-chances, kind="stable"), wanted).argmax()))
