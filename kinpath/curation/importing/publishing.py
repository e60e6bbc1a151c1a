"""Making a collection public or private as it is imported."""

from dataclasses import replace

from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.people import stands_in
from kinpath.curation.importing.planning import Request, Source
from kinpath.curation.importing.sources import is_recipe
from kinpath.errors import BadInput
from kinpath.loaders.recipes.writing import keeping_privacy
from kinpath.loaders.records.columns import ROW_NUMBER, numbered
from kinpath.queries.snapshot import Snapshot


def with_privacy(source: Source, request: Request, public: bool | None) -> Source:
    """`source` with the privacy that was asked for, whatever its recipe or its stored collection says."""
    if public is None:
        return source
    names = [file.name for file in source.collections]
    if not public and source.schemes and not names:
        raise BadInput(f"{request.path.name} holds a scheme, which anyone can read. Only a collection can be private.")
    if public and len(names) > 1:
        raise BadInput(
            f"The recipe has {len(names)} collections: {', '.join(names)}. "
            "In the recipe, put `public = true` under each one that is to be public."
        )
    unnamed = request.name is None and not is_recipe(request.path)
    if public and unnamed and any(_adds_to_more(file, request.snapshot) for file in source.collections):
        raise BadInput(
            f"{request.path.name} would be added to the collection {names[0]!r}. To make all of that public, "
            "give its name too."
        )
    return replace(
        source,
        collections=tuple(replace(file, public=public) for file in source.collections),
        recipe=source.recipe and (source.recipe[0], keeping_privacy(source.recipe[1])),
    )


def _adds_to_more(file: CollectionFile, snapshot: Snapshot) -> bool:
    """Whether publishing its collection would show records or columns that the file does not hold."""
    if (existing := snapshot.collections.get(file.name)) is None:
        return False
    if stands_in(file.table):
        return True
    old = existing.definition
    if old.public:
        return False
    table = numbered(file.table) if old.id == ROW_NUMBER else file.table
    if not all(map(table.has, old.shown_to_public)):
        return True
    return not existing.ids.is_in(table.frame[table.column(old.id)].str.strip_chars().implode()).all()
