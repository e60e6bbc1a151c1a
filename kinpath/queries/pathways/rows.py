"""One collection's part of the pathway tables, and what follows what in it."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.frames import starting_with
from kinpath.graph.schema import ACTION, ACTION_CLASSIFIED_AS, FOLLOWED, PATHWAY, REQUIRES, STEP, key
from kinpath.kernels import spread
from kinpath.queries.later import Later
from kinpath.queries.pathways.keeping import Kept

PATHWAY_TABLES = (PATHWAY, ACTION, FOLLOWED, STEP, REQUIRES, ACTION_CLASSIFIED_AS)
"""NEXT is not among them, since it is worked out from STEP."""
DAY = 86_400
TURN = "undated position"
"""The cell that orders the steps from a table with no dates."""
_BEFORE_ANY_DATE = -1e7


@dataclass(frozen=True, eq=False)
class PathwayRows:
    """Every row, hidden or not. A reader's evidence is cut from these by the records that they can see."""

    rows: Later[Graph]
    fits: Kept = field(default_factory=Kept, repr=False)
    """The latest fitted models, handed from one revision to the next. Each knows the inputs that it is good for."""
    evidence: dict[bool, Any] = field(default_factory=dict, repr=False)
    lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def concepts(self, scheme: str, *, whole: bool) -> pl.Series:
        """The ids of the concepts that classify the actions; unless `whole`, only those that were declared."""
        rows, prefix = self.rows.get(), key(scheme, "")
        shown = pl.col("source").is_in(rows[ACTION].filter(~pl.col("derived") | whole)["key"].implode())
        edges = rows[ACTION_CLASSIFIED_AS].filter(shown, pl.col("target").str.starts_with(prefix))
        return edges["target"].str.strip_prefix(prefix)


def pathways_after(
    held: Mapping[str, PathwayRows], changes: ChangeSet, graph: Graph, collections: Iterable[str]
) -> dict[str, PathwayRows]:
    """`graph` is as `changes` leave it. A collection that they do not touch keeps its rows, and so its evidence."""
    own, tables, following = changes.only(*PATHWAY_TABLES), graph.only(*PATHWAY_TABLES), {}
    for id in collections:
        if id in held and not (rows_of_collection(own.removed, id) or rows_of_collection(own.added, id)):
            following[id] = held[id]
        else:
            following[id] = PathwayRows(Later(rows_of_collection, tables, id), held[id].fits if id in held else Kept())
    return following


def rows_of_collection(graph: Graph, collection: str) -> Graph:
    prefix = key(collection, "")
    return Graph({table: starting_with(rows, table.identity[0], prefix) for table, rows in graph})


def in_days(column: str) -> pl.Expr:
    """Days since 1970, from an ISO date or from an ISO date and time."""
    padded = (pl.col(column) + "T00:00:00").str.head(19)
    return padded.str.to_datetime("%Y-%m-%dT%H:%M:%S", time_unit="ms").dt.epoch("s") / DAY


def turn() -> pl.Expr:
    """A stored step's place in its pathway, if it has that instead of a date."""
    cells = pl.when(pl.col("start").is_null()).then("cells")
    return cells.str.json_path_match(f"$['{TURN}']").cast(pl.UInt16, strict=False)


def started() -> pl.Expr:
    """A stored step's start in days. One that has only a turn gets a number that keeps it in order, before any date."""
    return pl.coalesce(in_days("start"), turn() + _BEFORE_ANY_DATE)


def successions(steps: pl.DataFrame) -> pl.DataFrame:
    """Each time that an action, `later`, started next after another, `earlier`; with the `person` and the `wait`.

    `steps` has a `person`, an `action`, and a `start` and `end` in days. Steps that start together follow the steps
    before them, and not each other. The wait runs from one's end to the next one's start, and is 0 if they overlap.
    """
    dated = steps.select("person", "start", "action", "end").drop_nulls("start")
    each = pl.struct("person", "start", "action").rle_id()
    stages = dated.sort(pl.all()).filter(each.ne_missing(each.shift(-1)))  # of a step given twice, the later end
    people, stage = stages.select(pl.col("person").rle_id(), stage=pl.struct("person", "start").rle_id())
    following, beyond = (np.searchsorted(stage, stage + ahead).astype(np.int32) for ahead in (1, 2))
    sizes = (beyond - following) * (people.to_numpy().take(following, mode="clip") == people.to_numpy())
    earlier, later = stages[np.repeat(np.arange(len(stages)), sizes)], stages[spread(following, sizes)]
    wait = (later["start"] - earlier["end"]).clip(0).fill_null(0)
    return earlier.select("person", earlier="action", later=later["action"], wait=wait)


def summarised(pairs: pl.DataFrame) -> pl.DataFrame:
    """The `count` and the `median_days` of each pair of actions among `successions`."""
    median = pl.col("wait").median().round(6)
    return pairs.group_by("earlier", "later").agg(count=pl.len(), median_days=median).sort("earlier", "later")
