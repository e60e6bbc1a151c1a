"""The errors that a user can cause or cure. Each has a stable `code`, which GraphQL shows as `extensions.code`."""

import difflib
from collections.abc import Iterable
from enum import StrEnum


class KinpathError(Exception):
    """The base of every error whose message is meant for the user."""

    code = "ERROR"


class BadInput(KinpathError):
    """An argument or an edit makes no sense."""

    code = "BAD_INPUT"


class BadFile(BadInput):
    """A file cannot be read, or can be read in more than one way."""

    code = "BAD_FILE"


class NotFound(KinpathError):
    """Nothing that the caller may see has that name."""

    code = "NOT_FOUND"


class OverLimit(KinpathError):
    """The input is past one of the limits in the settings."""

    code = "OVER_LIMIT"


class StaleCursor(KinpathError):
    """The item that a page was to follow is gone."""

    code = "STALE_CURSOR"


class Conflict(KinpathError):
    """Another change got there first."""

    code = "CONFLICT"


class Cycle(BadInput):
    """A concept would be its own ancestor."""

    code = "CYCLE"


class NoPathway(KinpathError):
    """It is proved that no pathway fits. `conflicts` names constraints that cannot hold together."""

    code = "NO_PATHWAY"

    def __init__(self, message: str, conflicts: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.conflicts = tuple(conflicts)
        self.extensions = {"conflicts": list(self.conflicts)}


class OutOfTime(KinpathError):
    """The time ran out before any pathway was found, though one may exist."""

    code = "OUT_OF_TIME"


class Unauthenticated(KinpathError):
    """The token is missing, unknown or revoked."""

    code = "UNAUTHENTICATED"


class Forbidden(KinpathError):
    """The caller's role does not allow this."""

    code = "FORBIDDEN"


class StoreError(KinpathError):
    """The database cannot be opened, reached or written."""

    code = "STORE_UNAVAILABLE"


class WorkspaceInUse(StoreError):
    """Another process holds the embedded store."""

    code = "WORKSPACE_IN_USE"


class NewerFormat(StoreError):
    """A later release of Kinpath wrote this workspace or backup."""

    code = "NEWER_FORMAT"


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that there is no `kind` called `name`, and offer the nearest of the `known` names."""
    names = {candidate.casefold(): str(candidate) for candidate in known}
    message = f"There is no {kind} {name!r}."
    if nearest := difflib.get_close_matches(name[:200].casefold(), names, n=1, cutoff=0.5):
        return f"{message} Did you mean {names[nearest[0]]!r}?"
    if 0 < len(names) <= 30:
        return f"{message} Choose from: {', '.join(names.values())}."
    return message


def member_named[Member: StrEnum](kind: type[Member], name: str, what: str) -> Member:
    """The member of `kind` that a user named, whatever the case, and with hyphens or underscores."""
    try:
        return kind(name.lower().replace("-", "_"))
    except ValueError:
        raise BadInput(unknown(what, name, kind)) from None
