"""Writing an inferred recipe, with comments for whoever edits it."""

import json
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from kinpath.loaders.episodes import EpisodeRecipe
from kinpath.loaders.files import atomic_write
from kinpath.loaders.schemes import SchemeRecipe
from kinpath.loaders.steps import StepsRecipe
from kinpath.queries.definition import Definition

RECIPES = "recipes"
"""The folder, within a workspace, that inferred recipes are saved in."""
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_HEAD = "# Kinpath inferred this recipe. Correct it, then import this file to apply your changes."
_ABOUT = {
    "id": "A later import updates the record with the same id.",
    "public": "If true, anyone can see each record's id, title, image, link and fields.",
}


def collection_recipe(name: str, file: str | None, definition: Definition, left_out: Mapping[str, str]) -> str:
    lines = [_HEAD, "", f"[collections.{_key(name)}]", *([f"file = {_value(file)}"] if file else [])]
    given = definition.model_dump(exclude={"fields", "columns"}, exclude_defaults=True)
    for key, value in (given | {"public": definition.public}).items():
        lines.append(f"{key} = {_value(value)}" + (f"  # {_ABOUT[key]}" if key in _ABOUT else ""))
    lines += [
        "",
        "# Records are compared by these fields. A weight is 1 unless given; at 0, a field is only for filtering.",
        "# `missing_values` count as empty. `diagnosis = false` keeps a field out of pathway recommendations.",
        f"[collections.{_key(name)}.fields]",
    ]
    for key, field in definition.fields.items():
        options = {"type": field.type} | field.model_dump(exclude_defaults=True)
        if options.get("column") == key:
            del options["column"]
        if field.type in ("keywords", "concepts"):
            options["separator"] = field.model_dump()["separator"]
        lines.append(f"{_key(key)} = {_value(options)}")
    if left_out:
        lines += ["", "# These columns are kept for display, and are not compared:"]
        lines += [f"#   {_key(column)}: {_value(why)[1:-1].replace(chr(92), '')}." for column, why in left_out.items()]
    return "\n".join(lines) + "\n"


def keeping_privacy(recipe: str) -> str:
    """An inferred recipe that will undo no choice of privacy, however much later it is imported."""
    kept = 'public = "keep"  # As the collection is now, or private if it is new. Otherwise true or false.'
    return re.sub(r"(?m)^public = false  #.*", kept, recipe)


def episodes_recipe(name: str, recipe: EpisodeRecipe) -> str:
    hint = [] if recipe.periods else ['# classifications = [{ column = "subject", scheme = "subject" }]']
    return _part(name, "episodes", recipe, *hint)


def steps_recipe(name: str, recipe: StepsRecipe) -> str:
    return _part(name, "steps", recipe)


def _part(name: str, part: str, recipe: EpisodeRecipe | StepsRecipe, *comments: str) -> str:
    lines = [f"{key} = {_value(value)}" for key, value in recipe.model_dump(exclude_unset=True).items()]
    return "\n".join(["", f"[collections.{_key(name)}.{part}]", *lines, *comments]) + "\n"


def scheme_recipe(name: str, file: str, recipe: SchemeRecipe) -> str:
    given = recipe.model_dump(exclude_defaults=True, by_alias=True) | {"file": file}
    lines = (f"{_key(key)} = {_value(value)}" for key, value in given.items())
    return "\n".join([_HEAD, "", f"[schemes.{_key(name)}]", *lines]) + "\n"


def save_recipe(workspace: Path, name: str, text: str) -> Path:
    """Save `text` under `name`, or with a number after it if that would overwrite a different recipe."""
    folder, data = workspace / RECIPES, text.encode(errors="replace")
    folder.mkdir(exist_ok=True)
    safe = re.sub(r"[^\w. -]", "-", name)[:100]
    paths = (folder / f"{safe}{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    with atomic_write(path) as file:
        file.write(data)
    return path


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
