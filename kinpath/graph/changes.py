"""Parts of the graph, and changes to it, as values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from kinpath.graph.frames import joined
from kinpath.graph.schema import TABLES, Table


class Graph:
    """Some nodes and edges: a data frame for each table, with that table's columns and no identity twice."""

    def __init__(self, frames: Mapping[Table, pl.DataFrame] | None = None) -> None:
        frames = frames or {}
        self._frames = {table: frames[table] for table in TABLES if table in frames and frames[table].height}

    def __getitem__(self, table: Table) -> pl.DataFrame:
        return self._frames[table] if table in self._frames else table.frame()

    def __iter__(self) -> Iterator[tuple[Table, pl.DataFrame]]:
        """Each table that has rows, nodes before edges."""
        return iter(self._frames.items())

    def __contains__(self, table: Table) -> bool:
        return table in self._frames

    def __len__(self) -> int:
        return sum(frame.height for frame in self._frames.values())

    def __add__(self, other: Graph) -> Graph:
        """The rows of both, which must not share an identity."""
        both = {table: pl.concat([frame, other[table]]) for table, frame in self if table in other}
        return Graph(self._frames | other._frames | both)

    def only(self, *tables: Table) -> Graph:
        return Graph({table: frame for table, frame in self if table in tables})

    def without(self, other: Graph) -> Graph:
        """The rows whose identity is not in `other`."""
        return Graph(self._frames | self._joined(other, "anti"))

    def matching(self, other: Graph) -> Graph:
        """The rows whose identity is in `other`."""
        return Graph(self._joined(other, "semi"))

    def differing(self, other: Graph) -> Graph:
        """The rows that `other` does not hold exactly as they are here."""
        return Graph(self._frames | self._joined(other, "anti", whole=True))

    def after(self, changes: ChangeSet) -> Graph:
        return self.without(changes.removed) + changes.added

    def _joined(self, other: Graph, how: Literal["anti", "semi"], whole: bool = False) -> dict[Table, pl.DataFrame]:
        return {
            table: joined(frame, other[table], frame.columns if whole else table.identity, how)
            for table, frame in self
            if table in other
        }


@dataclass(frozen=True)
class ChangeSet:
    """Rows as they were and as they become.

    An identity on both sides is an update, which leaves a node's edges alone. One that is only in `removed` is
    deleted, and a deleted node's edges must be in `removed` too, so that undoing the change brings them back.
    """

    removed: Graph = field(default_factory=Graph)
    added: Graph = field(default_factory=Graph)

    @staticmethod
    def between(before: Graph, after: Graph) -> ChangeSet:
        """The least change that turns one part of the graph into the other."""
        return ChangeSet(before.differing(after), after.differing(before))

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)

    def __add__(self, other: ChangeSet) -> ChangeSet:
        """Both changes, which must not touch the same row."""
        return ChangeSet(self.removed + other.removed, self.added + other.added)

    def inverse(self) -> ChangeSet:
        return ChangeSet(self.added, self.removed)

    def only(self, *tables: Table) -> ChangeSet:
        return ChangeSet(self.removed.only(*tables), self.added.only(*tables))

    def then(self, later: ChangeSet) -> ChangeSet:
        """One change with the effect of this one followed by `later`."""
        if not (self and later):
            return self or later
        before = self.removed + later.removed.without(self.added)
        return ChangeSet.between(before, self.added.without(later.removed) + later.added)
