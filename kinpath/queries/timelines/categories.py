"""The categories that a collection's episodes use, out of a scheme that collections share."""

from dataclasses import dataclass

import numpy as np

from kinpath.queries.collection import Collection


@dataclass(frozen=True)
class EpisodeCategory:
    id: str
    label: str
    record_count: int
    """The records that have an episode in it or under it."""


def categories_used(people: Collection) -> tuple[EpisodeCategory, ...]:
    column = people.timeline.slots.get("category") if people.timeline else None
    if column is None:
        return ()
    scheme, totals = column.scheme, column.totals
    used = (
        EpisodeCategory(scheme.ids[it], scheme.label(it), int(totals[it])) for it in np.flatnonzero(totals).tolist()
    )
    return tuple(sorted(used, key=lambda category: (-category.record_count, category.id)))
