"""One change for all that a path holds."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kinpath.curation.episodes.importing import plan_with_episodes
from kinpath.curation.importing.collections import CollectionFile
from kinpath.curation.importing.reports import CollectionReport
from kinpath.curation.pathways.following import kept_in_step
from kinpath.curation.pathways.importing import with_layout, with_steps
from kinpath.curation.scheme_import import SchemeReport, plan_scheme_import
from kinpath.errors import BadFile
from kinpath.graph.changes import ChangeSet
from kinpath.graph.plans import Plan
from kinpath.graph.schema import CONCEPT
from kinpath.loaders.recipes import check_name
from kinpath.loaders.schemes import SchemeFile
from kinpath.progress import Progress
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings
from kinpath.taxonomies.model import SCHEME_TABLES
from kinpath.taxonomies.starters import EPISODE_CATEGORIES


@dataclass(frozen=True)
class Request:
    path: Path
    name: str | None
    snapshot: Snapshot
    settings: Settings
    progress: Progress
    folder: Path | None = None
    """The workspace's folder, for a source that keeps work in progress there."""
    dry_run: bool = False

    def collection_name(self, default: str) -> str:
        return check_name("collection", default.strip() if self.name is None else self.name)


@dataclass(frozen=True, kw_only=True)
class Source:
    """What was read from a path, before it is compared with the workspace."""

    schemes: tuple[SchemeFile, ...] = ()
    collections: tuple[CollectionFile, ...] = ()
    notes: tuple[str, ...] = ()
    recipe: tuple[str, str] | None = None
    """The name and the text of the recipe, if one was inferred."""
    as_edits: bool | None = None
    """Whether its schemes are a curator's edits, and not a publisher's next version. None leaves it to each file."""
    tidy: Callable[[], None] | None = None
    """Removes the source's work in progress, once the import is stored."""


@dataclass(frozen=True)
class PlannedImport:
    plan: Plan
    schemes: tuple[SchemeReport, ...]
    collections: tuple[CollectionReport, ...]
    notes: tuple[str, ...]


def plan_import(
    snapshot: Snapshot, source: Source, settings: Settings, *, delete_missing: bool, progress: Progress
) -> PlannedImport:
    """Schemes first, then each collection against the schemes as they will be."""
    changes, schemes, collections, notes = ChangeSet(), [], [], list(source.notes)
    contents = [content for read in source.schemes for content in read.contents]
    if contents:
        notes += [note for read in source.schemes for note in read.notes]
        progress("Comparing schemes", 0, 0)
        imported = plan_scheme_import(snapshot, source.schemes, delete_missing=delete_missing, as_edits=source.as_edits)
        notes += imported.notes
        changes, schemes = imported.changes, list(imported.reports)
    pending, defined = changes, {content.id for content in contents}
    for done, file in enumerate(source.collections):
        progress("Reading records", done, len(source.collections))
        snapshot = snapshot.after(pending, snapshot.revision) if pending else snapshot
        _check_schemes(file, source, snapshot)
        file = with_layout(snapshot, file)
        planned = plan_with_episodes(snapshot, file, settings, delete_missing=delete_missing, closed=defined)
        planned = with_steps(snapshot, file, planned, settings, delete_missing=delete_missing, closed=defined)
        changes, pending = changes.then(planned.changes), planned.changes.only(*SCHEME_TABLES)
        collections.append(planned.report)
        notes += planned.notes
        for scheme, count in pending.added[CONCEPT]["scheme"].value_counts().sort("scheme").iter_rows():
            schemes.append(SchemeReport(scheme=scheme, added=count))
            if scheme != EPISODE_CATEGORIES:
                notes.append(f"No file defines the scheme {scheme!r}, so it takes its concepts from {file.table.name}.")
    parts = [f"the scheme {name!r}" for name in sorted(defined)] + list(map(_summary, collections))
    plan = Plan(kept_in_step(snapshot, changes), "import", f"Imported {'; '.join(parts)}")
    return PlannedImport(plan, tuple(schemes), tuple(collections), tuple(notes))


def _summary(report: CollectionReport) -> str:
    counts = {"added": report.added, "updated": report.updated, "deleted": report.deleted}
    if episodes := report.episodes:
        counts |= {f"episodes {what}": getattr(episodes, what) for what in counts}
    said = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"the collection {report.collection!r} ({said or 'no record changed'})"


def _check_schemes(file: CollectionFile, source: Source, snapshot: Snapshot) -> None:
    """A scheme that does not exist is made from the values, unless its name looks like a slip for one that does."""
    used = {field.scheme for each in source.collections for field in each.definition.concept_fields.values()}
    idle = {id.casefold(): id for id, scheme in snapshot.schemes.items() if id not in used and not scheme.derived.all()}
    for name, field in file.definition.concept_fields.items():
        if field.scheme in snapshot.schemes:
            continue
        if meant := difflib.get_close_matches(check_name("scheme", field.scheme).casefold(), idle, n=1, cutoff=0.8):
            raise BadFile(
                f"The field {name!r} names the scheme {field.scheme!r}, and there is none. Did you mean "
                f"{idle[meant[0]]!r}? To make a new scheme from the field's values, give it a name less like that."
            )
