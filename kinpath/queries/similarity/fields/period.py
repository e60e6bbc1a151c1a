"""`period`: max(0, 1 - d / scale), where d is the mean of the years between the starts and between the ends.

The scale defaults to half the years that the middle 90% of the collection spans.
"""

import math
from dataclasses import replace
from typing import Literal, Self

import numpy as np
import polars as pl

from kinpath.dates import Period, UnreadableDate, read_period, settle_day_order
from kinpath.kernels import Floats, Ints, Mask
from kinpath.numerals import Mark
from kinpath.queries.similarity.fields.base import CellOf, ColumnType, Field, Positive
from kinpath.queries.similarity.fields.points import PointColumn, round_step, two_figures
from kinpath.queries.similarity.fields.values import Points, encode
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FacetValue, FieldValue, Reason

SCALE_WITHOUT_DATA = 50.0


class PeriodField(Field[Points]):
    type: Literal["period"] = "period"
    scale: Positive | None = None
    day_first: bool | None = None

    def typed(self, value: object) -> str | None:
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return f"{-int(value)} BC" if value < 0 else f"AD {int(value)}" if value < 1000 else str(int(value))
        return super().typed(value)

    def settled(self, cells: pl.Series, decimal_hint: Mark | None = None) -> Self:
        distinct, codes = encode(self.cleaned(cells).drop_nulls())
        field = self
        if field.day_first is None:
            field = field.model_copy(update={"day_first": settle_day_order(distinct)})
        if field.scale is None and len(years := field._read(distinct).axes.mean(axis=0)[codes]):
            years = years[~np.isnan(years)]
            if len(years) and (span := np.ptp(np.percentile(years, [5, 95])) or np.ptp(years)):
                field = field.model_copy(update={"scale": max(two_figures(span / 2), 1.0)})
        return field

    def period(self, cell: str | None) -> Period | None:
        try:
            return read_period(cell, day_first=self.day_first) if cell else None
        except UnreadableDate:
            return None

    def _read(self, cells: pl.Series) -> Points:
        spans = [(period.start, period.end) if (period := self.period(cell)) else (np.nan, np.nan) for cell in cells]
        return Points(np.array(spans, np.float64).reshape(-1, 2).T.copy())

    def _problem(self, cell: str) -> str | None:
        try:
            read_period(cell, day_first=self.day_first)
        except UnreadableDate as error:
            return str(error)
        return None

    def _column_type(self) -> ColumnType[Points]:
        return PeriodColumn


class PeriodColumn(PointColumn[PeriodField]):
    @property
    def scale(self) -> float:
        return self.field.scale or SCALE_WITHOUT_DATA

    def distances(self, point: Floats, axes: Floats) -> Floats:
        distances: Floats = (np.abs(axes[0] - point[0]) + np.abs(axes[1] - point[1])) / 2
        return distances

    def between(self, least: object, most: object) -> Mask:
        """The periods that overlap the time from the start of `least` to the end of `most`."""
        start = -math.inf if least is None else self.point(least)[0]
        return self._overlapping(start, math.inf if most is None else self.point(most)[1])

    def _overlapping(self, start: float, end: float) -> Mask:
        overlapping: Mask = (self.values.axes[1] > start) & (self.values.axes[0] < end)
        return overlapping

    def facet(self, counts: Ints, first: int, cell_of: CellOf) -> list[FacetValue]:
        live = self.values.known & (counts > 0)
        if not live.any():
            return []
        starts, ends = self.values.axes[:, live]
        earliest, latest = math.floor(starts.min()), math.ceil(ends.max())
        step = max(1, int(round_step(latest - earliest, first)))
        facet = []
        for start in range(earliest // step * step, latest, step):
            if count := int(counts[self._overlapping(start, start + step)].sum()):
                least, most = (self.field.typed(year if year > 0 else year - 1) for year in (start, start + step - 1))
                facet.append(FacetValue(f"{least} to {most}" if step > 1 else f"{least}", count, min=least, max=most))
        return facet[:first]

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        years = self.distance(query, code)
        if not years:
            return Reason("The same period.")
        amount, unit = (round(years, 1), "year") if years >= 1 else (max(round(years * 365.25), 1), "day")
        apart = f"{amount:g} {unit}{'s' * (amount != 1)}"
        return Reason(f"{apart} apart, {self.scale_said(options, ' years')}.")

    def describe(self, code: int, cell: str | None) -> FieldValue:
        value = super().describe(code, cell)
        return replace(value, period=self.field.period(cell)) if value.known else value
