"""Dates that a spreadsheet saved as its own count of days, in which 43831 is 1 January 2020."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

import polars as pl

from kinpath.loaders.tables.table import Table
from kinpath.numerals import read_ungrouped

# From 1927 to 2064. A count of four figures cannot be told from a year.
_COUNT = r"^\s*[1-5][0-9]{4}(?:[.,][0-9]+)?\s*$"
_DAY_ZERO = datetime(1899, 12, 30)
_SECONDS_A_DAY = 86_400


def counts_days(cells: pl.Series, *, strictly: bool = False) -> bool:
    """Whether most of the cells with figures are counts, or all. A stray one among dates is likelier a reference."""
    counts, figures = cells.str.contains(_COUNT).sum(), cells.str.contains("[0-9]").sum()
    return bool(counts) and (counts == figures if strictly else 2 * counts > figures)


def as_dates(cells: pl.Series) -> pl.Series:
    """`cells` with each count as an ISO date, and with its time of day if it has one."""
    seconds = (read_ungrouped(cells.str.strip_chars()) * _SECONDS_A_DAY).round()
    counted = pl.when(cells.str.contains(_COUNT)).then(seconds).cast(pl.Int64)
    dates = (pl.lit(_DAY_ZERO) + pl.duration(seconds=counted)).dt.strftime("%Y-%m-%d %H:%M:%S")
    return pl.select(dates.str.strip_suffix(" 00:00:00").fill_null(cells).alias(cells.name)).to_series()


def with_dates(table: Table, columns: Iterable[str]) -> Table:
    """`table` with dates in those of `columns` that count days, and a note of each."""
    for column in dict.fromkeys(columns):
        if counts_days(cells := table.frame[column]):
            note = reading_note(f"The column {column!r} holds", cells)
            table = replace(table, frame=table.frame.with_columns(as_dates(cells)), notes=(*table.notes, note))
    return table


def reading_note(subject: str, cells: pl.Series) -> str:
    example = cells.filter(cells.str.contains(_COUNT)).head(1)
    return (
        f"{subject} a spreadsheet's counts of days, so {example[0].strip()} is read as {as_dates(example)[0]}. "
        "If the workbook counts from 1904, format the cells as dates and save it again."
    )
