"""Recommending pathways, the action graph, and edits to actions and steps."""

from collections.abc import Mapping, Sequence
from typing import Any

from kinpath.api.declare import COSTLY, HEAVY, ID, JSON, SLOW, field, json_object, mutation, query
from kinpath.api.schema.pathway_types import SchemeConcepts
from kinpath.curation.outcome import Change
from kinpath.curation.pathways.editing import ActionEdit, NewStep
from kinpath.paging import Page
from kinpath.queries.overview import CollectionOutline
from kinpath.queries.pathways.action_graph import CentralAction, Route, Transition
from kinpath.queries.pathways.actions import Action, PastPathway
from kinpath.queries.pathways.brief import ActionLimit, Order, Swap
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.relevance import Relevance
from kinpath.queries.pathways.results import NextStep, Pathway, TradeOff
from kinpath.queries.pathways.solver import Method
from kinpath.workspace import Workspace

_CLIENT = {
    "to": "The id of the client's record.",
    "diagnosis": "Or an object of field names and values, as they would be typed in a file. It is never stored.",
    "done": "The actions already taken, in order. For a record, the default is those on file; `[]` starts afresh.",
    "outcomes": "Learn only from the pathways that ended in one of these.",
    "good_only": "Learn only from those that ended in one of the collection's good outcomes.",
    "relevance": "By default, the method that cross-validation picks for the collection.",
}
_BRIEF = {
    "budget": "The most that the steps may cost. The default comes from similar people.",
    "max_distance": "The most that the distances from step to step may add up to. Likewise.",
    "max_steps": "The most steps. With no budget, the default is the length most likely to match what the client does.",
    "relevance_floor": "The least relevance of a step that nobody asked for.",
    "require": "Actions to take: pinned steps.",
    "exclude": "Actions to leave out: dropped steps.",
    "start": "The first action.",
    "end": "The last action.",
    "order": "Actions that must come before others.",
    "limits": "Bounds on the actions' attributes.",
    "distance": "How far apart actions are.",
    "solver": "How to search.",
    "time_limit": "Seconds to search for, in all.",
}
_RECORD, _ACTION = "The record's id.", "The action's id."


