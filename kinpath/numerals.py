"""Numbers as people write them: `1,234.5`, `1.234,5`, `1 234`, `−3`, `(12)`, `£5`, `12 %`.

A column has one decimal mark. `settle_decimal` finds it, and `read_numbers` reads every cell with it.
"""

from typing import Literal

import polars as pl

from kinpath.errors import BadFile

Mark = Literal[".", ","]

_UNIT = r"(?:[A-Z]{0,2}\p{Sc}|EUR|USD|GBP|CHF|%)"
_PLAIN = dict(zip("−–‐‑－’\u00a0\u202f\u2009．，０１２３４５６７８９", "-----'   .,0123456789", strict=True))
_REMEDY = 'Set decimal = "," or "." in the recipe\'s field.'


def _pattern(decimal: Mark) -> str:
    """A bare number with this decimal mark. Groups must be whole, so `1,5` is never fifteen."""
    groups = [rf"[1-9][0-9]{{0,2}}(?:[{between}][0-9]{{3}})+" for between in (",."[decimal == ","], " ", "'")]
    if decimal == ".":
        groups.append(r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")  # lakhs and crores
    whole = "|".join(["[0-9]+", *groups])
    return rf"^[+-]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?$"


def _bare(cells: pl.Series) -> pl.Series:
    """The cells with plain signs and spaces, and without currency or percent signs."""
    return (
        cells.str.replace_many(list(_PLAIN), list(_PLAIN.values()))
        .str.strip_chars()
        .str.replace(rf"^([(+-]?) *{_UNIT} *", "${1}")
        .str.replace(rf" *{_UNIT}(\)?)$", "${1}")
        .str.replace(r"^\( *(.*?) *\)$", "-${1}")
        .str.replace(r"^(.*[.,][0-9]+)-$", "-${1}")  # as ledgers write it; 1922- is no negative number
    )


def shown_marks(cells: pl.Series) -> tuple[str | None, str | None, str | None]:
    """The first cell that needs a decimal point, the first that needs a comma, and the first that reads both ways."""
    cells = cells.cast(pl.String)
    marked = cells.filter(cells.str.contains("[.,．，]"))
    if marked.is_empty():
        return None, None, None
    if not marked.str.contains(",", literal=True).any():
        # Nearly every column: one cell such as 2.5 settles it, and only 1.234.567 could contradict that.
        proof = marked.head(100).filter(marked.head(100).str.contains(r"^-?[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})$"))
        if len(proof):
            marked = proof.head(1).append(marked.filter(marked.str.contains(r"\..*\.")))
    bare = _bare(marked)
    point, comma = bare.str.contains(_pattern(".")), bare.str.contains(_pattern(","))

    def first(chosen: pl.Series) -> str | None:
        return next(iter(marked.filter(chosen).head(1)), None)

    return first(point & ~comma), first(comma & ~point), first(point & comma)


def settle_decimal(cells: pl.Series, *, hint: Mark | None = None) -> Mark | None:
    """The column's decimal mark, or None if no number in it has a point or a comma.

    Cells such as `2.5`, `0,125` or `1,234,567` decide. `hint` counts only when all there is to go on is like `1.234`.
    """
    point, comma, either = shown_marks(cells)
    if point and comma:
        raise BadFile(f"{point!r} needs a decimal point, but {comma!r} needs a decimal comma. {_REMEDY}")
    if point or comma:
        return "." if point else ","
    if either and not hint:
        raise BadFile(f"{either!r} could have either decimals or a thousands separator. {_REMEDY}")
    return hint if either else None


def read_numbers(cells: pl.Series, decimal: Mark | None) -> pl.Series:
    """The cells as finite Float64, null where unreadable. `12%` is 12, and `(12)` is -12."""
    cells, decimal = cells.cast(pl.String), decimal or "."
    numbers = cells.cast(pl.Float64, strict=False)
    left = numbers.is_null() & cells.is_not_null()
    if left.any():
        left &= cells.str.contains("[0-9０-９]").fill_null(False)  # a column of words then needs none of the patterns
    if decimal == ",":
        left |= cells.str.contains(".", literal=True)
    if left.any():
        bare = _bare(cells.filter(left))
        digits = bare.str.replace_many([" ", "'", ",."[decimal == ","], decimal], ["", "", "", "."])
        read = pl.select(pl.when(bare.str.contains(_pattern(decimal))).then(digits.cast(pl.Float64, strict=False)))
        numbers = numbers.scatter(left.arg_true(), read.to_series())
    return pl.select(pl.when(numbers.is_finite()).then(numbers)).to_series().alias(cells.name)


def read_either_way(cells: pl.Series) -> pl.Series:
    """Each cell with whichever mark reads it. This tells which cells are numbers, before the mark is settled."""
    return read_numbers(cells, ".").fill_null(read_numbers(cells, ","))


def read_column(cells: pl.Series, hint: Mark | None) -> pl.Series:
    """`read_numbers`, with the mark that `settle_decimal` finds."""
    return read_numbers(cells, settle_decimal(cells, hint=hint))


def read_ungrouped(cells: pl.Series) -> pl.Series:
    """Numbers that never have thousands separators, such as degrees, so that either mark is the decimal one."""
    return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
