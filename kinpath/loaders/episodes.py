"""Files of episodes: a row for each episode, or a row for each person with a column for each period."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import polars as pl

from kinpath.dates import UnreadableDate, settle_day_order
from kinpath.dates.days import read_days
from kinpath.errors import BadFile
from kinpath.loaders.day_counts import as_dates, counts_days, reading_note, with_dates
from kinpath.loaders.spans import OTHER, PROBLEM, read_spans
from kinpath.loaders.tables import Table
from kinpath.loaders.tables.table import column_key
from kinpath.queries.similarity.fields.base import NO_VALUE
from kinpath.queries.similarity.fields.concepts import BETWEEN, UNMATCHED
from kinpath.queries.timelines.layout import DETAILS, PLACES, SLOTS, EpisodeLayout
from kinpath.words import caseless, unstopped

_TERM_OR_QUARTER = r"^\s*X?\d{4}[ _][1-4]\s*$"
"""Headers such as 2019_1 are months only if some run past 4."""
AS_WRITTEN = {"start": "start as written", "end": "end as written"}
"""The cells that keep a date which could not be used."""
_RESERVED = {*SLOTS, *DETAILS, *AS_WRITTEN, "id"}
SPAN_HEADERS = {
    "start": ("start", "start date", "from", "begin", "started", "date started", "started on", "date from"),
    "end": (
        *("end", "end date", "to", "until", "finish", "ended", "date ended", "ended on", "date to", "finish date"),
        *("date finished", "finished on", "date completed", "completed on", "completion date"),
    ),
}
_USUAL = {
    "record": ("record", "person", "person id", "learner", "learner id", "student", "student id", "user", "user id"),
    "category": ("category", "state", "status", "activity", "episode", "episode type"),
    **SPAN_HEADERS,
}
_FEWEST_PERIODS = 6
_NO_TERM = ["NA", "N/A", "#N/A", "NULL", "NaN"]


class EpisodeRecipe(EpisodeLayout):
    """A `[collections.NAME.episodes]` table."""

    file: str | None = None
    """The collection's own file, unless given."""
    sheet: str | None = None
    header_row: int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    periods: tuple[str, str] | None = None
    """For a wide table, the headers of its first and last period."""

    @property
    def layout(self) -> EpisodeLayout:
        return EpisodeLayout(**{key: getattr(self, key) for key in EpisodeLayout.model_fields})

    @property
    def expected(self) -> tuple[str, ...]:
        return self.periods or (self.record, self.category, self.start)


@dataclass(frozen=True)
class EpisodeFile:
    name: str
    layout: EpisodeLayout
    frame: pl.DataFrame
    """Each episode's `row`, `record`, `start` and `end`."""
    cells: pl.DataFrame
    terms: dict[str, pl.Series]
    """The columns of classifications, which become cells once it is known which each category selects."""
    problems: pl.DataFrame
    notes: tuple[str, ...]


def read_episodes(table: Table, recipe: EpisodeRecipe) -> EpisodeFile:
    layout = recipe.layout
    if recipe.periods:
        table = _long(table, recipe)
    stated = recipe.model_fields_set if not recipe.periods else ()

    def wanted(name: str, column: str) -> bool:
        return name in SLOTS or name in stated or table.has(column)

    named = {name: column for name, column in layout.columns.items() if name not in PLACES}
    columns = {name: table.column(column) for name, column in named.items() if wanted(name, column)}
    classifying = {it.column: table.column(it.column) for it in layout.classifications}
    end = table.column(layout.end) if wanted("end", layout.end) else None
    if end is None and (meant := _usual(table, "end")):
        raise BadFile(f'{table.name} has no column {layout.end!r}. If episodes end in {meant!r}, add end = "{meant}".')
    table = with_dates(table, map(table.column, (layout.start, end or layout.start)))
    spans = read_spans(table, record=layout.record, start=layout.start, end=end, day_first=recipe.day_first)
    used = {table.column(layout.record), table.column(layout.start), end, *columns.values(), *classifying.values()}
    for column in table.frame.columns:
        if column not in used:
            columns[other_cell(column)] = column
    cells = {name: table.frame[column] for name, column in columns.items()}
    cells["category"] = _terms(cells["category"])
    terms = {name: _terms(table.frame[column]).replace(_NO_TERM, None) for name, column in classifying.items()}
    cells |= {name: spans.frame[f"bad_{side}"] for side, name in AS_WRITTEN.items()}
    nameless = spans.frame.filter(cells["category"].is_null()).with_columns(
        column=pl.lit(columns["category"]), text=pl.lit(""), cause=pl.lit("it has no category, so it is not compared.")
    )
    problems = pl.concat([spans.problems, nameless.select(PROBLEM.names())])
    frame = spans.frame.select("row", "record", "start", "end")
    return EpisodeFile(table.name, layout, frame, pl.DataFrame(cells), terms, problems, table.notes)


def _terms(cells: pl.Series) -> pl.Series:
    """Without outer spaces, or the two control characters that a timeline uses as marks of its own."""
    return cells.str.replace_many([BETWEEN, UNMATCHED], ["", ""]).str.strip_chars().replace("", None)


def other_cell(column: str) -> str:
    """The cell that keeps a column which Kinpath does not use."""
    return column + OTHER if column in _RESERVED else column


def period_columns(table: Table, periods: tuple[str, str]) -> list[str]:
    first, last = (table.frame.columns.index(table.column(header)) for header in periods)
    if first > last:
        raise BadFile(
            f"{table.name}: the period {periods[0]!r} comes after {periods[1]!r}. Give the first, then the last."
        )
    return table.frame.columns[first : last + 1]


