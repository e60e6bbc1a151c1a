"""What the rest of Kinpath may ask of a store. Nothing outside this package knows which store is in use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import TABLES, Table
from kinpath.progress import Progress, silent

KEPT_WHOLE = 5_000
"""A change that adds more rows than this is recorded with only their identities, not a second copy."""
REVISION = "_revision"


@dataclass(frozen=True)
class Version:
    revision: int
    """The number of the last recorded change; 0 in a new workspace."""
    writes: int
    """Counts every write, including those outside revisions, such as tokens and profiles."""
    rewrites: int
    """Counts erasures and restores, after which a process must drop what it holds and load afresh."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One line of the history."""

    revision: int
    author: str
    time: str
    """ISO 8601, in UTC."""
    kind: str
    summary: str
    comment: str = ""
    schemes: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    undoes: int | None = None


@dataclass(frozen=True)
class Recorded:
    """A change as the history keeps it."""

    entry: Entry
    changes: ChangeSet
    whole: bool
    """False if `changes.added` holds only identities, with every other column null."""


@dataclass(frozen=True)
class Packed:
    """A recorded change whose rows are still the text that is stored."""

    entry: Entry
    text: str
    whole: bool


@dataclass(frozen=True)
class Stretch:
    """Several recorded changes as one. Each row has one more column, `REVISION`, and an identity may come again."""

    entries: tuple[Entry, ...]
    changes: ChangeSet
    whole: bool


@dataclass(frozen=True)
class Outline:
    """The graph at one version, with its bulk left until it is wanted."""

    version: Version
    graph: Graph
    """The `OUTLINE_TABLES`."""
    held: Callable[[Sequence[str]], Graph]
    """The `HELD_TABLES`, with at least these collections' rows. It may raise `Conflict` after a later revision."""


class Store(Protocol):
    """Every method is safe to call from any thread. A write returns only once it is durable."""

    shared: bool
    """Whether other processes can write while this one has the store open."""
    notices: Sequence[str]
    """What the user should be told about opening it, such as a recovery from a torn log."""

    def version(self) -> Version: ...

    def load(self, *, versioned: bool = True) -> tuple[Version, Graph]:
        """The whole graph at one version; with `versioned=False`, only the nodes that are outside revisions.

        Rows come in no particular order.
        """

    def outline(self) -> Outline: ...

    def commit(self, changes: ChangeSet, entry: Entry, *, progress: Progress = silent) -> Version:
        """Apply and record `changes`, all or nothing. Raises `Conflict` unless the store is at `entry.revision - 1`."""

    def save(self, changes: ChangeSet, *, planned_at: Version | None = None) -> Version:
        """Apply `changes` to nodes that are outside revisions. Raises `Conflict` if any changed since `planned_at`."""

    def history(self, *, after: int = 0) -> list[Entry]:
        """The entries later than revision `after`, oldest first."""

    def part_counts(self, revisions: Sequence[int]) -> dict[int, int]:
        """By revision, how many parts of a limited size each change is stored in. Without those not in the history."""

    def packed(self, revisions: Sequence[int]) -> list[Packed]:
        """In that order, and all in memory at once. Raises `NotFound` if one is not in the history."""

    def recorded(self, revision: int, tables: Sequence[Table] = TABLES) -> Recorded:
        """With only the rows of `tables`, which saves unpacking the rest."""

    def erase(self, changes: ChangeSet, entry: Entry, scrub: Callable[[Stretch], Stretch]) -> Version:
        """Commit `changes`, pass every recorded change (this one too) through `scrub`, and keep no old bytes.

        `changes` may hold nodes that are outside revisions.
        """

    def restore(self, graph: Graph, history: Sequence[Recorded], *, progress: Progress = silent) -> Version:
        """Replace everything that the store holds, all or nothing."""

    def cypher(self, statement: str) -> tuple[list[str], list[list[object]]]:
        """The column names and rows of a statement that only reads."""

    def close(self) -> None: ...
