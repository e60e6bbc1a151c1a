"""A table of steps or of actions that comes with no recipe, and steps that come with no file of people."""

from dataclasses import replace

import polars as pl

from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.people import collection_of, people_table
from kinpath.curation.importing.planning import Request, Source
from kinpath.loaders.episodes import SPAN_HEADERS, infer_episodes
from kinpath.loaders.inference.columns import columns_of
from kinpath.loaders.inference.roles import id_column
from kinpath.loaders.recipes.writing import collection_recipe, steps_recipe
from kinpath.loaders.steps import ActionsRecipe, StepFiles, StepsRecipe, actions_in, steps_in
from kinpath.loaders.tables import Table
from kinpath.loaders.tables.table import column_key
from kinpath.queries.collection import Collection
from kinpath.queries.definition import Definition
from kinpath.queries.pathways.layout import StepLayout, scheme_field
from kinpath.queries.timelines.layout import Classification
from kinpath.words import words

_PEOPLE = ("record", "person", "client", "beneficiary", "case", "patient", "learner", "student", "user")
_ID_WORDS = ("id", "ref", "reference", "number", "no", "no.")
_USUAL = {
    "record": (*_PEOPLE, *(f"{who} {word}" for word in _ID_WORDS for who in _PEOPLE), "case:concept:name"),
    "action": ("action", "action id", "action name", "intervention", "concept:name"),
    "start": (*SPAN_HEADERS["start"], "start time", "date", "timestamp", "time:timestamp"),
    "end": (*SPAN_HEADERS["end"], "end time"),
    "position": ("position", "order", "sequence", "step", "step number", "stage"),
}
_HELP = ("support", "service", "treatment", "action", "activity", "intervention")
_LOOSE_ACTIONS = tuple(
    form.format(word)
    for word in _HELP
    for form in ("{}", "{} type", "type of {}", "{} name", "{} given", "{} provided", "{} received", "{} taken")
    if form.format(word) not in (*_USUAL["action"], "activity")
)
"""Headers of actions that may as well head a trait, so that the rest of the table must bear them out."""


def without_people(request: Request, name: str, definition: Definition, files: StepFiles) -> CollectionFile:
    """The stored records stand in for a file of them. If they are nothing but ids, each new id makes one."""
    existing = request.snapshot.collections.get(name)
    ids = pl.Series("record", [], pl.String)
    if files.steps is not None and (existing is None or len(existing.definition.columns) == 1):
        ids = files.steps["record"]
    return CollectionFile(name, people_table(files.name, existing, definition.id, ids), definition, steps=files)


def inferred_pathways(request: Request, name: str, table: Table, file: str) -> Source | None:
    """`clients.steps.csv` and `clients.actions.csv` belong to `clients`, as an export names them."""
    collections, (owner, _, part) = request.snapshot.collections, request.path.name.lower().partition(".")
    said = {owner, *part.split(".")}
    if request.name is None and name not in collections:
        name = name.removesuffix(".steps").removesuffix(".actions") or name
    existing = collections.get(name)
    if existing is not None and "actions" in said and (found := _actions(request, existing, table)):
        return found
    joinable = [existing] if existing is not None else collections.values()
    if not (roles := _roles(table, existing, [it.definition.id for it in joinable], "steps" in said)):
        return None
    if existing is None and request.name is None:
        existing = collection_of(request.snapshot, table.frame[roles["record"]])
    loose = column_key(roles["action"]) in map(column_key, _LOOSE_ACTIONS)
    if loose and not ("steps" in said or _more_steps(table, roles, existing) or _bears_out(table, roles, existing)):
        return None
    layout = existing.definition.steps if existing is not None else None
    cost = {"cost": layout.cost} if layout and layout.cost and table.has(layout.cost) else {}
    recipe = StepsRecipe.model_validate({"file": file} | roles | cost)
    files = steps_in(recipe, table)
    priced = [it for it in table.frame.columns if not cost and {*words(it)} & {"cost", "price", "fee"}]
    unused = tuple(f"A step costs its days. To count {it!r} instead, name it as `cost` in a recipe." for it in priced)
    if existing is not None:
        found_file = without_people(request, existing.id, existing.definition, files)
        note = f"{table.name} is read as the steps of {existing.id!r}."
        if layout is None and (ended := _outcome_column(existing.definition)):
            definition = existing.definition.model_copy(update={"steps": StepLayout(record_outcome=ended)})
            found_file = replace(found_file, definition=definition)
            note += f" Their column {ended!r} says how each pathway ended."
        return Source(collections=(replace(found_file, declared=False),), notes=(note, *unused))
    definition = Definition(id=roles["record"])
    text = collection_recipe(name, None, definition, {}) + steps_recipe(name, recipe)
    note = (
        f"{table.name} is read as the steps of people about whom nothing else is known. To recommend by diagnosis, "
        "import a table of the people, and then these steps under its name."
    )
    made = without_people(request, name, definition.model_copy(update={"steps": StepLayout()}), files)
    return Source(collections=(made,), notes=(note, *unused), recipe=(name, text))


