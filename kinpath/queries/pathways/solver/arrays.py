"""A problem and its best pathway so far, as the compiled searches see them."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numba
import numpy as np

from kinpath.kernels import Floats, Mask
from kinpath.queries.pathways.solver.problem import Indices, Problem, Steps

Search = Iterator[int]
"""A search that pauses often, giving the work that it did since the last pause: about one unit a nanosecond."""

EARLIER, NEEDED, LATER = range(3)
"""What a partner is to an action: earlier if taken, earlier and taken, or later if taken."""

NONE, ZERO, FALSE = cast("tuple[int, int, bool]", (np.int64(-1), np.int64(0), np.False_))
"""For a value that a kernel passes on. Numba would compile the callee once more for the literal -1, 0 or False."""


def _compiled[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    options |= {"_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True}
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def lean_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that allocates nothing, so that its many arrays are passed on without counting references."""
    return _compiled(function)


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """A lean kernel that only other kernels call. Having no Python wrapper halves the time to compile it."""
    return _compiled(function, no_cpython_wrapper=True)


def part[Function: Callable[..., Any]](function: Function) -> Function:
    """A piece of one kernel, compiled in its place. An inner kernel is compiled again with each kernel above it."""
    return _compiled(function, inline="always")


class Model(NamedTuple):
    """See `Problem`. Here relevance may be scaled, and `reach` is finite."""

    relevance: Floats
    distance: Floats
    first: Floats
    last: Floats
    reach: float
    required: Mask
    offsets: Indices
    row: Indices
    amount: Floats
    most: Floats
    pair_offsets: Indices
    partner: Indices
    relation: Indices


class Best(NamedTuple):
    steps: Indices
    size: Indices
    marks: Floats
    """The relevance of `steps`; what a better pathway must reach; and a number that divides every relevance, or 0."""


WORTH, TO_BEAT, GRAIN = range(3)


def model_of(problem: Problem, scale: float = 1.0) -> Model:
    earlier, later, needed = problem.pairs.T
    owner = np.concatenate([later, earlier])
    by_owner = np.argsort(owner, kind="stable")
    return Model(
        problem.relevance / scale,
        read_only(problem.distance),
        problem.first,
        problem.last,
        min(problem.reach, 1e300),
        problem.required,
        problem.offsets,
        problem.row,
        problem.amount,
        problem.most,
        np.searchsorted(owner[by_owner], np.arange(problem.size + 1)),
        np.concatenate([earlier, later])[by_owner],
        np.concatenate([needed, np.full(len(needed), LATER)])[by_owner],
    )


def read_only(matrix: Floats) -> Floats:
    """Callers' matrices may be writable or not. One kind means one compilation, and no copy."""
    view = np.ascontiguousarray(matrix).view()
    view.flags.writeable = False
    return view


def no_best(size: int, grain: float = 0.0) -> Best:
    return Best(np.zeros(size, np.int64), np.zeros(1, np.int64), np.array([-math.inf, -1e-9, grain]))


def grain_of(relevance: Floats) -> float:
    """A round number, or the least relevance, that divides every relevance; or 0. A better pathway gains that much."""
    positive = relevance[relevance > 0]
    if not len(positive):
        return 1.0  # so that the first pathway found ends the search
    top = positive.max()
    units = [unit for unit in (positive.min(), 1, 0.1, 0.01, 0.001) if top * 1e-6 < unit <= top]
    dividing = (unit for unit in units if np.abs(positive - unit * np.rint(positive / unit)).max() < unit * 1e-10)
    return float(max(dividing, default=0))


def steps_of(best: Best) -> Steps:
    return tuple(best.steps[: best.size[0]].tolist())


def offer(best: Best, model: Model, steps: Sequence[int]) -> None:
    """Keep a valid pathway if it is better."""
    if steps and (worth := float(model.relevance[list(steps)].sum())) > best.marks[WORTH]:
        record(best, np.array(steps), len(steps), worth)


@lean_kernel
def record(best: Best, steps: Indices, size: int, worth: float) -> None:
    for place in range(size):
        best.steps[place] = steps[place]
    best.size[0] = size
    best.marks[WORTH] = worth
    best.marks[TO_BEAT] = worth + max(worth * 1e-10 + 1e-300, best.marks[GRAIN] * 0.999)


@lean_kernel
def survey(distance: Floats, nearest: Floats) -> float:
    """Fill in each action's shortest move to another, and return the longest finite move."""
    longest = 0.0
    for a in range(len(nearest)):
        shortest = math.inf
        for b in range(len(nearest)):
            move = distance[a, b]
            if move < shortest and a != b:
                shortest = move
            if longest < move < math.inf:
                longest = move
        nearest[a] = shortest
    return longest
