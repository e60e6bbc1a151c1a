"""The metrics that ask only whether episodes are equal, each from one query of n episodes to every timeline, of m.

`LEVENSHTEIN` is 1 - edit distance / max(n, m). The formulas of the rest, which are as in Van Labeke, Poulovassilis and
Magoulas (2008), are beside their code. An episode of class 0 does not count, and a timeline with no other is left as
it was found, at NaN.
"""

import numpy as np

from kinpath.kernels import Floats, Ints, kernel
from kinpath.queries.timelines.lanes import WIDTH
from kinpath.queries.timelines.options import Metric
from kinpath.queries.timelines.packed import Packed

_BAGS = (Metric.MATCHING, Metric.EUCLIDEAN, Metric.BLOCK, Metric.JACCARD, Metric.COSINE, Metric.DICE, Metric.OVERLAP)
_BITS = 31
"""The query's episodes in one word. The last bit says whether a token counts."""


def by_equality(metric: Metric, packed: Packed, classes: Ints, mine: Ints, found: Floats) -> None:
    """`mine` is the query, as `classes`."""
    size = max(int(classes.max()), int(mine.max())) + 1
    if metric is Metric.LEVENSHTEIN:
        words, bits = np.divmod(np.arange(len(mine)), _BITS)
        masks = np.full((words[-1] + 1, size), 1 << _BITS, np.uint32)
        masks[:, 0] = 0
        np.bitwise_or.at(masks, (words, mine), (1 << bits).astype(np.uint32))
        lanes = packed.lanes
        _levenshtein(lanes.tokens, lanes.tiles, lanes.codes, masks.take(classes, axis=1), len(mine), found)
    elif metric is Metric.JARO:
        _jaro(packed.offsets, packed.tokens, classes, mine, size, found)
    else:
        counts = np.bincount(mine, minlength=size).astype(np.int32)
        _bags(packed.offsets, packed.tokens, classes, counts, _BAGS.index(metric), found)


@kernel
def equals_among(mine: Ints, concepts: Ints, classes: Ints, unused: int) -> Ints:
    found = np.empty(mine.shape[1], np.int32)
    for i in range(len(found)):
        found[i] = unused + i
        category, primary, secondary = mine[0, i], mine[1, i], mine[2, i]
        for token in range(len(classes)):
            if (concepts[0, token] == category) & (concepts[1, token] == primary) & (concepts[2, token] == secondary):
                slot = 3
                while slot < len(mine) and concepts[slot, token] == mine[slot, i]:
                    slot += 1
                if slot == len(mine):
                    found[i] = classes[token]
                    break
    return found


@kernel
def _levenshtein(tokens: Ints, tiles: Ints, codes: Ints, masks: Ints, n: int, found: Floats) -> None:
    """Myers's bit-parallel edit distance (1999), a word of the query at a time, with carries from word to word."""
    word = np.uint32
    rising, falling = np.empty((len(masks), WIDTH), np.uint32), np.empty((len(masks), WIDTH), np.uint32)
    carried_up, carried_down = np.empty(WIDTH, np.uint32), np.empty(WIDTH, np.uint32)
    equal, distances, lengths = np.empty(WIDTH, np.uint32), np.empty(WIDTH, np.uint32), np.empty(WIDTH, np.uint32)
    for tile in range(len(tiles)):
        first, width, length, at = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2], tiles[tile, 3]
        rising[:] = 0xFFFFFFFF
        falling[:] = 0
        distances[:] = n
        lengths[:] = 0
        for j in range(length):
            theirs = tokens[at + j * width : at + (j + 1) * width]
            carried_up[:] = 1
            carried_down[:] = 0
            for part in range(len(masks)):
                mask, rises, falls = masks[part], rising[part], falling[part]
                last = word(min(_BITS, n - part * _BITS) - 1) & word(31)
                for lane in range(width):
                    equal[lane] = mask[word(theirs[lane])]
                for lane in range(width):
                    same, rise, fall = equal[lane], rises[lane], falls[lane]
                    counts = word(-word(same >> word(_BITS)))
                    either = word(same | fall)
                    same = word(same | carried_down[lane])
                    level = word(word(word(word(same & rise) + rise) ^ rise) | same)
                    up, down = word(fall | ~word(level | rise)), word(rise & level)
                    out_up, out_down = (
                        word(word(up & counts) >> last) & word(1),
                        word(word(down & counts) >> last) & word(1),
                    )
                    up, down = word(word(up + up) | carried_up[lane]), word(word(down + down) | carried_down[lane])
                    rises[lane] = word((down | ~word(either | up)) & counts) | word(rise & ~counts)
                    falls[lane] = word(up & either & counts) | word(fall & ~counts)
                    carried_up[lane], carried_down[lane] = out_up, out_down
            for lane in range(width):
                distances[lane] += carried_up[lane] - carried_down[lane]
                lengths[lane] += equal[lane] >> word(_BITS)
        for lane in range(width):
            if lengths[lane]:
                longer: int = max(n, np.int32(lengths[lane]))  # type: ignore[assignment]
                found[word(codes[first + lane])] = 1 - np.int32(distances[lane]) / longer


