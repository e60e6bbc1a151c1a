"""`boolean`: 1 if equal, so two noes match. `flag`: the same, but two noes say nothing and drop the field.

These are Gower's "alternative" and "dichotomous" characters.
"""

from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from kinpath.kernels import Floats
from kinpath.queries.similarity.fields.base import ColumnType, Field
from kinpath.queries.similarity.fields.number import LineColumn
from kinpath.queries.similarity.fields.values import Points
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FieldValue, Reason
from kinpath.words import NO, YES


class BooleanField(Field[Points]):
    type: Literal["boolean", "flag"] = "boolean"
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()

    def _read(self, cells: pl.Series) -> Points:
        spellings = ((YES, 1), (NO, 0), (self.yes, 1), (self.no, 0))
        meanings = {word.lower(): meaning for words, meaning in spellings for word in words}
        return Points.of(cells.str.to_lowercase().replace_strict(meanings, default=None, return_dtype=pl.Float64))

    def _problem(self, cell: str) -> str:
        return "it is neither a yes nor a no. List other spellings in the field's `yes` and `no`."

    def _column_type(self) -> ColumnType[Points]:
        return BooleanColumn


class BooleanColumn(LineColumn[BooleanField]):
    @property
    def scale(self) -> float:
        return 1.0

    def compare(self, query: int, options: Options) -> Floats:
        similarity = super().compare(query, options)
        if self.field.type == "flag" and not self.values.axes[0, query]:
            similarity[self.values.axes[0] == 0] = np.nan
        return similarity

    def spell(self, number: float) -> str:
        return "yes" if number else "no"

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        mine, theirs = (self.spell(number) for number in self.values.axes[0, [query, code]])
        return Reason(f"Both are {mine}." if mine == theirs else f"{mine.capitalize()} against {theirs}.")

    def describe(self, code: int, cell: str | None) -> FieldValue:
        value = super().describe(code, cell)
        return replace(value, boolean=bool(self.values.axes[0, code])) if value.known else value
