"""Measuring and comparing rankings, learning better ones, and analysing user studies."""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass

from kinpath.api.declare import ID, SLOW, accept, mutation, query
from kinpath.api.schema.judging import RankingInput, ranking_from
from kinpath.errors import BadInput
from kinpath.evaluation.learning import Learned
from kinpath.evaluation.measures import USUAL
from kinpath.evaluation.requests import Participant, Rating, RatingsFile, StudyFile, Truth
from kinpath.evaluation.results import Comparison, Evaluation
from kinpath.evaluation.studies import Study
from kinpath.evaluation.trec import TrecFiles
from kinpath.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class _Table:
    file_name: str
    base64: str

    def data(self) -> bytes:
        try:
            return b64decode(self.base64, validate=True)
        except ValueError:
            raise BadInput(f"The content of {self.file_name!r} is not base64. Encode the file's bytes.") from None


@dataclass(frozen=True, kw_only=True)
class RatingsTable(_Table):
    first: str | None = None
    second: str | None = None
    rating: str | None = None


@dataclass(frozen=True, kw_only=True)
class StudyTable(_Table):
    participant: str | None = None
    group: str | None = None
    before: str | None = None
    after: str | None = None

    def decoded(self) -> StudyFile:
        columns = {"participant": self.participant, "group": self.group, "before": self.before, "after": self.after}
        return StudyFile(name=self.file_name, data=self.data(), **columns)


def _rated(ratings: Sequence[Rating] | None, table: RatingsTable | None) -> Sequence[Rating] | RatingsFile:
    if (ratings is None) == (table is None):
        raise BadInput("Give either `ratings` or a `table`.")
    if table is None:
        return ratings or ()
    columns = {"first": table.first, "second": table.second, "rating": table.rating}
    return RatingsFile(name=table.file_name, data=table.data(), **columns)


_FILE = {"file_name": "Its name, whose ending gives the format.", "base64": "Its bytes."}
accept(
    RatingsTable,
    "A file with a row for each rated pair. If it has just three columns, they may be called anything.",
    **_FILE,
    **{name: f"That column's name, if not `{name}`." for name in ("first", "second", "rating")},
)
accept(
    StudyTable,
    "A file with a row for each participant, in any format that a table can be imported from.",
    **_FILE,
    **{name: f"That column's name, if not `{name}`." for name in ("participant", "group", "before", "after")},
)
accept(
    Truth,
    "What counts as a right answer. With nothing given, the stored judgements of every judge.",
    named="TruthInput",
    column="A field or any other column. Records that share a value are relevant, and no ranking may use it.",
    separator="What parts the values in a cell: by default the field's own, or else `|` or `;` if the column has one.",
    leave_out="Other fields that would give the answer away.",
    group_by="A column. Queries that share a value stay in one fold, and count as one case in tests.",
    exclude_same_group="Leave out matches in the query's own group.",
    judges="Use only these judges' grades.",
    unanimous="Keep only the pairs that several judges graded, all alike.",
    judged_only="Rank only the records that have a grade. By default yes for a column, and no for judgements.",
    sample="The most queries. They are drawn at random.",
    seed="Decides the draw.",
)
accept(
    Rating,
    "How close people find two concepts.",
    named="RatingInput",
    first="A concept, by id, notation or label.",
    second="Another.",
    rating="On any scale where more is closer.",
)
accept(
    Participant,
    "Someone who took part in a study.",
    named="ParticipantInput",
    id="Tells them from the others.",
    group="Their group's name.",
    before="Their score before.",
    after="Their score after.",
)
_RANKING = "By default, the collection's own."
_TRUTH = "By default, the stored judgements."
_MEASURES = f"By trec_eval's names. By default: {', '.join(USUAL)}."
_DEPTH = "How many results to rank for each query: by default 100, or as many as a measure needs."
_TWO = {"before": "The ranking to compare with. By default, the collection's own.", "after": "The ranking to try."}
_RATED = {
    "ratings": "People's ratings. Or give a `table`.",
    "table": "A file that lists them.",
    "collection": "For a profile, or for a measure that needs concepts' usage.",
}
_LEARNING = {
    "start": f"The ranking to improve on. {_RANKING}",
    "truth": _TRUTH,
    "fields": "The fields to weigh. By default, all but protected ones that `start` does not weigh.",
    "learn_costs": "Whether to learn traversal costs too.",
    "tune": "Whether to learn how to compare each field too.",
    "folds": "How many parts to split the queries into.",
    "cut": "The rank down to which nDCG is made best.",
}


