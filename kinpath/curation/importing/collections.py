"""Planning the import of one collection's table."""

from collections.abc import Collection as Names
from dataclasses import dataclass
from typing import Literal

import polars as pl

from kinpath.curation.importing.merging import merged
from kinpath.curation.importing.people import stands_in
from kinpath.curation.importing.reading import column_samples, field_reports, unmatched_terms
from kinpath.curation.importing.reports import CollectionReport
from kinpath.curation.importing.settling import settled, unsettled
from kinpath.curation.records.belongings import belongings
from kinpath.curation.records.rows import Stored, collection_node, rewritten
from kinpath.curation.stored import among
from kinpath.errors import BadFile
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import DELETED_RECORD, RECORD, RECORD_TABLES, key
from kinpath.kernels import rows_of
from kinpath.loaders.day_counts import with_dates
from kinpath.loaders.episodes import EpisodeFile
from kinpath.loaders.records.columns import (
    ROW_NUMBER,
    headed_as,
    named_columns,
    numbered,
    one_row_each,
    revised,
    with_columns,
)
from kinpath.loaders.records.habits import without_remarks
from kinpath.loaders.steps import StepFiles
from kinpath.loaders.tables import Table
from kinpath.queries.definition import Definition
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings


@dataclass(frozen=True)
class CollectionFile:
    name: str
    table: Table
    definition: Definition
    declared: bool = True
    """False if the definition is a guess, which gives way to that of a collection that already exists."""
    episodes: EpisodeFile | None = None
    steps: StepFiles | None = None
    public: bool | Literal["keep"] | None = None
    """What overrides the definition's privacy."""


@dataclass(frozen=True)
class CollectionImport:
    changes: ChangeSet
    report: CollectionReport
    notes: tuple[str, ...]


def plan_collection_import(
    snapshot: Snapshot, file: CollectionFile, settings: Settings, *, delete_missing: bool, closed: Names[str]
) -> CollectionImport:
    """`closed` names the schemes that a file defines, which therefore take no concepts from the values met."""
    name, most = file.name, settings.max_listed
    existing = snapshot.collections.get(name)
    stored = Stored(existing.definition, existing.record_graph()) if existing is not None else Stored(None, Graph())
    table, definition, notes = _matched(file, stored, delete_missing)
    definition, respellings = settled(definition, table, existing)
    notes += [f"The stored cells of {it.new.column!r} are respelt to match the file." for it in respellings]

    ids = table.frame[definition.id]
    deleted = ids.is_in(snapshot.graph[DELETED_RECORD].filter(collection=name)["id"].implode())
    deleted &= ~ids.is_in(stored.rows[RECORD]["id"].implode())
    merge = merged(table.frame.filter(~deleted), definition, stored, respellings, snapshot.schemes)
    records = merge.records if delete_missing else pl.concat([merge.records, merge.missing])
    if stored.definition and stored.definition.id != definition.id and records.height > len(ids) - deleted.sum():
        raise BadFile(
            f"The records of {name!r} have their ids from the column {stored.definition.id!r}, and not all of those "
            f"ids are in {definition.id!r}. Keep that `id`, ask to delete the missing records, or use another name."
        )
    after = rewritten(name, definition, records, stored, snapshot.schemes, closed=closed)

    node = collection_node(name, definition)
    before = stored.rows + snapshot.graph.matching(node)
    if delete_missing:
        before += belongings(snapshot.graph, key(name, "") + merge.missing["id"])
        before += existing.episode_graph(rows_of(existing.having(merge.missing["id"]))) if existing else Graph()
    changes = ChangeSet.between(before, after.rows + node)

    added = records.join(stored.rows[RECORD], on="id", how="anti").height
    touched = pl.concat([side[it][it.identity[0]] for side in (changes.removed, changes.added) for it in RECORD_TABLES])
    updated = (key(name, "") + ids).is_in(touched.unique().implode()).sum() if RECORD in stored.rows else added
    of_records = not stands_in(file.table)
    fields, unreadable = field_reports(definition, table, most) if of_records else ([], [])
    terms = {field: it.filter(among("id", ids)) for field, it in after.unmatched.items() if of_records}
    unmatched_count, unmatched = unmatched_terms(definition, terms, snapshot.schemes, most)
    report = CollectionReport(
        collection=name,
        id_column=definition.id,
        title_column=definition.title,
        image=definition.image,
        link=definition.link,
        public=definition.public,
        columns=definition.columns,
        samples=column_samples(table) if of_records else (),
        added=added,
        updated=int(updated) - added,
        unchanged=len(ids) - int(deleted.sum()) - int(updated),
        missing_count=merge.missing.height,
        missing=tuple(merge.missing["id"].head(most)),
        deleted=merge.missing.height if delete_missing else 0,
        left_deleted_count=int(deleted.sum()),
        left_deleted=tuple(ids.filter(deleted).sort().head(most)),
        edits_kept=merge.edits_kept,
        conflict_count=len(merge.conflicts),
        conflicts=merge.conflicts[:most],
        fields=tuple(fields),
        unreadable_count=sum(field.unreadable for field in fields),
        unreadable=tuple(unreadable),
        unmatched_count=unmatched_count,
        unmatched=tuple(unmatched),
    )
    changes = ChangeSet(changes.removed, changes.added + after.grown)
    return CollectionImport(changes, report, tuple(f"{table.name}: {note}" for note in notes))


