"""A definition for a whole table, with the reason for each column that is left out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from kinpath.dates import settle_day_order
from kinpath.errors import BadInput
from kinpath.loaders.inference import roles
from kinpath.loaders.inference.columns import FEW_ROWS, Column, columns_of, fraction
from kinpath.loaders.inference.types import field_for
from kinpath.loaders.records.columns import ROW_NUMBER
from kinpath.loaders.records.habits import FORMULA_ERRORS, cautions, without_remarks
from kinpath.loaders.tables import Table
from kinpath.queries.definition import Definition
from kinpath.queries.similarity.fields.base import NO_VALUE, Field, Schemes
from kinpath.queries.similarity.fields.concepts import ConceptsField
from kinpath.queries.similarity.fields.place import PlaceField
from kinpath.queries.similarity.fields.terms import TermField
from kinpath.queries.similarity.fields.text import TextField

_PROTECTED = (
    "sex gender male female age dob birth born ethnicity ethnic race religion religious faith belief catholic "
    "protestant disability disabled sexuality sexual marital married pregnancy pregnant maternity nationality health"
)
_HOUSEKEEPING = (
    "acquisition acquired accession credit rights licence license copyright donor provenance modified updated "
    "cataloguer cataloger shelf storage insurance valuation"
)
_NESTED = re.compile(r"[^.\s]{3,}\.[^\W\d]\S*")
_MOST_COMPARED = 4
_WEIGHTS = {"concepts": 3.0, "keywords": 2.0, "boolean": 0.5, "number": 0.5}


@dataclass(frozen=True)
class Inferred:
    definition: Definition
    left_out: Mapping[str, str]
    """Why each column that is only kept for display is not a field."""
    notes: tuple[str, ...] = ()


def infer_collection(table: Table, schemes: Schemes, *, id: str | None = None) -> Inferred:
    frame = (table if id else without_remarks(table)).frame
    if frame.height and not frame.to_series().is_unique().all():
        # A row given twice must not make its id look like no id. Rows that recur more often are just alike.
        distinct = frame.unique(maintain_order=True)
        frame = distinct if 2 * distinct.height >= frame.height else frame
    columns = columns_of(frame)
    if id is None and not table.has(ROW_NUMBER) and (found := roles.id_column(columns)):
        id = found.name
    id, notes = id or ROW_NUMBER, []
    if id == ROW_NUMBER and not table.has(id):
        notes.append(
            "No column tells the rows apart, so they are numbered. A later file must keep its rows in the same order, "
            "or records will be mixed up: add a column of ids if you can."
        )
    title, (image, link) = roles.title_column(columns), roles.image_and_link(columns)

    fields: dict[str, Field[Any]] = {}
    used = [column for column in columns if column.name == id or column in (image, link)]
    if pair := roles.position(columns):
        name = next(name for name in ("place", "position", pair[0].name) if name == pair[0].name or not table.has(name))
        fields[name] = PlaceField(latitude=pair[0].name, longitude=pair[1].name)
        used += pair
    left_out, chosen = {}, list[Column]()
    of_people = any(map(roles.holds_contacts, columns))  # elsewhere an address is a building's, and a trait
    # Of two columns that say the same the first is kept, so ids and lives come last.
    rest = (column for column in columns if column not in used)
    for column in sorted(rest, key=lambda column: roles.names_an_id(column) or _lives(column)):
        # A museum's "object name" says what kind of thing it is, even when it has to serve as the title.
        titles = column is title and not column.called("objectname")
        field = _title_field(column) if titles else field_for(column, schemes)
        if of_people and column.ends_in("address"):
            field = "it holds names or contact details"
        if not isinstance(field, str):
            field = _dressed(column, field, fields)
            if twin := _twin(column, field, chosen):
                field = f"it says the same as {twin.name!r}"
            elif doubt := _doubt(column, field, table):
                notes.append(f"The column {column.name!r} is not a field yet: {doubt}")
                field = f"it can be read as a {field.type} in two ways. {doubt.removesuffix('.')}"
        if isinstance(field, str):
            left_out[column.name] = field
        else:
            fields[column.name] = field
            chosen += [column] if field.weight else []
    notes += cautions(frame.get_column(id, default=None), fields)
    if not fields:
        notes.append("No column looks like a field, so there is nothing to compare records by. Add some to the recipe.")
    named = {key: column and column.name for key, column in (("title", title), ("image", image), ("link", link))}
    return Inferred(Definition.model_validate({"id": id, "fields": fields, **named}), left_out, tuple(notes))


def _title_field(column: Column) -> Field[Any] | str:
    return "it names the record" if column.called("name fullname") and column.length < 3 else TextField()


def _dressed(column: Column, field: Field[Any], earlier: Mapping[str, Field[Any]]) -> Field[Any]:
    """`field` with its weight, its placeholders and whether pathways may be recommended by it."""
    weight = _WEIGHTS.get(field.type, 1.0)
    if field.type == "period" and any(other.type == "period" and other.weight for other in earlier.values()):
        weight = 0.25  # further dates mostly repeat the first
    elif _NESTED.fullmatch(column.name) and not column.ends_in("name label title"):
        weight = min(weight, 0.25)  # the details of one nested thing must not outvote the record's own
    elif field.type == "keywords" and not column.called("subject keyword tag topic theme"):
        weight = 1.0
    driving = column.called("licence license") and (field.type == "boolean" or column.called("driving driver"))
    meaningful = driving or column.called("credits hours") or isinstance(field, ConceptsField)
    if column.called(_HOUSEKEEPING) and not meaningful:
        weight = 0.0
    known = () if isinstance(field, TermField) else (*NO_VALUE, *FORMULA_ERRORS)  # taken as empty, or reported
    placeholders = [it for it in column.placeholders if it.lower() not in known]
    # How a case ended is not known when it starts.
    diagnosis = not column.called(f"{_PROTECTED} outcome result") and not (field.type == "period" and _lives(column))
    options = {"weight": weight, "missing_values": tuple(placeholders), "diagnosis": diagnosis}
    return field.model_copy(update={"column": column.name, **options})


def _lives(column: Column) -> bool:
    """Whether it holds people's dates. `born 1930` is read as one year, and so compares badly with `1930–2005`."""
    return column.share(r"^(?i)(born|b\.) ?(c\. ?)?\d{4}") >= 0.05


