"""The type of field that suits one column."""

from collections import Counter
from itertools import takewhile
from typing import Any

import polars as pl

from kinpath.loaders.day_counts import counts_days
from kinpath.loaders.inference.columns import FEW_ROWS, Column, Header, fraction
from kinpath.loaders.inference.orders import order_of
from kinpath.loaders.inference.roles import holds_contacts, names_an_id
from kinpath.loaders.records.habits import LISTS
from kinpath.loaders.records.terms import with_concepts, written_terms
from kinpath.numerals import read_ungrouped
from kinpath.queries.similarity.fields.base import Field, Schemes
from kinpath.queries.similarity.fields.boolean import BooleanField
from kinpath.queries.similarity.fields.category import CategoryField
from kinpath.queries.similarity.fields.concepts import ConceptsField
from kinpath.queries.similarity.fields.keywords import KeywordsField
from kinpath.queries.similarity.fields.number import NumberField
from kinpath.queries.similarity.fields.ordinal import OrdinalField
from kinpath.queries.similarity.fields.period import PeriodField
from kinpath.queries.similarity.fields.place import PlaceField
from kinpath.queries.similarity.fields.text import TextField
from kinpath.words import NO, YES, folded

_TIMES = "date dated year period century decade born died birth death dob start end created acquired when datum time"
_EVENTS = "start started begin end ended finish until born died birth death created acquired modified updated made when"
_QUANTITIES = "price cost count amount total value number sum balance salary sales fee rate"
_PREPOSITIONS = ("at", "on", "by", "per", "to")
_DAY_RUN_TOGETHER = r"^(1[5-9]|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"
_PROSE = "description summary abstract note comment text caption biography bio provenance inscription"


def field_for(column: Column, schemes: Schemes) -> Field[Any] | str:
    """The field to make of `column`, or why it would make a poor one."""
    if not column.distinct:
        return "it has no values"
    if column.distinct == 1 and len(column.cells) > 1:
        return "it has only one value"
    if column.addresses:
        return "it holds web addresses"
    if holds_contacts(column) and column.distinct > 2:
        return "it holds names or contact details"
    counts = Counter(column.sample.to_list())
    lowered = set(map(str.lower, counts))
    if lowered <= {*YES, *NO} and lowered & set(YES) and lowered & set(NO):
        return BooleanField()
    if max(counts.values()) > 0.99 * len(column.sample) > FEW_ROWS:
        return "nearly every row has the same value"
    separator = _separator(column)
    if concepts := _concepts(column, separator, schemes):
        return concepts
    if names_an_id(column) and column.share(r"\d") > 0.8:
        if column.variety > 0.5 and not separator:
            return "it holds identifiers"
        return KeywordsField(separator=separator) if separator else CategoryField()
    if column.distinct == len(column.cells) >= FEW_ROWS and _counts_rows(column):
        return "it counts the rows"
    if _weighs_a_sample(column):
        return "it holds a survey's weights"
    if order := order_of(counts):
        return OrdinalField(order=order)
    if measured := _measured(column):
        return measured
    return KeywordsField(separator=separator) if separator else _worded(column)


def _counts_rows(column: Column) -> bool:
    numbers = column.cells.str.to_integer(strict=False).sort()
    return numbers[0] in (0, 1) and numbers[-1] == numbers[0] + len(numbers) - 1


def _weighs_a_sample(column: Column) -> bool:
    """A survey's weights are scaled to a mean of 1, which the weights of things almost never have."""
    if not column.ends_in("weight weights wt wgt pweight") or column.numeric < 1:
        return False
    if column.called("survey sampling design pweight"):
        return True
    weights = read_ungrouped(column.cells)
    return column.filled >= FEW_ROWS and abs(float(weights.sum()) / column.filled - 1) < 0.01


