"""Making a collection public or private as it is imported."""

from dataclasses import replace

from kinpath.curation.importing.people import stands_in
from kinpath.curation.importing.planning import Request, Source
from kinpath.curation.importing.sources import is_recipe
from kinpath.errors import BadInput
from kinpath.loaders.recipes.writing import keeping_privacy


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
    joining = any(stands_in(file.table) and not is_recipe(request.path) for file in source.collections)
    if public and joining and request.name is None and names[0] in request.snapshot.collections:
        raise BadInput(
            f"{request.path.name} would be added to the collection {names[0]!r}. To make all of that public, "
            "give its name too."
        )
    return replace(
        source,
        collections=tuple(replace(file, public=public) for file in source.collections),
        recipe=source.recipe and (source.recipe[0], keeping_privacy(source.recipe[1])),
    )
