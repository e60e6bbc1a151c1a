"""ISO 8601 dates, and the Extended Date/Time Format at levels 0 to 2."""

import re

from kinpath.dates import spans
from kinpath.dates.spans import Span, UnreadableDate

_DATE = re.compile(
    r"(?:[~%]|\?(?!-))?(?P<year>-?[\dXu]{4})[?~%]?(?:-[?~%]?(?P<month>[\dXu]{2})[?~%]?(?:-[?~%]?(?P<day>[\dXu]{2})[?~%]?"
    r"(?:[T ]\d\d(?::?\d\d){0,2}(?:[.,]\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?)?)?"
)
_COMPACT = re.compile(r"([12]\d{3})([01]\d)([0-3]\d)(?:T\d{4,6}(?:Z|[+-]\d{2,4})?)?")
_LONG_YEAR = re.compile(r"(?:Y(-?\d{5,11})|Y(-?\d{1,9})E(\d\d?)|(-?\d{4})(?=S))(?:S([1-9]))?([?~%])?")
_YEAR_AND_TWO_FIGURES = re.compile(r"(\d{4})-(\d\d)\??")
_LONGEST_YEAR = 10**11
_QUALIFIED = re.compile("[?~%]")
_UNSPECIFIED = re.compile("[Xu]")

# Each code's first month and number of months: seasons, northern seasons, southern seasons, quarters, thirds, halves.
_SEASONS = [(3, 3), (6, 3), (9, 3), (12, 3)]
_QUARTERS_TO_HALVES = [(1, 3), (4, 3), (7, 3), (10, 3), (1, 4), (5, 4), (9, 4), (1, 6), (7, 6)]
_GROUPINGS = dict(enumerate(_SEASONS * 2 + _SEASONS[2:] + _SEASONS[:2] + _QUARTERS_TO_HALVES, start=21))


def read_edtf(text: str) -> Span | None:
    """The span of `text`, or None if it is not in this format."""
    if (match := _YEAR_AND_TWO_FIGURES.fullmatch(text)) and _is_run_of_years(int(match[1]), int(match[2])):
        return None
    if text[0] + text[-1] in ("[]", "{}"):
        members = [_interval(member.strip(), "..") for member in text[1:-1].split(",")]
        known = [member for member in members if member]
        if len(known) < len(members):
            return None
        return spans.hull(known)._replace(open_start=known[0].open_start, open_end=known[-1].open_end)
    return _interval(text, "/" if "/" in text else "..")


def _is_run_of_years(year: int, figures: int) -> bool:
    """1801-10, 1920-25 and 2019-21 are likelier runs of years than EDTF's months and seasons. 2001-21 is not."""
    ahead = figures - year % 100
    return ahead > 0 and (year < 1900 if figures <= 12 else year < 2000 or ahead <= 10)


def _interval(text: str, separator: str) -> Span | None:
    left, separated, right = text.partition(separator)
    if not separated:
        return _date(text)
    if left in ("", ".."):
        return (last := _date(right)) and last._replace(open_start=True)
    if right in ("", "..", "open", "unknown"):
        return (first := _date(left)) and first._replace(open_end=True)
    if (first := _date(left)) and (last := _date(right)):
        spans.check_order(first, last)
        return spans.hull([first, last])
    return None


def _date(text: str) -> Span | None:
    if match := _DATE.fullmatch(text):
        span = _calendar_date(*match.groups())
        return span._replace(approximate=True) if span and _QUALIFIED.search(text) else span
    if match := _COMPACT.fullmatch(text):
        return spans.day(spans.plausible(int(match[1])), int(match[2]), int(match[3]))
    if match := _LONG_YEAR.fullmatch(text):
        plain, mantissa, exponent, short, significant, qualifier = match.groups()
        year = int(plain or short or int(mantissa) * 10 ** int(exponent))
        if abs(year) > _LONGEST_YEAR:
            raise UnreadableDate("the year is too large")
        figures = str(abs(year))
        kept = figures[: int(significant)] if significant else figures
        first, last = _years("-" * (year < 0) + kept.ljust(len(figures), "X"))
        return spans.years(first, last)._replace(approximate=bool(significant or qualifier))
    return None


def _calendar_date(year: str, month: str | None, day: str | None) -> Span | None:
    first, last = _years(year)
    spans.plausible(first)
    if month is None or month == day == "00":  # databases fill what they do not know with zeros
        return spans.years(first, last)
    if day is None and month.isdigit() and int(month) > 12:
        if (code := int(month)) not in _GROUPINGS:
            return None
        return spans.hull([spans.months(each, *_GROUPINGS[code]) for each in (first, last)])
    if day is None and month == "00":
        return spans.years(first, last) if first % 100 < 90 else None
    month_numbers = _candidates(month, 12)
    if day is None or day == "00":
        return spans.hull([spans.months(first, month_numbers[0]), spans.months(last, month_numbers[-1])])
    if first == last and month.isdigit() and day.isdigit():
        return spans.day(first, int(month), int(day))
    days = _candidates(day, 31)
    return spans.hull([_first_real(first, month_numbers, days), _first_real(last, month_numbers[::-1], days[::-1])])


def _years(pattern: str) -> tuple[int, int]:
    if pattern.isdigit():
        return int(pattern), int(pattern)
    low, high = int(_UNSPECIFIED.sub("0", pattern)), int(_UNSPECIFIED.sub("9", pattern))
    if _UNSPECIFIED.match(pattern):
        raise UnreadableDate("it gives no year")
    return min(low, high), max(low, high)


def _candidates(pattern: str, most: int) -> list[int]:
    """The numbers up to `most` that fit two figures, either of which may be unspecified."""
    if pattern.isdigit():
        return [int(pattern)]
    fitting = [
        number
        for number in range(1, most + 1)
        if all(wanted in ("X", "u", figure) for wanted, figure in zip(pattern, f"{number:02}", strict=True))
    ]
    if not fitting:
        raise UnreadableDate(f"no day or month fits {pattern}")
    return fitting


def _first_real(year: int, month_numbers: list[int], days: list[int]) -> Span:
    for month in month_numbers:
        for number in days:
            try:
                return spans.day(year, month, number)
            except UnreadableDate:
                continue
    raise UnreadableDate("no real day fits it")
