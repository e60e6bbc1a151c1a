"""`place`: max(0, 1 - great-circle kilometres / scale).

The scale defaults to the distance from the collection's centre within which 90% of its records lie.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, Self

import numpy as np
import polars as pl
import pydantic

from kinpath.kernels import Floats
from kinpath.numerals import Mark, read_ungrouped
from kinpath.queries.similarity.fields.base import NO_VALUE, ColumnType, Field, Positive
from kinpath.queries.similarity.fields.points import PointColumn, two_figures
from kinpath.queries.similarity.fields.values import Points
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FieldValue, Reason

EARTH_RADIUS_KM = 6371.0088
SCALE_WITHOUT_DATA = 100.0
_NUMBER = r"[0-9]+(?:[.,][0-9]+)?(?:E[-+]?[0-9]+)?"
_ANGLE = rf"([-+−]?)({_NUMBER})\s*(?:°\s*(?:({_NUMBER})\s*['′’]\s*(?:({_NUMBER})\s*[\"″”])?)?)?\s*"
_POINT = rf"^[(\[]?\s*{_ANGLE}([NS]?)\s*[,;\s]\s*{_ANGLE}([EW]?)\s*[)\]]?$"


class PlaceField(Field[Points]):
    type: Literal["place"] = "place"
    latitude: str | None = None
    longitude: str | None = None
    scale: Positive | None = None

    @pydantic.model_validator(mode="after")
    def _paired(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or one column that holds both")
        return self

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.latitude, self.longitude) if self.latitude and self.longitude else (self.column,)

    def cell(self, cells: Mapping[str, str]) -> str | None:
        return ", ".join(cells[column] for column in self.columns if column in cells) or None

    def cells(self, table: pl.DataFrame) -> pl.Series:
        if len(self.columns) == 1:
            return table[self.column]
        parts = [self.cleaned(table[column]) for column in self.columns]
        parts = [part.set(part.str.to_lowercase().is_in(NO_VALUE).fill_null(False), None) for part in parts]
        # The semicolon stops a lone "46,2" from being read as two numbers.
        joined = parts[0].fill_null("") + "; " + parts[1].fill_null("")
        return joined.replace("; ", None)

    def typed(self, value: object) -> str | None:
        if isinstance(value, Mapping):
            value = [value.get("latitude"), value.get("longitude")]
        return "; ".join(map(str, value)) if isinstance(value, list | tuple) else super().typed(value)

    def settled(self, cells: pl.Series, decimal_hint: Mark | None = None) -> Self:
        if self.scale is not None:
            return self
        points = self.read(cells)
        axes = points.axes[:, points.known]
        if not axes.size:
            return self
        spread = _kilometres(np.median(axes, axis=1), axes)
        return self.model_copy(update={"scale": two_figures(np.percentile(spread, 90) or spread.max()) or None})

    def _read(self, cells: pl.Series) -> Points:
        parts = cells.str.to_uppercase().str.extract_groups(_POINT).struct.unnest().get_columns()
        points = Points.of(_degrees(*parts[:5]), _degrees(*parts[5:]))
        points.axes[:, ~((np.abs(points.axes[0]) <= 90) & (np.abs(points.axes[1]) <= 180))] = np.nan
        return points

    def _problem(self, cell: str) -> str:
        return "it is not a latitude (-90 to 90) and a longitude (-180 to 180)."

    def _column_type(self) -> ColumnType[Points]:
        return PlaceColumn


def _degrees(sign: pl.Series, whole: pl.Series, minutes: pl.Series, seconds: pl.Series, side: pl.Series) -> pl.Series:
    whole, minutes, seconds = map(read_ungrouped, (whole, minutes, seconds))
    negative = sign.is_in(["-", "−"]) | side.is_in(["S", "W"])
    return (whole + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600) * (1 - 2 * negative.cast(pl.Float64))


def _kilometres(point: Floats, axes: Floats) -> Floats:
    """The haversine formula."""
    (latitude, longitude), (latitudes, longitudes) = np.radians(point), np.radians(axes)
    across = np.cos(latitude) * np.cos(latitudes) * np.sin((longitudes - longitude) / 2) ** 2
    haversine = np.minimum(np.sin((latitudes - latitude) / 2) ** 2 + across, 1.0)
    kilometres: Floats = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine))
    return kilometres


class PlaceColumn(PointColumn[PlaceField]):
    @property
    def scale(self) -> float:
        return self.field.scale or SCALE_WITHOUT_DATA

    def distances(self, point: Floats, axes: Floats) -> Floats:
        return _kilometres(point, axes)

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        if not (kilometres := self.distance(query, code)):
            return Reason("The same place.")
        return Reason(f"{round(kilometres, 2):g} km apart, {self.scale_said(options)}.")

    def describe(self, code: int, cell: str | None) -> FieldValue:
        value = super().describe(code, cell)
        latitude, longitude = self.values.axes[:, code].tolist()
        return replace(value, latitude=latitude, longitude=longitude) if value.known else value
