"""Kinpath answers "what is like this?" over a property graph, and shows why.

>>> import kinpath
>>> with kinpath.open("kinpath-data") as workspace:  # doctest: +SKIP
...     matches = workspace.similar("tate", to="N00530", weights={"subject": 3, "date": 1})

Each name is imported when it is first used, so that the command line starts quickly.
"""

lazy from kinpath.curation.pathways.editing import ActionEdit, NewStep
lazy from kinpath.errors import KinpathError, NoPathway, OutOfTime
lazy from kinpath.evaluation.judgements import Grade
lazy from kinpath.evaluation.requests import Participant, Ranking, Rating, Truth
lazy from kinpath.queries.exploration.views import Pin
lazy from kinpath.queries.filters import Filter
lazy from kinpath.queries.pathways.brief import ActionLimit, Order, Swap
lazy from kinpath.queries.pathways.solver import Constraints, Limit, solve_pathway
lazy from kinpath.queries.similarity.options import Missing, Options, Tuning
lazy from kinpath.queries.timelines.options import Metric, TimelineOptions
lazy from kinpath.queries.timelines.values import EpisodeInput
lazy from kinpath.settings import Settings
lazy from kinpath.taxonomies.closeness import Measure
lazy from kinpath.taxonomies.model import Costs
lazy from kinpath.workspace import Workspace
lazy from kinpath.workspace.opening import open

__all__ = [
    "ActionEdit",
    "ActionLimit",
    "Constraints",
    "Costs",
    "EpisodeInput",
    "Filter",
    "Grade",
    "KinpathError",
    "Limit",
    "Measure",
    "Metric",
    "Missing",
    "NewStep",
    "NoPathway",
    "Options",
    "Order",
    "OutOfTime",
    "Participant",
    "Pin",
    "Ranking",
    "Rating",
    "Settings",
    "Swap",
    "TimelineOptions",
    "Truth",
    "Tuning",
    "Workspace",
    "open",
    "solve_pathway",
]
