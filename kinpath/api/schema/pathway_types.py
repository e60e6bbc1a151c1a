"""The types of pathways, actions and their reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinpath.api.declare import ID, accept, expose, expose_enum
from kinpath.curation.pathways.editing import NewStep
from kinpath.queries.pathways.action_graph import CentralAction, Route, Transition
from kinpath.queries.pathways.actions import Action, ActionConcept, PastPathway, PastStep
from kinpath.queries.pathways.brief import ActionLimit, Order, Swap
from kinpath.queries.pathways.distances import Distance
from kinpath.queries.pathways.relevance import Relevance
from kinpath.queries.pathways.results import (
    Bound,
    Driver,
    NextStep,
    OutcomeCount,
    Pathway,
    PathwayStep,
    StepReason,
    TradeOff,
)
from kinpath.queries.pathways.solver import Method, Owner


@dataclass(frozen=True)
class SchemeConcepts:
    scheme: str
    concepts: Sequence[str]


expose_enum(
    Owner,
    "Whose a limit is.",
    named="LimitOwner",
    BENEFICIARY="The client's.",
    ADVISER="The adviser's.",
    PROVIDER="The provider's.",
)
expose_enum(
    Method,
    "How to search for a pathway. `AUTO` and `EXACT` prove theirs if time allows.",
    named="Solver",
    AUTO="Local search, then branch and bound.",
    EXACT="An integer program.",
    GREEDY="The best next step each time, with no proof.",
)
expose_enum(
    Distance,
    "How far one action is from another. Only `TRANSITION` is directed.",
    named="ActionDistance",
    TRANSITION="From how often one followed the other.",
    EUCLIDEAN="Between the mean diagnoses of those who took them.",
    CLASSIFIER="From a classifier of pairs that did and did not follow each other.",
    MAHALANOBIS="In a space learned from such pairs.",
)
expose_enum(
    Relevance,
    "How the chance of taking an action is worked out.",
    named="RelevanceMethod",
    BLEND="A mixture of the learner and similar people.",
    LEARNER="A regularised logistic regression.",
    SIMILAR_PEOPLE="The share of similar people who took it.",
    NAIVE_BAYES="Naive Bayes on the diagnosis.",
    POPULARITY="The share of everyone who took it.",
)

accept(
    ActionLimit,
    "Bounds on a numeric attribute of the actions, such as money or places.",
    attribute="The attribute's name. `cost` and `days` are always there.",
    at_most="The most.",
    at_least="The least.",
    each="Bound every step's own value, and not the total.",
    owner="Whose limit it is.",
)
accept(
    Order,
    "If both are taken, one comes first.",
    named="ActionOrder",
    earlier=(ID, "The action that comes first."),
    later=(ID, "The action that comes after it."),
    prerequisite="Whether `later` cannot be taken without `earlier`.",
)
accept(
    Swap,
    "Keep all but one step of a pathway.",
    named="StepSwap",
    pathway=(Sequence[ID], "The pathway's actions."),
    step=(ID, "The one to replace."),
    into=(ID | None, "Its replacement. By default, the best that fits."),
)
accept(
    NewStep,
    "A step that someone took.",
    action=(ID, "The action's id."),
    start="When it started, as it would be typed in a file.",
    end="The day after its last. Leave it out while the step is ongoing.",
    outcome="How it ended.",
    cost="What it cost, in a collection whose steps have a cost column.",
)
accept(
    SchemeConcepts,
    "The concepts of one scheme that classify an action.",
    scheme=(ID, "The scheme's id."),
    concepts=(Sequence[ID], "The concepts. An empty list clears them."),
)

expose(
    ActionConcept, "A concept that classifies an action.", scheme=(ID, "Its scheme."), id="Its id.", label="Its label."
)
expose(
    Action,
    "Something that a person can do.",
    id="Its value in the steps file.",
    collection=(ID, "The collection's id."),
    label="Its name.",
    description="What a curator says of it.",
    cost="What it costs one person, over all their repeats of it.",
    unit="What the cost counts.",
    cost_source="`given` by a curator, the `median` of past steps, or `estimated` from like actions.",
    typical_days="The median days that people spent on it.",
    people="How many people took it.",
    evidence_only="Whether it is learned from and never recommended.",
    requires=(Sequence[ID], "The actions that must come first."),
    concepts="What it is classified as.",
    attributes="Its other cells, which limits can bound.",
)
expose(
    Driver,
    "A part of the diagnosis that raised relevance.",
    field="The field's name.",
    value="The client's value.",
    effect="What it adds to the log odds.",
)
expose(
    OutcomeCount,
    "How often an outcome was met.",
    outcome="As written.",
    count="How often.",
    good="Whether it is listed as good.",
)
expose(
    StepReason,
    "Why a step is put forward. It is an association in past pathways, and not a promise.",
    text="All of it in words.",
    enough_evidence="False if too few people took the action to say much.",
    drivers="The fields that raised it most.",
    similar_people="How many similar people were looked at.",
    similar_takers="How many of them took it.",
    examples=(Sequence[ID], "A few of those, by record id. Nobody who opted out is named."),
    takers="How many other people took it.",
    after=(ID | None, "The step before, done or recommended."),
    times_followed="How often it came next after that.",
    times_possible="How often anything did.",
    typical_wait_days="The median wait between the two.",
    typical_days="The median days that it took.",
    outcomes="How it ended for everyone else who took it, where that is known.",
)
expose(
    PathwayStep,
    "One step of a recommended pathway.",
    action="What to do.",
    relevance="The chance that someone like the client takes it.",
    distance="From the step before.",
    stage="Counted from 1. Steps that people usually start together share one.",
    start_day="Days from now, if each step and wait takes its typical time.",
    end_day="When it would end, likewise.",
    required="Whether the request asked for it.",
    reason="Why.",
)
expose(
    Bound,
    "A limit that a pathway keeps.",
    named="PathwayBound",
    name="What is limited.",
    owner="Whose limit it is.",
    used="The pathway's amount.",
    at_most="The most allowed.",
    at_least="The least allowed.",
    default="Whether it came from similar people, and not from the request.",
)
expose(
    Pathway,
    "A recommended order of actions.",
    steps="In order.",
    relevance="The sum over its steps.",
    cost="The sum over its steps. It is effort and not calendar time, since steps may run at once.",
    unit="What the cost counts.",
    distance="The sum of the distances from each step to the next.",
    optimal="Whether it is proved that none that differs from the earlier ones has more relevance.",
    gap="The share of the best possible relevance that it may fall short by.",
    bounds="The limits that it keeps.",
    relevance_floor="No step is less relevant, unless it is required or a prerequisite.",
    drivers="The fields that drove it.",
    done="The actions that it continues from.",
    relevance_method="How relevance was worked out.",
    distance_method="How distance was.",
    evidence="How many people's pathways it was learned from.",
    caveat="What to bear in mind, and why fewer pathways came back than were asked for, if so.",
)
expose(TradeOff, "What one budget buys.", budget="The budget.", pathway="The best within it, or null if none fits.")
expose(
    NextStep,
    "An action that may come next.",
    named="NextAction",
    action="It.",
    chance="That it is the next.",
    reason="Why.",
    caveat="What to bear in mind, such as a typed value that nobody has.",
)
expose(
    PastStep,
    "A step on file.",
    position="Counted from 1.",
    action="What was done.",
    start="An ISO date, or date and time.",
    end="Exclusive.",
    ongoing="Whether it has no known end.",
    outcome="How it ended.",
    cost="What it cost, if the steps have a cost column.",
    cells="Its other cells.",
)
expose(PastPathway, "What one record has done.", steps="In order.", outcome="How it ended.")
expose(
    Transition,
    "A link of the action graph.",
    named="ActionTransition",
    earlier="The action before.",
    later="The action that started next.",
    count="How often.",
    median_days="The median wait from the one's end to the other's start.",
    share="Of all the times that something followed `earlier`.",
)
expose(Route, "A way from one action to another.", named="ActionRoute", actions="In order.", people="How many took it.")
expose(CentralAction, "An action's place in the action graph.", action="It.", score="Its PageRank.")
