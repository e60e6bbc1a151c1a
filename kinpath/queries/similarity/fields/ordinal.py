"""`ordinal`: 1 - |a - b| / (levels - 1), over the places of two values in the declared order."""

from typing import Literal, Self

import polars as pl
import pydantic

from kinpath.queries.similarity.fields.base import ColumnType, Field
from kinpath.queries.similarity.fields.number import LineColumn
from kinpath.queries.similarity.fields.values import Points
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import Reason
from kinpath.words import caseless


class OrdinalField(Field[Points]):
    type: Literal["ordinal"] = "ordinal"
    order: tuple[str, ...] = pydantic.Field(min_length=1)

    @pydantic.model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({caseless(level) for level in self.order}) < len(self.order):
            raise ValueError("order names a value twice")
        return self

    def _read(self, cells: pl.Series) -> Points:
        places = {caseless(level): place for place, level in enumerate(self.order)}
        return Points.of(pl.Series([places.get(caseless(cell)) if cell else None for cell in cells], dtype=pl.Int64))

    def _problem(self, cell: str) -> str:
        return f"it is not one of {', '.join(self.order)}."

    def _column_type(self) -> ColumnType[Points]:
        return OrdinalColumn


class OrdinalColumn(LineColumn[OrdinalField]):
    tunable = ()

    @property
    def scale(self) -> float:
        return len(self.field.order) - 1

    def spell(self, number: float) -> str:
        return self.field.order[int(number)]

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        mine, theirs = (self.spell(number) for number in self.values.axes[0, [query, code]])
        if mine == theirs:
            return Reason(f"Both are {mine}.")
        return Reason(f"{mine} against {theirs}: {self.distance(query, code):.0f} of {self.scale} steps apart.")