@kernel
def _bags(offsets: Ints, tokens: Ints, classes: Ints, mine: Ints, metric: int, found: Floats) -> None:
    """The metrics that ignore order, in the order of `_BAGS`. `mine` and `theirs` count each class."""
    n = my_distinct = my_squares = 0
    for count in mine:
        n, my_distinct, my_squares = n + count, my_distinct + (count > 0), my_squares + count * count
    theirs = np.zeros(len(mine), np.int32)
    for code in range(len(found)):
        begin, end = np.uint32(offsets[code]), np.uint32(offsets[code + 1])
        distinct = shared = total = 0
        for place in range(begin, end):
            kind = np.uint32(classes[np.uint32(tokens[place])])
            seen, wanted = theirs[kind], mine[kind]
            theirs[kind] = seen + 1
            if metric == 0:
                total += wanted * (seen == 0)
            elif metric == 1:
                total += 2 * (seen - wanted) + 1
            elif metric == 2:
                total += seen < wanted
            else:
                distinct += seen == 0
                shared += (seen == 0) & (wanted > 0)
        dropped = theirs[0]
        for place in range(begin, end):
            theirs[np.uint32(classes[np.uint32(tokens[place])])] = 0
        m, distinct = offsets[code + 1] - offsets[code] - dropped, distinct - (dropped > 0)
        if not m:
            continue
        if metric == 0:  # my episodes, with repeats, that they have too, over max(n, m)
            found[code] = total / max(n, m)
        elif metric == 1:  # 1 - L2(u - v) / sqrt(n^2 + m^2)
            found[code] = 1 - np.sqrt((my_squares + total - dropped * dropped) / (n * n + m * m))
        elif metric == 2:  # 1 - L1(u - v) / (n + m)
            found[code] = 2 * total / (n + m)
        elif metric == 3:
            found[code] = shared / (my_distinct + distinct - shared)
        elif metric == 4:
            found[code] = shared / np.sqrt(my_distinct * distinct)
        elif metric == 5:
            found[code] = 2 * shared / (my_distinct + distinct)
        else:
            found[code] = shared / min(my_distinct, distinct)


@kernel
def _jaro(offsets: Ints, tokens: Ints, classes: Ints, mine: Ints, size: int, found: Floats) -> None:
    """(c/n + c/m + (c - t)/c) / 3, for c episodes in common and t half of those that are out of order.

    Position i takes the first unused equal episode at j, where i - h <= j < i + h and h = ceil(min(n, m) / 2). This is
    done in both directions, and the score is 0 if the two counts differ.
    """
    n, longest = len(mine), 0
    for code in range(len(found)):
        longest = max(longest, offsets[code + 1] - offsets[code])
    # Each class has a chain through my positions, which both directions follow as they go through theirs.
    heads, following = np.full(size, n, np.int32), np.empty(n + 1, np.int32)
    for i in range(n - 1, -1, -1):
        following[i], heads[mine[i]] = heads[mine[i]], i
    cursors = np.empty((size, 2), np.int32)
    kinds, places, their_common = (
        np.empty(longest + 1, np.int32),
        np.empty(longest + 1, np.int32),
        np.empty(n, np.int32),
    )
    my_places = np.empty(n, np.int32)
    for code in range(len(found)):
        m = shared = 0
        for place in range(np.uint32(offsets[code]), np.uint32(offsets[code + 1])):
            kind = np.uint32(classes[np.uint32(tokens[place])])
            kinds[np.uint32(shared)], places[np.uint32(shared)] = kind, m
            shared += heads[kind] < n
            m += kind != 0
        if not m:
            continue
        found[code], half = 0.0, (min(n, m) + 1) // 2
        for at in range(shared):
            cursors[np.uint32(kinds[at]), 0] = cursors[np.uint32(kinds[at]), 1] = heads[np.uint32(kinds[at])]
        forward = backward = 0
        for at in range(shared):
            kind, j = np.uint32(kinds[at]), places[at]
            i = cursors[kind, 0]
            while i < n and i + half <= j:
                i = following[i]
            if i < n and i - half <= j:
                slot = forward
                while slot and my_places[slot - 1] > i:
                    my_places[slot], slot = my_places[slot - 1], slot - 1
                my_places[slot], forward, i = i, forward + 1, following[i]
            cursors[kind, 0], i = i, cursors[kind, 1]
            while i < n and i < j - half:
                i = following[i]
            if i < n and i < j + half:
                their_common[backward], backward, i = kind, backward + 1, following[i]
            cursors[kind, 1] = i
        if forward and forward == backward:
            swapped = 0
            for at in range(forward):
                swapped += mine[my_places[at]] != their_common[at]
            found[code] = (forward / n + forward / m + (forward - swapped // 2) / forward) / 3
