"""How both stores keep their version and their history as nodes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import polars as pl

from kinpath.errors import BadInput, Conflict, NewerFormat, NotFound
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CHANGE, CHANGE_PART, FORMAT, STATE, UNVERSIONED, VERSIONED, Table
from kinpath.graph.store import KEPT_WHOLE, Entry, Packed, Recorded, Version

STATE_KEY = "kinpath"
PART_CHARACTERS = 200_000
_LISTS = ("schemes", "collections")


def check_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise NewerFormat(
            f"{what} is in format {found}, and this release of Kinpath reads up to format {FORMAT}. Upgrade Kinpath."
        )


def check_turn(version: Version, entry: Entry) -> None:
    if version.revision != entry.revision - 1:
        raise Conflict(
            f"The change was planned at revision {entry.revision - 1}, but the workspace is at revision "
            f"{version.revision}. Plan it again."
        )


def check_nothing_saved(version: Version, planned_at: Version | None) -> None:
    """Commits do not count, so that a busy editor cannot keep a token from being revoked."""
    if planned_at and len({(it.writes - it.revision, it.rewrites) for it in (version, planned_at)}) > 1:
        raise Conflict("Something else was saved since the change was planned. Plan it again.")


def check_unversioned(changes: ChangeSet) -> None:
    if names := [table.name for table in VERSIONED if table in changes.added or table in changes.removed]:
        raise BadInput(f"A change to {names[0]} needs a revision: commit it instead of saving it.")


def no_revision(revision: int) -> NotFound:
    return NotFound(f"There is no revision {revision} in the history.")


def version_after(version: Version, *, revision: int | None = None, rewritten: bool = False) -> Version:
    return Version(version.revision if revision is None else revision, version.writes + 1, version.rewrites + rewritten)


def state_row(version: Version) -> pl.DataFrame:
    return STATE.frame([{"key": STATE_KEY, "format": FORMAT} | asdict(version)])


def as_recorded(changes: ChangeSet, entry: Entry) -> Recorded:
    """What the history keeps of a change."""
    kept = changes.only(*VERSIONED) if changes.only(*UNVERSIONED) else changes
    if len(kept.added) <= KEPT_WHOLE:
        return Recorded(entry, kept, whole=True)
    identities = Graph({table: table.frame(frame.select(table.identity)) for table, frame in kept.added})
    return Recorded(entry, ChangeSet(kept.removed, identities), whole=False)


def last_revision(history: Sequence[Recorded]) -> int:
    return history[-1].entry.revision if history else 0


def history_rows(history: Iterable[Packed]) -> dict[Table, pl.DataFrame]:
    """The `Change` and `ChangePart` nodes that hold `history`."""
    changes: list[dict[str, object]] = []
    parts: list[dict[str, object]] = []
    for packed in history:
        text = packed.text
        pieces = [text[start : start + PART_CHARACTERS] for start in range(0, len(text), PART_CHARACTERS)]
        row = vars(packed.entry) | {"key": str(packed.entry.revision), "whole": packed.whole}
        row |= {"parts": len(pieces)} | {name: json.dumps(row[name], ensure_ascii=False) for name in _LISTS}
        changes.append(row)
        parts += [{"key": key, "data": piece} for key, piece in zip(part_keys(row), pieces, strict=True)]
    try:
        "".join(value for row in changes for value in row.values() if isinstance(value, str)).encode()
    except UnicodeEncodeError as error:
        bad = error.object[error.start]
        raise BadInput(f"The change's description holds {bad!r}, which is not a character. Remove it.") from None
    return {CHANGE: CHANGE.frame(changes), CHANGE_PART: CHANGE_PART.frame(parts)}


def part_keys(change: dict[str, Any]) -> list[str]:
    return [f"{change['key']}/{position}" for position in range(change["parts"])]


def entry_of(change: dict[str, Any]) -> Entry:
    values = {field.name: change[field.name] for field in fields(Entry)}
    values |= {name: tuple(json.loads(values[name])) for name in _LISTS}
    return Entry(**values)


def packed_of(change: dict[str, Any], parts: Mapping[str, dict[str, Any]]) -> Packed:
    return Packed(entry_of(change), "".join(parts[key]["data"] for key in part_keys(change)), change["whole"])
