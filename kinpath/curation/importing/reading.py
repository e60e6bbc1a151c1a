"""The parts of a report that say how a file's cells were read."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from kinpath.curation.importing.reports import (
    CollectionReport,
    ColumnSample,
    FieldReport,
    UnmatchedTerm,
    UnreadableCell,
)
from kinpath.loaders.records.terms import resolution
from kinpath.loaders.tables import Table
from kinpath.queries.definition import Definition
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.similarity.fields.terms import TermField
from kinpath.queries.similarity.fields.values import encode
from kinpath.words import caseless

SAMPLES = 3
_SAMPLED_CELLS = 1_000
_LONGEST_SAMPLE = 80


def column_samples(table: Table) -> tuple[ColumnSample, ...]:
    def sample(cells: pl.Series) -> ColumnSample:
        start = cells.head(_SAMPLED_CELLS)
        filled = cells.drop_nulls().head(_SAMPLED_CELLS) if start.has_nulls() else start
        texts = [" ".join(text.split()) for text in islice(dict.fromkeys(filled.to_list()), SAMPLES)]
        cut = (text if len(text) <= _LONGEST_SAMPLE else f"{text[: _LONGEST_SAMPLE - 1]}…" for text in texts)
        return ColumnSample(cells.name, tuple(cut))

    return tuple(map(sample, table.frame))


def field_reports(definition: Definition, table: Table, most: int) -> tuple[list[FieldReport], list[UnreadableCell]]:
    """A report on each field whose columns the table has, and the first `most` cells that could not be read."""
    reports, unreadable = [], []
    for name, field in definition.fields.items():
        if not set(field.columns) <= set(table.frame.columns):
            continue
        cells = field.cells(table.frame)
        if isinstance(field, TermField):  # any text is a value
            read, bad = field.cleaned(cells).count(), 0
        else:
            distinct, codes = encode(cells)
            known = field.read(distinct).known
            problems = {} if known.all() else field.problems(distinct.filter(~known))
            places = cells.is_in(list(problems)).arg_true() if problems else pl.Series(dtype=pl.UInt32)
            read, bad = int(np.count_nonzero(known[codes])), len(places)
            column, ids = " and ".join(field.columns), table.frame[definition.id]
            unreadable += [
                UnreadableCell(table.rows[place], column, ids[place], cells[place], problems[cells[place]])
                for place in places.head(most)
            ]
        counts = read, len(cells) - read - bad, bad
        scheme = concepts.scheme if (concepts := definition.concept_fields.get(name)) else None
        reports.append(FieldReport(name, field.type, field.columns, field.weight, *counts, scheme))
    return reports, sorted(unreadable, key=lambda cell: cell.row)[:most]


def with_unreadable(report: CollectionReport, problems: pl.DataFrame, most: int) -> CollectionReport:
    """`report` with the `problems` of a file of episodes or of steps after its own."""
    cells = (*report.unreadable, *(UnreadableCell(*row) for row in problems.head(most).iter_rows()))
    return replace(report, unreadable_count=report.unreadable_count + problems.height, unreadable=cells[:most])


def unmatched_terms(
    definition: Definition, unmatched: Mapping[str, pl.DataFrame], schemes: Schemes, most: int
) -> tuple[int, list[UnmatchedTerm]]:
    """How many distinct terms named no concept, whatever their case, and the `most` commonest."""
    counts: dict[tuple[str, str], tuple[int, str]] = {}
    for field, terms in unmatched.items():
        for term, count in terms["term"].value_counts().sort("count", "term", descending=[True, False]).iter_rows():
            total, spelling = counts.get((field, caseless(term)), (0, term))
            counts[field, caseless(term)] = total + count, spelling
    listed = []
    for (field, _), (count, term) in sorted(counts.items(), key=lambda item: (-item[1][0], item[0]))[:most]:
        scheme = definition.concept_fields[field].scheme
        candidates = resolution(schemes[scheme], term).candidates if scheme in schemes else ()
        listed.append(UnmatchedTerm(field, scheme, term, count, candidates))
    return len(counts), listed