def _roles(table: Table, existing: Collection | None, ids: list[str], called_steps: bool) -> dict[str, str]:
    """The column for each key of the recipe; nothing, unless the table shows that it holds steps.

    `ids` are the id columns of the collections that it may join.
    """
    headers = {column_key(header): header for header in table.frame.columns}
    own = existing.definition if existing is not None else None
    usual = _USUAL | {"record": (*_USUAL["record"], *sorted(ids, key=lambda it: column_key(it) == "id"), "id")}
    if called_steps or infer_episodes(table, own.episodes if own else None) is None:
        usual["action"] += ("activity", "step") if called_steps else ("activity",)
        usual["action"] += _LOOSE_ACTIONS
    roles: dict[str, str] = {}
    for role, names in usual.items():
        if found := [
            headers[it] for it in map(column_key, names) if it in headers and headers[it] not in roles.values()
        ]:
            roles[role] = found[0]
    if not {"record", "action"} <= roles.keys() or (
        own and column_key(roles["action"]) in map(column_key, own.columns)
    ):
        return {}
    repeats = table.frame[roles["record"]].drop_nulls().is_duplicated().any()
    # A table of things with an action, and an id of their own, is one of records.
    own_id = own is None and table.has("id") and table.frame[table.column("id")].is_unique().all()
    roles.pop("position" if "start" in roles else "end", None)
    if own_id and column_key(roles["record"]) == "id":
        return {}
    return roles if called_steps or (repeats and not own_id) or _more_steps(table, roles, existing) else {}


def _more_steps(table: Table, roles: dict[str, str], existing: Collection | None) -> bool:
    """Whether it has dated actions of people who have steps already, and none of their other columns."""
    if existing is None or existing.definition.steps is None or "start" not in roles:
        return False
    return not any(table.has(it) for it in existing.definition.columns if it != existing.definition.id)


def _bears_out(table: Table, roles: dict[str, str], existing: Collection | None) -> bool:
    """Whether someone has two actions, and the people are known, or each row has an action, an order and no id."""
    if table.frame.select(roles["record"], roles["action"]).drop_nulls().unique().to_series().is_unique().all():
        return False
    if existing is not None:
        return True
    ordered, whole = roles.keys() & {"start", "position"}, not table.frame[roles["action"]].has_nulls()
    return bool(ordered) and whole and id_column(columns_of(table.frame)) is None


def _outcome_column(definition: Definition) -> str | None:
    """A `result` that a recipe has made part of the diagnosis is a test's, and not the pathway's."""
    headers = {column_key(it): it for it in definition.columns}
    diagnosed = {column for field in definition.fields.values() if field.diagnosis for column in field.columns}
    result = headers.get("result")
    return headers.get("outcome", None if result in diagnosed else result)


def _actions(request: Request, existing: Collection, table: Table) -> Source | None:
    id = next((it for it in ("id", "action") if table.has(it)), None)
    if id is None or set(map(column_key, existing.definition.columns)) <= set(map(column_key, table.frame.columns)):
        return None
    named = {it: it.removeprefix(scheme_field("")) for it in table.frame.columns if it.startswith(scheme_field(""))}
    classifications = tuple(Classification(column=column, scheme=scheme) for column, scheme in named.items())
    actions = actions_in(ActionsRecipe(file=table.name, id=id, classifications=classifications), table)
    layout = (existing.definition.steps or StepLayout()).model_copy(update={"schemes": tuple(named.values())})
    definition = existing.definition.model_copy(update={"steps": layout}) if named else existing.definition
    file = without_people(request, existing.id, definition, StepFiles(table.name, actions=actions, declares=False))
    note = f"{table.name} is read as the actions of {existing.id!r}."
    return Source(collections=(replace(file, declared=False),), notes=(note,))
