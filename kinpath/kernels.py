"""What every compiled loop shares: one way to compile it, and names for its arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]


def rows_of(mask: Mask) -> Ints:
    return np.flatnonzero(mask).astype(np.int32)


def spread(starts: Ints, sizes: Ints) -> Ints:
    """`sizes[0]` numbers from `starts[0]`, then `sizes[1]` from `starts[1]`, and so on."""
    found: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return found.astype(np.int32)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` once per installation, to run without the GIL. No fastmath: NaN means missing."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@contextmanager
def on_first_compile(call: Callable[[], object]) -> Iterator[None]:
    """Call `call` once if, within the block, a kernel is not on disk and so has to be compiled."""
    waiting = [call]

    class Listener(event.Listener):
        def on_start(self, started: object) -> None:
            while waiting:
                waiting.pop()()

        def on_end(self, ended: object) -> None:
            """Nothing to add."""

    with event.install_listener("numba:compile", Listener()):
        yield
