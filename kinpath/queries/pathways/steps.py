"""The stored steps of the records that one reader can see, and the actions that they name."""

import polars as pl

from kinpath.graph.changes import Graph
from kinpath.graph.schema import ACTION, REQUIRES, STEP, key
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.episodes import episode_steps
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.pathways.past import Past
from kinpath.queries.pathways.rows import in_days, started, turn
from kinpath.queries.similarity.fields.values import places_in


class Steps:
    """A step of a record that is not in `collection` is left out, and so is an action known only from such steps.

    The public sees no outcomes.
    """

    def __init__(self, collection: Collection, rows: Graph) -> None:
        self._people, self._definition = collection.ids, collection.definition
        layout, prefix = collection.definition.steps or StepLayout(), key(collection.id, "")
        episodes = episode_steps(collection, layout.episodes) if STEP not in rows else None
        self.from_episodes = episodes is not None
        if episodes is None:
            people = places_in(prefix + collection.ids, rows[STEP]["source"])
            steps = rows[STEP].with_columns(person=people, id=pl.col("target").str.strip_prefix(prefix))
            steps = steps.drop("source", "target").filter(people >= 0).with_columns(label="id")
        else:
            steps = episodes
        met = steps.select("id", met="label").unique("id")
        declared = ~pl.col("derived") | pl.col("key").is_in(rows[REQUIRES]["target"].implode())
        nodes = rows[ACTION].filter(declared | pl.col("id").is_in(met["id"].implode()) | collection.whole)
        self.actions = nodes.join(met, on="id", how="full", coalesce=True).sort("id")
        episodic = collection.definition.episodes if self.from_episodes else None
        until = layout.observed_until or (episodic and episodic.observed_until)
        steps = steps.with_columns(
            action=places_in(self.actions["id"], steps["id"]),
            ongoing=turn().is_null() & (pl.col("end").is_null() | (pl.col("end") >= until if until else False)),
            outcome=pl.col("outcome") if collection.whole else pl.lit(None, pl.String),
        )
        self.table = steps.drop("id", "label").sort(pl.col("person").cast(pl.Int64) * 2**32 + pl.col("position"))
        days = {"start": started(), "end": in_days("end")}
        timed = self.table.select("person", "action", "ongoing", "cost", "outcome", **days)
        self.past = Past(len(collection), len(self.actions), timed)

    def hold_for(self, collection: Collection) -> bool:
        """Given the same rows. Editing a record's cells leaves its steps as they were."""
        same_people = collection.definition == self._definition and collection.ids.equals(self._people)
        return same_people and not self.from_episodes
