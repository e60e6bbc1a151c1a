"""The queries to ask and their right answers: from people's judgements, or from a column that is held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
lazy from scipy.sparse import block_array, csr_array
lazy from scipy.sparse.csgraph import connected_components

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.evaluation.judgements import Judgement, consensus
from kinpath.evaluation.requests import Truth
from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.collection import Collection
from kinpath.queries.filters import column_named
from kinpath.queries.records import record_at
from kinpath.queries.similarity.fields.terms import ListField, TermColumn
from kinpath.words import caseless

_SEPARATORS = "|;"


@dataclass(frozen=True)
class Question:
    query: str
    title: str
    row: int | None
    """The query's record; None for a search."""


@dataclass(frozen=True, eq=False)
class Answers:
    eligible: Mask
    """The records that may be ranked."""
    grades: Floats
    """For each record; NaN if it is not judged, or not eligible."""

    @property
    def judged(self) -> Floats:
        return self.grades[self.grades >= 0]


@dataclass(frozen=True, eq=False)
class Exam:
    questions: Sequence[Question]
    answers: Callable[[Question], Answers]
    groups: Ints
    """For each question, a number that it shares with those that it is not independent of."""
    held_out: frozenset[str]
    """The fields that no ranking may use."""
    sources: frozenset[str]
    """The columns that the truth is read from."""
    notes: tuple[str, ...]


def exam_for(collection: Collection, truth: Truth, judgements: Sequence[Judgement], *, search: bool) -> Exam:
    held_out = {collection.column(name).name for name in truth.leave_out}
    grouping = None if truth.group_by is None else _Memberships(collection, truth.group_by, None)
    if search and (truth.column is not None or grouping):
        raise BadInput("A search has no column to hold out or group by. Judge some searches, or import their qrels.")
    hopeful: Callable[[int], bool] | None = None  # spares grading the whole collection for a query with no answer
    if truth.column is None:
        queries, grades_for = _judged(collection, truth, judgements, search)
        source, sources = "the stored judgements", frozenset[str]()
    else:
        labels = _Memberships(collection, truth.column, truth.separator)
        fields, sources = collection.fields, frozenset(labels.sources)
        held_out |= {name for name, field in fields.items() if sources.intersection(field.columns)}
        queries, grades_for = collection.ids.filter(labels.known).to_list(), labels.grades
        hopeful = partial(labels.has_partner, outside=grouping if truth.exclude_same_group else None)
        source = f"sharing a value of {truth.column!r}"
    judged_only = truth.column is not None if truth.judged_only is None else truth.judged_only

    def answers(question: Question) -> Answers:
        grades = grades_for(question)
        eligible = grades >= 0 if judged_only else np.ones(len(grades), np.bool_)
        if question.row is not None:
            eligible[question.row] = eligible[collection.left_out_rows] = False
            if grouping and truth.exclude_same_group:
                eligible[grouping.sharing(question.row)] = False
        grades[~eligible] = np.nan
        return Answers(eligible, grades)

    chosen: list[Question] = []
    for place in np.random.default_rng(truth.seed).permutation(len(queries)).tolist():
        row = None if search else collection.row(queries[place])
        if hopeful and row is not None and not hopeful(row):
            continue
        if (answers(Question(queries[place], "", row)).grades >= 1).any():
            chosen.append(question_for(collection, queries[place], search=search))
            if len(chosen) == truth.sample:
                break
    if not chosen:
        raise BadInput(f"By {source}, no query has a relevant record, so there is nothing to measure.")
    chosen.sort(key=lambda question: question.query)
    groups = grouping.linked([it.row for it in chosen]) if grouping else np.arange(len(chosen), dtype=np.int32)
    notes = [f"The truth is {source}: {len(chosen):,} queries that have a relevant record, out of {len(queries):,}."]
    notes.append("Only judged records are ranked." if judged_only else "An unjudged record counts as not relevant.")
    if held_out:
        notes.append(f"Kept out of the ranking: {', '.join(sorted(held_out))}.")
    if grouping:
        within = "are left out" if truth.exclude_same_group else "count"
        notes.append(f"They fall in {len(set(groups)):,} groups by {truth.group_by!r}; matches within one {within}.")
    return Exam(chosen, answers, groups, frozenset(held_out), sources, tuple(notes))


