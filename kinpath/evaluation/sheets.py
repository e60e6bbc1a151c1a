"""Reading ratings and participants from tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from kinpath.errors import BadFile, OverLimit
from kinpath.evaluation.requests import Participant, Rating, RatingsFile, StudyFile
from kinpath.loaders.tables import Table, read_table
from kinpath.numerals import read_column
from kinpath.queries.similarity.fields.base import NO_VALUE
from kinpath.settings import MEGABYTE, Settings, variable

_USUAL_NAMES = {
    "first": ("first", "word1", "concept1", "term1"),
    "second": ("second", "word2", "concept2", "term2"),
    "rating": ("rating", "human", "score", "similarity"),
    "participant": ("participant", "participant_id", "id", "student"),
    "group": ("group", "condition", "arm"),
    "before": ("before", "pre", "pretest", "pre_score"),
    "after": ("after", "post", "posttest", "post_score"),
}


def read_ratings(
    path: Path | str,
    settings: Settings | None = None,
    *,
    first: str | None = None,
    second: str | None = None,
    rating: str | None = None,
) -> list[Rating]:
    """From a table with the columns `first`, `second` and `rating`, or just three. A row with no rating is skipped."""
    table, columns = _read(path, settings, first=first, second=second, rating=rating)
    headers = table.frame.columns
    in_place = all(
        table.column(name) == header for name, header in zip(columns, headers, strict=False) if table.has(name)
    )
    if len(headers) == len(columns) and in_place and not (first or second or rating):
        if not any(map(str.isalpha, headers[-1])):
            raise BadFile(f"{table.name} starts with a rating. Put a row above it that says: first, second, rating.")
        columns = headers
    rows = zip(_texts(table, columns[0]), _texts(table, columns[1]), _numbers(table, columns[2]), strict=True)
    return [Rating(one, other, value) for one, other, value in rows if value is not None]


def read_participants(
    path: Path | str,
    settings: Settings | None = None,
    *,
    participant: str | None = None,
    group: str | None = None,
    before: str | None = None,
    after: str | None = None,
) -> list[Participant]:
    """From a table with a row for each. The arguments name its columns, if they are not called just that."""
    table, columns = _read(path, settings, participant=participant, group=group, before=before, after=after)
    rows = len(table.rows)
    ids = _texts(table, columns[0]) if participant or table.has(columns[0]) else [f"row {it}" for it in table.rows]
    groups = _texts(table, columns[1]) if group or table.has(columns[1]) else ["everyone"] * rows
    return list(map(Participant, ids, groups, _numbers(table, columns[2]), _numbers(table, columns[3]), strict=True))


def ratings_in(file: RatingsFile, settings: Settings) -> list[Rating]:
    with _received(file, settings) as (path, limits):
        return read_ratings(path, limits, first=file.first, second=file.second, rating=file.rating)


def participants_in(file: StudyFile, settings: Settings) -> list[Participant]:
    with _received(file, settings) as (path, limits):
        return read_participants(
            path, limits, participant=file.participant, group=file.group, before=file.before, after=file.after
        )


@contextmanager
def _received(file: RatingsFile | StudyFile, settings: Settings) -> Iterator[tuple[Path, Settings]]:
    """The bytes of a table that anyone with a token may send, and so a far lower limit than an import's."""
    most = settings.max_study_megabytes
    with TemporaryDirectory() as folder:
        path = Path(folder, re.sub(r"[^\w .()-]", "_", file.name).strip(" .")[-60:] or "table.csv")
        path.write_bytes(file.data)
        try:
            yield path, replace(settings, max_file_megabytes=most, max_table_cells=most * MEGABYTE // 10)
        except OverLimit:
            limit = variable("max_study_megabytes")
            raise OverLimit(f"{path.name} holds more than the {most:,} MB that {limit} allows.") from None


def _read(path: Path | str, settings: Settings | None, **given: str | None) -> tuple[Table, list[str]]:
    choices = [(name,) if name else _USUAL_NAMES[role] for role, name in given.items()]
    table = read_table(path, settings or Settings(), expect=[name for names in choices for name in names])
    return table, [next(filter(table.has, names), names[0]) for names in choices]


def _texts(table: Table, name: str) -> list[str]:
    cells = table.frame[table.column(name)]
    if cells.has_nulls():
        raise BadFile(f"{table.name}: row {table.rows.filter(cells.is_null())[0]} has no {name}. Fill it in.")
    return cells.str.strip_chars().to_list()


def _numbers(table: Table, name: str) -> list[float | None]:
    cells: pl.Series = table.frame[table.column(name)]
    numbers = read_column(cells, table.decimal_hint)
    unread = numbers.is_null() & ~cells.str.strip_chars().str.to_lowercase().is_in(NO_VALUE).fill_null(True)
    if unread.any():
        row, cell = table.rows.filter(unread)[0], cells.filter(unread)[0]
        raise BadFile(f"{table.name}: {cell!r} in row {row} of the column {name!r} is not a number.")
    return numbers.to_list()
