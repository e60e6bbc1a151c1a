"""A diagnosis as numbers, and the people whose diagnoses are like it.

Only weighed fields count, and never a timeline, the outcome or a field with `diagnosis = false`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kinpath.errors import BadInput
from kinpath.kernels import Floats, Ints, rows_of
from kinpath.queries.collection import Collection
from kinpath.queries.later import Later
from kinpath.queries.pathways.sampling import drawn, lots_of
from kinpath.queries.similarity.fields.base import Column
from kinpath.queries.similarity.fields.document import DocumentField
from kinpath.queries.similarity.fields.points import PointColumn
from kinpath.queries.similarity.fields.terms import TermColumn
from kinpath.queries.similarity.fields.text import TextField
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.scoring import Scoring, score_record, score_typed

KNOTS = 8
MOST_TERMS = 60
LANDMARKS = 12
MOST_FEATURES = 600
_MOST_SHOWN = 60
Features = NDArray[np.float32]
_Encoder = Callable[[Column[Any, Any], Ints], Floats]


@dataclass(frozen=True)
class Person:
    features: Floats
    """NaN where nothing is known."""
    likeness: Floats
    """Their unified similarity to each record, over the diagnosis."""
    values: Later[Mapping[str, str | None]]
    """The text of each field of the diagnosis."""
    row: int | None = None
    unused: tuple[str, ...] = ()
    """The fields that were typed in and are not part of the diagnosis."""
    unheard: tuple[str, ...] = ()
    """The typed values that are like nobody's, and so may be slips."""


