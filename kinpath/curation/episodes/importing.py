"""Planning the import of a collection together with its episodes."""

from collections.abc import Collection as Names
from dataclasses import replace

import polars as pl

from kinpath.curation.episodes.merging import merged
from kinpath.curation.episodes.opting_out import opted_out
from kinpath.curation.episodes.placing import placed
from kinpath.curation.episodes.rows import WRITTEN, between, classified
from kinpath.curation.importing.collections import CollectionFile, CollectionImport, plan_collection_import
from kinpath.curation.importing.people import ids_after
from kinpath.curation.importing.reading import with_unreadable
from kinpath.curation.importing.reports import CollectionReport, EpisodeReport, UnmatchedTerm
from kinpath.errors import BadFile
from kinpath.graph.changes import ChangeSet
from kinpath.graph.schema import DELETED_EPISODE
from kinpath.loaders.episode_exports import respelt
from kinpath.loaders.episodes import EpisodeFile
from kinpath.loaders.records.columns import ROW_NUMBER, numbered, revised
from kinpath.loaders.spans import unknown_people
from kinpath.queries.cells import pack
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.fields.concepts import UNMATCHED
from kinpath.queries.snapshot import Snapshot
from kinpath.queries.timelines.layout import EpisodeLayout, place_of, slot_field
from kinpath.settings import Settings
from kinpath.taxonomies.model import SCHEME_TABLES


def plan_with_episodes(
    snapshot: Snapshot, file: CollectionFile, settings: Settings, *, delete_missing: bool, closed: Names[str]
) -> CollectionImport:
    """A collection that has episodes keeps them when a file says nothing of them."""
    existing, episodes = snapshot.collections.get(file.name), file.episodes and placed(file.episodes, snapshot.schemes)
    old = existing.definition.episodes if existing is not None else None
    file = replace(file, definition=revised(file.definition, episodes=episodes.layout if episodes else old))
    if episodes is not None:
        file, strangers = _with_strangers(file, episodes, existing)
    people = plan_collection_import(snapshot, file, settings, delete_missing=delete_missing, closed=closed)
    if file.definition.episodes and (column := file.definition.episodes.left_out):
        out = opted_out(file.name, file.table, _ids(file), column, ids_after(existing, people.changes))
        added_edges = out.without(snapshot.graph.matching(out))
        people = replace(people, changes=ChangeSet(people.changes.removed, people.changes.added + added_edges))
    if episodes is None:
        return people
    schemes = snapshot.after(people.changes.only(*SCHEME_TABLES), snapshot.revision).schemes
    stays = pl.col("record").is_in(ids_after(existing, people.changes).implode())

    layout = episodes.layout
    held = pl.DataFrame(schema=dict.fromkeys(_columns(old or layout), pl.String))
    if existing is not None and old:
        held = existing.stored_episodes().filter(stays).select(held.columns)
    old, read = old or layout, episodes.frame.with_columns(pack(episodes.cells)).filter(stays)
    removed = snapshot.graph[DELETED_EPISODE].filter(collection=file.name).drop("key", "collection")
    merge = merged(read, held, respelt(held, old, schemes), removed)
    wanted = merge.episodes if delete_missing else pl.concat([merge.episodes, merge.missing])
    for record, count in wanted["record"].value_counts(sort=True).head(1).iter_rows():
        settings.enforce("max_episodes", count, f"The timeline of {record!r}, with {count:,} episodes,")
    earlier = _in_slots(held, old, layout)
    after = classified(wanted, earlier, layout, schemes, closed)
    changes = between(file.name, old, held, layout, after.episodes)

    added = wanted.join(held, "id", "anti").height
    in_file = after.episodes.join(merge.missing, "id", "anti")
    unchanged = in_file.join(earlier, _columns(layout), "semi", nulls_equal=True)
    counts = EpisodeReport(
        added=added,
        updated=merge.episodes.height - added - unchanged.height,
        unchanged=unchanged.height,
        missing=merge.missing.height,
        deleted=merge.missing.height * delete_missing,
    )
    report = replace(
        people.report,
        episodes=counts,
        edits_kept=people.report.edits_kept + merge.edits_kept,
        conflict_count=people.report.conflict_count + len(merge.conflicts),
        conflicts=(*people.report.conflicts, *merge.conflicts)[: settings.max_listed],
    )
    report = _with_problems(report, pl.concat([episodes.problems, strangers]), in_file, layout, settings)
    notes = [note for note in episodes.notes if episodes.name != file.table.name or note not in file.table.notes]
    if counts.missing and not delete_missing:
        some = ", ".join(merge.missing["id"].sort().head(5))
        notes.append(
            f"It no longer has {counts.missing:,} stored episodes ({some}), which stay unless you delete them."
        )
    both = people.changes + changes + ChangeSet(added=after.grown)
    return CollectionImport(both, report, (*people.notes, *(f"{episodes.name}: {note}" for note in notes)))


