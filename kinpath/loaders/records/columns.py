"""Matching a definition's columns, a file's headers and the columns that a collection already has."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from kinpath.errors import BadFile
from kinpath.loaders.tables.table import Table, column_key, listed
from kinpath.queries.definition import PLACEHOLDER, Definition
from kinpath.queries.similarity.fields.place import PlaceField

ROW_NUMBER = "(row)"
"""As a collection's `id`, this numbers the rows of a file that has no such column."""


def named_columns(definition: Definition) -> list[str]:
    """Every column that `definition` names."""
    named: dict[str, None] = {}
    with_columns(definition, lambda column: named.setdefault(column) or column)
    return list(named)


def with_columns(definition: Definition, spelt: Callable[[str], str]) -> Definition:
    """`definition` with each column that it names passed through `spelt`."""

    def address(source: str | None) -> str | None:
        if source and PLACEHOLDER.search(source):
            return PLACEHOLDER.sub(lambda found: f"{{{spelt(found[1])}}}", source)
        return source and spelt(source)

    def conditions(given: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        merged: dict[str, tuple[str, ...]] = {}
        for column, values in given.items():
            merged[spelt(column)] = merged.get(spelt(column), ()) + values
        return merged

    changed: dict[str, object] = {"id": spelt(definition.id), "title": definition.title and spelt(definition.title)}
    fields = {}
    for name, field in definition.fields.items():
        keys = ("latitude", "longitude") if isinstance(field, PlaceField) and field.latitude else ("column",)
        extra = [key for key in ("title_column", "language_column") if getattr(field, key, "")]
        fields[name] = field.model_copy(update={key: spelt(getattr(field, key)) for key in (*keys, *extra)})
    return revised(
        definition,
        **changed,
        fields=fields,
        image=address(definition.image),
        link=address(definition.link),
        public_columns=tuple(map(spelt, definition.public_columns)),
        hide_when=conditions(definition.hide_when),
        show_when=conditions(definition.show_when),
    )


def revised(definition: Definition, **changed: object) -> Definition:
    """A copy with some keys changed. Unlike `model_copy`, it carries over nothing that was cached."""
    return Definition.model_validate({key: getattr(definition, key) for key in Definition.model_fields} | changed)


def headed_as(table: Table, stored: Sequence[str]) -> Table:
    """`table` with each header that is one of the `stored` columns in another spelling changed to that column."""
    headers = table.frame.columns
    free = [column for column in stored if column not in headers]
    names: dict[str, str] = {}
    for header in (header for header in headers if header not in stored):
        alike = [column for column in free if column_key(column) == column_key(header)]
        if len(alike) > 1 or (alike and alike[0] in names.values()):
            raise BadFile(f"{table.name}: cannot tell whether {header!r} is the column {alike[0]!r}. Spell it exactly.")
        if alike:
            names[header] = alike[0]
    return replace(table, frame=table.frame.rename(names)) if names else table


def numbered(table: Table) -> Table:
    if table.has(ROW_NUMBER):
        return table
    numbers = pl.int_range(1, pl.len() + 1).cast(pl.String).alias(ROW_NUMBER)
    return replace(table, frame=table.frame.select(numbers, pl.all()))


def one_row_each(table: Table, id_column: str) -> Table:
    """`table` with ids trimmed, and a row that repeats another left out. A missing or reused id is refused."""
    ids = table.frame[id_column].str.strip_chars()
    if rows_without := table.rows.filter(ids.is_null()).to_list():
        raise BadFile(
            f"{table.name} has no id in the column {id_column!r} in {listed(rows_without)}. "
            "Give each row an id, or remove it."
        )
    table = replace(table, frame=table.frame.with_columns(ids))
    if not (repeated := ids.is_duplicated()).any():
        return table
    repeats, rows = table.frame.filter(repeated), table.rows.filter(repeated)
    distinct = repeats.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    repeats, rows = repeats.filter(distinct), rows.filter(distinct)
    if len(reused := repeats[id_column].filter(repeats[id_column].is_duplicated())):
        first, second = (repeats[id_column] == reused[0]).arg_true().head(2)
        column = next(cells.name for cells in repeats if cells[first] != cells[second])
        others = f" So do the rows of {more:,} more ids." if (more := reused.n_unique() - 1) else ""
        events = (
            " If each row is a step that someone took, head its columns `person`, `action` and `start`; "
            "if an episode, `person`, `category` and `start`."
        ) * (2 * len(reused) >= len(ids))
        raise BadFile(
            f"{table.name}: rows {rows[first]} and {rows[second]} both have the id {reused[0]!r}, but differ in "
            f"{column!r}.{others} Give each its own id, or choose another column as `id`.{events}"
        )
    kept = ids.is_first_distinct()
    note = f"Left out {listed(table.rows.filter(~kept).to_list())}, each the same as an earlier row."
    return replace(table, frame=table.frame.filter(kept), rows=table.rows.filter(kept), notes=(*table.notes, note))
