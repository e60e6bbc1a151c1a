"""Choosing the keywords to offer for a set of records, and mapping how they go together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinpath.kernels import Floats, Mask
from kinpath.queries.topics.bm25 import best_rows
from kinpath.queries.topics.matrix import Matrix
from kinpath.queries.topics.results import ClusterMap, Topic, TopicLink
from kinpath.queries.topics.tokens import Places

SAMPLE = 2_000
"""Keywords are chosen on at most this many of the records, evenly spaced. Their counts are of all."""
LEADERS, HALVED_AT = 500, 20
"""Suggestions come from so many of the best results, and the vote of the one at this rank counts half."""
CONTENDERS = 4
LINKS_EACH = 3


@dataclass(frozen=True, eq=False)
class Clusters:
    matrix: Matrix
    found: Mask
    selected: Sequence[int]

    @cached_property
    def _rows(self) -> Places:
        return np.flatnonzero(self.found)

    @cached_property
    def _sample(self) -> Places:
        return self._rows[:: max(1, -(-len(self._rows) // SAMPLE))]

    def _tally(self, rows: Places, votes: Floats) -> tuple[Places, Floats, Places]:
        """The keywords of `rows`, the sum of each one's weights times its rows' votes, and how many rows have it."""
        weights = self.matrix.weights
        owners, entries = weights.entries(rows)
        terms, same, counts = np.unique(weights.columns[entries], return_inverse=True, return_counts=True)
        mass = np.bincount(same, np.sqrt(weights.values[entries]) * votes[owners], len(terms))
        fresh = ~np.isin(terms, self.selected)
        return terms[fresh].astype(np.int64), mass[fresh].astype(np.float64), counts[fresh]

    @cached_property
    def _overall(self) -> tuple[Places, Floats, Places]:
        return self._tally(self._sample, np.ones(len(self._sample)))

    def _members(self, terms: Places) -> Mask:
        """For each of `terms`, which records of the sample have it."""
        places = np.full(len(self.found), -1)
        places[self._sample] = np.arange(len(self._sample))
        members = np.zeros((len(terms), len(self._sample) + 1), np.bool_)
        for member, term in zip(members, terms.tolist(), strict=True):
            member[places[self.matrix.rows_with(term)]] = True
        return members[:, :-1]

    def _topics(self, terms: Places, weights: Floats) -> tuple[Topic, ...]:
        counts = (int(np.count_nonzero(self.found[self.matrix.rows_with(term)])) for term in terms.tolist())
        return tuple(
            map(Topic, self.matrix.labels(terms), counts, (weights / weights.max(initial=1e-12)).tolist(), strict=True)
        )

    def _leading(self, tally: tuple[Places, Floats, Places], first: int) -> tuple[Places, Floats]:
        terms, mass, counts = tally
        mass = mass * np.where(counts > 1, 1, 0.25)  # a keyword of one record is hardly a cluster
        best = best_rows(mass, np.arange(len(terms)), first)
        return terms[best], mass[best]

    def suggested(self, relevance: Floats | None, first: int) -> tuple[Topic, ...]:
        """The keywords that weigh most in the best results, or in all the records if nothing was searched for."""
        if relevance is None:
            return self._topics(*self._leading(self._overall, first))
        leaders = best_rows(relevance, self._rows, LEADERS)
        votes = relevance[leaders] ** 2 / (1 + np.arange(len(leaders)) / HALVED_AT)
        return self._topics(*self._leading(self._tally(leaders, votes), first))

    def related(self, first: int) -> tuple[Topic, ...]:
        """One at a time, the keyword that parts the records most evenly, counting most those that none has reached."""
        terms, mass, counts = self._overall
        worth = mass * (1 - counts / max(len(self._sample), 1)) * np.where(counts > 1, 1, 0.25)
        contenders = best_rows(worth, np.flatnonzero(worth > 0), CONTENDERS * first)
        members = self._members(terms[contenders]).astype(np.float32)
        each, unreached = worth[contenders] / counts[contenders], np.ones(len(self._sample), np.float32)
        chosen, gains = [], []
        for _ in range(min(first, len(contenders))):
            gain = each * np.einsum("ij,j->i", members, unreached)
            chosen.append(best := int(gain.argmax()))
            gains.append(gain[best])
            unreached[members[best] > 0] /= 2
            each[best] = -1
        return self._topics(terms[contenders[chosen]], np.array(gains))

    def map(self, first: int) -> ClusterMap:
        """The main keywords, each linked to the few that it shares most records with."""
        terms, mass = self._leading(self._overall, first)
        nodes = self._topics(terms, mass)
        rows = [self.matrix.rows_with(term) for term in terms.tolist()]
        shared = np.zeros((len(nodes), len(nodes)), np.int64)
        for one, own in enumerate(rows):
            within = np.zeros(len(self.found), np.bool_)
            within[own] = self.found[own]
            shared[one, :one] = shared[:one, one] = [np.count_nonzero(within[other]) for other in rows[:one]]
        counts = np.array([node.count for node in nodes])
        strength = shared / (np.add.outer(counts, counts) - shared)
        closest = np.argsort(-strength, axis=1, kind="stable")[:, :LINKS_EACH].tolist()
        pairs = sorted({(min(a, b), max(a, b)) for a, near in enumerate(closest) for b in near if shared[a, b]})
        links = (TopicLink(nodes[a].text, nodes[b].text, int(shared[a, b]), float(strength[a, b])) for a, b in pairs)
        return ClusterMap(nodes, tuple(links))
