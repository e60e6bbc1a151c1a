"""What a collection leaves outside revisions: profiles, judgements and tokens' grants.

They lie unused while it is gone, so that an undo brings back everything. They go when another takes its name.
"""

from collections.abc import Sequence
from dataclasses import replace

from kinpath.curation.collections.lives import Lives
from kinpath.curation.stored import among
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import COLLECTION, JUDGEMENT, PROFILE, TOKEN
from kinpath.graph.store import Store
from kinpath.queries.snapshot import Snapshot
from kinpath.queries.tokens import tokens_by_digest


def not_to_inherit(store: Store, snapshot: Snapshot, plan: Plan) -> ChangeSet:
    """What must go when `plan` is committed, so that a collection that it makes gets nothing of another's."""
    names = [name for name in plan.changes.added[COLLECTION]["key"] if name not in snapshot.collections]
    if names and plan.undoes is not None:
        lives = Lives(store.history())
        names = [name for name in names if not lives.is_latest(plan.undoes, name)]
    return _clearing(snapshot.graph, names) if names else ChangeSet()


def in_words(clearing: ChangeSet) -> str:
    counts = {"profile": clearing.removed[PROFILE].height, "judgement": clearing.removed[JUDGEMENT].height}
    parts = [f"{count:,} {what}{'s' * (count != 1)}" for what, count in counts.items() if count]
    parts += [f"the grant to the token {name!r}" for name in sorted(clearing.removed[TOKEN]["key"])]
    return f"A deleted collection had this name. What it left is removed for good: {', '.join(parts)}."


def _clearing(graph: Graph, names: Sequence[str]) -> ChangeSet:
    changes = ChangeSet(Graph({it: graph[it].filter(among("collection", names)) for it in (PROFILE, JUDGEMENT)}))
    for digest, token in tokens_by_digest(graph).items():
        if (kept := tuple(name for name in token.collections if name not in names)) != token.collections:
            changes += ChangeSet(token.rows(digest), replace(token, collections=kept).rows(digest))
    return changes
