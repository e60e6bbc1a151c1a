"""Planning a curator's edits to one scheme as one change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

from kinpath.access import Principal
from kinpath.curation import edits, restructuring
from kinpath.curation.editor import Editor, text_of
from kinpath.curation.edits import Edit
from kinpath.curation.facts import (
    DEFINED,
    DEPRECATED,
    EXISTS,
    NOTATION,
    SETTINGS,
    Sheet,
    definition_facts,
    definition_of,
)
from kinpath.errors import BadInput, KinpathError, unknown
from kinpath.graph.plans import Plan
from kinpath.graph.schema import BROADER, MAPS_TO, RELATED, REPLACED_BY
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import (
    DEFAULT_COSTS,
    LABEL_KINDS,
    ConceptMapping,
    NoteKind,
    SchemeContent,
    SchemeDefinition,
)

KIND = "edit_scheme"
MOST_SUMMARISED = 3


def plan_edits(snapshot: Snapshot, principal: Principal, scheme: str, steps: Sequence[Edit]) -> Plan:
    """The edits in order, on the whole snapshot. They can name only what `principal` can see."""
    editor, summaries = Editor(snapshot, principal, scheme), []
    if not steps:
        editor.seen.scheme(scheme)
    for number, edit in enumerate(steps, 1):
        if type(edit) not in _STEPS:
            raise BadInput(f"{edit!r} is not an edit. Use those in kinpath.curation.edits, such as Move or Merge.")
        try:
            summaries.append(_STEPS[type(edit)](editor, edit))
        except KinpathError as error:
            if len(steps) == 1:
                raise
            raise type(error)(f"Edit {number} of {len(steps)}: {error}") from None
    more = [f"{len(steps) - MOST_SUMMARISED:,} more"] if len(steps) > MOST_SUMMARISED else []
    return Plan(editor.draft.changes(), KIND, "; ".join(summaries[:MOST_SUMMARISED] + more) or "No edits")


def previewed(snapshot: Snapshot, principal: Principal, scheme: str, steps: Sequence[Edit]) -> Snapshot:
    """What `principal` would see after the edits, given the whole snapshot. Nothing is stored."""
    changes = plan_edits(snapshot, principal, scheme, steps).changes
    return snapshot.after(changes, snapshot.revision + 1).seen_by(principal)


def _create_scheme(editor: Editor, edit: edits.CreateScheme) -> str:
    if text_of(editor.id, "A scheme's name") != editor.id:
        raise BadInput(f"A scheme cannot be named {editor.id!r}. Remove the spaces around the name.")
    SchemeContent(editor.id).rows()
    sheet = editor.draft.scheme(editor.id)
    if EXISTS in sheet.facts:
        raise BadInput(f"The name {editor.id!r} is taken. Choose another for the new scheme.")
    sheet.facts |= definition_facts(SchemeDefinition()) | {EXISTS: True}
    sheet.bases |= DEFINED
    editor.open = True
    _configure(editor, edits.ConfigureScheme(title=edit.title, language=edit.language))
    return f"Created the scheme {editor.id!r}"


def _configure(editor: Editor, edit: edits.ConfigureScheme) -> str:
    for name in ("title", *SETTINGS):
        if (value := getattr(edit, name)) is not None:
            needed = value or name in ("language", "order")
            editor.scheme.edit((name,), text_of(value, f"The {name}") if needed else None)
    definition_of(editor.scheme)
    return "Changed the scheme's settings"


def _set_costs(editor: Editor, edit: edits.SetCosts) -> str:
    wanted = Sheet(definition_facts(replace(SchemeDefinition(), costs=edit.costs))).named("cost")
    for name in {*wanted, *editor.scheme.named("cost")}:
        # A form sends every cost, and the defaults that it only repeats are no edit.
        if name in editor.scheme.facts or wanted[name] != getattr(DEFAULT_COSTS, name[1]):
            editor.scheme.edit(name, wanted.get(name))
    return "Set the scheme's costs"


def _create(editor: Editor, edit: edits.CreateConcept) -> str:
    if isinstance(edit.parents, str):
        raise BadInput(f"`parents` must be a list of ids, such as [{edit.parents!r}].")
    parents = [editor.current(parent) for parent in edit.parents]
    concept = editor.create(edit.concept, edit.label, edit.language, edit.notation)
    for parent in parents:
        editor.add_parent(concept, parent)
    return f"Created {editor.public_name(concept)}"


def _set_label(editor: Editor, edit: edits.SetLabel) -> str:
    if edit.kind not in LABEL_KINDS:
        raise BadInput(unknown("kind of label", edit.kind, LABEL_KINDS))
    concept, text, language = (
        editor.concept(edit.concept),
        text_of(edit.text, "A label"),
        editor.language(edit.language),
    )
    sheet, was = editor.draft[concept], editor.public_name(concept)
    if edit.language is None and ("preferred", language) not in sheet.facts and ("preferred", "") in sheet.facts:
        language = ""  # the concept's labels are untagged, as they come from most tables
    _drop_label(sheet, text, language)
    if edit.kind != "preferred":
        sheet.edit((edit.kind, language, text), True)
        return f"Labelled {was}"
    for old in sheet.facts.get(("preferred", language), ()):
        if ("alternative", language, old) not in sheet.facts:
            sheet.edit(("hidden", language, old), True)
    sheet.edit(("preferred", language), [text])
    now = editor.public_name(concept)
    return f"Labelled {was}" if now == was else f"Renamed {was} to {now}"


def _drop_label(sheet: Sheet, text: str, language: str | None) -> None:
    for name, value in sheet.named(*LABEL_KINDS).items():
        if language in (None, name[1]) and name[0] == "preferred":
            sheet.edit(name, [it for it in value if it != text] or None)
        elif language in (None, name[1]) and name[2] == text:
            sheet.edit(name, None)


def _remove_label(editor: Editor, edit: edits.RemoveLabel) -> str:
    sheet = editor.draft[concept := editor.concept(edit.concept)]
    before, summary = dict(sheet.facts), f"Removed a label of {editor.public_name(concept)}"
    _drop_label(sheet, edit.text, edit.language)
    if sheet.facts == before:
        raise BadInput(f"{editor.name(concept)} has no label {edit.text!r}. Give it exactly, with its language.")
    return summary


def _annotate(editor: Editor, edit: edits.Annotate) -> str:
    if edit.kind not in get_args(NoteKind):
        raise BadInput(unknown("kind of note", edit.kind, get_args(NoteKind)))
    concept, texts = editor.concept(edit.concept), [text_of(edit.text, "A note")] if edit.text else None
    sheet, language = editor.draft[concept], editor.language(edit.language)
    if edit.language is None and ("note", edit.kind, language) not in sheet.facts:
        language = "" if ("note", edit.kind, "") in sheet.facts else language
    sheet.edit(("note", edit.kind, language), texts)
    return f"Annotated {editor.public_name(concept)}"


def _set_notation(editor: Editor, edit: edits.SetNotation) -> str:
    concept = editor.concept(edit.concept)
    editor.draft[concept].edit(NOTATION, text_of(edit.notation, "A notation") if edit.notation else None)
    return f"Set the notation of {editor.public_name(concept)}"


def _add_parent(editor: Editor, edit: edits.AddParent) -> str:
    concept, parent = editor.current(edit.concept), editor.current(edit.parent)
    editor.add_parent(concept, parent, edit.cost)
    return f"Put {editor.public_name(concept)} under {editor.public_name(parent)}"


def _remove_parent(editor: Editor, edit: edits.RemoveParent) -> str:
    concept, parent = editor.concept(edit.concept), editor.concept(edit.parent)
    editor.remove_parent(concept, parent)
    return f"Took {editor.public_name(concept)} from under {editor.public_name(parent)}"


def _move(editor: Editor, edit: edits.Move) -> str:
    concept = editor.unreplaced(edit.concept)
    to = None if edit.to is None else editor.current(edit.to)
    parents = editor.visible(concept, BROADER) if edit.from_parent is None else [editor.concept(edit.from_parent)]
    if len(parents) > 1 and to is not None:
        names = ", ".join(map(editor.name, parents))
        raise BadInput(f"{editor.name(concept)} has several parents. Say which to move it from: {names}.")
    (cost,) = editor.draft[concept].facts.get((BROADER.name, to or ""), [None])
    for parent in parents:
        editor.remove_parent(concept, parent)
    if to is None and editor.visible(concept, BROADER):
        return f"Took {editor.public_name(concept)} from under {editor.public_name(parents[0])}"
    if to is None:
        return f"Moved {editor.public_name(concept)} to the top"
    editor.add_parent(concept, to, cost)
    return f"Moved {editor.public_name(concept)} under {editor.public_name(to)}"


def _relate(editor: Editor, edit: edits.Relate) -> str:
    concept, other = editor.current(edit.concept), editor.current(edit.other)
    if concept == other:
        raise BadInput(f"{editor.name(concept)} cannot be related to itself. Choose another concept.")
    if edit.cost is not None or max(concept, other) not in editor.draft[min(concept, other)].targets(RELATED):
        editor.draft.link(concept, (RELATED.name, other), editor.cost(concept, other, edit.cost))
    return f"Related {editor.public_name(concept)} to {editor.public_name(other)}"


def _unrelate(editor: Editor, edit: edits.Unrelate) -> str:
    concept, other = editor.concept(edit.concept), editor.concept(edit.other)
    if max(concept, other) not in editor.draft[min(concept, other)].targets(RELATED):
        raise BadInput(f"{editor.name(concept)} is not related to {editor.name(other)}.")
    editor.draft.link(concept, (RELATED.name, other), None)
    return f"Unrelated {editor.public_name(concept)} from {editor.public_name(other)}"


def _set_link_cost(editor: Editor, edit: edits.SetLinkCost) -> str:
    concept, other = editor.concept(edit.concept), editor.concept(edit.other)
    links = [
        (source, (table.name, target))
        for table in (BROADER, RELATED)
        for source, target in ((concept, other), (other, concept))
        if target in editor.draft[source].targets(table)
    ]
    if not links:
        raise BadInput(f"{editor.name(concept)} has no link to {editor.name(other)}. Relate them or add a parent.")
    for source, name in links:
        editor.draft.link(source, name, editor.cost(concept, other, edit.cost))
    return f"Set the cost between {editor.public_name(concept)} and {editor.public_name(other)}"


def _map(editor: Editor, edit: edits.MapConcept) -> str:
    ConceptMapping(edit.concept, edit.target_scheme, edit.target, edit.kind)
    if edit.target_scheme == editor.id:
        raise BadInput(f"A mapping leads to another scheme. Within {editor.id!r}, relate or merge the concepts.")
    concept, target = editor.current(edit.concept), editor.current(edit.target, edit.target_scheme)
    _drop_mappings(editor, concept, target)
    editor.draft.link(concept, (MAPS_TO.name, target, edit.kind), [None])
    return f"Mapped {editor.public_name(concept)} to {editor.public_name(target)}"


def _unmap(editor: Editor, edit: edits.UnmapConcept) -> str:
    concept, target = editor.concept(edit.concept), editor.concept(edit.target, edit.target_scheme)
    if not _drop_mappings(editor, concept, target) + _drop_mappings(editor, target, concept):
        raise BadInput(f"{editor.name(concept)} is not mapped to {editor.name(target)}.")
    return f"Unmapped {editor.public_name(concept)} from {editor.public_name(target)}"


def _drop_mappings(editor: Editor, source: str, target: str) -> int:
    names = [name for name in editor.draft[source].named(MAPS_TO.name) if name[1] == target]
    for name in names:
        editor.draft.link(source, name, None)
    return len(names)


def _reinstate(editor: Editor, edit: edits.Reinstate) -> str:
    sheet = editor.draft[concept := editor.concept(edit.concept)]
    for name in (DEPRECATED, *sheet.named(REPLACED_BY.name)):
        sheet.edit(name, None)
    return f"Reinstated {editor.public_name(concept)}"


_STEPS: dict[type, Callable[[Editor, Any], str]] = {
    edits.CreateScheme: _create_scheme,
    edits.DeleteScheme: restructuring.delete_scheme,
    edits.ConfigureScheme: _configure,
    edits.SetCosts: _set_costs,
    edits.CreateConcept: _create,
    edits.SetLabel: _set_label,
    edits.RemoveLabel: _remove_label,
    edits.Annotate: _annotate,
    edits.SetNotation: _set_notation,
    edits.AddParent: _add_parent,
    edits.RemoveParent: _remove_parent,
    edits.Move: _move,
    edits.Relate: _relate,
    edits.Unrelate: _unrelate,
    edits.SetLinkCost: _set_link_cost,
    edits.MapConcept: _map,
    edits.UnmapConcept: _unmap,
    edits.Merge: restructuring.merge,
    edits.Split: restructuring.split,
    edits.Deprecate: restructuring.deprecate,
    edits.Reinstate: _reinstate,
    edits.DeleteConcept: restructuring.delete,
    edits.MapTerm: restructuring.map_term,
}