def question_for(collection: Collection, query: str, *, search: bool) -> Question:
    if search:
        return Question(query, "", None)
    row = collection.row(query)
    return Question(query, record_at(collection, row).title, row)


def _judged(
    collection: Collection, truth: Truth, judgements: Sequence[Judgement], search: bool
) -> tuple[list[str], Callable[[Question], Floats]]:
    judgements = [each for each in judgements if each.search == search]
    if not judgements:
        remedy = "Import some, or judge a pool" if search else "Judge a pool, or name a column to hold out as the truth"
        raise BadInput(f"{collection.id!r} has no judgements of {'searches' if search else 'matches'}. {remedy}.")
    authors = {each.author for each in judgements}
    if absent := set(truth.judges or ()) - authors:
        raise NotFound(unknown("judge", min(absent), sorted(authors)))
    kept = set(truth.judges or authors)
    qrels = consensus((each for each in judgements if each.author in kept), unanimous=truth.unanimous)
    if not qrels.grades:
        raise BadInput("No record was graded alike by several judges. Have a second judge grade the same pool.")

    def grades(question: Question) -> Floats:
        given, found = qrels.grades[question.query], np.full(len(collection), np.nan)
        found[collection.ids.search_sorted(pl.Series(list(given))).to_numpy()] = list(given.values())
        return found

    return list(qrels.grades), grades


class _Labels(ListField):
    """A column that is not a field, whose cells may each hold several values."""

    def term(self, piece: str) -> str | None:
        return caseless(piece.strip())

    def _column_type(self) -> Any:
        return TermColumn


class _Memberships:
    """Which records have which values of a column."""

    def __init__(self, collection: Collection, name: str, separator: str | None) -> None:
        column = column_named(collection, name)
        self.sources: tuple[str, ...] = column.field.columns
        if separator is not None or column.name not in collection.columns:
            cells = collection.table(self.sources).to_series()
            if separator is None:
                separator = next((it for it in _SEPARATORS if cells.str.contains(it, literal=True).any()), "")
            column = _Labels(type="labels", separator=separator).index(name, cells, {})
        offsets, members = column.groups()
        shape = (len(offsets) - 1, int(members.max(initial=0)) + 1)
        self._values = csr_array((np.ones(len(members)), members, offsets), shape)[column.codes]
        self._records = self._values.T.tocsr()
        self.known: Mask = np.diff(self._values.indptr) > 0
        self._codes = column.codes
        self._partnered: dict[tuple[int, int], bool] = {}
        self._unshared = np.where(self.known, 0.0, np.nan)

    def sharing(self, row: int) -> Ints:
        values, records = self._values, self._records
        own = values.indices[values.indptr[row] : values.indptr[row + 1]]
        found: Ints = np.concatenate([[row], *(records.indices[slice(*records.indptr[it : it + 2])] for it in own)])
        return found

    def has_partner(self, row: int, outside: _Memberships | None) -> bool:
        """Whether another record shares a value with this one, and none in `outside`."""
        alike = (self._codes.item(row), outside._codes.item(row) if outside else 0)
        if alike not in self._partnered:
            self._partnered[alike] = not np.isin(self.sharing(row), outside.sharing(row) if outside else row).all()
        return self._partnered[alike]

    def grades(self, question: Question) -> Floats:
        assert question.row is not None
        grades: Floats = self._unshared.copy()
        grades[self.sharing(question.row)] = 1
        return grades

    def linked(self, rows: Sequence[int | None]) -> Ints:
        """A number for each of `rows`, the same for any two that shared values lead between."""
        values = self._values[np.array(rows)]
        groups: Ints = connected_components(block_array([[None, values], [values.T, None]]))[1][: len(rows)]
        return groups
