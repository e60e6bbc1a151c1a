"""What past pathways say about one person: each action's relevance, what comes next, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.pathways.diagnosis import Diagnosis, Person
from kinpath.queries.pathways.distances import Distance, transition_chances, transition_distances
from kinpath.queries.pathways.fitting import Fit
from kinpath.queries.pathways.past import Past

LEARNER_SHARE = 0.7
BOUND_QUANTILE = 0.95
STANDARD_ERRORS = 3
_LEAST_SIMILAR, _MOST_SIMILAR = 10, 200


class Relevance(StrEnum):
    BLEND = "blend"
    LEARNER = "learner"
    SIMILAR_PEOPLE = "similar_people"
    NAIVE_BAYES = "naive_bayes"
    POPULARITY = "popularity"


@dataclass(frozen=True, eq=False)
class Outlook:
    """One person, the actions that they have `done` in order, and the `others` whose pathways are evidence."""

    past: Past
    diagnosis: Diagnosis
    fit: Fit
    person: Person
    done: Sequence[int]
    others: Ints
    takers: Floats
    """How many of the others took each action."""

    @cached_property
    def undone(self) -> Mask:
        undone = np.ones(self.past.actions, np.bool_)
        undone[list(self.done)] = False
        return undone

    @cached_property
    def similar(self) -> Ints:
        """The most similar `2 sqrt(people)`, with any who tie, best first. Steps done count as much as the diagnosis.

        Only those who took something that this person has not are considered.
        """
        rows, likeness = self.others, self.person.likeness[self.others]
        if len(self.done):
            shared = (self.past.taken.by_person @ ~self.undone)[rows]
            further = shared < self.past.sizes[rows]
            rows, likeness = rows[further], (likeness + shared / len(set(self.done)))[further]
        wanted = int(np.clip(2 * np.sqrt(len(self.others)), _LEAST_SIMILAR, _MOST_SIMILAR))
        likeness = likeness.round(9)
        if len(rows) > wanted:
            near = likeness >= np.partition(likeness, -wanted)[-wanted]
            rows, likeness = rows[near], likeness[near]
        similar: Ints = rows[np.argsort(-likeness, kind="stable")]
        return similar

    @cached_property
    def similar_takers(self) -> Floats:
        return self.past.taken.among(self.similar)

    @cached_property
    def followed(self) -> Floats:
        return self.past.followed.apart_from(self.person.row)

    def relevance(self, method: Relevance) -> Floats:
        """The chance of taking each action; 0 for those done."""
        popularity = self.takers / max(len(self.others), 1)
        if method is Relevance.BLEND:
            learned, seen = self.relevance(Relevance.LEARNER), self.relevance(Relevance.SIMILAR_PEOPLE)
            chances = LEARNER_SHARE * learned + (1 - LEARNER_SHARE) * seen
        elif method is Relevance.LEARNER and self._continues:
            chances = self.fit.later.chances(self._with_done)
        elif method is Relevance.LEARNER:
            chances = self.fit.afresh.chances(self.person.features)
        elif method is Relevance.SIMILAR_PEOPLE:
            chances = (self.similar_takers + 2 * popularity) / (len(self.similar) + 2)
        elif method is Relevance.NAIVE_BAYES:
            chances = self._bayes()
        else:
            chances = popularity
        return (chances * self.undone * (self.takers > 0)).round(9)

    def pulls(self, method: Relevance) -> Floats:
        """What each field of the diagnosis adds to the log odds of each action; 0 where that could well be chance."""
        fields, count = self.diagnosis.fields, len(self.diagnosis.columns)
        if method is Relevance.POPULARITY:
            return np.zeros((count, self.past.actions))
        learner, asked = self.fit.later if self._continues else self.fit.afresh, (self.person.features, fields, count)
        sure = np.abs(learner.pulls(*asked)) > STANDARD_ERRORS * learner.doubts(*asked)
        return sure * (self.fit.bayes if method is Relevance.NAIVE_BAYES else learner).pulls(*asked)

    @cached_property
    def next_chances(self) -> Floats:
        """The chance that each action is the next new one. They add up to 1, unless nothing is left."""
        chances = _shares(self.fit.next.chances(self._with_done) * self.undone * (self.takers > 0))
        if len(self.done):
            chain = _shares(transition_chances(self.followed)[self.done[-1]] * self.undone * (self.takers > 0))
            chances = 0.85 * chances + 0.15 * chain
        return chances.round(9)

    def distances(self, method: Distance) -> Floats:
        return transition_distances(self.followed) if method is Distance.TRANSITION else self.fit.distances(method)

    def precedence(self, relevance: Floats) -> Floats:
        """`[a, b]`: how well taking a at some time before b is supported, if both are taken.

        The order that similar people kept is smoothed towards everyone's, and that towards how soon each action is
        expected. After steps done, the likeliest next of the most relevant actions is put first.
        """
        everyone, similar = self.past.before.apart_from(self.person.row), self.past.before.among(self.similar)
        soon = self.next_chances / (relevance + 1e-3) + 1e-9
        guess = soon[:, None] / (soon[:, None] + soon)
        usual = (everyone + 6 * guess) / (everyone + everyone.T + 6)
        chance = (similar + 15 * usual) / (similar + similar.T + 15)
        support: Floats = (0.9 * chance + 0.1 * guess) * np.outer(relevance + 1e-3, relevance + 1e-3)
        if len(self.done):
            likeliest = np.argsort(-relevance, kind="stable")[: best_length(relevance)[0]]
            support[likeliest[self.next_chances[likeliest].argmax()]] += 1
        return support

    def span(self, relevance: Floats, support: Floats, distances: Floats) -> float:
        """The distance along the likeliest actions, in about the order of most `support`.

        A default bound must allow it, or the solver would trade the best action for lesser ones that are close.
        """
        best = np.argsort(-relevance, kind="stable")[: best_length(relevance)[0]]
        among = support[np.ix_(best, best)]
        best = best[np.argsort(-(among / (among + among.T)).sum(axis=1), kind="stable")]
        stops = np.array([*self.done[-1:], *best])
        return float(distances[stops[:-1], stops[1:]].sum()) + 1e-6

    def usual(self, costs: Floats, distances: Floats, quantile: float = BOUND_QUANTILE) -> tuple[float, float, float]:
        """The cost, the distance and the longest move of what similar people took and this person has not.

        Each is the amount that the share `quantile` of those people kept within. An action counts once.
        """
        entries, places = self.past.entries(self.similar)
        left = self.undone[self.past.members[entries]]
        actions, places = self.past.members[entries[left]], places[left]
        if not len(actions):
            return np.inf, np.inf, np.inf
        opens = np.append(True, places[1:] != places[:-1])
        moves = distances[np.where(opens, self.done[-1] if len(self.done) else actions, np.roll(actions, 1)), actions]
        real = moves if len(self.done) else moves[~opens]
        amounts = np.bincount(places, costs[actions]), np.bincount(places, moves), real if len(real) else distances
        cost, distance, move = (float(np.quantile(it, quantile, method="higher")) for it in amounts)
        return cost, distance, move

    @cached_property
    def _continues(self) -> bool:
        """Whether there are steps done, and pathways of several stages to learn their meaning from."""
        return bool(len(self.done)) and bool(self.followed.any())

    @cached_property
    def _with_done(self) -> Floats:
        return self.fit.with_done(self.person.features, self.done)

    def _bayes(self) -> Floats:
        chances = self.fit.bayes.chances(self.person.features)
        if not len(self.done):
            return chances
        taken = self.past.taken.by_person[self.others]
        had = taken[:, sorted(set(self.done))]
        both, alone = (had.T @ taken).toarray(), had.sum(axis=0)[:, None]
        ratios = (both + 1) / (self.takers + 2) / ((alone - both + 1) / (len(self.others) - self.takers + 2))
        odds = chances / (1 - chances) * np.exp(np.log(ratios).sum(axis=0).clip(-30, 30))
        updated: Floats = odds / (1 + odds)
        return updated


def best_length(relevance: Floats) -> tuple[int, float]:
    """How many of the most relevant actions give the greatest expected F, and that F.

    Taking k of them is expected to score about `2 * their relevance / (k + the relevance of all)`.
    """
    gathered = np.cumsum(np.sort(relevance)[::-1])
    expected = 2 * gathered / (np.arange(1, len(gathered) + 1) + gathered[-1])
    return int(expected.argmax()) + 1, float(expected.max())


def _shares(amounts: Floats) -> Floats:
    return amounts / (amounts.sum() or 1)
