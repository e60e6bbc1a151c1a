"""Keeping the action graph in step with the pathways."""

import polars as pl

from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import ACTION, NEXT, REQUIRES, STEP
from kinpath.queries.pathways.rows import in_days, rows_of_collection, started, successions, summarised
from kinpath.queries.snapshot import Snapshot


def without_next(rows: Graph) -> Graph:
    return Graph({table: frame for table, frame in rows if table is not NEXT})


def bare(changes: ChangeSet) -> ChangeSet:
    """`changes` without the NEXT edges, which are never anyone's edit."""
    return ChangeSet(without_next(changes.removed), without_next(changes.added))


def kept_in_step(snapshot: Snapshot, changes: ChangeSet) -> ChangeSet:
    """`changes` with the NEXT edges that its steps lead to, in place of any that it holds."""
    changes = bare(changes)
    for collection in Plan(changes.only(STEP), "", "").collections:
        held = rows_of_collection(snapshot.graph.only(STEP, NEXT), collection)
        steps = rows_of_collection(held.only(STEP).after(changes.only(STEP)), collection)[STEP]
        timed = steps.select(person="source", action="target", start=started(), end=in_days("end"))
        edges = NEXT.frame(summarised(successions(timed)).rename({"earlier": "source", "later": "target"}))
        moved = ChangeSet.between(held.only(NEXT), Graph({NEXT: edges}))
        changes += moved
    return changes


def own_actions(graphs: list[Graph], pathways: pl.Series) -> pl.Series:
    """The keys of the actions that only these pathways ever took, and that nobody declared or made a prerequisite."""
    steps = pl.concat([graph[STEP].select("source", "target") for graph in graphs])
    theirs = pl.col("source").is_in(pathways.implode())
    known = [steps.filter(~theirs)["target"]]
    for graph in graphs:
        known += [graph[REQUIRES]["target"], graph[ACTION].filter(~pl.col("derived"))["key"]]
    taken = steps.filter(theirs)["target"].unique()
    return taken.filter(~taken.is_in(pl.concat(known).implode()))
