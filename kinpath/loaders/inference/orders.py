"""The order of a column's values, where they are the points of a usual scale or bands of a quantity."""

import math
import re
from collections.abc import Collection
from itertools import pairwise

from kinpath.words import caseless

_SCALES = (
    ("very low", "low", "medium", "high", "very high"),
    ("very poor", "poor", "fair", "good", "very good", "excellent"),
    ("small", "medium", "large"),
    ("beginner", "intermediate", "advanced", "expert"),
    ("never", "rarely", "sometimes", "often", "always"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
)
_MOST_BANDS = 30
_NUMBER = r"[£$€]? ?([1-9]\d{0,2}(?:,\d{3})+|(?:0|[1-9]\d*)(?:\.\d+)?) ?(k\b)?"
_UNIT = r" ?(?:%|(?!(?:and|or|to|plus|bce?|ad|ce|s|st|nd|rd|th)\b)[a-z]+)?"
_BOUND = _NUMBER + _UNIT
_BETWEEN = re.compile(rf"{_BOUND} ?(?:[-–—]|to) ?{_BOUND}")
_BELOW = re.compile(rf"(?:under|below|less than|fewer than|up to|<=?|≤) ?{_BOUND}|{_BOUND} (?:or|and) (?:under|less)")
_ABOVE = re.compile(
    rf"(?:over|above|more than|>=?|≥) ?{_BOUND}|{_BOUND} ?(?:\+{_UNIT}|<=|plus|(?:or|and) (?:over|above|more|older))"
)
_ALONE = re.compile(_BOUND)


def order_of(values: Collection[str]) -> tuple[str, ...] | None:
    """The levels from least to most, or None. Two levels gain nothing from an order."""
    if len(values) > 2 * _MOST_BANDS:
        return None
    spelt = {caseless(value): value for value in values}
    if len(spelt) < 3:
        return None
    for scale in _SCALES:
        if spelt.keys() <= set(scale):
            places = list(map(scale.index, spelt))
            return scale[min(places) : max(places) + 1]
    bands = [(*band, value) for value in spelt.values() if (band := _band(" ".join(value.lower().split())))]
    if len(bands) < len(spelt) or len(bands) > _MOST_BANDS or not _divide_a_line(sorted(it[:2] for it in bands)):
        return None
    return tuple(value for *_, value in sorted(bands))


def _band(text: str) -> tuple[float, float] | None:
    if found := _BETWEEN.fullmatch(text):
        low, high = _amount(found[1], found[2]), _amount(found[3], found[4])
        return (low * 1000 if found[4] and not found[2] and low * 1000 < high else low), high  # 10-20k
    for pattern in _BELOW, _ABOVE, _ALONE:
        if found := pattern.fullmatch(text):
            number = _amount(*(found.groups()[:2] if found[1] else found.groups()[2:]))
            return -math.inf if pattern is _BELOW else number, math.inf if pattern is _ABOVE else number
    return None


def _amount(figures: str, thousands: str | None) -> float:
    return float(figures.replace(",", "")) * (1000 if thousands else 1)


def _divide_a_line(bands: list[tuple[float, float]]) -> bool:
    """Whether each starts where the last ends, as codes such as `5-101` do not. Runs of years are periods."""
    gaps = [following[0] - band[1] for band, following in pairwise(bands)]
    years = all(1000 <= end <= 2100 for band in bands for end in band if math.isfinite(end))
    wide = sum(low < high for low, high in bands)
    in_turn = all(low <= high for low, high in bands) and min(gaps) >= 0
    return in_turn and not years and wide > 1 and 2 * sum(gap <= 1 for gap in gaps) >= len(gaps)
