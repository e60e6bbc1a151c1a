"""Finding all that the workspace holds, or ever held, about one record."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from kinpath.curation.collections.lives import Lives
from kinpath.curation.pathways.following import own_actions
from kinpath.curation.records.belongings import OWNING, belongings, having, owned_keys
from kinpath.curation.stored import CLASSIFYING
from kinpath.errors import NotFound
from kinpath.graph.changes import Graph
from kinpath.graph.schema import (
    ACTION,
    BROADER,
    CONCEPT,
    DELETED_RECORD,
    PATHWAY,
    RECORD,
    REQUIRES,
    STEP,
    Table,
    key,
)
from kinpath.graph.store import Store
from kinpath.graph.stretches import stretches

ERASED = "[erased]"
_TELLING = re.compile(r"(?=.*[^\W\d]).{4,}|.{7,}", re.DOTALL)
"""Text that is unlikely to mean something else where it turns up in a comment."""


@dataclass(frozen=True)
class Traces:
    collection: str
    id: str
    keys: dict[Table, pl.Series]
    """The nodes that are theirs alone."""
    names: frozenset[str]
    """Their id and the titles that they have had, where those are telling and no other record has them."""
    words: frozenset[str]
    """Those of their names and cells that are telling, and that no other record has."""

    @cached_property
    def concepts(self) -> frozenset[str]:
        return frozenset(self.keys[CONCEPT])

    def redacted(self, text: str, *, of_collection: bool) -> str:
        """`text` without their words; and, if it is about their collection, without even a short id."""
        pattern = self._patterns[of_collection]
        return pattern.sub(ERASED, text) if pattern else text

    @cached_property
    def _patterns(self) -> tuple[re.Pattern[str] | None, ...]:
        def whole(words: Iterable[str]) -> re.Pattern[str] | None:
            choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
            return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE) if choices else None

        return whole(self.words), whole(self.words | {self.id})


def find_traces(store: Store, now: Graph, collection: str, id: str) -> Traces:
    """`now` is the whole graph. The records of deleted collections count as others, since an undo brings them back."""
    record = pl.Series([key(collection, id)])
    pasts, derived = [belongings(now, record)], [_derived(now)]
    keys, walked = owned_keys(now, record), [now]
    entries, deleted = store.history(), Graph()
    for ending in sorted(set(Lives(entries).endings)):
        removed = store.recorded(ending).changes.removed
        deleted += removed.without(belongings(removed, record))
    for stretch in stretches(store, [entry.revision for entry in entries]):
        for side in (stretch.changes.added, stretch.changes.removed):
            for table, found in owned_keys(side, record).items():
                keys[table] = pl.concat([keys[table], found]).unique() if len(found) else keys[table]
            derived += [_derived(side)] if CONCEPT in side else []
            walked.append(side.only(STEP, ACTION, REQUIRES))
            pasts.append(_about(side, keys))
    if not any(RECORD in past for past in pasts) and now[DELETED_RECORD].filter(key=record[0]).is_empty():
        raise NotFound(f"There is no record {id!r} in the collection {collection!r}, and there never was.")
    for edges in OWNING:  # what has since been given to someone else is theirs
        others = now[edges].filter(pl.col("source") != record[0])["target"]
        keys[edges.target] = keys[edges.target].filter(~keys[edges.target].is_in(others.implode()))

    used = pl.concat([past[edges]["target"] for past in pasts for edges in CLASSIFYING]).unique()
    rest = now.without(pasts[0]) + deleted
    needed = pl.concat([rest[edges]["target"] for edges in (*CLASSIFYING, BROADER)])
    concepts = used.filter(used.is_in(pl.concat(derived).implode()) & ~used.is_in(needed.implode()))

    names = {id, *(title for past in pasts for title in past[RECORD]["title"].drop_nulls())}
    texts = {text.strip() for past in pasts for table, frame in past if table in keys for text in _texts(frame)}
    actions = own_actions(walked, keys[PATHWAY])
    texts |= names | set(pl.concat([concepts, actions]).str.splitn("/", 2).struct[1])
    others = rest[RECORD]["cells"]
    words = {text for text in texts if _TELLING.fullmatch(text) and not _any_has(others, text)}
    own = frozenset(names & words)
    words |= {name for name in names if _TELLING.fullmatch(name) and (name == id or " " in name)}
    keys |= {DELETED_RECORD: record, CONCEPT: concepts, ACTION: actions}
    return Traces(collection, id, keys, own, frozenset(words))


def _derived(graph: Graph) -> pl.Series:
    return graph[CONCEPT].filter("derived")["key"]


def _about(graph: Graph, keys: dict[Table, pl.Series]) -> Graph:
    """The nodes with these keys, and the edges that classify them."""
    tables = [*keys, *(edges for edges in CLASSIFYING if edges.source in keys)]
    owners = [keys[getattr(table, "source", table)] for table in tables]
    return Graph({it: having(graph[it], it.identity[0], own) for it, own in zip(tables, owners, strict=True)})


def _texts(nodes: pl.DataFrame) -> Iterator[str]:
    for column in {"cells", "imported"}.intersection(nodes.columns):
        for cells in nodes[column].drop_nulls():
            yield from (text for text in json.loads(cells).values() if isinstance(text, str))


def _any_has(cells: pl.Series, text: str) -> bool:
    return cells.str.contains(":" + json.dumps(text, ensure_ascii=False), literal=True).any()
