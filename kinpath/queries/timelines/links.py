"""Episodes in the explorer, between their records and their concepts."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from kinpath.graph.schema import CONCEPT, EPISODE, EPISODE_CLASSIFIED_AS, HAS_EPISODE, RECORD
from kinpath.queries.collection import Collection
from kinpath.queries.exploration.parts import Group, Links, Listed, Pairs
from kinpath.queries.similarity.fields.concepts import BETWEEN, UNMATCHED
from kinpath.queries.similarity.fields.values import exploded
from kinpath.queries.snapshot import Snapshot
from kinpath.queries.timelines.layout import slot_field
from kinpath.taxonomies.scheme import Scheme


def episodes(snapshot: Snapshot) -> Iterator[Group | Links]:
    """A collection's are worked out again only when its episodes or their schemes have changed."""
    for collection in snapshot.collections.values():
        if (timeline := collection.timeline) is None:
            continue
        named = timeline.field.layout.schemes.items()
        schemes = {slot: snapshot.schemes[id] for slot, id in named if id in snapshot.schemes}
        slot, sources = ("explorer", collection.whole), (timeline.values, schemes)
        made_from, codes, parts = collection.handed_on.get(slot, (None, None, ()))
        if made_from != sources or not np.array_equal(codes, timeline.codes):
            parts = tuple(_parts(collection, schemes))
            collection.handed_on[slot] = sources, timeline.codes, parts
        yield from parts


def _parts(collection: Collection, schemes: Mapping[str, Scheme]) -> Iterator[Group | Links]:
    own, held = (EPISODE.name, collection.id), collection.episodes().sort("id")
    category = held["category"].str.strip_prefix(UNMATCHED)
    if scheme := schemes.get("category"):
        category = category.replace(scheme.ids, scheme.labels)
    named = pl.concat_str(category, held["start"].dt.year(), separator=", ", ignore_nulls=True)
    yield Group(*own, held["id"], held.select(pl.coalesce("title", named)).to_series())
    pairs = Pairs(held["row"].to_numpy(), np.arange(held.height, dtype=np.int32))
    yield Listed(relation=HAS_EPISODE.relation, source=(RECORD.name, collection.id), target=own, pairs=pairs)
    for slot, scheme in schemes.items():
        terms = exploded(held[slot].str.split(BETWEEN))
        targets = scheme.positions(terms["piece"])
        pairs = Pairs(terms["owner"].to_numpy().astype(np.int32)[targets >= 0], targets[targets >= 0])
        relation, target = EPISODE_CLASSIFIED_AS.relation, (CONCEPT.name, scheme.id)
        yield Listed(relation=relation, source=own, target=target, label=slot_field(slot), pairs=pairs)
