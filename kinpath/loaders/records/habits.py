"""What people and spreadsheets put in a table of records that is no record, or no value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from kinpath.loaders.tables.table import Table, listed
from kinpath.queries.similarity.fields.base import Field

DITTOS = ('"', "''", "”", "〃", "ditto", "do.", "as above", "same as above")
FORMULA_ERRORS = ("#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!")
LISTS = "tag keyword subject topic theme genre material medium technique skill interest colour color categories"
"""Headers under which a record often has several values."""
_NUMBERED = re.compile(r"(.*[^\W\d_])[ _.]?\d")


def without_remarks(table: Table, stored: pl.Series | None = None) -> Table:
    """`table` without headings and footers: words alone in a row, in a first column that otherwise holds codes.

    None of the `stored` ids is one.
    """
    frame = table.frame
    if frame.width < 3 or not all(cells.has_nulls() for cells in frame[:, 1:]):
        return table
    first = frame.to_series()
    coded = first.str.contains(r"\d") & (first.str.count_matches(r"\S+") <= 3)
    remarks = frame[:, 1:].select(pl.all_horizontal(pl.all().is_null())).to_series() & ~coded
    if not 0 < 2 * remarks.sum() < frame.height or not (coded | remarks).all():
        return table
    if stored is not None:
        remarks &= ~first.str.strip_chars().is_in(stored.implode())
    # Codes share their letters. Beside names such as `amy1` and `bob2`, `carol` is one more.
    if not remarks.any() or 2 * first.filter(coded).str.replace_all(r"\PL", "").n_unique() > coded.sum():
        return table
    rows, example = listed(table.rows.filter(remarks).to_list()), first.filter(remarks)[0][:60]
    note = (
        f"Skipped {rows}, where there is only a heading or a remark, such as {example!r}. "
        "To keep such a row as a record, fill in another of its cells."
    )
    return replace(table, frame=frame.filter(~remarks), rows=table.rows.filter(~remarks), notes=(*table.notes, note))


def cautions(ids: pl.Series | None, fields: Mapping[str, Field[Any]]) -> Iterator[str]:
    """Notes on what only the file's author can mend."""
    if ids is not None and len(rounded := ids.filter(ids.str.contains(r"^\d[.,]\d+E\+\d\d$"))):
        yield (
            f"Ids such as {rounded[0]!r} were rounded by a spreadsheet, so a later file may not match them. "
            "Format that column as text, and save the file again."
        )
    if dittoed := [name for name, it in fields.items() if any(text.lower() in DITTOS for text in it.missing_values)]:
        yield f"The ditto marks in {', '.join(map(repr, dittoed))} count as empty. Fill in the values to compare them."
    slots = defaultdict(list)
    for name, field in fields.items():
        stem = _NUMBERED.fullmatch(name)
        if stem and field.type in ("category", "concepts") and stem[1].lower().removesuffix("s") in LISTS.split():
            slots[stem[1]].append(name)
    for first, second, *_ in (names for names in slots.values() if len(names) > 1):
        yield (
            f"A value in {first!r} does not match the same one in {second!r}. "
            "If such columns are one list, join them in one column with `;` between the values."
        )
