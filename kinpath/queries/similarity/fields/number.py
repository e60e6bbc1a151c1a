"""`number`: 1 - |a - b| / range, never below 0 (Gower 1971).

The range is the declared one, which values are clamped to, or else the collection's own: from 1,000 values up, its
1st to 99th percentile, since one outlier would otherwise make every other pair look alike. A zero range gives 1.
"""

import math
from dataclasses import replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import polars as pl
import pydantic

from kinpath.kernels import Floats, Ints, Mask
from kinpath.numerals import Mark, read_numbers, settle_decimal
from kinpath.queries.similarity.fields.base import CellOf, ColumnType, Field
from kinpath.queries.similarity.fields.points import PointColumn, round_step
from kinpath.queries.similarity.fields.values import Points
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FacetValue, FieldValue, Reason

ENOUGH_TO_TRIM = 1_000


class NumberField(Field[Points]):
    type: Literal["number"] = "number"
    range: tuple[pydantic.FiniteFloat, pydantic.FiniteFloat] | None = None
    decimal: Mark | None = None

    @pydantic.model_validator(mode="after")
    def _ascending(self) -> Self:
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("range must be [least, most]")
        return self

    def typed(self, value: object) -> str | None:
        if isinstance(value, float):
            return (
                None if math.isnan(value) else repr(float(value)).removesuffix(".0").replace(".", self.decimal or ".")
            )
        return super().typed(value)

    def settled(self, cells: pl.Series, decimal_hint: Mark | None = None) -> Self:
        decimal = self.decimal or settle_decimal(self.cleaned(cells), hint=decimal_hint)
        return self.model_copy(update={"decimal": decimal})

    def _read(self, cells: pl.Series) -> Points:
        return Points.of(read_numbers(cells, self.decimal or "."))

    def _problem(self, cell: str) -> str:
        return "it is not a number."

    def _column_type(self) -> ColumnType[Points]:
        return NumberColumn


class LineColumn[Kind: Field[Points]](PointColumn[Kind]):
    """Values that lie along one line."""

    def distances(self, point: Floats, axes: Floats) -> Floats:
        distances: Floats = np.abs(axes[0] - point[0])
        return distances

    def between(self, least: object, most: object) -> Mask:
        numbers = self.values.axes[0]
        low = -math.inf if least is None else self.point(least)[0]
        high = math.inf if most is None else self.point(most)[0]
        inside: Mask = (numbers >= low) & (numbers <= high)
        return inside

    def spell(self, number: float) -> str:
        raise NotImplementedError

    def facet(self, counts: Ints, first: int, cell_of: CellOf) -> list[FacetValue]:
        live = self.values.known & (counts > 0)
        numbers, places = np.unique(self.values.axes[0, live], return_inverse=True)
        totals = np.bincount(places, counts[live]).astype(np.int64)
        starts = np.arange(len(numbers))
        if len(numbers) > first:
            # Bands are sized for the bulk of the values; outliers join the band at their end.
            low, high = numbers[np.searchsorted(np.cumsum(totals), np.array([0.01, 0.99]) * totals.sum())]
            bands = np.floor(np.clip(numbers, low, high) / round_step(high - low, first))
            starts = np.unique(bands, return_index=True)[1][:first]
        facet = []
        for start, end in zip(starts, [*starts[1:], len(numbers)], strict=False):
            least, most, count = self.spell(numbers[start]), self.spell(numbers[end - 1]), int(totals[start:end].sum())
            if least == most:
                facet.append(FacetValue(least, count, value=least))
            else:
                facet.append(FacetValue(f"{least} to {most}", count, min=least, max=most))
        return facet


class NumberColumn(LineColumn[NumberField]):
    @cached_property
    def scale(self) -> float:
        if self.field.range:
            return self.field.range[1] - self.field.range[0]
        numbers = self.values.axes[0][self.codes]
        numbers = numbers[~np.isnan(numbers)]
        if len(numbers) >= ENOUGH_TO_TRIM and (trimmed := np.ptp(np.percentile(numbers, [1, 99]))):
            return float(trimmed)
        return float(np.ptp(numbers)) if len(numbers) else 0.0

    @cached_property
    def _clamped(self) -> Floats:
        return np.clip(self.values.axes, *self.field.range) if self.field.range else self.values.axes

    def compare(self, query: int, options: Options) -> Floats:
        return self.fallen(self.distances(self._clamped[:, query], self._clamped), options)

    def spell(self, number: float) -> str:
        return self.field.typed(float(number)) or ""

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        mine, theirs = self.values.axes[0, [query, code]]
        if mine == theirs:
            return Reason(f"Both are {mine:.10g}.")
        within = "{:g} to {:g}".format(*self.field.range) if self.field.range else f"{self.scale:.6g}"
        clamped = " Values outside it count as its ends." * any(self._clamped[0, [query, code]] != (mine, theirs))
        tuned = f", {self.scale_said(options)}" if options.tuning_of(self.name).given() else ""
        ranged = f", in a range of {within}" if clamped or not tuned else ""
        return Reason(f"{mine:.10g} against {theirs:.10g}{tuned}{ranged}.{clamped}")

    def describe(self, code: int, cell: str | None) -> FieldValue:
        value = super().describe(code, cell)
        return replace(value, number=float(self.values.axes[0, code])) if value.known else value
