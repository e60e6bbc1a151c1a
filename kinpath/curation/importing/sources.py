"""Reading a path, by what kind of thing it is."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from kinpath.curation.documents import from_folder, from_sitemap, is_sitemap
from kinpath.curation.episodes.sources import with_episodes
from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.planning import Request, Source
from kinpath.curation.importing.tables import from_table
from kinpath.curation.pathways.logs import from_event_log
from kinpath.curation.pathways.sources import without_people
from kinpath.errors import BadInput
from kinpath.loaders.files import extension
from kinpath.loaders.recipes import Recipe, check_name, read_recipe
from kinpath.loaders.records.columns import named_columns
from kinpath.loaders.schemes import SchemeFile, is_scheme_file, read_scheme, read_scheme_file
from kinpath.loaders.steps import read_step_files
from kinpath.loaders.tables import read_by_recipe
from kinpath.loaders.xes import is_event_log, read_event_log


def is_recipe(path: Path) -> bool:
    return extension(path) == ".toml"


def from_recipe(request: Request) -> Source:
    recipe = _renamed(read_recipe(request.path, request.settings), request.name)
    folder, total = request.path.parent, len(recipe.schemes) + len(recipe.collections)
    schemes, collections = list[SchemeFile](), list[CollectionFile]()
    for name, scheme in recipe.schemes.items():
        request.progress("Reading files", len(schemes), total)
        schemes.append(read_scheme(name, scheme, folder, request.settings))
    for name, collection in recipe.collections.items():
        request.progress("Reading files", len(schemes) + len(collections), total)
        steps = read_step_files(collection.steps, collection.actions, folder, request.settings)
        if collection.file is None and steps and not (collection.episodes and collection.episodes.file):
            collections.append(without_people(request, name, collection.definition, steps))
            continue
        if collection.file is None:
            assert collection.episodes is not None
            file = with_episodes(request, name, collection.definition, None, collection.episodes)
            collections.append(replace(file, steps=steps))
            continue
        if is_event_log(folder / collection.file):
            log = read_event_log(folder / collection.file, request.settings)
            steps = replace(log.steps, actions=steps.actions if steps else None)
            collections.append(CollectionFile(name, log.cases, collection.definition, steps=steps))
            continue
        definition = collection.definition
        table = read_by_recipe(folder / collection.file, request.settings, collection, expect=named_columns(definition))
        file = CollectionFile(name, table, definition)
        if collection.episodes:
            file = with_episodes(request, name, file.definition, file.table, collection.episodes)
        collections.append(replace(file, steps=steps))
    request.progress("Reading files", total, total)
    kept = {name for name, collection in recipe.collections.items() if collection.public is None}
    collections = [replace(file, public="keep") if file.name in kept else file for file in collections]
    return Source(schemes=tuple(schemes), collections=tuple(collections))


def _renamed(recipe: Recipe, name: str | None) -> Recipe:
    if name is None:
        return recipe
    kind = "collection" if recipe.collections else "scheme"
    named = list(getattr(recipe, f"{kind}s").values())
    if len(named) > 1:
        raise BadInput(f"The recipe has {len(named)} {kind}s, so {name!r} cannot name them. Name each in the recipe.")
    return recipe.model_copy(update={f"{kind}s": {check_name(kind, name): named[0]}})


def from_scheme_file(request: Request) -> Source:
    name = None if request.name is None else check_name("scheme", request.name)
    return Source(schemes=(read_scheme_file(request.path, request.settings, name),))


KINDS: tuple[tuple[Callable[[Path], bool], Callable[[Request], Source]], ...] = (
    (Path.is_dir, from_folder),
    (is_sitemap, from_sitemap),
    (is_recipe, from_recipe),
    (is_event_log, from_event_log),
    (is_scheme_file, from_scheme_file),
)
"""How to recognise each kind of path, and how to read it. The first that fits is used, and any other is a table."""


def read_source(request: Request) -> Source:
    return next((read for fits, read in KINDS if fits(request.path)), from_table)(request)
