"""What a history is of, and which rows of a change are about that."""

from dataclasses import dataclass

import polars as pl

from kinpath.curation.mentions import Mentioned
from kinpath.curation.visibility import ends_of, owner_of
from kinpath.errors import BadInput
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CONCEPT, EPISODE, RECORD, SCHEME, Table, key


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What to list the history of. With nothing given, the whole workspace."""

    scheme: str | None = None
    concept: str | None = None
    collection: str | None = None
    record: str | None = None

    def __post_init__(self) -> None:
        if self.concept is not None and self.scheme is None:
            raise BadInput(f"Name the scheme of the concept {self.concept!r}.")
        if self.record is not None and self.collection is None:
            raise BadInput(f"Name the collection of the record {self.record!r}.")
        if self.scheme is not None and self.collection is not None:
            raise BadInput("Ask for the history of a scheme or of a collection, not both.")

    def part_of(self, changes: ChangeSet) -> ChangeSet:
        if self == Subject():
            return changes
        removed, added = (
            Graph({table: frame.filter(self._about(table)) for table, frame in side})
            for side in (changes.removed, changes.added)
        )
        return ChangeSet(removed, added)

    def may_be_in(self, mentioned: Mentioned | None) -> bool:
        if mentioned is not None and self.concept is not None:
            return key(str(self.scheme), self.concept) in mentioned.concepts
        return mentioned is None or self.record is None or key(str(self.collection), self.record) in mentioned.records

    def _about(self, table: Table) -> pl.Expr:
        tests = [pl.lit(False)]
        for column, node in ends_of(table).items():
            if self.concept is not None and node is CONCEPT:
                tests.append(pl.col(column) == key(str(self.scheme), self.concept))
            elif self.record is not None and node is RECORD:
                tests.append(pl.col(column) == key(str(self.collection), self.record))
            elif self.record is not None and node is EPISODE:
                tests.append(pl.col(column).str.replace(r"/\d+$", "") == key(str(self.collection), self.record))
            elif self.concept is None and self.record is None:
                owner = self.scheme if node in (SCHEME, CONCEPT) else self.collection
                tests.append(owner_of(column).eq_missing(pl.lit(owner, pl.String)))
        return pl.any_horizontal(tests)
