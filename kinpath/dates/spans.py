"""Stretches of the time axis. Years here are astronomical: 0 is 1 BC. The calendar is the Gregorian throughout."""

from calendar import isleap
from collections.abc import Sequence
from typing import NamedTuple

from kinpath.errors import BadInput

# A larger number is likelier a code, a size or a spreadsheet's day count than a year.
LAST_YEAR = 2200
_LAST_JULIAN_YEAR = 1752  # in Britain and its colonies
_DAYS_BEFORE_MONTH = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365)


class UnreadableDate(BadInput):
    """A text is not a date, or can be read as more than one."""

    code = "UNREADABLE_DATE"


class Span(NamedTuple):
    """What is known lies from `start` up to `end`. An open end means that it may reach further that way."""

    start: float
    end: float
    approximate: bool = False
    open_start: bool = False
    open_end: bool = False


def _position(year: int, month: int, days: int = 0) -> float:
    """`days` after the start of `month`. Months past 12 run into the next year."""
    carry, index = divmod(month - 1, 12)
    year += carry
    leap = isleap(year)
    return year + (_DAYS_BEFORE_MONTH[index] + (leap and index > 1) + days) / (365 + leap)


def years(first: int, last: int) -> Span:
    return Span(float(first), last + 1.0)


def _check_month(month: int) -> None:
    if not 1 <= month <= 12:
        raise UnreadableDate(f"there is no month {month}")


def months(year: int, first: int, count: int = 1) -> Span:
    _check_month(first)
    return Span(_position(year, first), _position(year, first + count))


def day(year: int, month: int, number: int) -> Span:
    _check_month(month)
    # 29 February 1700 and its like were real days wherever the Julian calendar still held.
    leap = year % 4 == 0 if year <= _LAST_JULIAN_YEAR else isleap(year)
    if not 1 <= number <= _DAYS_BEFORE_MONTH[month] - _DAYS_BEFORE_MONTH[month - 1] + (leap and month == 2):
        raise UnreadableDate(f"month {month} of {year} has no day {number}")
    return Span(_position(year, month, number - 1), _position(year, month, number))


def hull(spans: Sequence[Span]) -> Span:
    """The least closed span that holds all of `spans`."""
    starts, ends, approximate, _, _ = zip(*spans, strict=True)
    return Span(min(starts), max(ends), any(approximate))


def check_order(first: Span, last: Span) -> None:
    if last.end <= first.start:
        raise UnreadableDate("it ends before it starts")


def plausible(year: int) -> int:
    if 10_000 <= year < 60_000:
        raise UnreadableDate(f"{year} is too far ahead to be a year (if it counts days, format the cell as a date)")
    if year > LAST_YEAR:
        raise UnreadableDate(f"{year} is too far ahead to be a year")
    return year
