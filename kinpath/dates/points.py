"""One end of a range, or one item of a list: "early 16th century", "3 May", "c. 450 BC"."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from kinpath.dates import numeric, spans
from kinpath.dates import vocabulary as v
from kinpath.dates.spans import Span, UnreadableDate
from kinpath.dates.tokens import GROUPED, kinds_of
from kinpath.dates.vocabulary import Token

_SHAPE = re.compile(r"(p{1,2}|[no]f)?(D|d|[no]{0,2}m[no]{0,2}|[no]u|u[no]|[no]|)(p|[no]f)?")
_HIJRI_YEAR, _HIJRI_EPOCH = 0.970224, 621.5774  # its mean length in our years, and where its year 0 would begin


class Part(NamedTuple):
    """From `start` to `end`, `out_of` so many equal parts: the second half is 1 to 2 out of 2."""

    start: int
    end: int
    out_of: int


_TURN = Part(-1, 1, 20)


@dataclass(slots=True)
class Point:
    """What one point says. Its neighbours fill in what it leaves out, as in "3-5 May 1902"."""

    count: Token | None = None  # a year, a run of years, or the number of a century
    unit: int = 0
    months: Token | None = None
    day: int | None = None
    part: Part | None = None
    era: int = 0
    year_leads: bool = False
    era_leads: bool = False
    approximate: bool = False
    figures: str = ""


def read_point(tokens: list[Token]) -> Point:
    point = Point()
    core: list[Token] = []
    for token in tokens:
        if token.kind == v.ABOUT:
            point.approximate = True
        elif token.kind == v.ERA:
            point.era, point.era_leads = token.value, not core
        elif token.kind not in "<>{}":
            core.append(token)
    shape = _SHAPE.fullmatch(kinds_of(core))
    if not shape or not core or (shape[1] and shape[3]):
        raise UnreadableDate("its words and numbers do not make a date")
    if part := core[: shape.start(2)] + core[shape.end(2) :]:
        point.part = _part(part)
    numbers = []
    for token in core[shape.start(2) : shape.end(2)]:
        if token.kind == v.UNIT:
            point.unit = token.size
        elif token.kind == v.MONTHS:
            point.months = token
        elif token.kind == v.DAY:
            point.figures = token.text
        else:
            numbers.append(token)
    if not point.months:
        point.count = numbers[0] if numbers else None
        return point
    for token in reversed(numbers):
        if not point.count and token.kind == v.NUMBER and (token.size > 2 or point.era):
            point.count, point.year_leads = token, token is core[0]
        elif point.day is None and point.months.size == 1:
            point.day = token.value
        else:
            raise UnreadableDate("its year is not written in full")
    return point


def _part(tokens: list[Token]) -> Part:
    first, last = tokens[0], tokens[-1]
    if first.kind == v.PART and v.TURN in (first.value, last.value):
        return _TURN
    if first.kind == v.PART:
        return Part(min(first.value, last.value), max(first.value, last.value) + 1, 3)
    which = last.size if first.value == v.LAST else first.value
    if not 1 <= which <= last.size:
        raise UnreadableDate(f"there is no {last.text} {which}")
    return Part(which - 1, which, last.size)


def span_of(point: Point, *, day_first: bool | None) -> Span:
    count = point.count
    if point.part == _TURN and not point.unit:
        raise UnreadableDate("only a century has a turn")
    if point.figures:
        span = numeric.read_day(point.figures, day_first=day_first)
    elif count is None or (count.kind == v.ORDINAL and not point.unit):
        raise UnreadableDate("it gives no year")
    elif point.unit:
        if not 0 < count.value < 100:
            raise UnreadableDate(f"there is no century or millennium {count.text}")
        span = _run_of_years((count.value - 1) * point.unit, point.unit, point)
    elif count.kind == v.YEARS:
        span = _run_of_years(count.value, count.size, point)
    else:
        span = _within_year(count, point)
    if point.era == v.HIJRI:
        start, end = (_HIJRI_EPOCH + _HIJRI_YEAR * position for position in (span.start, span.end))
        return Span(start, end, approximate=True)
    return span._replace(approximate=True) if point.approximate or point.era == v.BEFORE_PRESENT else span


def _astronomical(year: int, era: int) -> int:
    if era == v.BEFORE_PRESENT:
        return 1950 - year
    return 1 - year if era == v.BEFORE_COMMON_ERA else spans.plausible(year)


def _run_of_years(lowest: int, size: int, point: Point) -> Span:
    """The years that share their leading figures: 1800 to 1899, and likewise 499 to 400 BC."""
    first, last = sorted(_astronomical(year, point.era) for year in (max(lowest, 1), lowest + size - 1))
    if point.part == _TURN:
        return Span(first - size / _TURN.out_of, first + size / _TURN.out_of, approximate=True)
    if point.part:
        start, end, parts = point.part
        origin = first if point.era == v.BEFORE_COMMON_ERA else last + 1 - size
        first, last = (
            max(first, origin + math.ceil(size * start / parts)),
            min(last, origin + math.ceil(size * end / parts) - 1),
        )
    spans.check_order(spans.years(first, first), spans.years(last, last))
    return spans.years(first, last)


def _within_year(count: Token, point: Point) -> Span:
    if count.size == GROUPED and point.era not in (v.BEFORE_COMMON_ERA, v.BEFORE_PRESENT):
        raise UnreadableDate(f"{count.text} looks like a quantity")
    if count.value == 0:
        raise UnreadableDate("there is no year 0")
    year = _astronomical(count.value, point.era)
    if point.months and point.day is not None:
        return spans.day(year, point.months.value, point.day)
    if point.months:
        return spans.months(year, point.months.value, point.months.size)
    if point.part:
        start, end, parts = point.part
        if 12 % parts:
            raise UnreadableDate("a year has no such part")
        return spans.months(year, 1 + 12 * start // parts, 12 * (end - start) // parts)
    return spans.years(year, year)