class Diagnosis:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        outcome = collection.definition.steps and collection.definition.steps.record_outcome
        self.columns = {
            name: column
            for name, column in collection.columns.items()
            if isinstance(column, PointColumn | TermColumn)
            and column.field.diagnosis
            and column.field.weight
            and outcome not in column.field.columns
        }
        self.options = Options(weights={name: column.field.weight for name, column in self.columns.items()})
        most = max(2, min(MOST_TERMS, MOST_FEATURES // max(len(self.columns), 1)))
        self.lots = lots_of(collection.ids)
        self._encoders = {name: _encoders(column, most, self.lots) for name, column in self.columns.items()}
        self._gappy = {name for name, it in self.columns.items() if it.counts[~it.values.known].sum() > 1}
        blocks = [self._encoded(column, column.codes) for column in self.columns.values()]
        self.features: Features = np.hstack([np.empty((len(collection), 0), np.float32), *blocks])
        self.fields = np.repeat(np.arange(len(blocks), dtype=np.int32), [block.shape[1] for block in blocks])
        """For each feature, its field's place in `columns`."""

    def of_record(self, row: int) -> Person:
        scoring = score_record(self.collection, row, self.options) if self.columns else None
        return _person(self.features[row].astype(np.float64), scoring, len(self.collection), row)

    def of_typed(self, values: Mapping[str, object]) -> Person:
        """A field that is left out says nothing. One that is given with no value is like an empty cell."""
        if not isinstance(values, Mapping):
            raise BadInput(f"A diagnosis must map field names to values, not be {values!r}.")
        given = {self.collection.column(str(name)).name: value for name, value in values.items()}
        unused = tuple(name for name in given if name not in self.columns)
        given = {name: value for name, value in given.items() if name in self.columns}
        typed = [self.columns[name].with_typed(value) for name, value in given.items()]
        says_something = any(column.values.known[code] for column, code in typed)
        unheard = tuple(
            f"{column.name} ({given[column.name]})"
            for column, code in typed
            if column.field.type == "category"
            and column.values.known[code]
            and not (column.compare(code, Options())[column.codes] > 0).any()
        )
        scoring = score_typed(self.collection, given, self.options) if says_something else None
        parts = {part.column.name: part for part in (scoring.parts if scoring else ())}
        features = np.full(len(self.fields), np.nan)
        for place, name in enumerate(self.columns):
            own = np.flatnonzero(self.fields == place)
            if part := parts.get(name):
                features[own] = self._encoded(part.column, np.array([part.query], np.int32))[0]
            elif name in given and name in self._gappy:
                features[own[-1]] = 1
        return replace(_person(features, scoring, len(self.collection), None), unused=unused, unheard=unheard)

    def shown(self, name: str, cell: str | None) -> str:
        """A person's value as a reason quotes it: of a text or a document, only how it begins."""
        field = self.columns[name].field
        if cell and isinstance(field, DocumentField):
            cell = field.texts(pl.Series([cell]))[0].item().removeprefix("# ")
        if cell and isinstance(field, TextField):
            line = " ".join(cell.strip().partition("\n")[0].split())
            cell = line if len(line) <= _MOST_SHOWN else f"{line[:_MOST_SHOWN].rsplit(maxsplit=1)[0]}..."
        return cell or "no value"

    def _encoded(self, column: Column[Any, Any], codes: Ints) -> Features:
        """For a field that some records lack, the last feature says whether this one does."""
        used = np.bincount(codes, minlength=1) > 0
        distinct, places = rows_of(used), (np.cumsum(used) - 1)[codes]
        blocks = (encode(column, distinct) for encode in self._encoders[column.name])
        table, lacking = np.hstack([np.empty((len(distinct), 0)), *blocks]), ~column.values.known[distinct]
        table[lacking] = np.nan
        table = np.column_stack([table, lacking]) if column.name in self._gappy else table
        features: Features = table.astype(np.float32)[places]
        return features


def _person(features: Floats, scoring: Scoring | None, records: int, row: int | None) -> Person:
    if scoring is None or not scoring.parts:
        return Person(features, np.zeros(records), Later.of({}), row)
    return Person(features, scoring.scores, scoring.query_cells, row)


def _encoders(column: Column[Any, Any], most: int, lots: Ints) -> list[_Encoder]:
    """Knots and landmarks come from a sample, so that most edits to one record leave the others' features alone."""
    known = column.codes[drawn(rows_of(column.values.known[column.codes]), lots)]
    if not len(known):
        return []
    encoders: list[_Encoder] = []
    if isinstance(column, TermColumn):
        terms = pl.DataFrame({"text": column.values.vocabulary, "records": column.usage}).with_row_index()
        common = terms.filter(pl.col("records") > 1).sort("records", "text", descending=[True, False]).head(most)
        encoders.append(partial(_terms, common.sort("text")["index"].to_numpy()))
    elif column.field.type != "place":
        numbers = column.values.axes[:2, known].mean(axis=0)
        knots = np.unique(numbers)
        knots = np.unique(np.quantile(numbers, np.linspace(0, 1, KNOTS))) if len(knots) > KNOTS else knots
        encoders.append(partial(_hats, knots))
    if column.field.type in ("concepts", "place"):
        spaced = np.unique(np.linspace(0, len(known) - 1, LANDMARKS).astype(np.int32))
        encoders.append(partial(_nearness, known[spaced]))
    return encoders


def _terms(terms: Ints, column: Column[Any, Any], codes: Ints) -> Floats:
    """Whether each value has each of the commonest terms."""
    places, table = np.full(len(column.values.vocabulary), len(terms)), np.zeros((len(codes), len(terms) + 1))
    places[terms] = np.arange(len(terms))
    owners, held = column.values.entries(codes)
    table[owners, places[held]] = 1
    return table[:, :-1]


def _hats(knots: Floats, column: Column[Any, Any], codes: Ints) -> Floats:
    """A number shared between the knots on either side of it, so that its effect can rise and fall."""
    numbers = column.values.axes[:2, codes].mean(axis=0)
    return np.stack([np.interp(numbers, knots, peak) for peak in np.eye(len(knots))], axis=1)


def _nearness(landmarks: Ints, column: Column[Any, Any], codes: Ints) -> Floats:
    """Similarity to a few records' values, so that a rare concept or place borrows from those near it."""
    table = np.stack([column.compare(int(code), Options())[codes] for code in landmarks], axis=1)
    return np.nan_to_num(table) / 2
