"""Describing an action, and adding to or correcting one person's pathway."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from kinpath.curation.pathways.actions import ACTION_TABLES, action_rows, as_records, met_in_steps
from kinpath.curation.pathways.following import kept_in_step
from kinpath.curation.pathways.steps import STEP_TABLES, held_steps, pathway_rows
from kinpath.curation.records.edits import edits_of, note_edit, stored_edits
from kinpath.curation.records.rows import KEPT, collection_node
from kinpath.dates import UnreadableDate
from kinpath.dates.days import read_days
from kinpath.errors import BadInput, NotFound
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import ACTION, PATHWAY, key
from kinpath.loaders.records.columns import revised
from kinpath.loaders.records.terms import resolution
from kinpath.loaders.steps import ACTION_CELLS
from kinpath.queries.cells import pack_one
from kinpath.queries.pathways.evidence import evidence_of
from kinpath.queries.pathways.layout import StepLayout, scheme_field
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings
from kinpath.words import whole_text

ACTION_EDIT = "edit_action"
STEP_EDIT = "edit_steps_of_record"


@dataclass(frozen=True, kw_only=True)
class ActionEdit:
    """None leaves a part as it is. Empty text or an empty list clears it."""

    label: str | None = None
    description: str | None = None
    cost: float | None = None
    learn_cost: bool = False
    """Clear the cost, so that it comes from past steps again."""
    evidence_only: bool | None = None
    requires: Sequence[str] | None = None
    concepts: Mapping[str, Sequence[str]] | None = None
    """By scheme, the concepts that classify it."""
    attributes: Mapping[str, object] | None = None


@dataclass(frozen=True)
class NewStep:
    action: str
    start: str
    end: str | None = None
    """Exclusive. None means that it is ongoing."""
    outcome: str | None = None
    cost: float | None = None


def plan_action_edit(whole: Snapshot, seen: Snapshot, name: str, id: str, edit: ActionEdit, *, create: bool) -> Plan:
    """`seen` is the curator's view, in which any concept must be found."""
    definition, evidence = whole.collection(name).definition, evidence_of(whole, name)
    if not create:
        id = evidence.ids[evidence.position(id)]
    elif not (id := whole_text(id.strip(), "The action's id")) or id in evidence.ids:
        raise BadInput(f"A new action needs an id that no other has, not {id!r}.")
    held = whole.pathways[name].rows.get().only(*ACTION_TABLES)
    needed = [evidence.ids[evidence.position(it)] for it in edit.requires or ()]
    actions = (held + met_in_steps(name, {id, *needed}).without(held))[ACTION].select(*KEPT, "derived").to_dicts()
    [own] = [action for action in actions if action["id"] == id]
    cells, edits = json.loads(own["cells"]), edits_of(own["imported"]) | ({"id": None} if create else {})
    for column, text in _cells(edit, needed, seen).items():
        note_edit(edits, column, cells.get(column), text)
        cells[column] = text
    own |= {"cells": pack_one(cells), "imported": stored_edits(edits), "derived": own["derived"] and not create}
    old = definition.steps or StepLayout()
    layout = old.model_copy(update={"schemes": tuple(sorted({*old.schemes, *(edit.concepts or ())}))})
    frame = ACTION.frame(actions).select(*KEPT, "derived")
    rows, _ = action_rows(name, frame, as_records(held, layout), whole.schemes, closed=layout.schemes)
    if layout != old:
        node = collection_node(name, revised(definition, steps=layout))
        held, rows = held + whole.graph.matching(node), rows + node
    summary = f"{'Created' if create else 'Edited'} an action in {name!r}"
    return Plan(ChangeSet.between(held, rows), ACTION_EDIT, summary)


