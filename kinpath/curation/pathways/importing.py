"""Planning the import of a collection's steps and actions, once its records are planned."""

from collections.abc import Collection
from dataclasses import replace

import polars as pl

from kinpath.curation.importing.collections import CollectionFile, CollectionImport
from kinpath.curation.importing.merging import merged
from kinpath.curation.importing.people import ids_after
from kinpath.curation.importing.reading import with_unreadable
from kinpath.curation.pathways.actions import ACTION_TABLES, action_rows, as_records, required_by
from kinpath.curation.pathways.steps import (
    STEP_TABLES,
    held_edits,
    held_steps,
    pathway_rows,
    removed_steps,
    with_outcomes,
)
from kinpath.curation.records.rows import KEPT
from kinpath.curation.stored import among
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import ACTION, DELETED_RECORD, STEP, key
from kinpath.loaders.records.columns import revised
from kinpath.loaders.spans import unknown_people
from kinpath.loaders.steps import STEP_COLUMNS, StepFiles
from kinpath.queries.cells import unpack
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.pathways.rows import PATHWAY_TABLES, in_days, rows_of_collection
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings
from kinpath.taxonomies.model import SCHEME_TABLES
from kinpath.words import caseless


def with_layout(snapshot: Snapshot, file: CollectionFile) -> CollectionFile:
    """`file`, keeping what the collection already says of its steps unless the file says otherwise."""
    old = snapshot.collections[file.name].definition.steps if file.name in snapshot.collections else None
    if (file.definition.steps or old) is None and file.steps is None:
        return file
    layout = file.definition.steps or old or StepLayout()
    schemes = tuple(sorted({*layout.schemes, *(old.schemes if old else ())}))
    outcome = layout.record_outcome
    if outcome and layout is not old:
        outcome = file.table.column(outcome)
    layout = layout.model_copy(update={"schemes": schemes, "record_outcome": outcome})
    return replace(file, definition=revised(file.definition, steps=layout))


def with_steps(
    snapshot: Snapshot,
    file: CollectionFile,
    planned: CollectionImport,
    settings: Settings,
    *,
    delete_missing: bool,
    closed: Collection[str],
) -> CollectionImport:
    """`planned`, which imports the records, and then the steps and actions that come with them."""
    if file.steps is None:
        return planned
    name, files, earlier = file.name, file.steps, planned.changes
    held = rows_of_collection(snapshot.graph.only(*PATHWAY_TABLES).after(earlier.only(*PATHWAY_TABLES)), name)
    pathways, problems, notes = held.only(*STEP_TABLES), files.problems, list(files.notes)
    if files.steps is not None:
        known = ids_after(snapshot.collections.get(name), earlier)
        deleted = snapshot.graph[DELETED_RECORD].filter(collection=name)["id"]
        strangers = unknown_people(files.steps, pl.concat([known, deleted]), "record", "its steps are left out")
        problems = pl.concat([problems, strangers]).sort("row", maintain_order=True)
        read = _one_spelling(files.steps.filter(among("record", known)), held[ACTION]["id"], files.actions)
        steps = _merged_steps(name, read, held, delete_missing, notes)
        pathways = pathway_rows(name, steps, with_outcomes(held_edits(held), read), settings)
    schemes = snapshot.after(earlier.only(*SCHEME_TABLES), snapshot.revision).schemes
    layout, taken = file.definition.steps or StepLayout(), pathways[STEP]["target"].unique()
    taken = taken.str.strip_prefix(key(name, ""))
    actions, grown = _merged_actions(name, files, layout, held, taken, schemes, closed, delete_missing, notes)
    changes = ChangeSet.between(held, pathways + actions)

    report = replace(planned.report, steps=pathways[STEP].height, actions=actions[ACTION].height)
    report = with_unreadable(report, problems, settings.max_listed)
    changes = earlier.then(ChangeSet(changes.removed, changes.added + grown))
    return replace(
        planned, changes=changes, report=report, notes=(*planned.notes, *(f"{files.name}: {it}" for it in notes))
    )


def _one_spelling(steps: pl.DataFrame, stored: pl.Series, listed: pl.DataFrame | None) -> pl.DataFrame:
    """Names that differ only in case or spacing are one action: as it is listed or stored, else as most often spelt."""
    exact = [*(() if listed is None else listed["id"]), *stored.sort()]
    met = steps["action"].value_counts().sort("count", "action", descending=[True, False])["action"].to_list()
    spellings = {caseless(id): id for id in reversed(exact + met)}
    respelt = {id: spellings[caseless(id)] for id in set(met).difference(exact)}
    return steps.with_columns(pl.col("action").replace(respelt))


