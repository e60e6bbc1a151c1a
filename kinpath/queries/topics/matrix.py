"""The keyword-document matrix: each record's keywords with their weights. Each keyword is a cluster of records."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import polars as pl

from kinpath.kernels import Floats, Ints, kernel
from kinpath.queries.topics.chances import Chances
from kinpath.queries.topics.evidence import Shortlists
from kinpath.queries.topics.model import Model
from kinpath.queries.topics.phrases import MOST_TOKENS, Phrases, Weights
from kinpath.queries.topics.signals import COUNT, LINKED, WORDS
from kinpath.queries.topics.tokens import Keys, Places, Tokens
from kinpath.queries.topics.words import Sparse

FEWEST_KEYWORDS, MOST_KEYWORDS = 10, 30


class KeywordRanking(StrEnum):
    LEARNED = "learned"
    TFIDF = "tfidf"


@dataclass(frozen=True, eq=False)
class Matrix:
    tokens: Tokens
    keys: Keys
    """The key of each term, in order."""
    weights: Sparse
    """A row for each record and a column for each term. A row lists its best keyword first."""
    starts: Places
    spans: Ints
    """With `starts`, the tokens that spell each entry in its record."""

    def find(self, key: int) -> int | None:
        term = int(np.searchsorted(self.keys, np.uint64(key)))
        return term if term < len(self.keys) and int(self.keys[term]) == key else None

    def rows_with(self, term: int) -> Ints:
        return self.weights.transposed.columns[self.weights.transposed.span(term)]

    def spelt(self, entries: Places) -> pl.Series:
        return self.tokens.written(self.starts[entries], self.spans[entries])

    def labels(self, terms: Ints | Places) -> pl.Series:
        """Each term as the record that weighs it most spells it."""
        return self.spelt(self._examples[terms])

    @cached_property
    def _examples(self) -> Places:
        best = np.zeros(len(self.keys), np.float32)
        np.maximum.at(best, self.weights.columns, self.weights.values)
        entries = np.flatnonzero(self.weights.values == best[self.weights.columns])
        examples = np.full(len(self.keys), len(self.starts))
        np.minimum.at(examples, self.weights.columns[entries], entries)
        return examples


def learned(lists: Shortlists, share: float, chances: Chances) -> Matrix:
    """A keyword's weight is the model's chance that an author would list it as a key term."""
    terms = lists.phrases.totals[lists.codes].sum(axis=1)
    quotas = np.clip(np.ceil(share * terms), FEWEST_KEYWORDS, MOST_KEYWORDS)
    weights = chances.of(lists)
    return _best(lists, weights, _in_order(lists.offsets, weights), quotas)


def plain(lists: Shortlists, share: float) -> Matrix:
    """OERScout's ranking of terms of up to three words: `count * log(N / records with it)`, scaled to unit length."""
    everything = Phrases.of(lists.tokens, Model.of([], []).table, most=4 * MOST_TOKENS, signals=LINKED + 1)
    lists = Shortlists(lists.tokens, everything, lists.codes, lists.words)
    signals = everything.signals[lists.entries]
    kept = np.flatnonzero((signals[:, WORDS] <= 3) & (signals[:, LINKED] == 0))
    owners = np.searchsorted(lists.offsets, kept, side="right") - 1
    pairs = owners << 32 | everything.terms[lists.entries[kept]]
    pairs, first, same = np.unique(pairs, return_index=True, return_inverse=True)
    rows, terms, size = pairs >> 32, pairs & 0xFFFFFFFF, len(lists.codes)
    weights = np.bincount(same, signals[kept, COUNT]) * np.log(size / np.bincount(terms)[terms])
    lengths = np.sqrt(np.bincount(rows, weights**2, size))
    quotas = np.ceil(share * np.bincount(rows, minlength=size) - 1e-9)
    scaled = np.full(len(lists.entries), -1, np.float32)
    scaled[kept[first]] = weights / np.where(lengths > 0, lengths, 1)[rows]
    order = np.lexsort((-scaled, np.repeat(np.arange(size), np.diff(lists.offsets))))
    return _best(lists, scaled, order, quotas)


def _best(lists: Shortlists, weights: Weights, order: Places, quotas: Floats) -> Matrix:
    """`order` lists each record's phrases from the weightiest. Ties go to the one that is higher on its list."""
    phrases, terms = lists.phrases, lists.phrases.terms[lists.entries]
    offsets, last_rows = np.zeros_like(lists.offsets), np.full(len(phrases.keys), -1, np.int32)
    _choose(lists.offsets, terms, weights, quotas, order, offsets, last_rows)
    listed = order[: offsets[-1]]
    terms, used = terms[listed], last_rows >= 0
    matrix = Sparse(offsets, (np.cumsum(used, dtype=np.int32) - 1)[terms], weights[listed], int(used.sum()))
    spans = phrases.places[:, 1][lists.entries[listed]]
    return Matrix(lists.tokens, phrases.keys[used], matrix, lists.starts(listed), spans)


@kernel
def _choose(
    bounds: Places, terms: Ints, weights: Weights, quotas: Floats, order: Places, offsets: Places, last_rows: Ints
) -> None:
    """Move to the front of `order` each row's first `quotas[row]` entries that weigh 0 or more, each term once."""
    end = 0
    for row in range(len(quotas)):
        for place in range(bounds[row], bounds[row + 1]):
            entry = order[place]
            if end - offsets[row] >= quotas[row] or weights[entry] < 0:
                break
            if last_rows[terms[entry]] != row:
                last_rows[terms[entry]], order[end] = row, entry
                end += 1
        offsets[row + 1] = end


@kernel
def _in_order(bounds: Places, weights: Weights) -> Places:
    """Shortlists are sorted by counting, which has no branch to mispredict."""
    order = np.empty(len(weights), np.int64)
    for row in range(len(bounds) - 1):
        own = weights[bounds[row] : bounds[row + 1]]
        for place in range(len(own)):
            ahead = 0
            for other in range(len(own)):
                ahead += (own[other] > own[place]) | ((own[other] == own[place]) & (other < place))
            order[bounds[row] + ahead] = bounds[row] + place
    return order
