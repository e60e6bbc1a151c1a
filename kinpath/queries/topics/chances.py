"""The model's verdict on each shortlisted phrase. An edit changes the evidence for few, so the rest are remembered."""

import threading

import numpy as np

from kinpath.kernels import kernel
from kinpath.queries.topics.evidence import Shortlists
from kinpath.queries.topics.model import fitted
from kinpath.queries.topics.phrases import Weights
from kinpath.queries.topics.signals import EMPHASISED, LONGER, MULTIPLIER
from kinpath.queries.topics.tokens import Bytes, Keys

EMPHASIS = 1.5
"""What an author's bold or stressed type adds to a phrase's log-odds. It is set, not fitted."""
FRAGMENT = 1.0
"""What a phrase loses if it only ever occurs inside a longer one."""
_AT_ONCE = 50_000


class Chances:
    """By entry of some `Phrases`, the last verdict with a hash of all that it was reached on."""

    def __init__(self) -> None:
        self._grounds, self._chances = np.empty(0, np.uint64), np.empty(0, np.float32)
        self._lock = threading.Lock()

    def of(self, lists: Shortlists) -> Weights:
        """For each phrase of `lists`, the chance that an author would list it as a key term."""
        phrases = lists.phrases
        with self._lock:
            room = 0, max(len(phrases.terms) - len(self._grounds), 0)
            self._grounds, self._chances = np.pad(self._grounds, room), np.pad(self._chances, room)
            for start in range(0, len(lists.entries), _AT_ONCE):
                part = slice(start, start + _AT_ONCE)
                entries, texts, evidence = lists.entries[part], lists.texts(part), lists.evidence(part)
                grounds = _hashed(phrases.serials[texts], (entries - phrases.offsets[texts]).view(np.uint64), evidence)
                stale = np.flatnonzero(grounds != self._grounds[entries])
                signals = phrases.signals.take(entries[stale], axis=0)
                odds = fitted().log_odds(np.hstack([signals, evidence.take(stale, axis=0)])).astype(np.float64)
                odds += EMPHASIS * (signals[:, EMPHASISED] > 0) - FRAGMENT * (signals[:, LONGER] == 255)
                self._chances[entries[stale]], self._grounds[entries[stale]] = 1 / (1 + np.exp(-odds)), grounds[stale]
            return self._chances[lists.entries]


@kernel
def _hashed(texts: Keys, ranks: Keys, evidence: Bytes) -> Keys:
    """The text and the rank on its list stand for the phrase's own signals."""
    hashes = texts * MULTIPLIER + ranks
    for row in range(len(hashes)):
        mixed = hashes[row]
        for first in range(0, evidence.shape[1], 8):
            word = np.uint64(0)
            for column in range(first, min(first + 8, evidence.shape[1])):
                word = word << np.uint64(8) | np.uint64(evidence[row, column])
            mixed *= MULTIPLIER
            mixed = mixed ^ mixed >> np.uint64(32) ^ word
        hashes[row] = mixed
    return hashes