def _cells(edit: ActionEdit, needed: list[str], seen: Snapshot) -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for name, value in (edit.attributes or {}).items():
        if name in ("", "id", *ACTION_CELLS) or name.startswith(scheme_field("")) or isinstance(value, list | dict):
            raise BadInput(f"An attribute needs a name of its own and one value, so {name!r} cannot be set this way.")
        cells[name] = "" if value is None else str(value)
    for scheme, terms in (edit.concepts or {}).items():
        found = [resolution(seen.scheme(scheme), term).id for term in terms]
        if None in found:
            raise NotFound(f"{terms[found.index(None)]!r} does not name one concept of {scheme!r}. Give its id.")
        cells[scheme_field(scheme)] = json.dumps(sorted(set(filter(None, found))), ensure_ascii=False) if found else ""
    given = {
        "label": edit.label,
        "description": edit.description,
        "cost": "" if edit.learn_cost else None if edit.cost is None else str(_amount(edit.cost)),
        "evidence_only": None if edit.evidence_only is None else "yes" * edit.evidence_only,
        "requires": None if edit.requires is None else json.dumps(sorted(needed), ensure_ascii=False) * bool(needed),
    }
    return {
        whole_text(name, "An attribute's name"): whole_text(text.strip(), f"The action's {name}") or None
        for name, text in (cells | given).items()
        if text is not None
    }


def plan_step_edit(
    snapshot: Snapshot,
    name: str,
    id: str,
    settings: Settings,
    *,
    add: Sequence[NewStep] = (),
    remove: Sequence[int] = (),
    outcome: str | None = None,
) -> Plan:
    """`remove` gives positions, counted from 1. An empty `outcome` goes back to the last step's."""
    snapshot.collection(name).row(id)
    evidence, rows = evidence_of(snapshot, name), snapshot.pathways[name].rows.get()
    if evidence.from_episodes:
        raise BadInput(f"The steps of {name!r} are its episodes. Edit the record's timeline instead.")
    held = Graph({it: rows[it].filter(pl.col(it.identity[0]) == key(name, id)) for it in STEP_TABLES})
    steps = held_steps(name, held)
    if absent := [position for position in remove if position not in steps["position"].to_list()]:
        raise NotFound(f"The record {id!r} has no step at position {absent[0]}. List its steps to see theirs.")
    edits: dict[str, Any] = json.loads(next(iter(held[PATHWAY]["imported"]), None) or "{}")
    going = pl.col("position").is_in(list(remove))
    edits["removed"] = edits.get("removed", []) + steps.filter(going, ~pl.col("added"))["action", "start"].to_dicts()
    edits["outcome"] = edits.get("outcome") if outcome is None else whole_text(outcome.strip(), "The outcome")
    new = [_step(step, id, evidence.ids[evidence.position(step.action)]) for step in add]
    # A file cannot tell apart two steps of one action and start, so the one that stays becomes the curator's.
    twins = pl.struct("action", "start").is_in(
        steps.filter(going).select(pl.struct("action", "start")).to_series().implode()
    )
    steps = steps.filter(~going).with_columns(added=pl.col("added") | twins)
    steps = pl.concat([steps, pl.DataFrame(new, schema=steps.schema)])
    text = stored_edits({part: value for part, value in edits.items() if value})
    kept = pl.DataFrame({"record": [id], "imported": pl.Series([text], dtype=pl.String)}).drop_nulls()
    changes = ChangeSet.between(held, pathway_rows(name, steps, kept, settings))
    return Plan(kept_in_step(snapshot, changes), STEP_EDIT, f"Edited the steps of {id!r} in {name!r}")


def _step(step: NewStep, record: str, action: str) -> dict[str, object]:
    try:
        start, end = read_days(step.start)[0], read_days(step.end) if step.end else None
    except UnreadableDate as error:
        raise BadInput(str(error)) from None
    if end and end[1] <= start:
        raise BadInput(f"The step {action!r} ends on {step.end}, before it starts on {step.start}.")
    return {
        "record": record,
        "action": action,
        "start": start.isoformat(),
        "end": end and max(start, end[0]).isoformat(),
        "outcome": whole_text((step.outcome or "").strip(), "A step's outcome") or None,
        "cost": None if step.cost is None else _amount(step.cost),
        "added": True,
    }


def _amount(cost: float) -> float:
    if not isinstance(cost, int | float) or not 0 <= cost < math.inf:
        raise BadInput(f"A cost must be a number of 0 or more, not {cost!r}.")
    return float(cost)
