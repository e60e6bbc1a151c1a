"""Which stems each record has, and how often: the term-document matrix, by row and by column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kinpath.kernels import Floats, Ints, Mask, kernel
from kinpath.queries.topics.phrases import Weights
from kinpath.queries.topics.tokens import KIND, Bytes, Places, Tokens
from kinpath.queries.topics.wordlists import COMMA, DEFINES, HEADING, LINE

TITLE_WEIGHT = 2
"""A word of the title counts as this many words of the text."""


@dataclass(frozen=True, eq=False)
class Sparse:
    """Row `r` has `columns[offsets[r]:offsets[r + 1]]`, with their `values`."""

    offsets: Places
    columns: Ints
    values: Weights
    width: int

    def span(self, row: int) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    @cached_property
    def sizes(self) -> Places:
        return np.diff(self.offsets)

    @cached_property
    def column_sizes(self) -> Places:
        return np.bincount(self.columns, minlength=self.width)

    @cached_property
    def transposed(self) -> Sparse:
        """Its rows list their columns in order."""
        offsets = np.concatenate([[0], np.cumsum(self.column_sizes)])
        return Sparse(offsets, *_transpose(self.offsets, self.columns, self.values, offsets), len(self.sizes))

    def row_sums(self, counted: Mask) -> Floats:
        """Over the columns that are `counted`."""
        return _row_sums(self.offsets, self.columns, self.values, counted)

    def entries(self, rows: Ints | Places) -> tuple[Places, Places]:
        """Each entry of each of `rows`: the row's place in `rows`, and the entry's place in `columns`."""
        sizes = self.sizes[rows]
        owners = np.repeat(np.arange(len(rows)), sizes)
        return owners, (self.offsets[rows] - (np.cumsum(sizes) - sizes))[owners] + np.arange(len(owners))


def count_words(tokens: Tokens, codes: Ints, weights: Weights, *, stop_words: bool) -> Sparse:
    """The stems of each row of `codes`, whose texts count `weights` times each. Stems are places in `tokens.stems`."""
    keys, stems = tokens.stems
    kinds = tokens.traits[:, KIND]
    counted = np.where(kinds < COMMA if stop_words else kinds <= DEFINES, stems, len(keys)).astype(np.uint32)
    room = int(np.diff(tokens.offsets)[codes].sum()) + 1
    offsets, columns, values = np.zeros(len(codes) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    _count(tokens.offsets, tokens.stream, tokens.traits, counted, len(keys), codes, weights, offsets, columns, values)
    return Sparse(offsets, columns[: offsets[-1]].copy(), values[: offsets[-1]].copy(), len(keys))


@kernel
def _count(
    bounds: Places,
    stream: Ints,
    traits: Bytes,
    stems: NDArray[np.uint32],
    uncounted: int,
    codes: Ints,
    weights: Weights,
    offsets: Places,
    columns: Ints,
    values: Weights,
) -> None:
    """Whether a word is new to its row cannot be predicted, so the inner loop has no branch."""
    tally = np.zeros(uncounted + 1, np.float32)
    tally[uncounted] = 1
    entries = 0
    for row in range(len(codes)):
        for part in range(len(weights)):
            text = stream[bounds[codes[row, part]] : bounds[codes[row, part] + 1]]
            title = 0
            if len(text) and traits[text[0], KIND] == HEADING:
                while title < len(text) and traits[text[title], KIND] != LINE:
                    title += 1
            for at in range(len(text)):
                stem = stems[np.uint32(text[at])]
                columns[np.uint64(entries)] = stem
                entries += tally[stem] == 0
                tally[stem] += np.float32(TITLE_WEIGHT) if at < title else weights[part]
        for entry in range(offsets[row], entries):
            values[entry], tally[columns[entry]] = tally[columns[entry]], 0
        offsets[row + 1] = entries


@kernel
def _row_sums(offsets: Places, columns: Ints, values: Weights, counted: Mask) -> Floats:
    sums = np.zeros(len(offsets) - 1)
    for row in range(len(sums)):
        total = 0.0
        for entry in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            total += values[entry] * counted[np.uint32(columns[entry])]
        sums[row] = total
    return sums


@kernel
def _transpose(offsets: Places, columns: Ints, values: Weights, starts: Places) -> tuple[Ints, Weights]:
    rows, moved, ahead = np.empty(len(columns), np.int32), np.empty(len(columns), np.float32), starts.copy()
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            rows[ahead[columns[entry]]], moved[ahead[columns[entry]]] = row, values[entry]
            ahead[columns[entry]] += 1
    return rows, moved
