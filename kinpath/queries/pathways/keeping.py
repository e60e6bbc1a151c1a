"""Handing fitted models from one revision to the next, for as long as what they read stays the same."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

_MOST_KEPT = 48


class Kept:
    """The latest value for each purpose. Purposes with equal inputs share a value."""

    def __init__(self) -> None:
        self._held: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()

    def get[Value](self, purpose: Hashable, inputs: object, make: Callable[[], Value]) -> Value:
        with self._lock:
            found: list[Value] = [value for known, value in self._held.values() if known == inputs]
        value = found[0] if found else make()
        with self._lock:
            self._held.pop(purpose, None)
            self._held[purpose] = inputs, value
            if len(self._held) > _MOST_KEPT:
                del self._held[next(iter(self._held))]
        return value


def digest(*arrays: np.ndarray) -> bytes:
    found = hashlib.sha256(repr([array.shape for array in arrays]).encode())
    for array in arrays:
        found.update(array.tobytes())
    return found.digest()