def _passed(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A resolver's arguments, without those that are left to the workspace's defaults."""
    passed = {name: value for name, value in arguments.items() if name != "workspace" and value is not None}
    return passed | {"diagnosis": json_object(arguments["diagnosis"], "diagnosis")}


@query(cost=SLOW, swap="One step to replace, keeping the rest.", **_CLIENT, **_BRIEF)
def recommend_pathways(
    workspace: Workspace,
    collection: ID,
    to: ID | None = None,
    diagnosis: JSON | None = None,
    done: Sequence[ID] | None = None,
    budget: float | None = None,
    max_distance: float | None = None,
    require: Sequence[ID] | None = None,
    exclude: Sequence[ID] | None = None,
    first: int = 3,
    max_steps: int | None = None,
    start: ID | None = None,
    end: ID | None = None,
    order: Sequence[Order] | None = None,
    limits: Sequence[ActionLimit] | None = None,
    swap: Swap | None = None,
    outcomes: Sequence[str] | None = None,
    good_only: bool = False,
    relevance: Relevance | None = None,
    relevance_floor: float | None = None,
    distance: Distance | None = None,
    solver: Method | None = None,
    time_limit: float | None = None,
) -> Sequence[Pathway]:
    """Pathways that differ, the best first. If none fits, the error is `NO_PATHWAY` with `extensions.conflicts`."""
    return workspace.recommend_pathways(**_passed(locals()))


@query(cost=SLOW, budgets="By default, eight up to `budget` or to twice the usual one.", **_CLIENT, **_BRIEF)
def budget_trade_off(
    workspace: Workspace,
    collection: ID,
    to: ID | None = None,
    diagnosis: JSON | None = None,
    done: Sequence[ID] | None = None,
    budgets: Sequence[float] | None = None,
    budget: float | None = None,
    max_distance: float | None = None,
    require: Sequence[ID] | None = None,
    exclude: Sequence[ID] | None = None,
    max_steps: int | None = None,
    start: ID | None = None,
    end: ID | None = None,
    order: Sequence[Order] | None = None,
    limits: Sequence[ActionLimit] | None = None,
    outcomes: Sequence[str] | None = None,
    good_only: bool = False,
    relevance: Relevance | None = None,
    relevance_floor: float | None = None,
    distance: Distance | None = None,
    solver: Method | None = None,
    time_limit: float | None = None,
) -> Sequence[TradeOff]:
    """The best pathway for each of several budgets."""
    return workspace.budget_trade_off(**_passed(locals()))


@query(cost=SLOW, **_CLIENT)
def next_steps(
    workspace: Workspace,
    collection: ID,
    to: ID | None = None,
    diagnosis: JSON | None = None,
    done: Sequence[ID] | None = None,
    outcomes: Sequence[str] | None = None,
    good_only: bool = False,
    relevance: Relevance | None = None,
    first: int = 5,
) -> Sequence[NextStep]:
    """The actions that the client is likeliest to take next."""
    return workspace.next_steps(**_passed(locals()))


@field(CollectionOutline, cost=HEAVY)
def diagnosis_fields(collection: CollectionOutline, workspace: Workspace) -> Sequence[str]:
    """The names of the fields that recommendations are learned from."""
    return workspace.diagnosis_fields(collection.id)


@field(CollectionOutline, cost=HEAVY)
def actions(
    collection: CollectionOutline, workspace: Workspace, first: int = 100, after: str | None = None
) -> Page[Action]:
    """Its actions, by id."""
    return workspace.actions(collection.id, first=first, after=after)


@field(CollectionOutline, cost=HEAVY, id=_ACTION)
def action(collection: CollectionOutline, workspace: Workspace, id: ID) -> Action:
    """One of its actions."""
    return workspace.action(collection.id, id)


@field(CollectionOutline, cost=HEAVY, record=_RECORD)
def past_pathway(collection: CollectionOutline, workspace: Workspace, record: ID) -> PastPathway:
    """The steps that one record has on file."""
    return workspace.past_pathway(collection.id, record)


@field(CollectionOutline, cost=HEAVY)
def transitions(collection: CollectionOutline, workspace: Workspace, first: int = 100) -> Sequence[Transition]:
    """The links of its action graph, the commonest first."""
    return workspace.transitions(collection.id, first=first)


@field(CollectionOutline, cost=HEAVY, start="The first action.", end="The last.", max_steps="The most in a route.")
def routes(
    collection: CollectionOutline, workspace: Workspace, start: ID, end: ID, max_steps: int = 6, first: int = 10
) -> Sequence[Route]:
    """The commonest ways in which people got from one action to another."""
    return workspace.routes(collection.id, start, end, max_steps=max_steps, first=first)


@field(CollectionOutline, cost=HEAVY)
def central_actions(collection: CollectionOutline, workspace: Workspace, first: int = 10) -> Sequence[CentralAction]:
    """The actions that most pathways lead to."""
    return workspace.central_actions(collection.id, first=first)


@field(Action, cost=COSTLY * 5)
def successors(action: Action, workspace: Workspace, first: int = 10) -> Sequence[Transition]:
    """What came next, the commonest first."""
    return workspace.transitions(action.collection, earlier=action.id, first=first)


@field(Action, cost=COSTLY * 5)
def predecessors(action: Action, workspace: Workspace, first: int = 10) -> Sequence[Transition]:
    """What came just before, the commonest first."""
    return workspace.transitions(action.collection, later=action.id, first=first)


@mutation(
    id=_ACTION,
    create="Add a new action with this id.",
    label="Its name. Empty text clears this and the description.",
    description="What it is.",
    cost_="What it costs, in place of the median of past steps.",
    learn_cost="Go back to the median.",
    evidence_only="Whether to learn from it and never recommend it.",
    requires="The actions that must come first, replacing any.",
    concepts="What it is classified as.",
    attributes="An object of names and values, such as a price. Null clears one.",
)
def edit_action(
    workspace: Workspace,
    collection: ID,
    id: ID,
    create: bool = False,
    label: str | None = None,
    description: str | None = None,
    cost_: float | None = None,
    learn_cost: bool = False,
    evidence_only: bool | None = None,
    requires: Sequence[ID] | None = None,
    concepts: Sequence[SchemeConcepts] | None = None,
    attributes: JSON | None = None,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Set some parts of an action, and leave the rest. Later imports keep the edit. Needs the role `CURATOR`."""
    edit = ActionEdit(
        label=label,
        description=description,
        cost=cost_,
        learn_cost=learn_cost,
        evidence_only=evidence_only,
        requires=requires,
        concepts={each.scheme: each.concepts for each in concepts or ()},
        attributes=json_object(attributes, "attributes"),
    )
    return workspace.edit_action(
        collection, id, edit, create=create, expected_revision=expected_revision, preview=preview, comment=comment
    )


@mutation(
    id=_RECORD,
    add="Steps to add.",
    remove="The positions of steps to remove.",
    outcome="How the pathway ended. Empty text goes back to its last step's outcome.",
)
def edit_steps(
    workspace: Workspace,
    collection: ID,
    id: ID,
    add: Sequence[NewStep] | None = None,
    remove: Sequence[int] | None = None,
    outcome: str | None = None,
    expected_revision: int | None = None,
    preview: bool = False,
    comment: str = "",
) -> Change:
    """Add to or correct a record's pathway. Later imports keep the edit. Needs the role `EDITOR`."""
    return workspace.edit_steps(
        collection,
        id,
        add=add or (),
        remove=remove or (),
        outcome=outcome,
        expected_revision=expected_revision,
        preview=preview,
        comment=comment,
    )
