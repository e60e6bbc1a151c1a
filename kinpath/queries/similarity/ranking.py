"""Putting scored records in order: best first, ties by id, and then varied if that was asked for."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from kinpath.errors import BadInput, OverLimit, StaleCursor
from kinpath.kernels import Floats, Ints, Mask, kernel, rows_of
from kinpath.paging import GONE, Page, id_in
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter, column_named, passing
from kinpath.queries.similarity.matches import Match, matches_at
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.scoring import PRECISION, Scoring, checked_weights, score_record

DEFAULT_AT_MOST = 2
MOST_FOLDED_MATCHES = 400
"""Folding ranks the collection once more for each match, on earlier pages too, so it cannot go on for ever."""


def check_options(collection: Collection, options: Options) -> None:
    if options.weights is not None:
        checked_weights(collection, options.weights)
    if options.timeline is not None:
        options.timeline.check()
    tuned = [collection.column(each.field) for each in options.tuning or ()]
    for column, tuning in zip(tuned, options.tuning or (), strict=True):
        if tuned.count(column) > 1:
            raise BadInput(f"The field {column.name!r} is tuned twice. Give its settings together.")
        column.check(tuning)
    if options.vary_by is not None:
        column_named(collection, options.vary_by)
    if options.at_most is not None and (options.at_most < 1 or options.vary_by is None):
        raise BadInput("`at_most` must be 1 or more, and needs a field to vary by.")
    if options.fold is not None and not 0 < options.fold <= 1:
        raise BadInput(f"`fold` must be above 0 and at most 1, not {options.fold}.")


def rank(
    scoring: Scoring, *, where: Sequence[Filter], first: int, after: str | None, among: Mask | None = None
) -> Page[Match]:
    collection, options, scores = scoring.collection, scoring.options, scoring.scores
    eligible = scoring.candidates()
    last = None if after is None else collection.find(id_in(after))
    if after is not None and (last is None or not eligible[last]):
        raise StaleCursor(GONE)
    if among is not None:
        eligible &= among
    if where:
        eligible &= passing(collection, where)
    if options.vary_by is not None:
        column = column_named(collection, options.vary_by)
        most = min(options.at_most or DEFAULT_AT_MOST, len(collection))
        _keep_within_quota(eligible, _in_order(scores, rows_of(eligible)), column.codes, *column.groups(), most)
    total = int(np.count_nonzero(eligible))
    if options.fold is None:
        rows, folded = best(scores, eligible, first + 1, last), {}
    else:
        folded = dict(islice(_leaders(scoring, eligible, last), first))
        rows = np.array([*folded, *best(scores, eligible, 1, None)], np.int32)
    matches = matches_at(scoring, rows[:first], folded)
    return Page(matches, total, len(rows) > first, matches[-1].id if matches else None)


def best(scores: Floats, eligible: Mask, count: int, last: int | None) -> Ints:
    """The `count` best eligible rows that rank below the row `last`."""
    return _in_order(scores, _contenders(scores, eligible, count, -1 if last is None else last))[:count]


def _in_order(scores: Floats, rows: Ints) -> Ints:
    return rows[np.argsort(-np.rint(scores[rows] * PRECISION), kind="stable")]


def _leaders(scoring: Scoring, eligible: Mask, last: int | None) -> Iterator[tuple[int, Ints]]:
    """Each match after the row `last`, with the near-duplicates under it. They are struck from `eligible`."""
    assert scoring.options.fold is not None
    rounded = np.rint(scoring.scores * PRECISION)
    for _ in range(MOST_FOLDED_MATCHES):
        if not len(top := best(scoring.scores, eligible, 1, None)):
            return
        row = int(top[0])
        again = score_record(scoring.collection, row, scoring.options)
        alike = rows_of(eligible & again.candidates() & (again.scores >= scoring.options.fold - 1 / PRECISION))
        eligible[alike] = eligible[row] = False
        if last is None or (-rounded[row], row) > (-rounded[last], last):
            yield row, _in_order(scoring.scores, alike)
    raise OverLimit(f"Near-duplicates are folded for the best {MOST_FOLDED_MATCHES} matches only. Narrow the search.")


@kernel
def _contenders(scores: Floats, eligible: Mask, count: int, last: int) -> Ints:
    """In row order, the rows that were among the best `count` when they were met. The true best are among them."""
    ceiling = np.rint(scores[last] * PRECISION) if last >= 0 else np.inf
    heap = np.full(count, -1.0)  # the best rounded scores so far, the least of them first
    rows = np.empty(len(scores), np.int32)
    found = 0
    floor = -1.0
    for row in range(len(scores)):
        if scores[row] <= floor or not eligible[row]:
            continue
        score = np.rint(scores[row] * PRECISION)
        if score <= heap[0] or score > ceiling or (score == ceiling and row <= last):
            continue
        rows[found] = row
        found += 1
        hole, child = 0, 1
        while child < count:
            if child + 1 < count and heap[child + 1] < heap[child]:
                child += 1
            if heap[child] >= score:
                break
            heap[hole] = heap[child]
            hole, child = child, 2 * child + 1
        heap[hole] = score
        floor = (heap[0] + 0.25) / PRECISION
    return rows[:found]


@kernel
def _keep_within_quota(eligible: Mask, order: Ints, codes: Ints, offsets: Ints, members: Ints, most: int) -> None:
    """Strike each row that has a value which `most` better rows already have."""
    taken = np.zeros(members.max() + 1 if len(members) else 0, np.int32)
    for row in order:
        values = members[offsets[codes[row]] : offsets[codes[row] + 1]]
        for value in values:
            if taken[value] >= most:
                eligible[row] = False
        for value in values:
            taken[value] += eligible[row]
