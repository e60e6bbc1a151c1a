"""Days written in figures, such as 03/04/2020, and which of day and month comes first."""

import re
from collections.abc import Iterable

from kinpath.dates import spans
from kinpath.dates.spans import Span, UnreadableDate
from kinpath.errors import BadFile

# With dots, only full-width figures count: 1985.3.4 and 17.3.45 are accession numbers.
YEAR_LAST = (
    r"(?<!\d)(?<!\d[./])(?:\d\d?/\d\d?/(?:\d{4}|\d\d)|\d\d?-\d\d?-(?:\d{4}|\d\d)"
    r"|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d)(?![./]?\d)"
)
YEAR_FIRST = r"\d{4}(?:/\d\d?/\d\d?|-\d\d-\d\d|-\d-\d\d?|-\d\d-\d|\.\d\d\.\d\d|:\d\d:\d\d)(?!\.?\d)"
_DAY_IN_FIGURES = re.compile(f"{YEAR_FIRST}|({YEAR_LAST})")
_FIGURES = re.compile(r"\d+")
_REMEDY = "Set `day_first = true` or `day_first = false` in the recipe's field."


def full_year(figures: str) -> int:
    """A year of four figures, or of two by the spreadsheets' own rule: 30 is 1930 and 29 is 2029."""
    year = int(figures)
    return spans.plausible(year) if len(figures) > 2 else year + (2000 if year < 30 else 1900)


def read_day(text: str, *, day_first: bool | None) -> Span:
    """The day in `text`, which matches YEAR_FIRST or YEAR_LAST."""
    figures = _FIGURES.findall(text)
    if len(figures[0]) == 4:
        return spans.day(full_year(figures[0]), int(figures[1]), int(figures[2]))
    first, second, year = int(figures[0]), int(figures[1]), full_year(figures[2])
    if day_first is None:
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            raise UnreadableDate("either the day or the month could come first; set `day_first`, or write YYYY-MM-DD")
        day_first = first > 12
    elif (second if day_first else first) > 12 >= (first if day_first else second):
        raise UnreadableDate(f"the {'day' if day_first else 'month'} should come first, as `day_first` says")
    return spans.day(year, second, first) if day_first else spans.day(year, first, second)


def settle_day_order(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates put the day before the month, or None if none of them depends on it.

    One 25/04/2020 settles every 03/04/2020 beside it. Raises BadFile if nothing does, or if both orders occur.
    """
    examples: dict[tuple[bool, ...], str] = {}
    for text in dict.fromkeys(texts):
        for written in filter(None, _DAY_IN_FIGURES.findall(text)):
            readings = {order: span for order in (True, False) if (span := _day_or_none(written, order))}
            if len(set(readings.values())) == len(readings):
                orders = tuple(readings)
                examples[orders] = min(written, examples.get(orders, written))
    by_day, by_month, either = examples.get((True,)), examples.get((False,)), examples.get((True, False))
    if by_day and by_month:
        raise BadFile(f"The day comes first in {by_day!r}, but the month comes first in {by_month!r}. {_REMEDY}")
    if by_day or by_month:
        return bool(by_day)
    if either:
        raise BadFile(f"Either the day or the month could come first in dates such as {either!r}. {_REMEDY}")
    return None


def _day_or_none(written: str, day_first: bool) -> Span | None:
    try:
        return read_day(written, day_first=day_first)
    except UnreadableDate:
        return None
