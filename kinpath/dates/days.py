"""Calendar days, for things that start and end."""

import calendar
import math
import re
from datetime import date, timedelta

from kinpath.dates.numeric import full_year
from kinpath.dates.reader import read_period
from kinpath.dates.spans import UnreadableDate

ONGOING = ["present", "now", "ongoing", "current", "to date", "today", "..", "-", "–", "na", "n/a", "null", "nat"]
ONGOING += ["9999-12-31", "31/12/9999", "12/31/9999"]
"""What people and databases write, in lower case, for an end that has not come."""
_MONTH_AND_YEAR = re.compile(r"([^\W\d]{3,9})[ ._'’-]{0,2}(\d\d|\d{4})")
# 2020 01, 2020M1 and R's X2020.01. 2020.1 may be a decimal.
_YEAR_AND_MONTH = re.compile(r"X?(\d{4})(?:[ _]|[ _-]?[Mm]|\.(?=\d\d))(0?[1-9]|1[0-2])")


def read_days(text: str, *, day_first: bool | None = None) -> tuple[date, date]:
    """The first day of what `text` names, and the first day after it.

    >>> [str(day) for day in read_days("Jul.93")]
    ['1993-07-01', '1993-08-01']
    """
    if found := _MONTH_AND_YEAR.fullmatch(text := text.strip()):
        text = f"{found[1]} {full_year(found[2])}"
    elif found := _YEAR_AND_MONTH.fullmatch(text):
        text = f"{found[2]}/{found[1]}"
    period = read_period(text, day_first=day_first)
    if period is None or period.start_year is None or period.end_year is None or period.start < 1:
        raise UnreadableDate(f"Cannot read {text[:60]!r} as a day, a month or a year. Write YYYY-MM-DD.")
    return _day(period.start), _day(period.end)


def _day(position: float) -> date:
    year = math.floor(position)
    return date(year, 1, 1) + timedelta(round((position - year) * (365 + calendar.isleap(year))))