def infer_episodes(table: Table, known: EpisodeLayout | None = None) -> EpisodeRecipe | None:
    """The recipe for a table whose headers say that it holds episodes, preferably as the `known` ones were laid out."""
    given = known.model_dump(exclude={"end", *DETAILS}) if known else {}
    if known and all(map(table.has, (known.record, known.category, known.start))):
        return EpisodeRecipe.model_construct(set(), **vars(known))
    found = {role: column for role in _USUAL if (column := _usual(table, role))}
    if "record" not in found and table.has("id"):
        found["record"] = table.column("id")
    if "record" not in found:
        return None
    if {"category", "start"} <= found.keys():
        repeats = table.frame[found["record"]].drop_nulls().is_duplicated().any()
        # A table of things with a category and a start, and an id of their own, is one of records.
        own_id = table.has("id") and table.frame[table.column("id")].is_unique().all()
        return EpisodeRecipe.model_validate(given | found) if repeats and not own_id else None
    dated = [header for header in table.frame.columns if _is_date(header)] or _counted(table.frame.columns)
    if len(dated) < _FEWEST_PERIODS or period_columns(table, (dated[0], dated[-1])) != dated:
        return None
    states = pl.concat(table.frame[header].alias("state") for header in dated).drop_nulls().unique()
    if not 0 < len(states) <= 100 or states.str.contains(r"^[\s\d.,%+-]*$").any():  # figures by year are not states
        return None
    return EpisodeRecipe.model_validate(given | {"record": found["record"], "periods": (dated[0], dated[-1])})


def record_column(table: Table, recipe: EpisodeRecipe, id: str) -> str:
    """The column that names each row's person, in a collection whose ids are in the column `id`."""
    if "record" in recipe.model_fields_set:
        return recipe.record
    # In a table with a row for each episode, `id` is likelier to be the episode's own.
    names = (id, _usual(table, "record"), "id") if recipe.periods else (_usual(table, "record"),)
    return next((name for name in (recipe.record, *names) if name and table.has(name)), recipe.record)


def _usual(table: Table, role: str) -> str | None:
    headers = {column_key(header): header for header in table.frame.columns}
    return next((headers[name] for name in map(column_key, _USUAL[role]) if name in headers), None)


def _is_date(header: str) -> bool:
    with suppress(UnreadableDate):
        return bool(read_days(header))
    return False


def _counted(headers: list[str]) -> list[str]:
    """The headers that count days, if they lie a week to a year apart. Numbers that run on are likelier codes."""
    counts = [header for header in headers if header.isdecimal() and counts_days(pl.Series([header]))]
    return counts if all(7 <= abs(int(after) - int(before)) <= 366 for before, after in pairwise(counts)) else []


def _periods(table: Table, recipe: EpisodeRecipe) -> tuple[dict[str, tuple[date, date]], tuple[str, ...]]:
    """The first day of each period and the first after it, by its header and earliest first; and any notes."""
    assert recipe.periods is not None
    headers, notes = period_columns(table, recipe.periods), tuple[str, ...]()
    texts = pl.Series(headers)
    if counts_days(texts):
        texts, notes = as_dates(texts), (reading_note("The periods are headed by", texts),)
    day_first = settle_day_order(texts) if recipe.day_first is None else recipe.day_first
    days: list[tuple[date, date]] = []
    if not texts.str.contains(_TERM_OR_QUARTER).all():
        with suppress(UnreadableDate):
            days = [read_days(text, day_first=day_first) for text in texts]
    if not days:
        days = [(date(year, 1, 1), date(year + 1, 1, 1)) for year in range(1, len(headers) + 1)]
        notes = ("The periods are not all headed by dates, so they are read as the years 1, 2, 3 and so on.",)
    if all(after < before for before, after in pairwise(days)):
        headers, days = headers[::-1], days[::-1]
    for (before, after), header in zip(pairwise(days), headers[1:], strict=True):
        if after[0] <= before[0]:
            raise BadFile(f"{table.name}: the period {header!r} is no later than the one before it. Put them in order.")
    return dict(zip(headers, days, strict=True)), notes


def _long(table: Table, recipe: EpisodeRecipe) -> Table:
    """A row for each run of periods in one state. An empty period is a gap."""
    if recipe.classifications:
        raise BadFile(f"{table.name}: a table of periods holds categories alone. Remove `classifications`.")
    days, notes = _periods(table, recipe)
    bounds = [*(str(first) for first, _ in days.values()), str(max(days.values())[1])]
    ids, rows = table.frame[table.column(recipe.record)], table.rows
    placeholders = [word for word in NO_VALUE if word not in ("none", "unknown", "not known")]
    state = pl.col("state")
    cells = pl.concat(
        pl.DataFrame({"row": rows, "id": ids, "state": _terms(table.frame[header])}).with_columns(
            state=pl.when(~state.str.to_lowercase().is_in(placeholders)).then(state),
            start=pl.lit(bounds[place]),
            end=pl.lit(bounds[place + 1]),
        )
        for place, header in enumerate(days)
    ).sort("row", maintain_order=True)
    meant = {text: caseless(unstopped(text)) for text in cells["state"].drop_nulls().unique()}
    run = pl.struct("row", state.replace(meant)).rle_id().alias("run")
    runs = cells.group_by(run, maintain_order=True).agg(pl.exclude("end").first(), pl.col("end").last())
    runs = runs.drop_nulls("state")
    names = {"id": recipe.record, "state": recipe.category, "start": recipe.start, "end": recipe.end}
    return replace(table, frame=runs.select(list(names)).rename(names), rows=runs["row"], notes=(*table.notes, *notes))
