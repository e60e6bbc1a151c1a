"""What an import read, and what it changed. Counts are whole; lists stop at the setting `max_listed`."""

from dataclasses import dataclass

from kinpath.curation.outcome import Change
from kinpath.curation.scheme_import import SchemeReport


@dataclass(frozen=True)
class FieldReport:
    name: str
    type: str
    columns: tuple[str, ...]
    weight: float
    read: int
    """The rows of the file that have a value."""
    missing: int
    unreadable: int
    scheme: str | None = None


@dataclass(frozen=True)
class ColumnSample:
    column: str
    values: tuple[str, ...]
    """The first few that differ, each cut short if it is long."""


@dataclass(frozen=True)
class UnreadableCell:
    row: int
    column: str
    record: str
    text: str
    cause: str


@dataclass(frozen=True)
class UnmatchedTerm:
    field: str
    scheme: str
    term: str
    records: int
    candidates: tuple[str, ...] = ()
    """The ids of the concepts that an ambiguous term could name."""


@dataclass(frozen=True)
class CellConflict:
    """A cell that both a curator and the file have changed. The curator's text stays."""

    record: str
    column: str
    last_imported: str | None
    in_file: str | None
    kept: str | None


@dataclass(frozen=True, kw_only=True)
class EpisodeReport:
    added: int
    updated: int
    unchanged: int
    missing: int
    """The stored episodes that the file no longer has."""
    deleted: int


@dataclass(frozen=True, kw_only=True)
class CollectionReport:
    collection: str
    id_column: str
    title_column: str | None
    image: str | None
    link: str | None
    """Like `image`, a column or a template such as `https://example.org/{id}`."""
    public: bool
    columns: tuple[str, ...]
    samples: tuple[ColumnSample, ...]
    """For each column of the file of records."""
    added: int
    updated: int
    unchanged: int
    missing_count: int
    missing: tuple[str, ...]
    """The ids of the records that the file no longer has."""
    deleted: int
    left_deleted_count: int
    left_deleted: tuple[str, ...]
    """The ids in the file whose records a curator has deleted, and which stay deleted."""
    edits_kept: int
    conflict_count: int
    conflicts: tuple[CellConflict, ...]
    fields: tuple[FieldReport, ...]
    unreadable_count: int
    unreadable: tuple[UnreadableCell, ...]
    unmatched_count: int
    unmatched: tuple[UnmatchedTerm, ...]
    """The distinct terms that named no concept, or several, the commonest first."""
    episodes: EpisodeReport | None = None
    steps: int = 0
    actions: int = 0
    """How many steps and actions the collection has after an import that brings any."""


@dataclass(frozen=True, kw_only=True)
class ImportReport:
    change: Change
    dry_run: bool
    schemes: tuple[SchemeReport, ...]
    collections: tuple[CollectionReport, ...]
    notes: tuple[str, ...]
    recipe: str | None = None
    """The recipe that was inferred for a table that came without one."""
    recipe_path: str | None = None
    """Where that was saved."""

    @property
    def revises(self) -> bool:
        """Whether it brings a scheme that the workspace already has, so that the difference is worth reading."""
        return any(scheme.changed or scheme.unchanged or scheme.deleted for scheme in self.schemes)
