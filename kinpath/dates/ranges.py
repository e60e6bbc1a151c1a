"""Points joined by "to", "or" and "/", which borrow from each other what they leave out."""

import re
from dataclasses import replace
from itertools import pairwise

from kinpath.dates import spans
from kinpath.dates import vocabulary as v
from kinpath.dates.points import Part, Point, read_point, span_of
from kinpath.dates.spans import Span, UnreadableDate
from kinpath.dates.tokens import kinds_of
from kinpath.dates.vocabulary import Token

_POINT = re.compile(r"[<>~]*[^-&/<>]+")
_OPEN_START = re.compile(r"^[~&0]*[-<]|\{")
_OPEN_END = re.compile(r"[-/]~?[z0]?$|\}|>[^<]*$")
_BEFORE_ANY_DATE = re.compile(r"^[~0]*[-&/]+")
_AFTER_ANY_DATE = re.compile(r"[-&/]+~?[z0]?$")
_DAYS_OF_MONTH = re.compile(r"m[no][-&/](?=[no]n)")
_LONGEST_TURN = 30  # the years that an abbreviated end may reach into the next century, as in 1890-10


def read_range(tokens: list[Token], *, day_first: bool | None) -> Span:
    kinds = kinds_of(tokens)
    if days := _DAYS_OF_MONTH.search(kinds):  # "May 3-5, 1902" is "May 3-May 5, 1902"
        tokens = [*tokens[: days.end()], tokens[days.start()], *tokens[days.end() :]]
        kinds = kinds_of(tokens)
    lead, tail = _BEFORE_ANY_DATE.search(kinds), _AFTER_ANY_DATE.search(kinds)
    pieces = list(_POINT.finditer(kinds, lead.end() if lead else 0, tail.start() if tail else len(kinds)))
    points = [read_point(tokens[piece.start() : piece.end()]) for piece in pieces]
    joiners = [kinds[piece.start() - 1] for piece in pieces[1:]]
    if not points:
        raise UnreadableDate("it gives no year")
    if len(points) > 1:
        _share(points, joiners)
    _size_decades(points)
    _expand_years(points, joiners)
    if not any(_is_anchored(point) for point in points):
        raise UnreadableDate("its year is not written in full; add AD or BC to an early one")
    found = [span_of(point, day_first=day_first) for point in points]
    for at, joiner in enumerate(joiners):
        left, right = points[at : at + 2]
        if joiner == v.TO:
            spans.check_order(*found[at : at + 2])
        if left.months and not right.months and found[at].start < found[at + 1].start < found[at].end:
            found[at + 1] = found[at]  # winter 1942-43 is one winter
        elif joiner == v.SLASH and left.day and not right.months and 0 < found[at + 1].start - found[at].start <= 1:
            # 12 February 1731/2 is one day: in 1731 by the Old Style, and in 1732 by ours.
            found[at] = found[at + 1] = span_of(replace(left, count=right.count), day_first=day_first)
    # Where a date is given in both calendars, the cataloguer's conversion is better than ours.
    found = [span for span, point in zip(found, points, strict=True) if point.era != v.HIJRI] or found
    start, end, approximate, _, _ = spans.hull(found)
    return Span(start, end, approximate, bool(_OPEN_START.search(kinds)), bool(_OPEN_END.search(kinds)))


def _is_small(point: Point) -> bool:
    """Whether the point is a lone number that could be a day of the month, or the number of a century."""
    count = point.count
    return bool(count and count.kind != v.YEARS and count.value <= 31 and not point.months and not point.unit)


def _is_anchored(point: Point) -> bool:
    return bool(point.figures or point.unit or point.era or not point.count or point.count.value >= 100)


def _share(points: list[Point], joiners: list[str]) -> None:
    backwards = list(pairwise(points))[::-1]
    forwards = [(right, left) for left, right in pairwise(points)]
    for left, right in backwards:
        if right.era != v.HIJRI or v.SLASH not in joiners:
            left.era = left.era or right.era
    for (right, left), joiner in zip(forwards, joiners, strict=True):
        # "30 BC-14" ends in our era, and "AH 1020/1611" gives two calendars.
        if (left.era_leads or left.era != v.BEFORE_COMMON_ERA) and (left.era, joiner) != (v.HIJRI, v.SLASH):
            right.era, right.era_leads = right.era or left.era, left.era_leads
    for at, (point, neighbour) in enumerate(backwards + forwards):
        is_left = at < len(backwards)
        if point.count and _is_small(point):
            if (part := neighbour.part) and part.out_of != 3 and point.count.value <= part.start:  # 3rd-4th quarter
                point.part, point.count = Part(point.count.value - 1, point.count.value, part.out_of), None
            elif neighbour.unit:
                point.unit = neighbour.unit
            elif neighbour.day is not None and (is_left or neighbour.year_leads or not neighbour.count):
                point.day, point.months, point.count = point.count.value, neighbour.months, None
        if not point.count and not point.figures:
            point.count, point.unit = neighbour.count, neighbour.unit
            if not point.months and point.part:
                point.months = neighbour.months


def _size_decades(points: list[Point]) -> None:
    """Decide whether "1800s" is ten years or a hundred."""
    counts = [point.count for point in points if point.count and point.count.kind == v.YEARS]
    beside_decade = any(count.value % 100 for count in counts)
    in_parts = any(point.part for point in points)
    for point in points:
        if (count := point.count) and count.kind == v.YEARS and not count.size:
            recent = count.value == 2000 or (count.value == 1900 and not in_parts and len(counts) == 1)
            is_decade = beside_decade or count.value == 0 or (recent and point.era != v.BEFORE_COMMON_ERA)
            point.count = count._replace(size=10 if is_decade else 100)


def _expand_years(points: list[Point], joiners: list[str]) -> None:
    """Write out the end of 1843-4, 1920s-30s and 1479-58 BC."""
    for (left, right), joiner in zip(pairwise(points), joiners, strict=True):
        full, short = left.count, right.count
        if not full or not short or left.unit or right.unit or left.era != right.era or short.kind == v.ORDINAL:
            continue
        if not left.era and full.value < 100 and (short.value >= 1000 or len(points) > 2):
            raise UnreadableDate("it looks like a reference number")
        if len(short.text) > 2 or len(short.text) >= len(str(full.value)):
            if left.era in (0, v.COMMON_ERA) and joiner != v.TO and short.value < 1000 <= full.value:
                raise UnreadableDate("it looks like a reference number")
            continue
        step = 10 ** len(short.text)
        year = full.value - full.value % step + short.value
        if left.era in (v.BEFORE_COMMON_ERA, v.BEFORE_PRESENT):
            if year >= full.value or (step == 100 and full.value < 1000):  # 332-30 BC means what it says
                continue
        elif year < full.value:
            year += step
            if step == 100 and year - full.value > (10 if joiner == v.SLASH else _LONGEST_TURN):
                if len(points) > 2 or left.months or full.kind != v.NUMBER or not 1 <= short.value <= 12:
                    raise UnreadableDate("it ends before it starts")
                left.months = right.months = Token(v.MONTHS, short.value, 1)  # c. 1950-06
                year = full.value
        right.count = short._replace(value=year)
