"""Kinpath answers "what is like this?" over a property graph, and shows why.

>>> import kinpath
>>> with kinpath.open("kinpath-data") as workspace:  # doctest: +SKIP
...     matches = workspace.similar("tate", to="N00530", weights={"subject": 3, "date": 1})

Each name is imported when it is first used, so that the command line starts quickly.
"""

lazy from kinpath.curation.pathways.editing import ActionEdit as ActionEdit
lazy from kinpath.curation.pathways.editing import NewStep as NewStep
lazy from kinpath.errors import KinpathError as KinpathError
lazy from kinpath.errors import NoPathway as NoPathway
lazy from kinpath.errors import OutOfTime as OutOfTime
lazy from kinpath.evaluation.judgements import Grade as Grade
lazy from kinpath.evaluation.requests import Participant as Participant
lazy from kinpath.evaluation.requests import Ranking as Ranking
lazy from kinpath.evaluation.requests import Rating as Rating
lazy from kinpath.evaluation.requests import Truth as Truth
lazy from kinpath.queries.exploration.views import Pin as Pin
lazy from kinpath.queries.filters import Filter as Filter
lazy from kinpath.queries.pathways.brief import ActionLimit as ActionLimit
lazy from kinpath.queries.pathways.brief import Order as Order
lazy from kinpath.queries.pathways.brief import Swap as Swap
lazy from kinpath.queries.pathways.solver import Constraints as Constraints
lazy from kinpath.queries.pathways.solver import Limit as Limit
lazy from kinpath.queries.pathways.solver import solve_pathway as solve_pathway
lazy from kinpath.queries.similarity.options import Missing as Missing
lazy from kinpath.queries.similarity.options import Options as Options
lazy from kinpath.queries.similarity.options import Tuning as Tuning
lazy from kinpath.queries.timelines.options import Metric as Metric
lazy from kinpath.queries.timelines.options import TimelineOptions as TimelineOptions
lazy from kinpath.queries.timelines.values import EpisodeInput as EpisodeInput
lazy from kinpath.settings import Settings as Settings
lazy from kinpath.taxonomies.closeness import Measure as Measure
lazy from kinpath.taxonomies.model import Costs as Costs
lazy from kinpath.workspace import Workspace as Workspace
lazy from kinpath.workspace.opening import open as open
