"""What a recipe may say."""

from typing import Any

import pydantic

from kinpath.errors import BadInput
from kinpath.loaders.episodes import EpisodeRecipe
from kinpath.loaders.schemes import SchemeRecipe
from kinpath.loaders.steps import ActionsRecipe, StepsRecipe, layout_of
from kinpath.queries.definition import Definition
from kinpath.words import NO, YES


class CollectionRecipe(Definition):
    """A `[collections.NAME]` table: a definition, and the file to read."""

    file: str | None
    """None if the file of episodes or of steps alone names the records."""
    public: bool | None = False  # type: ignore[assignment]
    """None, which is written "keep", leaves a collection as it is. A new one is private."""
    episodes: EpisodeRecipe | None = None
    steps: StepsRecipe | None = None
    actions: ActionsRecipe | None = None
    sheet: str | None = None
    header_row: int | None = None
    delimiter: str | None = None
    encoding: str | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _records_alone(cls, given: Any) -> Any:
        if isinstance(given, dict) and "columns" in given:
            raise ValueError("There is no key 'columns': every column is kept. Did you mean 'public_columns'?")
        for part in map(given.get, ("episodes", "steps")) if isinstance(given, dict) else ():
            if isinstance(part, dict) and "file" in part:
                alone = {"id": part.get("record", "record"), "file": None}
                return given if "file" in given else alone | given
        return given

    @pydantic.field_validator("public", mode="before")
    @classmethod
    def _kept(cls, given: Any) -> Any:
        return None if given == "keep" else given

    @pydantic.field_validator("hide_when", "show_when", mode="before")
    @classmethod
    def _listed(cls, conditions: Any) -> Any:
        """A condition may give one value in place of a list. `true` and `false` stand for every yes and every no."""
        if not isinstance(conditions, dict):
            return conditions
        listed = {column: it if isinstance(it, list | tuple) else [it] for column, it in conditions.items()}
        return {
            column: [word for it in values for word in (YES if it is True else NO if it is False else [it])]
            for column, values in listed.items()
        }

    @property
    def definition(self) -> Definition:
        given = {key: getattr(self, key) for key in Definition.model_fields}
        return Definition(**given | {"steps": layout_of(self.steps, self.actions), "public": bool(self.public)})


class Recipe(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)

    schemes: dict[str, SchemeRecipe] = {}
    collections: dict[str, CollectionRecipe] = {}


def check_name(kind: str, name: str) -> str:
    if not name.strip() or name != name.strip() or "/" in name or not name.isprintable():
        tidy = "-".join("".join(filter(str.isprintable, name)).replace("/", " ").split()) or kind
        raise BadInput(
            f"A {kind} cannot be named {name!r}. Give it a name with no slash or outer spaces, such as {tidy!r}."
        )
    return name