def _merged_steps(name: str, read: pl.DataFrame, held: Graph, delete_missing: bool, notes: list[str]) -> pl.DataFrame:
    """The file's steps replace those of each person in it, from its first date on.

    What curators have added or removed stays so.
    """
    same = ["record", "action", "start"]
    old = held_steps(name, held).drop("position")
    new = read.join(removed_steps(held_edits(held)), on=same, how="anti", nulls_equal=True)
    new = new.select(*STEP_COLUMNS, added=False)
    imported, in_file = old.filter(~pl.col("added")), among("record", read["record"].unique())
    fate = "are deleted" if delete_missing else "are kept. To remove them, ask to delete what is missing"
    if (absent := imported.filter(~in_file)).height:
        notes.append(f"It no longer has the steps of {absent['record'].n_unique():,} of the records, which {fate}.")
    # A month's extract does not take back the months before it.
    days = read.select(in_days("start")).to_series()
    before = (in_days("start") < pl.lit(days.min(), days.dtype)).fill_null(False)
    if (earlier := imported.filter(in_file, before)).height:
        notes.append(f"It begins after {earlier.height:,} of its people's stored steps, which {fate}.")
    if dropped := imported.filter(in_file, ~before).join(read, on=["record", "action"], how="anti").height:
        notes.append(f"It replaces its people's steps, and so removes {dropped:,} that it does not have.")
    kept = pl.concat([earlier, absent])
    # A curator's step that comes back unchanged, as from an export, is still the curator's.
    copy, whole = pl.int_range(pl.len()).over(STEP_COLUMNS).alias("copy"), [*STEP_COLUMNS, "copy"]
    own = old.filter("added").with_columns(copy)
    new = new.with_columns(copy)
    back = own.join(new, on=whole, how="semi", nulls_equal=True)
    added = own.join(back, on=whole, how="anti", nulls_equal=True).join(new, on=same, how="anti")
    new, added = (
        new.join(own, on=whole, how="anti", nulls_equal=True).drop("copy"),
        pl.concat([back, added]).drop("copy"),
    )
    return pl.concat([kept.clear() if delete_missing else kept, new, added])


def _merged_actions(
    name: str,
    files: StepFiles,
    layout: StepLayout,
    held: Graph,
    taken: pl.Series,
    schemes: Schemes,
    closed: Collection[str],
    delete_missing: bool,
    notes: list[str],
) -> tuple[Graph, Graph]:
    """An action stays while a step takes it, an action requires it, a table declared it or a curator has edited it."""
    listed = pl.DataFrame(schema={"id": pl.String}) if files.actions is None else files.actions
    frame = pl.concat([listed, taken.to_frame("id").filter(~among("id", listed["id"]))], how="diagonal")
    frame = frame.filter(among("id", listed["id"]) | ~among("id", held[ACTION]["id"]))
    stored = as_records(held.only(*ACTION_TABLES), layout, frame.columns)
    assert stored.definition is not None
    begun = layout.model_copy(update={"schemes": tuple(it for it in layout.schemes if it in schemes)})
    before = as_records(held.only(*ACTION_TABLES), begun, stored.definition.columns)
    merge = merged(frame, stored.definition, before, [], schemes)
    notes += [
        f"A curator's {it.column} for the action {it.record!r} is kept over the file's." for it in merge.conflicts
    ]
    declaring = listed if files.declares else listed.filter(~among("id", held[ACTION]["id"]))
    declared = pl.concat([declaring["id"], held[ACTION].filter(~pl.col("derived"))["id"]])
    both = pl.concat([merge.records.select(KEPT), merge.missing.select(KEPT)])
    ids = set(both["id"])
    needed = [id for cell in unpack(both["cells"], ["requires"])["requires"] for id in required_by(cell, ids)]
    stays = among("id", taken) | among("id", needed) | pl.col("imported").is_not_null()
    stays |= among("id", listed["id"] if delete_missing and files.actions is not None else declared)
    return action_rows(name, both.filter(stays).with_columns(derived=~among("id", declared)), stored, schemes, closed)
