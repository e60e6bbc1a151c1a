"""What the rest of a collection says about each phrase on a record's shortlist."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinpath.kernels import Floats, Ints, kernel
from kinpath.queries.topics.habits import HABITS, USES, habits
from kinpath.queries.topics.phrases import Phrases, Weights
from kinpath.queries.topics.signals import COUNT, IN_HEADING, IN_TITLE, NAMED
from kinpath.queries.topics.tokens import Bytes, Places, Tokens
from kinpath.queries.topics.words import Sparse

_LISTS, _CHANCES, _USES, _TITLED, _NAMED, _SUMS = range(6)
_OF_TERM, _OF_STEM = 13, HABITS + 1
_LOGS = np.log2(np.arange(1, 257))
_WHOLE = 1e-4
"""Adding this keeps a value that should be whole from falling either way with the order of a sum."""


@dataclass(frozen=True, eq=False)
class Shortlists:
    """The shortlisted phrases of the records whose texts are the rows of `codes`, record by record."""

    tokens: Tokens
    phrases: Phrases
    codes: Ints
    words: Sparse

    @cached_property
    def _listed(self) -> tuple[Places, Places]:
        lists = Sparse(self.phrases.offsets, np.empty(0, np.int32), self.phrases.promise, 0)
        return lists.entries(self.codes.ravel())

    @property
    def entries(self) -> Places:
        """Each one's place in `phrases`."""
        return self._listed[1]

    @cached_property
    def offsets(self) -> Places:
        """Where each record's begin."""
        return np.concatenate([[0], np.cumsum(np.diff(self.phrases.offsets)[self.codes].sum(axis=1))])

    def texts(self, listed: Places | slice) -> Ints:
        """The text that each of these is from."""
        return self.codes.ravel()[self._listed[0][listed]]

    def starts(self, listed: Places | slice) -> Places:
        """Where each of these is written, in the stream of tokens."""
        starts: Places = self.tokens.offsets[self.texts(listed)] + self.phrases.places[:, 0][self.entries[listed]]
        return starts

    @cached_property
    def _rarity(self) -> Floats:
        """By the number of records."""
        rarity: Floats = 16 * np.log2((len(self.codes) + 1) / np.maximum(np.arange(self.codes.size + 1), 1))
        return rarity

    @cached_property
    def _of_spellings(self) -> Bytes:
        """What is known of each one's stem. Only the texts that are not exactly one record's are read again."""
        times = np.bincount(self.codes.ravel(), minlength=len(self.phrases.totals)).astype(np.int32)
        (keys, stems), records = self.tokens.stems, self.words.column_sizes
        used = [np.bincount(stems, it, len(keys)) for it in (self.phrases.habits + habits(self.tokens, times - 1)).T]
        shares = [255 * each / (used[USES] + 2) for each in used[USES + 1 :]]
        found = np.stack([self._rarity[records], 32 * np.log2(1 + used[USES] / np.maximum(records, 1)), *shares], 1)
        known: Bytes = np.clip(found + _WHOLE, 0, 255).astype(np.uint8)[stems]
        return known

    @cached_property
    def _of_terms(self) -> Floats:
        """Sums over all the lists that each term is on."""
        phrases = self.phrases
        return _sums(self.entries, phrases.terms, phrases.signals, phrases.promise, len(phrases.keys))

    def evidence(self, part: slice) -> Bytes:
        """A row for each phrase in `part` of the lists. The model reads it after the phrase's own signals."""
        phrases, entries = self.phrases, self.entries[part]
        where = entries, entries - phrases.offsets[self.texts(part)], self.starts(part), self.tokens.stream
        own = phrases.terms, phrases.places, phrases.signals, phrases.promise
        return _evidence(*where, *own, self._of_terms, self._of_spellings, self._rarity)


@kernel
def _own(signals: Bytes, promise: Weights, entry: int) -> tuple[float, float, float, float, float]:
    """What one entry adds to each of its term's sums."""
    titled = (signals[entry, IN_TITLE] > 0) | (signals[entry, IN_HEADING] > 0)
    chance = 1 / (1 + np.exp(-np.float64(promise[entry])))
    return 1.0, chance, 1.0 * signals[entry, COUNT], 1.0 * titled, 1.0 * (signals[entry, NAMED] > 0)


@kernel
def _sums(entries: Places, terms: Ints, signals: Bytes, promise: Weights, count: int) -> Floats:
    sums = np.zeros((count, _SUMS))
    for entry in entries:
        own = _own(signals, promise, entry)
        for each in range(_SUMS):
            sums[terms[entry], each] += own[each]
    return sums


@kernel
def _evidence(
    entries: Places,
    ranks: Places,
    starts: Places,
    stream: Ints,
    terms: Ints,
    places: Ints,
    signals: Bytes,
    promise: Weights,
    sums: Floats,
    of_spellings: Bytes,
    rarities: Floats,
) -> Bytes:
    found = np.empty((len(entries), _OF_TERM + 2 * _OF_STEM), np.uint8)
    for at, entry in enumerate(entries):
        _, chance, count, titled, named = _own(signals, promise, entry)
        term, first, last = terms[entry], stream[starts[at]], stream[starts[at] + places[entry, 1] - 1]
        lists, chances = sums[term, _LISTS] - 1, max(sums[term, _CHANCES] - chance, 0)
        rarity, one, other = rarities[int(lists) + 1], of_spellings[first, 0], of_spellings[last, 0]
        values = (
            160.0 + 16.0 * promise[entry],
            1.0 * ranks[at],
            rarities[0],
            lists,
            rarity,
            255 * chance / (chance + chances + 1e-6),
            255 * count / sums[term, _USES],
            255 * chances / (lists + 1),
            sums[term, _TITLED] - titled,
            sums[term, _NAMED] - named,
            1.0 * max(one, other),
            1.0 * min(one, other),
            _LOGS[int(count)] * rarity / 4,
        )
        for column in range(_OF_TERM):
            found[at, column] = int(min(max(values[column] + _WHOLE, 0), 255))
        for column in range(_OF_STEM):
            found[at, _OF_TERM + column] = of_spellings[first, column]
            found[at, _OF_TERM + _OF_STEM + column] = of_spellings[last, column]
    return found
