"""Reading a recipe, and saying plainly what is wrong with one."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import pydantic

from kinpath.errors import BadFile, unknown
from kinpath.loaders.files import read_text
from kinpath.loaders.recipes.model import Recipe, check_name
from kinpath.loaders.recipes.syntax import parse
from kinpath.settings import Settings

_EXPECTED = {
    "dict_type": "a table",
    "model_type": "a table",
    "model_attributes_type": 'a table, such as { type = "category" }',
    "tuple_type": "a list in square brackets",
    "list_type": "a list in square brackets",
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "float_type": "a number",
    "float_parsing": "a number",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
}


def read_recipe(path: Path, settings: Settings) -> Recipe:
    recipe = validated(Recipe, parse(read_text(path, settings), path.name), path.name)
    if not (recipe.schemes or recipe.collections):
        raise BadFile(f"{path.name} names nothing to import. Add a [collections.NAME] or a [schemes.NAME] table.")
    for kind, names in (("scheme", recipe.schemes), ("collection", recipe.collections)):
        for name in names:
            check_name(kind, name)
    return recipe


def validated[Made: pydantic.BaseModel](model: type[Made], given: object, source: str) -> Made:
    """`given` as a `model`, or one message about its first mistake."""
    try:
        return model.model_validate(given)
    except pydantic.ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the more useful to hear about.
        mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        steps, holders = _followed(model, mistake["loc"])
        place, message = _explained(dict(mistake), steps, holders)
        where = f"{source}, in {'.'.join(place)}" if place else source
        raise BadFile(f"{where}: {message if message.endswith(('.', '?')) else message + '.'}") from None


def _explained(
    mistake: dict[str, Any], steps: list[str], holders: list[type[pydantic.BaseModel]]
) -> tuple[list[str], str]:
    kind, given = mistake["type"], mistake["input"]
    types = [name for holder in holders for name in _types(holder)]
    if kind == "extra_forbidden":
        keys = (field.alias or name for holder in holders for name, field in holder.model_fields.items())
        return steps[:-1], unknown("key", steps[-1], (key for key in keys if key != "columns"))
    if kind == "missing" and isinstance(mistake["loc"][-1], str):
        return steps[:-1], f"The key {steps[-1]!r} is missing. Add it."
    if kind == "missing":
        return steps[:-1], f"The list {given!r} is too short."
    if kind == "union_tag_invalid":
        return steps, unknown("type", str(mistake["ctx"]["tag"]), types)
    if kind == "union_tag_not_found":
        return steps, f"The key 'type' is missing. Choose from: {', '.join(types)}."
    if kind == "value_error":
        return steps, str(mistake["ctx"]["error"])
    if kind in _EXPECTED:
        return steps, f"It should be {_EXPECTED[kind]}, not {given!r}."
    said = mistake["msg"].replace("Input", "It").replace("Tuple", "The list").partition(" after validation")[0]
    return steps, f"{said}, not {given!r}."


def _followed(
    model: type[pydantic.BaseModel], location: Sequence[str | int]
) -> tuple[list[str], list[type[pydantic.BaseModel]]]:
    """The keys that lead to a mistake, without pydantic's tags for field types, and the models that it may be in."""
    steps, holders, named_next = [], [model], False
    for step in location:
        if not named_next and len(holders) > 1 and (tagged := [it for it in holders if step in _types(it)]):
            holders = tagged
            continue
        steps.append(str(step))
        field = None if named_next else holders[0].model_fields.get(str(step))
        named_next = False
        if field is not None and (inner := list(_models(field.annotation))):
            holders, named_next = inner, getattr(field.annotation, "__origin__", None) is dict
    return steps, holders


def _models(annotation: object) -> Iterator[type[pydantic.BaseModel]]:
    if parts := get_args(annotation):
        for part in parts:
            yield from _models(part)
    elif isinstance(annotation, type) and issubclass(annotation, pydantic.BaseModel):
        yield annotation


def _types(model: type[pydantic.BaseModel]) -> tuple[str, ...]:
    return get_args(model.model_fields["type"].annotation) if "type" in model.model_fields else ()