def _measured(column: Column) -> Field[Any] | None:
    """A number, period or place field, if most of the values are one of those."""
    sample, timely = column.sample, column.called(_TIMES)
    if _holds_days(column):
        return PeriodField()
    if column.numeric >= 0.75:
        if timely and column.share(r"^(1\d|20)\d\d$") >= 0.7:
            return PeriodField()
        coded = column.share(r"^0\d+$") > 0.005 or column.called("zip postcode cip sic soc isced")
        return None if coded else NumberField()
    if (
        column.share(r"\d\.\d{2}.*[,; ].*\d\.\d{2}|°") >= 0.8
        and fraction(pl.Series(PlaceField().read(sample).known)) >= 0.8
    ):
        return PlaceField()
    if timely or column.share(r"\d{4}|\d[/.-]\d+[/.-]\d\d|(?i)century") >= 0.8:
        some = sample.gather_every(len(sample) // 100 + 1)
        if (timely or column.length < 5) and _mostly_periods(some.to_list(), 0.6 if timely else 0.9):
            return PeriodField()
    return None


def _mostly_periods(values: list[str], share: float) -> bool:
    readers = PeriodField(day_first=True), PeriodField(day_first=False)
    known = {value for value in set(values) if any(reader.period(value) for reader in readers)}
    return sum(value in known for value in values) >= share * len(values)


def _holds_days(column: Column) -> bool:
    """Whether plain numbers are days: under `date of birth` or `start`, but not `price at date` or `start salary`."""
    head = Header(" ".join(takewhile(lambda word: word not in _PREPOSITIONS, column.words)))
    dated = head.called("date dated datum dob birthdate birthday") and not head.ends_in(_QUANTITIES)
    said = set(column.words).difference(("on", "at", "date"))
    if not dated and not (said and said <= set(_EVENTS.split())):
        return False
    # `died` and `made` may head counts, so there one number that is no day speaks for the rest.
    return counts_days(column.sample, strictly=not dated) or column.share(_DAY_RUN_TOGETHER) >= 0.9


def _separator(column: Column) -> str | None:
    """What stands between the values of a cell, if cells hold several."""
    if column.called(_PROSE):
        return None
    listing = column.called(LISTS)
    for separator in "|;":
        if column.share(f"[{separator}]") >= (0.001 if listing or separator == "|" else 0.1):
            pieces = column.sample.str.split(separator).list.len().sum()
            if column.length * len(column.sample) / float(pieces) <= 5:
                return separator
    if column.share(r'^\["') > 0:
        return ";"
    if listing and column.share(r"\n") >= max(0.02, column.share(",")):
        return "\n"
    if listing and column.share("/") >= 0.1 and column.share(",") < 0.02 and _parts_stand_alone(column, "/"):
        return "/"
    if column.share(",") >= (0.02 if listing else 0.3) and not column.called(
        "name artist author creator place address"
    ):
        pieces_of = column.sample.unique().str.split(",").explode().str.strip_chars()
        if listing or (pieces_of.n_unique() < column.sample.n_unique() / 2 and column.share(r"\p{L}") > 0.5):
            return ","
    return None


def _parts_stand_alone(column: Column, separator: str) -> bool:
    """Whether many parts are values too, as with `wood/iron` beside `wood`, but not with `b/w print`."""
    values = set(column.sample.str.to_lowercase())
    parts = {part.strip() for value in values if separator in value for part in value.split(separator)}
    return 2 * len(parts & values) >= len(parts)


def _concepts(column: Column, separator: str | None, schemes: Schemes) -> ConceptsField | None:
    if not schemes:
        return None
    some = column.sample.unique().sort()
    some = some.gather_every(len(some) // 200 + 1)
    cells = pl.DataFrame({"id": some, "cell": some})
    best: tuple[float, ConceptsField | None] = 0.0, None
    for id, scheme in schemes.items():
        named = folded(id).removesuffix("s") in "".join(column.words)
        # Any column of small numbers fits a scheme whose ids are numbers, so those need more to go on.
        if not named and (scheme.derived.all() or (not separator and column.share(r"^[\d.,]+$|^.$") > 0.5)):
            continue
        field = ConceptsField(scheme=id, separator=separator or ";")
        terms = with_concepts(scheme, written_terms(field, scheme, cells).unique("term"))
        share = fraction(terms["concept"].is_not_null())
        if share >= (0.5 if named else 0.8) and (named or terms.height > 2) and share + named > best[0]:
            best = share + named, field
    return best[1]


def _worded(column: Column) -> Field[Any] | str:
    if column.called(_PROSE) and column.length > 3:
        return TextField()
    if column.variety <= 0.5:
        return CategoryField() if column.length <= 8 or column.distinct <= 20 else TextField()
    if column.filled < FEW_ROWS and column.length <= 3:
        return CategoryField()
    if column.length >= 3:
        return TextField()
    return CategoryField() if column.variety < 0.9 else "nearly every value is different"
