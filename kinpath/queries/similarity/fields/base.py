"""What every field type provides: a `Field` that reads cells, and a `Column` that compares what was read."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import polars as pl
import pydantic

from kinpath.errors import BadInput
from kinpath.kernels import Floats, Ints, Mask
from kinpath.numerals import Mark
from kinpath.queries.declaring import STRICT
from kinpath.queries.similarity.fields.values import Values, encode
from kinpath.queries.similarity.options import Options, Tuning
from kinpath.queries.similarity.reasons import FacetValue, FieldValue, Reason
from kinpath.taxonomies.scheme import Scheme
from kinpath.words import caseless, whole_text

Positive = Annotated[float, pydantic.Field(gt=0, allow_inf_nan=False)]
Schemes = Mapping[str, Scheme]

NO_VALUE = ["na", "n/a", "#n/a", "nan", "null", "none", "unknown", "not known", "-", "–", "—", "?"]
"""What people write for "no value" where a number, a place or a yes or no belongs."""


class Field[Held: Values](pydantic.BaseModel):
    """A field as a recipe declares it."""

    model_config = STRICT

    type: str
    column: str = ""
    weight: float = pydantic.Field(1.0, ge=0, allow_inf_nan=False)
    missing_values: tuple[str, ...] = ()
    diagnosis: bool = True

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def cell(self, cells: Mapping[str, str]) -> str | None:
        """This field's text in one record."""
        return cells.get(self.column)

    def cells(self, table: pl.DataFrame) -> pl.Series:
        """This field's text in each row."""
        return table[self.column]

    def typed(self, value: object) -> str | None:
        """A value from Python or JSON, as it would be typed in a file."""
        if isinstance(value, Mapping | list | tuple):
            raise BadInput(f"A {self.type} field takes one value, not {value!r}.")
        return None if value is None else str(value)

    def settled(self, cells: pl.Series, decimal_hint: Mark | None = None) -> Self:
        """This field with the options that default from the data filled in, ready to be stored."""
        return self

    def cleaned(self, cells: pl.Series) -> pl.Series:
        """`cells` without surrounding spaces, and with placeholders as nulls."""
        cells = cells.str.strip_chars()
        if not self.missing_values:
            return cells.set(blank.fill_null(False), None) if (blank := cells == "").any() else cells
        plain = cells.str.replace_all(r"\s+", " ").str.to_lowercase()
        placeholders = ["", *(spell(value) for value in self.missing_values for spell in (caseless, str.lower))]
        return cells.set(plain.is_in(placeholders).fill_null(False), None)

    def read(self, cells: pl.Series) -> Held:
        """A value for each cell. One that cannot be read is missing."""
        return self._read(self.cleaned(cells))

    def problems(self, cells: pl.Series) -> dict[str, str]:
        """Why each cell that says something could not be read."""
        cells = cells.unique(maintain_order=True)
        cleaned = self.cleaned(cells)
        says_something = ~cleaned.str.to_lowercase().is_in(NO_VALUE).fill_null(True)
        unread = cells.filter(says_something & pl.Series(~self._read(cleaned).known))
        return {cell: problem for cell in unread if (problem := self._problem(cell))}

    def index(self, name: str, cells: pl.Series, schemes: Schemes) -> Column[Any, Held]:
        distinct, codes = encode(cells)
        return self._column_type()(name, self, self.read(distinct), codes, schemes)

    def _read(self, cells: pl.Series) -> Held:
        raise NotImplementedError

    def _problem(self, cell: str) -> str | None:
        return None

    def _column_type(self) -> ColumnType[Held]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Column[Kind: Field[Any], Held: Values]:
    """One field of every record in a collection: each row's code, and the value behind each code.

    Work is done once for each code, not for each row. Some codes belong to no row (an edited record's old value, a
    typed query), so statistics must weigh codes by `counts`.
    """

    name: str
    field: Kind
    values: Held
    codes: Ints
    schemes: Schemes
    tunable: ClassVar[tuple[str, ...]] = ()
    """The settings of a `Tuning` that apply."""

    @cached_property
    def counts(self) -> Ints:
        """How many records have each code."""
        return self.tally(self.codes)

    def tally(self, codes: Ints) -> Ints:
        return np.bincount(codes, minlength=len(self.values.known)).astype(np.int32)

    def updated(self, sources: Ints, cells: pl.Series) -> Self:
        """The column whose rows come from the rows `sources` of this one, where rows past the end are `cells`."""
        distinct, codes = encode(cells) if len(cells) > 1 else (cells, np.zeros(len(cells), np.int32))
        added = codes + len(self.values.known)
        values = self.values.joined(self.field.read(distinct)) if len(cells) else self.values
        return replace(self, values=values, codes=np.concatenate([self.codes, added])[sources])

    def with_typed(self, value: object) -> tuple[Self, int]:
        """This column with one more value, which no record has, and that value's code."""
        text = self.field.typed(value)
        cells = pl.Series([text and whole_text(text, f"The value for {self.name!r}")], dtype=pl.String)
        if problem := self.field.problems(cells).get(text or ""):
            raise BadInput(f"Cannot read {text!r} for the field {self.name!r}: {problem}")
        return self._with(cells)

    def _with(self, cells: pl.Series) -> tuple[Self, int]:
        return replace(self, values=self.values.joined(self.field.read(cells))), len(self.values.known)

    def under(self, schemes: Schemes) -> Self:
        """This column as it reads once the schemes have changed."""
        return replace(self, schemes=schemes)

    def compare(self, query: int, options: Options) -> Floats:
        """The similarity of the known value `query` to each code, or NaN where there is nothing to compare."""
        raise NotImplementedError

    def check(self, tuning: Tuning) -> None:
        for setting, value in tuning.given().items():
            if setting not in self.tunable:
                raise self.refusal(f"be tuned by `{setting}`")
            most = 1 if setting == "query_share" else math.inf
            if setting != "by_word" and not (isinstance(value, int | float) and 0 < value < most):
                raise BadInput(f"The `{setting}` of {self.name!r} must be above 0 and below {most}, not {value!r}.")

    def tunings(self, now: Tuning) -> list[Tuning]:
        """The alternatives to `now` that learning should try."""
        return []

    def comparable(self, similarity: Floats) -> Mask:
        """The codes that count as having a value, given what `compare` found."""
        return self.values.known

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        raise NotImplementedError

    def describe(self, code: int, cell: str | None) -> FieldValue:
        return FieldValue(field=self.name, type=self.field.type, text=cell, known=bool(self.values.known[code]))

    def groups(self) -> tuple[Ints, Ints]:
        """Offsets and members giving, for each code, the numbers of the values that it counts as having."""
        raise NotImplementedError

    def facet(self, counts: Ints, first: int, cell_of: CellOf) -> list[FacetValue]:
        """The commonest values, or bands of values, when `counts` records have each code."""
        raise self.refusal("be counted by value")

    def equal_to(self, values: Sequence[object]) -> Mask:
        raise NotImplementedError

    def between(self, least: object, most: object) -> Mask:
        raise self.refusal("be filtered by min or max")

    def near(self, value: object, within: float) -> Mask:
        raise self.refusal("be filtered by nearness")

    def below(self, concept: str) -> Mask:
        raise self.refusal("be filtered by concept")

    def refusal(self, what: str) -> BadInput:
        return BadInput(f"{self.name!r} is a {self.field.type} field, which cannot {what}.")


type ColumnType[Held: Values] = type[Column[Any, Held]]
CellOf = Callable[[int], str]
"""Gives the text of a record that has a code."""
