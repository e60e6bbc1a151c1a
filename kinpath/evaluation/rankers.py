"""A `Ranking` made ready to answer questions, by the same code that answers users."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from kinpath.errors import BadInput
from kinpath.evaluation.measures import EVERY, Retrieved, cutoff, formula
from kinpath.evaluation.requests import Ranking, Task
from kinpath.evaluation.results import Evaluation, summarised
from kinpath.evaluation.trec import Qrels, Run, TrecFiles, topics_text
from kinpath.evaluation.truth import Exam, Question
from kinpath.kernels import Ints, Mask
from kinpath.progress import Progress
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter, column_named
from kinpath.queries.similarity.fields.values import places_in
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.profiles import over_profile
from kinpath.queries.similarity.ranking import check_options, rank
from kinpath.queries.similarity.scoring import checked_weights, score_record
from kinpath.queries.snapshot import Snapshot
from kinpath.queries.timelines.people import timeline_of
from kinpath.queries.topics.navigation import Search, navigate
from kinpath.settings import Settings

DEPTH = 100


@dataclass(frozen=True)
class Ranker:
    name: str
    collection: Collection
    options: Options
    feedback: bool = True

    def top(self, question: Question, eligible: Mask, depth: int) -> Ints:
        """The rows of the best `depth` eligible records, best first."""
        ids = self.collection.ids
        if question.row is None:
            where = () if eligible.all() else (Filter(ids=ids.filter(eligible).to_list()),)
            search = Search(text=question.query, where=where, feedback=self.feedback)
            found = [hit.id for hit in navigate(self.collection, search, first=depth, after=None).documents]
        else:
            scoring = score_record(self.collection, question.row, self.options)
            found = [match.id for match in rank(scoring, where=(), first=depth, after=None, among=eligible)]
        return places_in(ids, pl.Series(found, dtype=pl.String))


def options_of(snapshot: Snapshot, collection: str, ranking: Ranking) -> Options:
    return over_profile(ranking.options, snapshot.graph, snapshot.collection(collection), ranking.profile)


def ranker_for(snapshot: Snapshot, collection: str, ranking: Ranking, name: str, exam: Exam | None) -> Ranker:
    """It makes no use of what `exam` holds out."""
    records, options = snapshot.collection(collection), options_of(snapshot, collection, ranking)
    if ranking.task is Task.SEARCH:
        if ranking.profile is not None or options != Options() or (exam and exam.held_out):
            raise BadInput("A search takes no profile, weights or fields to leave out. Its one option is `feedback`.")
        return Ranker(name, records, options, ranking.feedback)
    if ranking.task is Task.PEOPLE_LIKE_ME:
        options = options.over(Options(weights={timeline_of(records).name: 1}))
    check_options(records, options)
    held_out = exam.held_out if exam else frozenset()
    weights = {it: weight for it, weight in checked_weights(records, options.weights).items() if it not in held_out}
    if not weights:
        raise BadInput(f"The ranking {name!r} weighs only what is held out: {', '.join(sorted(held_out))}.")
    if exam and options.vary_by and exam.sources.intersection(column_named(records, options.vary_by).field.columns):
        raise BadInput(f"The ranking {name!r} varies by {options.vary_by!r}, which is the truth. Choose another.")
    return Ranker(name, records, replace(options, weights=weights))


def depth_for(measures: Sequence[str], depth: int | None, settings: Settings) -> int:
    """How many results to rank: as many as asked for, or else enough for every measure's cut-off."""
    if not 0 < len([formula(measure) for measure in measures]) <= len(EVERY):
        raise BadInput(f"Name from 1 to {len(EVERY)} measures, such as ndcg_cut_10, not {len(measures):,}.")
    if depth is None:
        depth = max(DEPTH, *(cutoff(measure) or 0 for measure in measures))
    if depth < 1:
        raise BadInput(f"The depth must be 1 or more, not {depth}.")
    settings.enforce("max_evaluation_depth", depth, f"A depth of {depth:,} results")
    return depth


def evaluated(
    name: str, exam: Exam, rankers: Sequence[Ranker], measures: Sequence[str], depth: int, progress: Progress
) -> Evaluation:
    """Puts each of the exam's questions to the ranker in the same place among `rankers`."""

    def lists() -> Iterator[tuple[str, str, Retrieved]]:
        for question, ranker in zip(reported(exam.questions, f"Ranking by {name}", progress), rankers, strict=True):
            answers = exam.answers(question)
            grades = answers.grades[ranker.top(question, answers.eligible, depth)]
            yield question.query, question.title, Retrieved(grades, answers.judged)

    return summarised(name, lists(), measures, groups=exam.groups, notes=exam.notes)


def reported(questions: Sequence[Question], stage: str, progress: Progress) -> Iterable[Question]:
    for done, question in enumerate(questions):
        progress(stage, done, len(questions))
        yield question


def trec_files(exam: Exam, ranker: Ranker, depth: int, settings: Settings, progress: Progress) -> TrecFiles:
    """A held-out column grades nearly every record, so its irrelevant ones are written only where retrieved."""
    ids, lines = ranker.collection.ids, 0
    grades, ranked, topics = {}, {}, dict[str, str]()
    for question in reported(exam.questions, f"Ranking by {ranker.name}", progress):
        query, answers = question.query, exam.answers(question)
        if question.row is None:
            topics[query := str(len(topics) + 1)] = question.query
        top = ranker.top(question, answers.eligible, depth)
        rows = np.flatnonzero(answers.grades >= (1 if exam.sources else 0))
        rows = np.union1d(rows, top[answers.grades[top] >= 0])
        settings.enforce("max_judgements", lines := lines + len(rows), "The number of lines of qrels")
        grades[query] = dict(zip(ids.gather(rows), answers.grades[rows].tolist(), strict=True))
        ranked[query] = ids.gather(top).to_list()
    return TrecFiles(Qrels(grades).text(), Run(ranker.name, ranked).text(), topics_text(topics) or None)
