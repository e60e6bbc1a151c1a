"""What to evaluate, and against what."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from kinpath.curation.edits import Edit
from kinpath.errors import BadInput
from kinpath.queries.similarity.options import Options, choice

_DEFAULTS = Options()


class Task(StrEnum):
    SIMILAR = "similar"
    PEOPLE_LIKE_ME = "people_like_me"
    SEARCH = "search"
    """The documents that a search by topic finds. Its queries are words, where the others' are records."""


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """A way of ranking, to be judged. With nothing given, it is "more like this" with the collection's defaults."""

    name: str | None = None
    task: Task = Task.SIMILAR
    profile: str | None = None
    options: Options = _DEFAULTS
    """These override the profile."""
    feedback: bool = True
    """For a search, whether the first results add words to it."""
    scheme: str | None = None
    edits: Sequence[Edit] = ()
    """Edits to `scheme`, which are previewed and never stored."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "task", choice(Task, self.task, "task"))
        if self.edits and self.scheme is None:
            raise BadInput("Name the `scheme` that the edits are to.")

    def called(self, otherwise: str) -> str:
        return self.name or self.profile or otherwise


@dataclass(frozen=True, kw_only=True)
class Truth:
    """What counts as a right answer. With nothing given, the stored judgements of every judge."""

    column: str | None = None
    """A field or any other column. Records that share a value are relevant to each other, and no ranking may use it."""
    separator: str | None = None
    """What parts the values in a cell: by default the field's own, or else `|` or `;` if the column has one."""
    leave_out: Sequence[str] = ()
    """Other fields that would give the answer away."""
    group_by: str | None = None
    """A column. Queries that share a value stay in one fold, and count as one case in intervals and tests."""
    exclude_same_group: bool = False
    judges: Sequence[str] | None = None
    unanimous: bool = False
    """Keep only the pairs that several judges graded, all alike."""
    judged_only: bool | None = None
    """Rank only the records that have a grade. By default yes for a column, and no for judgements."""
    sample: int = 1_000
    """The most queries. They are drawn at random, by `seed`."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.sample < 1 or self.seed < 0:
            raise BadInput(f"The sample must be 1 or more and the seed 0 or more, not {self.sample} and {self.seed}.")
        if self.exclude_same_group and self.group_by is None:
            raise BadInput("To exclude matches in the query's own group, name the column to group by.")
        if self.column is not None and (self.judges or self.unanimous):
            raise BadInput("The truth is either a column or the judges' grades. Give one or the other.")


@dataclass(frozen=True)
class Rating:
    """How close people find two concepts, each named by id, notation or label. Only the order of ratings matters."""

    first: str
    second: str
    rating: float


@dataclass(frozen=True, kw_only=True)
class RatingsFile:
    """A table with a row for each rated pair. Its columns are named here if they are not called just that."""

    name: str
    data: bytes
    first: str | None = None
    second: str | None = None
    rating: str | None = None


@dataclass(frozen=True)
class Participant:
    id: str
    group: str
    before: float | None = None
    after: float | None = None


@dataclass(frozen=True, kw_only=True)
class StudyFile:
    """A table with a row for each participant. Its columns are named here if they are not called just that."""

    name: str
    data: bytes
    participant: str | None = None
    group: str | None = None
    before: str | None = None
    after: str | None = None
