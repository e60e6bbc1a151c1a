"""From the values that an editor gives to the text of cells."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import polars as pl

from kinpath.errors import BadInput, unknown
from kinpath.loaders.tables.table import column_key
from kinpath.queries.definition import Definition
from kinpath.queries.similarity.fields.base import Field
from kinpath.queries.similarity.fields.terms import TermField
from kinpath.words import whole_text


def typed_cells(definition: Definition, values: Mapping[str, object], id: str) -> dict[str, str | None]:
    """The text, or None, for each column that `values` names, itself or through its field."""
    if not isinstance(values, Mapping):
        raise BadInput(f"`cells` must map columns or fields to values, not be {values!r}.")
    cells: dict[str, str | None] = {}
    for name, value in values.items():
        columns, field = _named(definition, str(name))
        text = _text(name, value, field)
        for column, part in zip(columns, [text] if len(columns) == 1 else _halves(name, text), strict=True):
            if cells.setdefault(column, part) != part:
                raise BadInput(f"The column {column!r} is given two values. Give it once.")
    if (cells.get(definition.id, id) or "").strip() != id:
        raise BadInput(f"A record's id cannot change, so {definition.id!r} must stay {id!r}. Create another record.")
    return cells | {definition.id: id} if definition.id in cells else cells


def check_readable(definition: Definition, cells: Mapping[str, str | None], changed: Collection[str]) -> None:
    for name, field in definition.fields.items():
        if not isinstance(field, TermField) and any(column in changed for column in field.columns):
            table = pl.DataFrame(
                {column: [cells.get(column)] for column in field.columns}, dict.fromkeys(field.columns, pl.String)
            )
            for text, problem in field.problems(field.cells(table)).items():
                raise BadInput(f"Cannot read {text!r} for the field {name!r}: {problem}")


def _named(definition: Definition, name: str) -> tuple[tuple[str, ...], Field[Any] | None]:
    """The columns that `name` stands for, and the field that says how to write a value in them."""
    named: dict[str, tuple[tuple[str, ...], Field[Any] | None]] = {
        key: (field.columns, field) for key, field in definition.fields.items()
    }
    readers = {field.columns: field for field in reversed(definition.fields.values())}
    named |= {column: ((column,), readers.get((column,))) for column in definition.columns}
    if name in named:
        return named[name]
    alike = [key for key in named if column_key(key) == column_key(name)]
    if len({named[key][0] for key in alike}) != 1:
        raise BadInput(unknown("column or field", name, named))
    return named[alike[0]]


def _text(name: str, value: object, field: Field[Any] | None) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if field is None and isinstance(value, Mapping | list | tuple):
        raise BadInput(f"The column {name!r} takes one value, not {value!r}.")
    text = whole_text((field.typed(value) if field else str(value)) or "", f"The value for {name!r}")
    return text if text.strip() else None


def _halves(name: str, text: str | None) -> list[str | None]:
    if text is None:
        return [None, None]
    for separator in (";", ", ", ",", " "):
        if len(parts := text.strip("()[] ").split(separator)) == 2:
            return [part.strip() for part in parts]
    raise BadInput(f"Cannot read {text!r} for the field {name!r}: give a latitude and a longitude.")
