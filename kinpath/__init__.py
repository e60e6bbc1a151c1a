"""Kinpath answers "what is like this?" over a property graph, and shows why.

>>> import kinpath
>>> with kinpath.open("kinpath-data") as workspace:  # doctest: +SKIP
...     matches = workspace.similar("tate", to="N00530", weights={"subject": 3, "date": 1})

Each name is imported when it is first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kinpath.curation.pathways.editing import ActionEdit as ActionEdit
    from kinpath.curation.pathways.editing import NewStep as NewStep
    from kinpath.errors import KinpathError as KinpathError
    from kinpath.errors import NoPathway as NoPathway
    from kinpath.errors import OutOfTime as OutOfTime
    from kinpath.evaluation.judgements import Grade as Grade
    from kinpath.evaluation.requests import Participant as Participant
    from kinpath.evaluation.requests import Ranking as Ranking
    from kinpath.evaluation.requests import Rating as Rating
    from kinpath.evaluation.requests import Truth as Truth
    from kinpath.queries.exploration.views import Pin as Pin
    from kinpath.queries.filters import Filter as Filter
    from kinpath.queries.pathways.brief import ActionLimit as ActionLimit
    from kinpath.queries.pathways.brief import Order as Order
    from kinpath.queries.pathways.brief import Swap as Swap
    from kinpath.queries.pathways.solver import Constraints as Constraints
    from kinpath.queries.pathways.solver import Limit as Limit
    from kinpath.queries.pathways.solver import solve_pathway as solve_pathway
    from kinpath.queries.similarity.options import Missing as Missing
    from kinpath.queries.similarity.options import Options as Options
    from kinpath.queries.similarity.options import Tuning as Tuning
    from kinpath.queries.timelines.options import Metric as Metric
    from kinpath.queries.timelines.options import TimelineOptions as TimelineOptions
    from kinpath.queries.timelines.values import EpisodeInput as EpisodeInput
    from kinpath.settings import Settings as Settings
    from kinpath.taxonomies.closeness import Measure as Measure
    from kinpath.taxonomies.model import Costs as Costs
    from kinpath.workspace import Workspace as Workspace
    from kinpath.workspace.opening import open as open

_HOMES = {
    "ActionEdit": "curation.pathways.editing",
    "ActionLimit": "queries.pathways.brief",
    "Constraints": "queries.pathways.solver",
    "Costs": "taxonomies.model",
    "EpisodeInput": "queries.timelines.values",
    "Filter": "queries.filters",
    "Grade": "evaluation.judgements",
    "KinpathError": "errors",
    "Limit": "queries.pathways.solver",
    "Measure": "taxonomies.closeness",
    "Metric": "queries.timelines.options",
    "Missing": "queries.similarity.options",
    "NewStep": "curation.pathways.editing",
    "NoPathway": "errors",
    "Options": "queries.similarity.options",
    "Tuning": "queries.similarity.options",
    "Order": "queries.pathways.brief",
    "OutOfTime": "errors",
    "Participant": "evaluation.requests",
    "Pin": "queries.exploration.views",
    "Ranking": "evaluation.requests",
    "Rating": "evaluation.requests",
    "Settings": "settings",
    "TimelineOptions": "queries.timelines.options",
    "Truth": "evaluation.requests",
    "Swap": "queries.pathways.brief",
    "Workspace": "workspace",
    "open": "workspace.opening",
    "solve_pathway": "queries.pathways.solver",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'kinpath' has no attribute {name!r}")
        return getattr(import_module(f"kinpath.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(_HOMES)