@query(cost=SLOW, ranking=_RANKING, truth=_TRUTH, measures=_MEASURES, depth=_DEPTH)
def evaluate(
    workspace: Workspace,
    collection: ID,
    ranking: RankingInput | None = None,
    truth: Truth | None = None,
    measures: Sequence[str] | None = None,
    depth: int | None = None,
) -> Evaluation:
    """Measure a ranking. Like every evaluation, it needs a grant, even of a public collection."""
    ranked, truth = ranking_from(ranking), truth or Truth()
    return workspace.evaluate(collection, ranked, truth=truth, measures=measures or USUAL, depth=depth)


@query(cost=SLOW, **_TWO, truth=_TRUTH, measures=_MEASURES, depth=_DEPTH)
def compare_rankings(
    workspace: Workspace,
    collection: ID,
    after: RankingInput,
    before: RankingInput | None = None,
    truth: Truth | None = None,
    measures: Sequence[str] | None = None,
    depth: int | None = None,
) -> Comparison:
    """Did my change help? The verdict goes by the first of `measures`."""
    old, new, truth = ranking_from(before), ranking_from(after), truth or Truth()
    return workspace.compare(collection, old, new, truth=truth, measures=measures or USUAL, depth=depth)


@mutation(cost=SLOW, **_LEARNING, save_as="A profile to save the result as. That needs the role `EDITOR`.")
def learn_ranking(
    workspace: Workspace,
    collection: ID,
    start: RankingInput | None = None,
    truth: Truth | None = None,
    fields: Sequence[str] | None = None,
    learn_costs: bool = True,
    tune: bool = True,
    folds: int = 5,
    cut: int = 10,
    save_as: ID | None = None,
) -> Learned:
    """Learn field weights, tunings and traversal costs, cross-validated. Without `saveAs`, nothing is stored."""
    ranked, truth = ranking_from(start), truth or Truth()
    return workspace.learn(
        collection,
        ranked,
        truth=truth,
        fields=fields,
        costs=learn_costs,
        tune=tune,
        folds=folds,
        cut=cut,
        save_as=save_as,
    )


@query(cost=SLOW, ranking=_RANKING, truth=_TRUTH, depth=_DEPTH)
def trec_files(
    workspace: Workspace,
    collection: ID,
    ranking: RankingInput | None = None,
    truth: Truth | None = None,
    depth: int | None = None,
) -> TrecFiles:
    """The truth and a ranking's results, for other tools."""
    return workspace.trec_files(collection, ranking_from(ranking), truth=truth or Truth(), depth=depth)


@query(cost=SLOW, **_RATED, ranking="Its measure, costs and edits are used. By default, the scheme's own.")
def evaluate_closeness(
    workspace: Workspace,
    scheme: ID,
    ratings: Sequence[Rating] | None = None,
    table: RatingsTable | None = None,
    ranking: RankingInput | None = None,
    collection: ID | None = None,
) -> Evaluation:
    """Spearman's correlation of closeness with people's ratings. Needs a token."""
    return workspace.evaluate_closeness(scheme, _rated(ratings, table), ranking_from(ranking), collection=collection)


@query(cost=SLOW, **_RATED, **_TWO)
def compare_closeness(
    workspace: Workspace,
    scheme: ID,
    after: RankingInput,
    ratings: Sequence[Rating] | None = None,
    table: RatingsTable | None = None,
    before: RankingInput | None = None,
    collection: ID | None = None,
) -> Comparison:
    """Which of two measures, sets of costs or states of a scheme agrees better with ratings. Needs a token."""
    old, new = ranking_from(before), ranking_from(after)
    return workspace.compare_closeness(scheme, _rated(ratings, table), old, new, collection=collection)


@query(
    cost=SLOW,
    participants="Everyone who took part. Or give a `table`.",
    table="A file that lists them.",
    control="The group to set the others against: by default the one called `control`, or else the first.",
    maximum="The highest possible score, for the normalised gain.",
)
def study(
    workspace: Workspace,
    participants: Sequence[Participant] | None = None,
    table: StudyTable | None = None,
    control: str | None = None,
    maximum: float | None = None,
) -> Study:
    """Learning gain, its test, effect size, power and the sample size needed. Needs a token, and stores nothing."""
    return workspace.study(participants, table=table.decoded() if table else None, control=control, maximum=maximum)
