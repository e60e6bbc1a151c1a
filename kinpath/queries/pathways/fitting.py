"""The models that take time to fit. Each is fitted when first wanted, and kept while its inputs stay the same."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from kinpath.kernels import Floats, Ints
from kinpath.queries.pathways.diagnosis import Diagnosis
from kinpath.queries.pathways.distances import Distance, action_vectors, vector_distances
from kinpath.queries.pathways.keeping import Kept, digest
from kinpath.queries.pathways.learners import Linear, Table, logistic, naive_bayes
from kinpath.queries.pathways.past import UNDATED, Past
from kinpath.queries.pathways.sampling import spaced

FOLDS = 5
FEW_PEOPLE, MANY_PEOPLE = 300, 10_000
"""Up to a few, a person's model leaves out only them; then their fold; and past many, their half."""
MOST_CONTEXT = 200
_MOST_ROWS, _LEAST_ROWS, _MOST_ANSWERS = 30_000, 1_000, 800_000
_PROGRESS = np.array([0, 1, 2, 3, 5, 8, 13, 21])


def _fitted_once[Made](fit: Callable[[Fit], Made]) -> cached_property[Made]:
    def model(self: Fit) -> Made:
        if fit.__name__ not in self.models:
            self.models[fit.__name__] = fit(self)
        found: Made = self.models[fit.__name__]
        return found

    return cached_property(model)


class Fit:
    """What is learned from the people `rows`, and from nobody else. `models` holds what has been so far."""

    def __init__(self, past: Past, diagnosis: Diagnosis, rows: Ints, models: dict[str, Any]) -> None:
        self._past, self._features, self._fields, self._rows = past, diagnosis.features, diagnosis.fields, rows
        self._most = int(np.clip(_MOST_ANSWERS // max(past.actions, 1), _LEAST_ROWS, _MOST_ROWS))
        self.models = models

    @_fitted_once
    def afresh(self) -> Linear:
        """Whether a person takes each action, from the diagnosis."""
        return logistic(*self._sample)

    @_fitted_once
    def bayes(self) -> Linear:
        return naive_bayes(*self._sample, self._fields)

    @_fitted_once
    def later(self) -> Linear:
        """Whether one who goes on takes each action, from `with_done`."""
        features, stages, cuts = self._cuts(first=1)
        fitted = logistic(features, (stages >= cuts).astype(np.float32), self._undone(stages, cuts))
        assert fitted.variances is not None
        repeats = max(len(cuts) / max(len(self._rows), 1), 1)  # the cuts of one pathway are one person's evidence
        return replace(fitted, variances=fitted.variances * repeats)

    @_fitted_once
    def next(self) -> Linear:
        """Whether each action is among the next that one who goes on takes, from `with_done`."""
        features, stages, cuts = self._cuts(first=0)
        return logistic(features, (stages == cuts).astype(np.float32), self._undone(stages, cuts))

    def with_done(self, features: Floats, done: Sequence[int]) -> Floats:
        had = np.isin(np.arange(self._past.actions), done)[None]
        joined: Floats = self._joined(features[None], had, np.array([done[-1] if len(done) else -1]))[0]
        return joined

    def distances(self, method: Distance) -> Floats:
        if method not in self.models:
            vectors = action_vectors(self._past, self._features, self._rows)
            self.models[method] = vector_distances(method, vectors, self._past.followed.among(self._rows))
        distances: Floats = self.models[method]
        return distances

    @property
    def _sample(self) -> tuple[Table, Table]:
        rows = spaced(self._rows, self._most)
        return self._features[rows], self._past.taken.by_person[rows].toarray()

    @_fitted_once
    def _context(self) -> Ints:
        """The actions that are common enough for having done them to be a feature."""
        takers = self._past.taken.among(self._rows)
        return np.argsort(-takers, kind="stable")[: min(MOST_CONTEXT, int((takers > 1).sum()))].astype(np.int32)

    def _cuts(self, first: int) -> tuple[Table, np.ndarray, np.ndarray]:
        """Pathways cut before each stage from `first` on: what was known, each action's stage or -1, and the cut."""
        past = self._past
        entries, _ = past.entries(self._rows)
        stages = past.stages[entries]
        opens = (entries == past.offsets[past.owners[entries]]) | (stages != past.stages[entries - 1])
        entries = spaced(entries[opens & (stages >= first) & (stages != UNDATED)], self._most)
        people, cuts = past.owners[entries], past.stages[entries][:, None]
        theirs, places = past.entries(people)
        table = np.full((len(people), past.actions), -1, np.int32)
        table[places, past.members[theirs]] = past.stages[theirs]
        last = np.where(cuts[:, 0] > 0, past.members[entries - 1], -1)
        return self._joined(self._features[people], ~self._undone(table, cuts), last), table, cuts

    @staticmethod
    def _undone(stages: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        undone: np.ndarray = (stages < 0) | (stages >= cuts)
        return undone

    def _joined(self, features: Table, done: np.ndarray, last: np.ndarray) -> np.ndarray:
        progress = [np.interp(done.sum(axis=1), _PROGRESS, peak) for peak in np.eye(len(_PROGRESS))]
        parts = [features, done[:, self._context], last[:, None] == self._context, np.stack(progress, axis=1)]
        return np.hstack(parts, dtype=np.float32)


class Fits:
    """The fits to `past`. One whose people are unchanged is found in `kept`, from any revision or reader."""

    def __init__(self, past: Past, diagnosis: Diagnosis, kept: Kept, purpose: Hashable) -> None:
        self.past, self.diagnosis, self.kept, self.purpose = past, diagnosis, kept, purpose
        self._inputs: dict[int | None, tuple[Ints, bytes]] = {}

    @cached_property
    def folds(self) -> Ints:
        if (people := len(self.past.walkers)) <= FEW_PEOPLE:
            return np.arange(self.past.people, dtype=np.int32)
        return self.diagnosis.lots % (FOLDS if people <= MANY_PEOPLE else 2)

    def apart_from(self, row: int | None) -> Fit:
        """A fit that has not seen this person's pathway."""
        past, diagnosis = self.past, self.diagnosis
        fold = int(self.folds[row]) if row is not None and past.sizes[row] else None
        if fold not in self._inputs:
            rows = past.walkers if fold is None else past.walkers[self.folds[past.walkers] != fold]
            steps = (column.to_numpy() for column in past.of(rows).steps["person", "action", "start"])
            read = digest(diagnosis.features[rows], diagnosis.fields, np.array(past.actions), *steps)
            self._inputs[fold] = rows, read
        rows, read = self._inputs[fold]
        return Fit(past, diagnosis, rows, self.kept.get((self.purpose, fold), read, dict))
