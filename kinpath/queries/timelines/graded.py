"""The metrics with graded costs, each from one query of n episodes to every timeline, of m.

`NEEDLEMAN_WUNSCH` and `SEMANTIC` are 1 - the cost of the cheapest alignment / max(n, m). A timeline with no episode
that counts is left as it was found, at NaN.
"""

from typing import NamedTuple

import numpy as np

from kinpath.kernels import Floats, Ints, Mask, kernel
from kinpath.queries.timelines.lanes import BLOCK, WIDTH, Lanes, look_up


class Aligning(NamedTuple):
    gap: float
    duration_weight: float
    further_along: bool


def aligned(
    lanes: Lanes, likeness: Floats, counts: Mask, order: Ints, my_days: Ints, days: Ints, how: Aligning, found: Floats
) -> None:
    gains = np.zeros((-(-len(order) // BLOCK), len(counts), BLOCK))
    rows = np.arange(len(order))
    gains[rows // BLOCK, :, rows % BLOCK] = (likeness[order] + (2 * how.gap - 1)) * counts
    _aligned(lanes.tokens, lanes.tiles, lanes.codes, gains, counts.astype(np.float64), my_days, days, *how, found)


@kernel
def token_likeness(category: Floats, primary: Floats, secondary: Floats, filled: Ints, concepts: Ints) -> Floats:
    """category closeness * (1 + classification closeness) / 2, the latter a mean over the slots that mine fills."""
    likeness = np.empty((len(filled), concepts.shape[1]))
    for i in range(len(filled)):
        base, share = (0.5, 0.5 / filled[i]) if filled[i] else (1.0, 0.0)
        for token in range(concepts.shape[1]):
            classified = primary[i, concepts[1, token]] + secondary[i, concepts[2, token]]
            likeness[i, token] = category[i, concepts[0, token]] * (base + share * classified)
    return likeness


@kernel
def add_slot(likeness: Floats, category: Floats, closeness: Floats, filled: Ints, concepts: Ints, slot: int) -> None:
    """Add to `token_likeness` the share of one more slot."""
    for i in range(len(filled)):
        share = 0.5 / max(filled[i], 1)
        for token in range(concepts.shape[1]):
            likeness[i, token] += category[i, concepts[0, token]] * share * closeness[i, concepts[slot, token]]


@kernel
def _aligned(
    tokens: Ints,
    tiles: Ints,
    codes: Ints,
    gains: Floats,
    counts: Floats,
    my_days: Ints,
    days: Ints,
    gap: float,
    weight: float,
    further_along: bool,
    found: Floats,
) -> None:
    """The cheapest alignment costs gap * (n + m), less the most that pairing episodes can save.

    A pair saves two gaps less its own cost. An episode that does not count saves nothing, and so changes nothing.
    The query goes BLOCK rows at a time, padded with rows that save nothing either.
    """
    n, blocks = len(my_days), len(gains)
    saved, gained = np.zeros((blocks * BLOCK + 1) * WIDTH), np.empty((BLOCK + 1) * WIDTH)
    lengths, costs, whole = np.empty(WIDTH), np.empty(WIDTH), saved[-WIDTH:]
    every_one_counts = counts.min() > 0
    for tile in range(len(tiles)):
        first, width, length, at = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2], tiles[tile, 3]
        saved[:] = 0.0
        lengths[:] = 0.0
        costs[:] = gap * n
        for j in range(length):
            theirs = tokens[at + j * width :]
            gained[BLOCK * WIDTH :] = 0.0  # this last row carries the diagonal from one block to the next
            for block in range(blocks):
                table, rows = gains[block], saved[block * BLOCK * WIDTH :]
                for lane in range(0, width, BLOCK):
                    look_up(table, theirs, gained, lane)  # type: ignore[call-arg]  # Numba passes the first
                for row in range(min(BLOCK, n - block * BLOCK) if weight else 0):
                    gain, their_days, mine = gained[row * WIDTH :], days[at + j * width :], my_days[block * BLOCK + row]
                    for lane in range(width if mine else 0):
                        ratio = min(mine, their_days[lane]) / max(mine, their_days[lane])
                        lost = (gain[lane] + 1 - 2 * gap) * weight * (1 - ratio)
                        gain[lane] -= lost if (lost > 0) & (ratio > 0) else 0.0
                for lane in range(min(width, WIDTH)):
                    best, diagonal = rows[lane], gained[BLOCK * WIDTH + lane]
                    for row in range(BLOCK):
                        paired, diagonal = diagonal + gained[row * WIDTH + lane], rows[(row + 1) * WIDTH + lane]
                        paired = paired if paired > diagonal else diagonal
                        best = rows[(row + 1) * WIDTH + lane] = paired if paired > best else best
                    gained[BLOCK * WIDTH + lane] = diagonal
            if every_one_counts:
                lengths[:] = j + 1
            else:
                for lane in range(width):
                    lengths[lane] += counts[np.uint32(theirs[lane])]
            for lane in range(width if further_along else 0):
                costs[lane] = min(costs[lane], gap * (n + lengths[lane]) - whole[lane])
        for lane in range(width):
            m = lengths[lane]
            if m:
                share = costs[lane] / n if further_along else (gap * (n + m) - whole[lane]) / max(n, m)
                found[np.uint32(codes[first + lane])] = max(0.0, 1 - share)
