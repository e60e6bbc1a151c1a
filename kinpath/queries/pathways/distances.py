"""How far one action is from another. Every distance is 0 or more, and 0 from an action to itself."""

from enum import StrEnum

import numpy as np
lazy from scipy.spatial.distance import cdist

from kinpath.kernels import Floats, Ints
from kinpath.queries.pathways.diagnosis import Features
from kinpath.queries.pathways.learners import centre_of, logistic, squashed
from kinpath.queries.pathways.past import Past

SMOOTHING = 5.0
_MOST_PAIRS = 5_000


class Distance(StrEnum):
    TRANSITION = "transition"
    EUCLIDEAN = "euclidean"
    CLASSIFIER = "classifier"
    MAHALANOBIS = "mahalanobis"


def action_vectors(past: Past, features: Features, rows: Ints) -> Floats:
    """For each action, the mean features of those of `rows` who took it; of them all, if none did."""
    taken, centre = past.taken.by_person[rows], centre_of(features[rows])
    sums = taken.T @ np.nan_to_num(features[rows] - centre)
    vectors: Floats = centre + sums / np.maximum(taken.sum(axis=0), 1)[:, None]
    return vectors


def transition_chances(followed: Floats) -> Floats:
    """`(times b followed a + 5 * b's share of all moves) / (moves from a + 5)`. A repeat is not a move."""
    moves = followed - np.diag(np.diag(followed))
    shares = (moves.sum(axis=0) + 1) / (moves.sum() + len(moves))
    chances: Floats = (moves + SMOOTHING * shares) / (moves.sum(axis=1, keepdims=True) + SMOOTHING)
    return chances


def transition_distances(followed: Floats) -> Floats:
    """Minus the natural logarithm of `transition_chances`."""
    return _hollow(-np.log(transition_chances(followed)))


def vector_distances(method: Distance, vectors: Floats, followed: Floats) -> Floats:
    """A pair is linked if either action has followed the other. With only one kind of pair, nothing can be learned."""
    linked = followed + followed.T > 0
    must, cannot = (_differences(vectors, np.argwhere(np.triu(side, 1))) for side in (linked, ~linked))
    if method is Distance.EUCLIDEAN or not (must.size and cannot.size):
        return _hollow(cdist(vectors, vectors)) if vectors.size else np.zeros(followed.shape)
    if method is Distance.CLASSIFIER:
        gaps = np.abs(np.vstack([must, cannot]))
        unit = gaps.std(axis=0) + 1e-6
        model = logistic(gaps / unit, (np.arange(len(gaps)) >= len(must))[:, None].astype(np.float64))
        weights = model.weights[:, 0] / unit
        apart, near = (cdist(*[vectors * side.clip(0)] * 2, "cityblock") for side in (weights, -weights))
        odds = apart - near + model.base[0] - model.centre @ model.weights[:, 0]
        return _hollow(squashed(odds))
    # Koestinger and others' KISS metric: the difference of the two inverse covariances, without its negative part.
    spreads = [side.T @ side / len(side) for side in (must, cannot)]
    shrunk = np.eye(vectors.shape[1]) * (np.trace(spreads[0] + spreads[1]) / 20 / vectors.shape[1] + 1e-9)
    stretch, axes = np.linalg.eigh(np.linalg.inv(spreads[0] + shrunk) - np.linalg.inv(spreads[1] + shrunk))
    return _hollow(cdist(*[vectors @ axes * np.sqrt(stretch.clip(0))] * 2))


def _differences(vectors: Floats, pairs: np.ndarray) -> Floats:
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    differences: Floats = vectors[pairs[:, 0]] - vectors[pairs[:, 1]]
    return differences


def _hollow(distances: Floats) -> Floats:
    np.fill_diagonal(distances, 0)
    return distances.clip(0).round(9)
