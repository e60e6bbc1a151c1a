"""Ranked search: BM25, with the words of the best results fed back into the query (Lavrenko and Croft's RM3).

The constants are the usual ones from the literature, and were not tuned on any collection.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinpath.kernels import Floats, Mask
from kinpath.queries.topics.tokens import KIND, Places, Tokens
from kinpath.queries.topics.wordlists import STOP
from kinpath.queries.topics.words import Sparse

K1, B = 1.2, 0.75
FEEDBACK_RECORDS, FEEDBACK_WORDS, QUERY_SHARE = 10, 10, 0.5


@dataclass(frozen=True, eq=False)
class Searcher:
    tokens: Tokens
    counts: Sparse
    """How often each record has each stem."""

    @cached_property
    def _telling(self) -> Mask:
        """The stems that are not stop words."""
        telling = np.zeros(self.counts.width, np.bool_)
        telling[self.tokens.stems[1][self.tokens.traits[:, KIND] < STOP]] = True
        return telling

    @cached_property
    def _lengths(self) -> Floats:
        return np.maximum(self.counts.row_sums(self._telling), 1)

    @cached_property
    def _damping(self) -> Floats:
        damping: Floats = K1 * (1 - B + B * self._lengths * len(self._lengths) / max(self._lengths.sum(), 1))
        return damping

    @cached_property
    def idf(self) -> Floats:
        having = self.counts.column_sizes
        idf: Floats = np.log(1 + (len(self._lengths) - having + 0.5) / (having + 0.5))
        return idf

    def stems(self, keys: Sequence[int]) -> list[int]:
        """The stems with these keys, leaving out any that no record has."""
        known, wanted = self.tokens.stems[0], np.array(keys, np.uint64)
        places = np.searchsorted(known, wanted)
        places, wanted = places[places < len(known)], wanted[places < len(known)]
        found: list[int] = places[(known[places] == wanted) & (self.counts.column_sizes[places] > 0)].tolist()
        return found

    def rows_with(self, stem: int) -> Places:
        postings = self.counts.transposed
        return postings.columns[postings.span(stem)].astype(np.int64)

    def scores(self, stems: Sequence[int], *, feedback: bool = True) -> Floats:
        """Above 0 for the records with any of `stems`. Feedback reorders those, and brings in no others."""
        direct = self._bm25({stem: count / len(stems) for stem, count in Counter(stems).items()})
        found = np.flatnonzero(direct)
        # When every result would be fed back, the feedback says nothing of what sets the good ones apart.
        if not feedback or len(found) <= FEEDBACK_RECORDS:
            return direct
        best = best_rows(direct, found, FEEDBACK_RECORDS)
        owners, entries = self.counts.entries(best)
        shares = self.counts.values[entries] * (direct[best] / self._lengths[best])[owners]
        words, same = np.unique(self.counts.columns[entries], return_inverse=True)
        likelihood = np.bincount(same, shares) * self._telling[words]
        chosen = np.argsort(-likelihood * self.idf[words], kind="stable")[:FEEDBACK_WORDS]
        if not (total := likelihood[chosen].sum()):
            return direct
        fed = self._bm25(dict(zip(words[chosen].tolist(), (likelihood[chosen] / total).tolist(), strict=True)))
        return np.where(direct > 0, QUERY_SHARE * direct + (1 - QUERY_SHARE) * fed, 0.0)

    def _bm25(self, query: dict[int, float]) -> Floats:
        scores, postings = np.zeros(len(self._lengths)), self.counts.transposed
        for stem, weight in query.items():
            rows, counts = self.rows_with(stem), postings.values[postings.span(stem)]
            scores[rows] += weight * self.idf[stem] * (K1 + 1) * counts / (counts + self._damping[rows])
        return scores


def best_rows(scores: Floats, rows: Places, count: int) -> Places:
    """The `count` best of `rows`, which are in order. Ties go to the earlier row."""
    rounded = np.round(scores[rows], 12)
    if len(rows) > count > 0:
        contenders = rounded >= np.partition(rounded, -count)[-count]
        rows, rounded = rows[contenders], rounded[contenders]
    return rows[np.argsort(-rounded, kind="stable")[:count]]
