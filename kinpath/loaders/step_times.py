"""When each step of a table was taken: its dates and times of day or, in a table with no dates, its turn."""

import polars as pl

from kinpath.errors import BadFile
from kinpath.loaders.spans import Spans, read_spans
from kinpath.loaders.tables.table import Table, listed
from kinpath.numerals import read_ungrouped

MIDNIGHT = "T00:00:00"
"""Never stored, so that a day is written in one way."""
_CLOCK = (
    r"(?i)[T ](?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?$"
)


def dated_spans(table: Table, *, record: str, start: str, end: str | None, day_first: bool | None) -> Spans:
    """As `read_spans`, but a cell's time of day is kept, in UTC and to the second. An unreadable end is null."""
    clocks = {
        column: table.frame[column].str.strip_chars().str.extract_groups(_CLOCK) for column in {start, end} if column
    }
    days = table.frame.with_columns(table.frame[it].str.strip_chars().str.replace(_CLOCK, "") for it in clocks)
    spans = read_spans(Table(table.name, days, table.rows), record=record, start=start, end=end, day_first=day_first)
    began, ended = _at(spans.frame["start"], clocks[start]), _at(spans.frame["end"], clocks[end or start])
    ended = ended.zip_with((ended >= began).fill_null(True), began).set(spans.frame["bad_end"].is_not_null(), None)
    cells = {"bad_start": table.frame[start], "bad_end": table.frame[end or start]}
    written = {name: it.str.strip_chars().set(spans.frame[name].is_null(), None) for name, it in cells.items()}
    return Spans(spans.frame.with_columns(start=began, end=ended, **written), spans.problems)


def undated_spans(table: Table, *, record: str) -> Spans:
    blank = pl.repeat(None, table.frame.height, dtype=pl.String, eager=True)
    ids = Table(table.name, pl.DataFrame({record: table.frame[record], "": blank}), table.rows)
    spans = read_spans(ids, record=record, start="")
    return Spans(spans.frame, spans.problems.clear())


def turns(table: Table, records: pl.Series, position: str | None) -> pl.Series:
    """Each step's turn in its pathway, from 1, by the numbers in `position` or else by the order of the rows."""
    order = read_ungrouped(table.frame[position].str.strip_chars()) if position else table.rows
    if unread := table.rows.filter(~order.cast(pl.Float64).is_finite().fill_null(False)).to_list():
        raise BadFile(f"{table.name} has no number in the column {position!r} in {listed(unread)}. Give each step one.")
    frame = pl.DataFrame({"record": records, "order": order})
    return frame.select(pl.col("order").rank("dense").over("record").cast(pl.String)).to_series()


def _at(days: pl.Series, clocks: pl.Series) -> pl.Series:
    hour, minute, second, hours, minutes = (
        pl.col(it).cast(pl.Int64, strict=False).fill_null(0) for it in ("hour", "minute", "second", "hours", "minutes")
    )
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    ahead = (hours * 60 + minutes) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    day = pl.col("day").str.to_datetime("%Y-%m-%d", time_unit="ms")
    moment = day + pl.duration(hours=hour, minutes=minute - ahead, seconds=second, time_unit="ms")
    text = moment.dt.strftime("%Y-%m-%dT%H:%M:%S").str.strip_suffix(MIDNIGHT)
    return clocks.struct.unnest().with_columns(day=days).select(text).to_series()
