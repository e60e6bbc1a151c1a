"""What the field types whose values are numbers have in common."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from kinpath.errors import BadInput
from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.similarity.fields.base import Column, Field
from kinpath.queries.similarity.fields.values import Points
from kinpath.queries.similarity.options import Options, Tuning

_RESCALINGS = (1 / 8, 1 / 4, 1 / 2, 2)
_CURVES = (0.25, 0.5, 1)


class PointColumn[Kind: Field[Points]](Column[Kind, Points]):
    """Similarity is `max(0, 1 - distance / scale)`, and 1 if the scale is zero. A `curve` is the ratio's power."""

    tunable: ClassVar[tuple[str, ...]] = ("scale", "curve")

    @property
    def scale(self) -> float:
        raise NotImplementedError

    def fallen(self, distances: Floats, options: Options) -> Floats:
        """The similarity at each of `distances`."""
        tuning = options.tuning_of(self.name)
        ratios = np.minimum(distances / (tuning.scale or self.scale or math.inf), 1.0)
        return 1.0 - (ratios**tuning.curve if tuning.curve else ratios)

    def scale_said(self, options: Options, unit: str = "") -> str:
        tuning = options.tuning_of(self.name)
        curve = f" with a curve of {tuning.curve:g}" if tuning.curve else ""
        return f"on a scale of {tuning.scale or self.scale:g}{unit}{curve}"

    def tunings(self, now: Tuning) -> list[Tuning]:
        if not (self.tunable and self.scale):
            return []
        scales = [two_figures((now.scale or self.scale) * factor) for factor in _RESCALINGS]
        rescaled = [replace(now, scale=scale) for scale in scales if 0 < scale < math.inf]
        return rescaled + [replace(now, curve=curve) for curve in _CURVES if curve != (now.curve or 1)]

    def distances(self, point: Floats, axes: Floats) -> Floats:
        """How far each column of `axes` is from `point`, in the field's own unit."""
        raise NotImplementedError

    def distance(self, query: int, code: int) -> float:
        return float(self.distances(self.values.axes[:, query], self.values.axes[:, code : code + 1])[0])

    def compare(self, query: int, options: Options) -> Floats:
        return self.fallen(self.distances(self.values.axes[:, query], self.values.axes), options)

    def point(self, value: object) -> Floats:
        column, code = self.with_typed(value)
        if not column.values.known[code]:
            raise BadInput(f"{value!r} counts as missing in the field {self.name!r}. Filter with `has` instead.")
        return column.values.axes[:, code]

    def equal_to(self, values: Sequence[object]) -> Mask:
        found = np.zeros_like(self.values.known)
        for value in values:
            found |= (self.values.axes == self.point(value)[:, None]).all(axis=0)
        return found

    def near(self, value: object, within: float) -> Mask:
        return self.distances(self.point(value), self.values.axes) <= within

    def groups(self) -> tuple[Ints, Ints]:
        known = self.values.known
        members = np.unique(self.values.axes[:, known], axis=1, return_inverse=True)[1]
        return np.concatenate([[0], np.cumsum(known)]).astype(np.int32), members.ravel().astype(np.int32)


def round_step(width: float, bands: int) -> float:
    """The least of 1, 2, 5, 10, 20... (or 0.1, 0.2...) that covers `width` in at most `bands` aligned steps."""
    rough = width / max(bands - 1, 1)
    power = 10.0 ** math.floor(math.log10(rough)) if rough > 0 else 1.0
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)


def two_figures(number: Any) -> float:
    return float(f"{number:.2g}")
