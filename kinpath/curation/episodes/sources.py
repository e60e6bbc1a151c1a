"""Reading a collection's episodes, by a recipe or from a table that shows by its headers what it is."""

from dataclasses import replace

from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.people import collection_of, people_table
from kinpath.curation.importing.planning import Request, Source
from kinpath.curation.importing.settling import unsettled
from kinpath.loaders.episodes import EpisodeRecipe, infer_episodes, period_columns, read_episodes, record_column
from kinpath.loaders.inference import infer_collection
from kinpath.loaders.recipes.writing import collection_recipe, episodes_recipe
from kinpath.loaders.tables import Table, read_by_recipe
from kinpath.loaders.tables.table import column_key
from kinpath.queries.definition import Definition


def with_episodes(
    request: Request, name: str, definition: Definition, people: Table | None, recipe: EpisodeRecipe
) -> CollectionFile:
    """The collection's file with its episodes. Without `people`, the ids in the episodes make the records."""
    if recipe.file is None:
        assert people is not None
        table = people
    else:
        table = read_by_recipe(request.path.parent / recipe.file, request.settings, recipe, expect=recipe.expected)
    recipe = recipe.model_copy(update={"record": record_column(table, recipe, definition.id)})
    return _file(request, name, definition, people, table, recipe)


def inferred_episodes(request: Request, name: str, table: Table, file: str) -> Source | None:
    existing = request.snapshot.collections.get(name)
    known = existing.definition.episodes if existing is not None else None
    if (recipe := infer_episodes(table, known)) is None:
        return None
    if existing is None and request.name is None and not recipe.periods:
        owner = collection_of(request.snapshot, table.frame[recipe.record])
        if owner is not None and owner.timeline is None:  # a second file must not pass for the first one's next version
            return inferred_episodes(request, owner.id, table, file)
    people = _without_periods(table, recipe) if recipe.periods else None
    if existing is not None:
        if set(map(column_key, recipe.expected)) <= set(map(column_key, existing.definition.columns)):
            return None  # these are the columns of its own records
        definition = unsettled(existing.definition) if people else existing.definition
        people = people if people and people.has(definition.id) else None
        found = replace(_file(request, name, definition, people, table, recipe), declared=people is None)
        return Source(collections=(found,), notes=(f"{table.name} is read as the episodes of {name!r}.",))
    definition = Definition(id=recipe.record)
    if people is not None:
        definition = infer_collection(people, request.snapshot.schemes, id=recipe.record).definition
    text = collection_recipe(name, file, definition, {}) + episodes_recipe(name, recipe)
    note = f"{table.name} is read as episodes. To add profiles or classifications, edit the recipe and import it."
    found = _file(request, name, definition, people, table, recipe)
    return Source(collections=(found,), notes=(note,), recipe=(name, text))


def _file(
    request: Request, name: str, definition: Definition, people: Table | None, table: Table, recipe: EpisodeRecipe
) -> CollectionFile:
    episodes = read_episodes(table, recipe)
    if people is None or (not recipe.periods and people.name == table.name and people.frame.equals(table.frame)):
        existing, ids = request.snapshot.collections.get(name), episodes.frame["record"]
        hides = existing is not None and existing.definition.hide_when  # an id alone cannot say whether to hide them
        people = people_table(episodes.name, existing, definition.id, ids.clear() if hides else ids)
    elif recipe.periods and people.has(recipe.periods[0]):
        people = _without_periods(people, recipe)
    return CollectionFile(name, people, definition, episodes=episodes)


def _without_periods(table: Table, recipe: EpisodeRecipe) -> Table:
    assert recipe.periods is not None
    return replace(table, frame=table.frame.drop(period_columns(table, recipe.periods)))
