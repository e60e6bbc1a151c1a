"""What evaluations, comparisons, learning and studies give."""

from collections.abc import Sequence
from typing import Any

from kinpath.api.declare import HEAVY, expose, field
from kinpath.errors import BadInput
from kinpath.evaluation.agreement import Agreement
from kinpath.evaluation.learning import Learned
from kinpath.evaluation.reports import report_page
from kinpath.evaluation.results import Comparison, Evaluation, Move, QueryScores, Score
from kinpath.evaluation.statistics import Difference
from kinpath.evaluation.studies import Contrast, Study, StudyGroup
from kinpath.evaluation.trec import TrecFiles

_QUERY: dict[str, Any] = {
    "query": "A record's id, a search or a rated pair.",
    "title": "The record's title, or else empty.",
}
_INTERVAL: dict[str, Any] = {"low": "The lower end of the 95% confidence interval.", "high": "Its upper end."}
_VERDICT = "The finding, in words."

expose(
    Score,
    "The value of one measure. Only an overall mean has an interval.",
    named="MeasureScore",
    measure="Its name, as in trec_eval.",
    value="Its value.",
    **_INTERVAL,
)
expose(QueryScores, "How well one query was answered.", **_QUERY, scores="One for each measure.")
expose(
    Evaluation,
    "How good a ranking is.",
    name="The ranking's name.",
    scores="Each measure, over all the queries.",
    precision_at_recall="The mean interpolated precision at a recall of 0, 0.1, ... 1. Empty for closeness.",
    notes="What the truth was, and what was left out.",
)
expose(
    Difference,
    "A difference and its test. A figure is null where there are too few cases, or too little spread, to work it out.",
    named="TestedDifference",
    measure="What was measured.",
    before="The first mean.",
    after="The second mean.",
    difference="The second less the first.",
    relative="The difference over the first mean.",
    **_INTERVAL,
    p_value="Two-sided, from a t-test.",
    significant="Whether `pValue` is below 0.05.",
    effect_size="Cohen's d_z for paired values, Hedges' g for two groups, and Cohen's q for correlations.",
    power="The chance that a test of this size finds an effect as large as the one seen.",
    needed="How many cases would give a power of 0.8.",
)
expose(Move, "A query that changed.", named="QueryMove", **_QUERY, before="Its first value.", after="Its second.")
expose(
    Comparison,
    "Two rankings of the same queries.",
    verdict=_VERDICT,
    improved="Whether the second is better, by the test.",
    difference="On the first measure, which the verdict, the counts and the moves are about.",
    differences="On each measure.",
    better="How many queries gained.",
    worse="How many lost.",
    same="How many did neither.",
    moved="The 20 that changed most, either way.",
    before="The first ranking alone.",
    after="The second alone.",
)
expose(
    Learned,
    "Weights and costs that were learned, and how well they did on queries that played no part in learning them.",
    named="LearnedRanking",
    verdict=_VERDICT,
    improved="Whether the held-out gain over the starting ranking is above 0, by a paired test.",
    options="Learned from every query.",
    folds="Learned without each fold. Where these differ widely, the judgements do not settle the weights.",
    against_start="The held-out results against the starting ranking's.",
    against_equal="The same against equal weights.",
)
expose(
    TrecFiles,
    "The text of TREC's files.",
    qrels="The truth.",
    run="The results.",
    topics="The searches. Null if the queries are records.",
)
expose(
    StudyGroup,
    "One group of a study.",
    name="Its name.",
    participants="How many have both scores.",
    gain="From before to after, by a paired t-test.",
    normalised_gain="The mean gain over the most that there was to gain. Needs the maximum score.",
)
expose(
    Contrast,
    "One group against the control.",
    named="StudyContrast",
    group="The group's name.",
    control="The control's name.",
    gain="The group's mean gain (`after`) against the control's (`before`), by Welch's t-test.",
    adjusted_p_value="By Holm's method, over all the contrasts.",
)
expose(
    Study,
    "What a user study shows.",
    verdict=_VERDICT,
    groups="Each group's own gain.",
    contrasts="Each other group against the control.",
    notes="Who was left out, and what to beware of.",
)


@field(Evaluation)
def query_count(evaluation: Evaluation) -> int:
    """How many queries were asked."""
    return len(evaluation.queries)


@field(Evaluation, worst_by="A measure. The queries with its lowest values then come first.")
def queries(evaluation: Evaluation, worst_by: str | None = None, first: int = 20) -> Sequence[QueryScores]:
    """Each query's own scores."""
    if first < 0:
        raise BadInput(f"`first` must be 0 or more, not {first}.")
    if worst_by is None:
        return evaluation.queries[:first]
    return [evaluation.queries[place] for place in evaluation.values(worst_by).argsort(kind="stable")[:first]]


def html(result: Evaluation | Comparison | Learned | Study | Agreement) -> str:
    """A report with plots, as one HTML document that has no script and loads nothing."""
    return report_page(result)


for _kind in (Evaluation, Comparison, Learned, Study, Agreement):
    field(_kind, cost=HEAVY)(html)
