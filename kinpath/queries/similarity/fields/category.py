"""`category`: 1 if two values are equal, whatever their case, spacing or closing full stop, and otherwise 0."""

from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from kinpath.kernels import Floats
from kinpath.queries.similarity.fields.base import ColumnType
from kinpath.queries.similarity.fields.terms import TermColumn, TermField
from kinpath.queries.similarity.fields.values import TermSets
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import Reason
from kinpath.words import caseless, unstopped


class CategoryField(TermField):
    type: Literal["category"] = "category"

    def pieces(self, cells: pl.Series) -> pl.Series:
        return cells.to_frame("cell").select(pl.concat_list("cell")).to_series()

    def term(self, piece: str) -> str | None:
        return caseless(unstopped(piece.strip()))

    def _column_type(self) -> ColumnType[TermSets]:
        return CategoryColumn


class CategoryColumn(TermColumn[CategoryField]):
    @cached_property
    def _terms(self) -> Floats:
        """The one term of each code, or NaN."""
        terms = np.full(len(self.values.known), np.nan)
        terms[self.values.known] = self.values.members
        return terms

    def compare(self, query: int, options: Options) -> Floats:
        similarity: Floats = np.maximum(0.0, 1.0 - np.abs(self._terms - self._terms[query]))
        return similarity

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        pairs = super().reason(query, code, query_cell, options).pairs
        return Reason(f"Both are {pairs[0].match.label}." if pairs else "They differ.", pairs)
