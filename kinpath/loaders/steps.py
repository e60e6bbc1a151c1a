"""Tables of steps and of actions, as a recipe names them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import polars as pl
import pydantic

from kinpath.errors import BadFile
from kinpath.loaders.day_counts import with_dates
from kinpath.loaders.spans import OTHER, PROBLEM
from kinpath.loaders.step_times import dated_spans, turns, undated_spans
from kinpath.loaders.tables import Table, read_by_recipe
from kinpath.loaders.tables.table import listed
from kinpath.numerals import read_column, read_either_way
from kinpath.queries.cells import pack
from kinpath.queries.declaring import STRICT
from kinpath.queries.pathways.layout import StepLayout, scheme_field
from kinpath.queries.pathways.rows import TURN
from kinpath.queries.similarity.fields.base import NO_VALUE
from kinpath.queries.timelines.layout import Classification
from kinpath.settings import Settings
from kinpath.words import NO, YES

_DATE = r"\b(19|20)\d\d-\d\d?\b|\b\d\d?[/.-]\d\d?[/.-]\d\d|^\s*([\d ]*\p{L}{3,9}[\d ,]* )?(19|20)\d\d\s*$"
STEP_COLUMNS = ("record", "action", "start", "end", "outcome", "cost", "cells")
ACTION_CELLS = ("label", "description", "cost", "evidence_only", "requires")
PATHWAY_OUTCOME, STEP_COST = "pathway outcome", "step cost"
"""What an export heads a curator's outcome and cost with."""


class _File(pydantic.BaseModel):
    model_config = STRICT

    file: str = ""
    sheet: str | None = None
    header_row: int | None = None
    delimiter: str | None = None
    encoding: str | None = None

    def read(self, folder: Path, settings: Settings, *expect: str) -> Table:
        return read_by_recipe(folder / self.file, settings, self, expect=expect)

    def column(self, table: Table, key: str) -> str | None:
        """The column that the recipe names under `key`; or, if it names none, one that is headed `key`."""
        named = getattr(self, key)
        return table.column(named or key) if named or table.has(key) else None


class StepsRecipe(StepLayout, _File):
    """A `[collections.NAME.steps]` table."""

    record: str = "record"
    action: str = "action"
    start: str | None = None
    position: str | None = None
    """In a table with no dates, the numbers that order each person's steps. Without them, the rows' order does."""
    end: str | None = None
    outcome: str | None = None
    day_first: bool | None = None

    @pydantic.model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.file and self.episodes:
            raise ValueError("Give either `file` or `episodes`, not both")
        if not (self.file or self.episodes) and self.model_fields_set - set(StepLayout.model_fields):
            raise ValueError("The key 'file' is missing. Add it")
        return self


class ActionsRecipe(_File):
    """A `[collections.NAME.actions]` table. A column that it does not name is kept as an attribute."""

    file: str
    id: str = "id"
    label: str | None = None
    description: str | None = None
    cost: str | None = None
    evidence_only: str | None = None
    requires: str | None = None
    classifications: tuple[Classification, ...] = ()


@dataclass(frozen=True)
class StepFiles:
    name: str
    steps: pl.DataFrame | None = None
    """The `row` and `STEP_COLUMNS` of each step. Dates are ISO text; `end` is null if to come or unreadable."""
    actions: pl.DataFrame | None = None
    """Text cells: an `id`, any of `ACTION_CELLS`, a cell for each scheme, and the attributes."""
    problems: pl.DataFrame = field(default_factory=PROBLEM.to_frame)
    notes: tuple[str, ...] = ()
    declares: bool = True
    """False if an action that is known only from steps is to stay so, though `actions` lists it."""


def layout_of(steps: StepsRecipe | None, actions: ActionsRecipe | None) -> StepLayout | None:
    if not (steps or actions):
        return None
    given = steps.model_dump(include=set(StepLayout.model_fields)) if steps else {}
    schemes = {it.scheme or it.column for it in (actions.classifications if actions else ())}
    return StepLayout.model_validate(given | {"schemes": sorted(schemes.union(given.get("schemes", ())))})


def read_step_files(
    steps: StepsRecipe | None, actions: ActionsRecipe | None, folder: Path, settings: Settings
) -> StepFiles | None:
    catalogue = actions_in(actions, actions.read(folder, settings, actions.id)) if actions else None
    if steps is None or not steps.file:
        return StepFiles(actions.file, actions=catalogue) if actions else None
    table = steps.read(folder, settings, steps.record, steps.action, *filter(None, [steps.start]))
    return replace(steps_in(steps, table), actions=catalogue)


