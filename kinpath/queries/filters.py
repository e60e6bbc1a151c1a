"""Narrowing a collection. A filter decides which records are listed, and never changes a score."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kinpath.errors import BadInput, unknown
from kinpath.kernels import Mask
from kinpath.queries.cells import unpack
from kinpath.queries.collection import Collection
from kinpath.queries.search import containing, folded_text, prefixes, starts_a_word
from kinpath.queries.similarity.fields.base import Column
from kinpath.queries.similarity.fields.category import CategoryField
from kinpath.queries.similarity.fields.concepts import ConceptsColumn
from kinpath.words import caseless

Typed = str | int | float | bool
"""A value as it would be typed in a file."""

MOST_CONDITIONS = 200
_NOT_TEXT = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Filter:
    """Keeps the records that meet every condition given. All but `text` and `ids` need a `field`."""

    field: str | None = None
    """A field, or any other column that the caller may see."""
    equals: Typed | Sequence[Typed] | None = None
    """This value, or any of these."""
    min: Typed | None = None
    max: Typed | None = None
    """With `min`, an inclusive range. A period is kept if it overlaps the range."""
    near: Typed | None = None
    within: float | None = None
    """How far from `near` a value may be: in kilometres for a place, years for a period."""
    has: bool | None = None
    concept: str | None = None
    """This concept or any under it."""
    text: str | None = None
    """Words to find in the field or, with no field, anywhere in the record."""
    ids: Sequence[str] | None = None
    """These records, such as the results of an earlier query."""
    negate: bool = False

    @property
    def alternatives(self) -> Sequence[Typed]:
        return [] if self.equals is None else [self.equals] if isinstance(self.equals, Typed) else self.equals


def passing(collection: Collection, filters: Sequence[Filter]) -> Mask:
    if (conditions := sum(len(each.alternatives) or 1 for each in filters)) > MOST_CONDITIONS:
        raise BadInput(f"A request takes at most {MOST_CONDITIONS} filters and values to equal, not {conditions}.")
    kept = np.ones(len(collection), np.bool_)
    for each in filters:
        for text in (each.field, *each.alternatives, each.min, each.max, each.near, each.concept, each.text):
            if isinstance(text, str) and _NOT_TEXT.search(text):
                raise BadInput(f"{text[:80]!r} is not valid text. Check that your terminal or program sends UTF-8.")
        if not (met := list(_conditions(collection, each))):
            raise BadInput("A filter needs a condition: equals, min, max, near, has, concept, text or ids.")
        kept &= np.all(met, axis=0) != each.negate
    return kept


def column_named(collection: Collection, name: str) -> Column[Any, Any]:
    """A field's column or, failing that, any other visible column read as a category."""
    if caseless(name) in map(caseless, collection.columns):
        return collection.column(name)
    shown = {caseless(column): column for column in collection.shown_columns}
    if caseless(name) not in shown:
        raise BadInput(unknown("field", name, [*collection.columns, *shown.values()]))
    field = CategoryField(column=name if name in collection.shown_columns else shown[caseless(name)])
    return field.index(field.column, field.cells(collection.table(field.columns)), {})


def _conditions(collection: Collection, each: Filter) -> Iterator[Mask]:
    if each.ids is not None:
        yield collection.having([each.ids] if isinstance(each.ids, str) else map(str, each.ids))
    if each.field is None:
        on_values = (each.equals, each.min, each.max, each.near, each.within, each.has, each.concept)
        if any(given is not None for given in on_values):
            raise BadInput("A filter needs a `field` to go with equals, min, max, near, within, has or concept.")
        if each.text is not None:
            yield containing(collection, each.text)
        return
    column = column_named(collection, each.field)
    for codes in _on_values(column, each):
        yield codes[column.codes]
    if each.text is not None:
        yield _with_words(collection, column, each.text)


def _on_values(column: Column[Any, Any], each: Filter) -> Iterator[Mask]:
    if each.equals is not None:
        yield column.equal_to(each.alternatives)
    if each.min is not None or each.max is not None:
        yield column.between(each.min, each.max)
    if (each.near is None) != (each.within is None):
        raise BadInput("A filter takes `near` and `within` together.")
    if each.within is not None:
        yield column.near(each.near, each.within)
    if each.has is not None:
        yield column.values.known == each.has
    if each.concept is not None:
        yield column.below(each.concept)


def _with_words(collection: Collection, column: Column[Any, Any], text: str) -> Mask:
    field = column.field
    cells = folded_text(collection, ("field", column.name), lambda cells: field.cells(unpack(cells, field.columns)))
    found = np.ones(len(collection), np.bool_)
    for prefix in prefixes(text):
        in_labels = column.naming(prefix)[column.codes] if isinstance(column, ConceptsColumn) else False
        found &= starts_a_word(cells, prefix) | in_labels
    return found