def _ids(file: CollectionFile) -> pl.Series:
    table = numbered(file.table) if file.definition.id == ROW_NUMBER else file.table
    return table.frame[table.column(file.definition.id)].str.strip_chars()


def _columns(layout: EpisodeLayout) -> tuple[str, ...]:
    return (*WRITTEN, *layout.slots, "title", "unmatched")


def _in_slots(held: pl.DataFrame, old: EpisodeLayout, new: EpisodeLayout) -> pl.DataFrame:
    """`held` in the slots of `new`, each of which keeps the concepts that its place had in its scheme."""
    was = {(place_of(slot), scheme): pl.col(slot) for slot, scheme in old.schemes.items()}
    nothing = pl.lit(None, pl.String)
    return held.with_columns(
        was.get((place_of(slot), new.schemes.get(slot, "")), nothing).alias(slot) for slot in new.slots
    )


def _with_strangers(
    file: CollectionFile, episodes: EpisodeFile, existing: Collection | None
) -> tuple[CollectionFile, pl.DataFrame]:
    """The file with a row for each person who has only episodes, and a problem for each."""
    table = numbered(file.table) if file.definition.id == ROW_NUMBER else file.table
    column, known = table.column(file.definition.id), _ids(file)
    if existing is not None:
        described = existing.records["cells"].str.contains('","', literal=True)
        known = pl.concat([known, existing.ids.filter(described)])
    strangers = unknown_people(episodes.frame, known, episodes.layout.record, "one is made that has only episodes")
    if strangers.height and file.definition.hide_when:
        row, record = strangers.select("row", "record").row(0)
        raise BadFile(
            f"{episodes.name}, row {row}: no record has the id {record!r}, so `hide_when` cannot tell whether to hide "
            "them. Add that person to the collection's file."
        )
    frame = pl.concat([table.frame, strangers["record"].to_frame(column)], how="diagonal")
    rows = pl.concat([table.rows, strangers["row"].cast(table.rows.dtype)])
    return replace(file, table=replace(table, frame=frame, rows=rows)), strangers


def _with_problems(
    report: CollectionReport, problems: pl.DataFrame, episodes: pl.DataFrame, layout: EpisodeLayout, settings: Settings
) -> CollectionReport:
    most = settings.max_listed
    terms = [
        UnmatchedTerm(slot_field(slot), scheme, term[1:], count)
        for slot, scheme in layout.schemes.items()
        for term, count in episodes[slot].filter(episodes[slot].str.starts_with(UNMATCHED)).value_counts().iter_rows()
    ]
    return replace(
        with_unreadable(report, problems.sort("row", "column"), most),
        unmatched_count=report.unmatched_count + len(terms),
        unmatched=tuple(sorted((*report.unmatched, *terms), key=lambda it: (-it.records, it.field, it.term)))[:most],
    )