def steps_in(recipe: StepsRecipe, table: Table) -> StepFiles:
    record, action = table.column(recipe.record), table.column(recipe.action)
    start, outcome = recipe.column(table, "start"), recipe.column(table, "outcome")
    cost = table.column(recipe.cost or STEP_COST) if recipe.cost or table.has(STEP_COST) else None
    end, position, notes, more = None, None, tuple[str, ...](), []
    if start:
        end = recipe.column(table, "end")
        table = with_dates(table, (start, end or start))
        spans = dated_spans(table, record=record, start=start, end=end, day_first=recipe.day_first)
    else:
        spans, position = undated_spans(table, record=record), recipe.column(table, "position")
        _refuse_unnamed_dates(table, {record, action, position})
        more = [turns(table, spans.frame["record"], position).alias(TURN)]
        notes += (f"It has no start dates, so steps are in the order of {repr(position) if position else 'its rows'}.",)
    costs, bad_cost = _amounts(table, cost) if cost else (pl.lit(None, pl.Float64), pl.lit(None, pl.String))
    frame = spans.frame.with_columns(
        action=_filled(table, action),
        outcome=table.frame[outcome].str.strip_chars() if outcome else pl.lit(None, pl.String),
        cost=costs,
        bad_cost=bad_cost,
    )
    whole = [it.str.strip_chars() for it in table.frame if it.name == PATHWAY_OUTCOME]
    used = {record, action, start, end, position, outcome, cost, PATHWAY_OUTCOME, *(it.name for it in more)}
    rest = {it.name.removesuffix(OTHER): it for it in table.frame if it.name not in used} | {it.name: it for it in more}
    unread = {start: frame["bad_start"], end: frame["bad_end"], cost: frame["bad_cost"]}
    cells = pack(pl.DataFrame({name: it for name, it in unread.items() if name} | rest))
    unpriced = frame.drop_nulls("bad_cost").with_columns(
        column=pl.lit(cost, pl.String), text="bad_cost", cause=pl.lit("it is not a number of 0 or more.")
    )
    problems = pl.concat([spans.problems, unpriced.select(PROBLEM.names())]).sort("row", maintain_order=True)
    if TURN in rest:
        placed = frame.filter(rest[TURN].is_not_null())["row"]
        problems = problems.filter(~pl.col("row").is_in(placed.implode()) | (pl.col("text") != ""))
    frame = frame.with_columns(cells=cells.replace("{}", None)).select("row", *STEP_COLUMNS, *whole)
    return StepFiles(table.name, frame, problems=problems, notes=(*table.notes, *notes))


def _refuse_unnamed_dates(table: Table, used: set[str | None]) -> None:
    """Going by the rows' order would be wrong, and silently so, if the dates are only headed otherwise."""
    for cells in table.frame if None in used else ():
        if cells.name not in used and 2 * cells.str.contains(_DATE).sum() > cells.len():
            raise BadFile(
                f"{table.name} has no column 'start'. If steps start in {cells.name!r}, head it so, or add start = "
                f"\"{cells.name}\" to the recipe. Otherwise number the steps in a column headed 'position'."
            )


def actions_in(recipe: ActionsRecipe, table: Table) -> pl.DataFrame:
    id = table.column(recipe.id)
    named = {key: column for key in ACTION_CELLS if (column := recipe.column(table, key))}
    named |= {scheme_field(it.scheme or it.column): table.column(it.column) for it in recipe.classifications}
    rest = table.frame.drop({id, *named.values()})
    if taken := sorted({"id", *named}.intersection(rest.columns)):
        raise BadFile(f"{table.name}: the recipe reads {taken[0]!r} from another column. Rename the one so headed.")
    cells = {key: table.frame[column].str.strip_chars() for key, column in named.items()}
    if "cost" in named:
        costs, unread = _amounts(table, named["cost"])
        _refuse(table, unread.is_not_null(), f"a {named['cost']!r} that is not a number of 0 or more")
        cells["cost"] = costs.cast(pl.String)
    if "evidence_only" in named:
        said = cells["evidence_only"].str.to_lowercase()
        _refuse(table, ~said.is_in([*YES, *NO]).fill_null(True), f"neither yes nor no in {named['evidence_only']!r}")
        cells["evidence_only"] = pl.select(pl.when(said.is_in(YES)).then(pl.lit("yes"))).to_series()
    frame = pl.DataFrame({"id": _filled(table, id), **cells, **{it.name: _pointed(table, it) for it in rest}})
    _refuse(table, frame["id"].is_duplicated() & ~frame.is_duplicated(), "one action described in two ways")
    return frame.unique().sort("id")


def _amounts(table: Table, column: str) -> tuple[pl.Series, pl.Series]:
    """The numbers of 0 or more in a column, and the cells that say something else."""
    cells = table.frame[column].str.strip_chars()
    cells = cells.set(cells.str.to_lowercase().is_in(NO_VALUE).fill_null(False), None)
    numbers = read_column(cells, table.decimal_hint)
    good = (numbers >= 0).fill_null(False)
    return numbers.set(~good, None), cells.set(good, None)


def _pointed(table: Table, cells: pl.Series) -> pl.Series:
    """An attribute that is wholly numbers is respelt plainly, so that a limit reads it as the file meant it."""
    if read_either_way(cells).count() < cells.count():
        return cells
    numbers = read_column(cells, table.decimal_hint)
    same = numbers.eq_missing(cells.cast(pl.Float64, strict=False)) | numbers.is_null()
    return cells.zip_with(same, numbers.cast(pl.String).str.strip_suffix(".0"))


def _filled(table: Table, column: str) -> pl.Series:
    cells = table.frame[column].str.strip_chars()
    _refuse(table, cells.is_null(), f"no action in the column {column!r}")
    return cells


def _refuse(table: Table, rows: pl.Series, what: str) -> None:
    if found := table.rows.filter(rows).to_list():
        raise BadFile(f"{table.name} has {what} in {listed(found)}. Correct it, or remove it.")
