"""An import's report, for a person to read."""

import shlex
from collections.abc import Sequence

from kinpath.cli.changes import show_impact
from kinpath.cli.terminal import note, say, show_table
lazy from kinpath.curation.importing.reports import CollectionReport, ImportReport
lazy from kinpath.curation.scheme_import import SchemeReport

SHOWN = 10
"""Of each list. `--json` gives more."""


def show_import(report: ImportReport) -> None:
    for text in report.notes:
        note(text)
    for scheme in report.schemes:
        _show_scheme(scheme)
    for collection in report.collections:
        _show_collection(collection)
    if report.recipe_path:
        what = "the fields" if report.collections else "how its columns are read"
        say(f"A recipe was inferred. To change {what}, edit and import {shlex.quote(report.recipe_path)}")
        if report.collections and not report.collections[0].public:
            say("Import it again with --public to make it public.")
    if report.dry_run:
        if report.revises:
            say(str(report.change.difference))
            if report.change.difference.tallies and (impact := report.change.impact):
                show_impact(impact)
        say("This was a dry run: nothing was stored.")
    else:
        say("Nothing changed." if report.change.revision is None else f"Stored as revision {report.change.revision}.")


def _counts(**counts: int) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "none"


def _show_list(heading: str, count: int, items: Sequence[str], *, inline: bool = False) -> None:
    if count:
        shown = [*items[:SHOWN], *([f"and {count - SHOWN:,} more"] if count > SHOWN else [])]
        say(
            f"{heading} ({count:,}): {', '.join(shown)}" if inline else "\n  ".join([f"{heading} ({count:,}):", *shown])
        )


def _show_missing(what: str, count: int, ids: Sequence[str], deleted: int) -> None:
    fate = "deleted" if deleted else "kept (--delete-missing deletes them)"
    _show_list(f"{what} that the file no longer has, {fate}", count, ids, inline=True)


def _show_scheme(it: SchemeReport) -> None:
    say(f"Scheme {it.scheme}: concepts {_counts(added=it.added, changed=it.changed, unchanged=it.unchanged)}.")
    _show_missing("Concepts", len(it.missing), it.missing, it.deleted)
    if it.edits_kept:
        say(f"Concepts where a curator's edits were kept: {it.edits_kept:,}.")
    _show_list("Conflicts, where the workspace's version stays", len(it.conflicts), it.conflicts)
    say()


def _show_collection(it: CollectionReport) -> None:
    counts = _counts(added=it.added, updated=it.updated, unchanged=it.unchanged)
    access = "public" if it.public else "private"
    say(f"Collection {it.collection} ({access}; ids from {it.id_column}): records {counts}.")
    if it.samples:
        show_table(
            ["field", "type", "column", "weight", "read", "missing", "unreadable"],
            [
                (one.name, one.type, ", ".join(one.columns), f"{one.weight:g}", one.read, one.missing, one.unreadable)
                for one in it.fields
            ],
        )
        for what, source in ("Titles", it.title_column), ("Images", it.image), ("Links", it.link):
            if source:
                say(f"{what} come from {source}.")
        used = {it.id_column, it.image, it.link, *(column for one in it.fields for column in one.columns)}
        kept = [sample.column for sample in it.samples if sample.column not in used]
        _show_list("Columns that are kept but not compared", len(kept), kept, inline=True)
    if episodes := it.episodes:
        counts = _counts(added=episodes.added, updated=episodes.updated, unchanged=episodes.unchanged)
        say(f"Episodes {counts}" + (f"; {episodes.deleted:,} deleted." if episodes.deleted else "."))
    if it.actions:
        say(f"Pathways: {it.steps:,} steps, {it.actions:,} actions.")
    unreadable = [f"row {cell.row}, column {cell.column}: {cell.text[:60]!r}: {cell.cause}" for cell in it.unreadable]
    _show_list("Cells kept as written and treated as missing", it.unreadable_count, unreadable)
    unmatched = [
        f"{term.term!r} in {term.field}, {term.records:,}×"
        + (f": it could be any of {', '.join(term.candidates)}" if term.candidates else "")
        for term in it.unmatched
    ]
    _show_list("Terms that named no one concept", it.unmatched_count, unmatched)
    _show_missing("Records", it.missing_count, it.missing, it.deleted)
    _show_list(
        "Records that a curator deleted, which stay deleted", it.left_deleted_count, it.left_deleted, inline=True
    )
    if it.edits_kept:
        say(f"Cells where a curator's edit was kept: {it.edits_kept:,}.")
    conflicts = [f"{one.record}, {one.column}: kept {one.kept!r}; the file has {one.in_file!r}" for one in it.conflicts]
    _show_list("Cells that both a curator and the file changed", it.conflict_count, conflicts)
    say()
