"""The fixed model that tells how likely a phrase is to be a keyword. `benchmarks/keyword_model.py` fits it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kinpath.kernels import Ints, kernel
from kinpath.queries.topics.phrases import Weights
from kinpath.queries.topics.signals import SIGNALS
from kinpath.queries.topics.tokens import Bytes

FILE = Path(__file__).with_name("keyword_model.json")
DEPTH = 5
_BLOCK = 1_088
"""Not a power of two, or the rows of a block would compete for the same lines of the cache."""


@dataclass(frozen=True, eq=False)
class Model:
    table: Weights
    """What each value of each signal adds to a phrase's promise, which decides the shortlist."""
    signals: Ints
    thresholds: Bytes
    leaves: Weights
    """Boosted trees, each complete and laid out as a heap. A value above a node's threshold goes right."""

    @staticmethod
    def of(steps: list[tuple[int, int, float]], trees: list[tuple[list[int], list[int], list[float]]]) -> Model:
        """Each step adds its weight to the promise of a phrase whose signal is at least its value."""
        table = np.zeros((SIGNALS, 256), np.float32)
        for signal, value, weight in steps:
            table[signal, value:] += weight
        signals, thresholds, leaves = zip(*trees, strict=True) if trees else ((), (), ())
        return Model(table, np.array(signals, np.int32), np.array(thresholds, np.uint8), np.array(leaves, np.float32))

    def log_odds(self, evidence: Bytes) -> Weights:
        return _sum_of_trees(evidence, self.signals, self.thresholds, self.leaves)


@cache
def fitted() -> Model:
    stored = json.loads(FILE.read_text())
    return Model.of(stored["steps"], stored["trees"])


@kernel
def _sum_of_trees(evidence: Bytes, signals: Ints, thresholds: Bytes, leaves: Weights) -> Weights:
    """A block of rows is put to every question of a level at once, which the processor does dozens at a time."""
    sums = np.zeros(len(evidence), np.float32)
    block = np.zeros((evidence.shape[1], _BLOCK), np.uint8)
    nodes, turns = np.empty(_BLOCK, np.uint8), np.empty(_BLOCK, np.uint8)
    for first in range(0, len(evidence), _BLOCK):
        rows, totals = evidence[first : first + _BLOCK], sums[first : first + _BLOCK]
        for row in range(len(rows)):
            for signal in range(len(block)):
                block[signal, row] = rows[row, signal]
        for tree in range(len(leaves)):
            nodes[:] = 0
            for level in range(DEPTH):
                turns[:] = 0
                for place in range(1 << level):
                    node, here = (1 << level) - 1 + place, np.uint8(place)
                    asked, limit = np.uint32(signals[tree, node]), thresholds[tree, node]
                    if limit < 255:
                        for row in range(len(nodes)):
                            turns[row] |= np.uint8((nodes[row] == here) & (block[asked, row] > limit))
                for row in range(len(nodes)):
                    nodes[row] = 2 * nodes[row] + turns[row]
            for row in range(len(rows)):
                totals[row] += leaves[tree, nodes[row]]
    return sums
