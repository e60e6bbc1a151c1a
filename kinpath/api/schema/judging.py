"""What to evaluate and against what; blind judging; and how far the judges agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinpath.api.declare import HEAVY, ID, SLOW, accept, expose, expose_enum, mutation, query
from kinpath.api.schema.editing import SchemeEdit, chosen_edit
from kinpath.api.schema.similarity import RANKING_OPTIONS, WEIGHTS, Weight, weights_by_field
from kinpath.evaluation.agreement import Agreement, Judge, JudgePair
from kinpath.evaluation.judgements import Grade, Judgement, JudgementImport
from kinpath.evaluation.pools import Candidate, Pool
from kinpath.evaluation.requests import Ranking, Task
from kinpath.paging import Page
from kinpath.queries.similarity.options import Missing, Options, Tuning
from kinpath.queries.timelines.options import TimelineOptions
from kinpath.taxonomies.closeness import Measure
from kinpath.taxonomies.model import Costs
from kinpath.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class RankingInput:
    name: str | None = None
    task: Task = Task.SIMILAR
    profile: ID | None = None
    weights: Sequence[Weight] | None = None
    missing: Missing | None = None
    costs: Costs | None = None
    measure: Measure | None = None
    rarity: bool | None = None
    vary_by: str | None = None
    at_most: int | None = None
    fold: float | None = None
    timeline: TimelineOptions | None = None
    tuning: Sequence[Tuning] | None = None
    feedback: bool = True
    scheme: ID | None = None
    edits: Sequence[SchemeEdit] | None = None


def ranking_from(given: RankingInput | None) -> Ranking:
    given = given or RankingInput()
    options = {name: getattr(given, name) for name in RANKING_OPTIONS}
    return Ranking(
        name=given.name,
        task=given.task,
        profile=given.profile,
        options=Options(weights=weights_by_field(given.weights), **options),
        feedback=given.feedback,
        scheme=given.scheme,
        edits=[chosen_edit(number, edit) for number, edit in enumerate(given.edits or (), 1)],
    )


expose_enum(
    Task,
    "Which question a ranking answers.",
    named="RankingTask",
    SIMILAR="More like this. A query is a record.",
    PEOPLE_LIKE_ME="The same, but by default only the timeline is weighed.",
    SEARCH="A search by topic. A query is some words.",
)
accept(
    RankingInput,
    "A way of ranking, to be judged. With nothing given, it is `similar` with the collection's defaults.",
    name="What to call it in reports.",
    task="Which question it answers.",
    profile="A saved profile. The other options override it.",
    weights=WEIGHTS,
    **RANKING_OPTIONS,
    feedback="For a search, whether the first results add words to it.",
    scheme="The scheme that `edits` are to.",
    edits="Edits that are previewed, and never stored. They need the role `CURATOR`.",
)
_QUERY = "A record's id or, with `search`, the words of a search."
_SEARCH = "Whether the query is a search."
_GRADE = "0 for not relevant, and 1 to 10 for ever more so."
accept(
    Grade,
    "How well a record answers a query.",
    named="GradeInput",
    query=_QUERY,
    search=_SEARCH,
    record=(ID, "The id of the record that is judged."),
    grade=f"{_GRADE} Null withdraws the judgement.",
)
expose(
    Judgement,
    "One judge's grade of one record for one query.",
    id="The same for as long as that judge has a grade for the pair.",
    query=_QUERY,
    search=_SEARCH,
    record=(ID, "The id of the record that was judged."),
    grade=_GRADE,
    author="The judge.",
    time="When, in ISO 8601.",
)
expose(
    JudgementImport,
    "What came of importing qrels.",
    stored="How many judgements were stored.",
    skipped="Lines about a record that the collection lacks, about the query itself, or with a grade below 0.",
)
expose(
    Pool,
    "What to judge for one query.",
    named="JudgingPool",
    query=_QUERY,
    search=_SEARCH,
    record="The query's record. Null for a search.",
    candidates="In a random order, with no sign of which ranking found which.",
)
expose(
    Candidate,
    "A record to judge.",
    named="JudgingCandidate",
    record="The record.",
    grade="The grade that you have given it, if any. Other judges' are not shown.",
)
expose(Judge, "Someone who has judged.", name="Their token's name.", judgements="How many they have made.")
expose(
    JudgePair,
    "How far two judges agree.",
    first="One judge.",
    second="The other.",
    shared="How many pairs of a query and a record both graded.",
    agreed="How many of those they graded alike.",
    kappa="Cohen's kappa. Null if both gave one and the same grade throughout.",
)
expose(
    Agreement,
    "Who has judged, and how far they agree.",
    judges="By name.",
    judged="How many pairs of a query and a record anyone graded.",
    shared="How many of them several judges graded.",
    unanimous="How many of those they all graded alike.",
    alpha="Krippendorff's alpha for ordinal grades: 1 is full agreement, and 0 is chance.",
    pairs="Each two judges who graded something in common.",
)


@query(
    cost=SLOW,
    rankings="The rankings whose results are pooled. By default, the collection's own.",
    queries="Records' ids, or searches. By default, records drawn at random.",
    first="How many records to draw. A larger number starts with the same ones.",
    depth="How many results each ranking adds.",
    seed="Decides the draw and, with the judge's name, the order.",
)
def judging_pools(
    workspace: Workspace,
    collection: ID,
    rankings: Sequence[RankingInput] | None = None,
    queries: Sequence[str] | None = None,
    first: int = 20,
    depth: int = 10,
    seed: int = 0,
) -> Sequence[Pool]:
    """The top results of several rankings, mixed for blind judging. Needs the role `EDITOR` and a grant."""
    pooled = [ranking_from(each) for each in rankings or ()]
    return workspace.judging_pools(collection, pooled, queries=queries, first=first, depth=depth, seed=seed)


@query(cost=HEAVY, judge="Keep only this judge's.")
def judgements(
    workspace: Workspace, collection: ID, judge: str | None = None, first: int = 20, after: str | None = None
) -> Page[Judgement]:
    """The stored judgements, by query, record and judge. Needs a grant, even of a public collection."""
    return workspace.judgements(collection, judge=judge, first=first, after=after)


@query(cost=HEAVY)
def agreement(workspace: Workspace, collection: ID) -> Agreement:
    """Who has judged, and how far they agree. Needs a grant, even of a public collection."""
    return workspace.agreement(collection)


@mutation(grades="Each replaces your earlier grade of the same pair.")
def judge(workspace: Workspace, collection: ID, grades: Sequence[Grade]) -> int:
    """Store grades under your token's name, and give back how many. Needs the role `EDITOR` and a grant."""
    return workspace.judge(collection, grades)


@mutation(cost=SLOW, qrels="The text of a TREC qrels file.", topics="The text of TREC topics, if they are searches.")
def import_judgements(workspace: Workspace, collection: ID, qrels: str, topics: str | None = None) -> JudgementImport:
    """Store TREC qrels under your token's name. Needs the role `EDITOR` and a grant."""
    return workspace.import_judgements(collection, qrels, topics=topics)