def _only_dates(definition: Definition) -> set[str]:
    """The columns of periods that may be respelt, because no id, condition or other field reads them as written."""
    fields = definition.fields.values()
    others = [column for field in fields if field.type != "period" for column in field.columns]
    periods = {field.column for field in fields if field.type == "period"}
    return periods.difference([definition.id], definition.hide_when, definition.show_when, others)


def _matched(file: CollectionFile, held: Stored, delete_missing: bool) -> tuple[Table, Definition, list[str]]:
    """The table with one row for each id, and the definition, both naming columns as the collection does."""
    old = held.definition
    kept = old is not None and not file.declared
    definition = unsettled(old) if old is not None and kept else file.definition
    definition = revised(definition, episodes=file.definition.episodes, steps=file.definition.steps)
    if file.public is not None:
        definition = revised(definition, public=bool(old and old.public) if file.public == "keep" else file.public)
    stored = old.columns if old else ()
    table = numbered(file.table) if definition.id == ROW_NUMBER else file.table
    if not (definition.episodes or definition.steps):  # an id that stands alone may be that of someone who has those
        table = without_remarks(table, held.rows[RECORD]["id"])
    table = headed_as(table, stored)
    # Without the columns that hide records, a new record would be shown to the public by default.
    needed = {definition.id, *definition.hide_when, *definition.show_when}
    optional = set(stored).difference(needed) if kept else set()
    definition = with_columns(definition, lambda column: column if column in optional else table.column(column))
    table = with_dates(
        one_row_each(table, definition.id), filter(_only_dates(definition).__contains__, table.frame.columns)
    )

    notes = list(table.notes)
    absent = [column for column in stored if column not in table.frame.columns]
    dropped = [column for column in absent if delete_missing and column not in named_columns(definition)]
    for column in absent:
        fate = "is deleted" if column in dropped else "keeps its stored cells"
        notes.append(f"The file no longer has the column {column!r}, which {fate}.")
    for column, values in definition.hide_when.items():
        alone = revised(definition, hide_when={column: values}, show_when={})
        if table.frame.height and alone.public_rows(table.frame).all():
            notes.append(f"`hide_when` hides no record by the column {column!r}. Check how its values are spelt.")
    columns = tuple(column for column in dict.fromkeys([*stored, *table.frame.columns]) if column not in dropped)
    definition = revised(definition, columns=columns)
    return table, definition, notes + _privacy_notes(file, old, definition)


def _privacy_notes(file: CollectionFile, old: Definition | None, new: Definition) -> list[str]:
    was_public, name = old is not None and old.public, f"The collection {file.name!r}"
    if new.public and not was_public and (old or file.public):
        change = "was private, and this makes it public" if old else "is public"
        also = " Their episodes and pathways show too." * bool(new.episodes or new.steps)
        return [f"{name} {change}. Anyone can see its records' {', '.join(new.shown_to_public)}.{also}"]
    if was_public and not new.public:
        remedy = " To keep it public, put `public = true` in the recipe." * (file.public is None)
        return [f"{name} was public, and this makes it private.{remedy}"]
    return []