def _twin(column: Column, field: Field[Any], chosen: Sequence[Column]) -> Column | None:
    """An earlier column that has the same cells, sorts the records into the same groups, or has these lives' births."""
    if field.type == "period" and _lives(column):
        births = column.cells.str.extract(r"\d{4}", 0)
        dated = (other for other in chosen if other.share(r"\d{4}") >= 0.9)
        return next((it for it in dated if fraction(it.cells.str.extract(r"\d{4}", 0) == births) >= 0.9), None)
    alike = [other for other in chosen if abs(column.distinct - other.distinct) <= 0.05 * column.distinct]
    grouping = field.type in ("category", "keywords") and column.filled >= FEW_ROWS and column.variety < 0.5
    for other in alike[-_MOST_COMPARED:]:
        if field.type != "boolean" and len(column.cells) > 3 and column.cells.equals(other.cells):
            return other
        if grouping:
            both, most = pl.DataFrame([column.cells, other.cells]).drop_nulls(), max(column.distinct, other.distinct)
            if both.height >= 0.9 * column.filled and both.n_unique() <= 1.05 * most:
                return other
    return None


def _doubt(column: Column, field: Field[Any], table: Table) -> str | None:
    """Why the column's decimal mark, or its order of day and month, cannot be settled."""
    try:
        if field.type == "number" and column.cells.str.contains("[.,．，]").any():
            field.settled(column.cells, table.decimal_hint)
        elif field.type == "period":
            settle_day_order(column.cells.drop_nulls().unique())
    except BadInput as error:
        return str(error)
    return None
