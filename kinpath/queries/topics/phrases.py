"""The phrases of a text that might be its keywords, and the evidence for each that the text itself gives.

None of this depends on other texts, so it is worked out once for each text, when it is first read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kinpath.kernels import Ints, kernel
from kinpath.queries.topics.habits import habits
from kinpath.queries.topics.signals import KEY, MOST_WORDS, MULTIPLIER, NOTES, SIGNALS, SPAN, START, gather
from kinpath.queries.topics.tokens import Bytes, Keys, Places, Tokens

Weights = NDArray[np.float32]

MOST_TOKENS = 200_000
"""Keywords come from this many tokens at the start of a text, which is about 500 pages. Search reads all of it."""
_readings = count(1)


@dataclass(frozen=True, eq=False)
class Phrases:
    """The likeliest phrases of each text: those of `code` are the entries `offsets[code]:offsets[code + 1]`."""

    offsets: Places
    keys: Keys
    """The distinct phrases, in order."""
    terms: Ints
    """Each entry's place among `keys`."""
    places: Ints
    """For each entry: where its best spelling starts within its text, and how many tokens that takes."""
    signals: Bytes
    promise: Weights
    """The log-odds that an entry is a keyword, from its signals taken one at a time."""
    totals: Ints
    """How many distinct phrases each text has, listed here or not."""
    serials: Keys
    """For each text, a number that no other reading of a text has in this process."""
    habits: Ints
    """For each spelling of the tokens, its habits over all the texts."""

    @staticmethod
    def of(tokens: Tokens, table: Weights, *, most: int | None = None, signals: int = SIGNALS) -> Phrases:
        """`table[signal, value]` is what that value adds to a phrase's promise. The first `signals` are kept."""
        sizes = np.minimum(np.diff(tokens.offsets), MOST_TOKENS)
        room = np.minimum(sizes * MOST_WORDS, np.minimum(32 + sizes // 24, 128) if most is None else most)
        longest = int(sizes.max(initial=0)) * MOST_WORDS
        scratch, notes = np.empty((longest, SIGNALS), np.int32), np.empty((longest, NOTES), np.int64)
        keys, places = np.empty(room.sum(), np.int64), np.empty((room.sum(), 2), np.int32)
        kept, promise = np.empty((room.sum(), signals), np.uint8), np.empty(room.sum(), np.float32)
        offsets, totals = np.zeros(len(sizes) + 1, np.int64), np.zeros(len(sizes), np.int32)
        weighed = np.flatnonzero(table.any(axis=1)).astype(np.uint32)
        arguments = (tokens.offsets, tokens.stream, tokens.keys.view(np.int64), tokens.traits, table, weighed, room)
        _shortlist(*arguments, scratch, notes, offsets, totals, keys, places, kept, promise)
        end = offsets[-1]
        listed = *numbered(keys[:end].view(np.uint64)), places[:end], kept[:end], promise[:end]
        serials = np.arange(len(sizes), dtype=np.uint64) + np.uint64(next(_readings) << 32)
        return Phrases(offsets, *listed, totals, serials, habits(tokens, np.ones(len(sizes), np.int32)))

    @staticmethod
    def joined(parts: Sequence[Phrases]) -> Phrases:
        if len(parts) == 1:
            return parts[0]
        keys, places = numbered(np.concatenate([part.keys for part in parts]))
        renumbered = np.split(places, np.cumsum([len(part.keys) for part in parts[:-1]]))
        return Phrases(
            np.cumsum(np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])),
            keys,
            np.concatenate([new[part.terms] for new, part in zip(renumbered, parts, strict=True)]),
            *(
                np.concatenate([getattr(part, name) for part in parts])
                for name in ("places", "signals", "promise", "totals", "serials", "habits")
            ),
        )


def numbered(keys: Keys) -> tuple[Keys, Ints]:
    """The distinct `keys` in order, and the place of each key among them."""
    places = pl.Series(keys).rank("dense").to_numpy().astype(np.int32) - 1
    distinct = np.zeros(places.max(initial=-1) + 1, np.uint64)
    distinct[places] = keys
    return distinct, places


def phrase_key(words: Sequence[int]) -> int:
    key = 0
    for word in words:
        key = (key * int(MULTIPLIER) + word) % (1 << 64)
    return key


@kernel
def _shortlist(
    bounds: Places,
    stream: Ints,
    stems: Places,
    traits: Bytes,
    table: Weights,
    weighed: NDArray[np.uint32],
    room: Places,
    signals: Ints,
    notes: Places,
    offsets: Places,
    totals: Ints,
    keys: Places,
    places: Ints,
    kept: Bytes,
    promise: Weights,
) -> None:
    for code in range(len(room)):
        text = stream[bounds[code] : min(bounds[code + 1], bounds[code] + MOST_TOKENS)]
        found = totals[code] = gather(text, stems, traits, signals, notes)
        first = end = offsets[code]
        for phrase in range(found):  # an insertion sort, in which a place's first column holds the phrase for now
            odds = np.float32(0)
            for signal in weighed:
                odds += table[signal, np.uint32(min(signals[phrase, signal], 255))]
            if end < first + room[code]:
                end += 1
            elif odds <= promise[end - 1]:
                continue
            entry = end - 1
            while entry > first and promise[entry - 1] < odds:
                promise[entry], places[entry, 0] = promise[entry - 1], places[entry - 1, 0]
                entry -= 1
            promise[entry], places[entry, 0] = odds, phrase
        for entry in range(first, end):
            best = places[entry, 0]
            keys[entry], places[entry, 0], places[entry, 1] = notes[best, KEY], notes[best, START], notes[best, SPAN]
            for signal in range(kept.shape[1]):
                kept[entry, signal] = min(signals[best, signal], 255)
        offsets[code + 1] = end
