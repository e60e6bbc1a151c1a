"""Measuring and comparing rankings, learning better ones, and analysing user studies.

Judgements may name any record of a collection, so every call on one needs a grant of it, even if it is public.
"""

import time
from collections.abc import Sequence

from kinpath.access import Role
from kinpath.curation.editing import previewed
from kinpath.errors import BadInput
from kinpath.evaluation import judgements, learning, rankers, ratings
from kinpath.evaluation.judgements import Judgement
from kinpath.evaluation.learning import Learned
from kinpath.evaluation.measures import USUAL
from kinpath.evaluation.requests import Participant, Ranking, Rating, RatingsFile, StudyFile, Task, Truth
from kinpath.evaluation.results import Comparison, Evaluation, compared
from kinpath.evaluation.sheets import participants_in, ratings_in
from kinpath.evaluation.studies import Study, analyse_study
from kinpath.evaluation.trec import TrecFiles
from kinpath.evaluation.truth import Exam, exam_for
from kinpath.progress import Progress, silent
from kinpath.queries import concepts
from kinpath.queries.collection import Collection
from kinpath.queries.snapshot import Snapshot
from kinpath.workspace.similarity import SimilarityCalls

_PLAIN = Ranking()
_JUDGED = Truth()


class EvaluationCalls(SimilarityCalls):
    def evaluate(
        self,
        collection: str,
        ranking: Ranking = _PLAIN,
        *,
        truth: Truth = _JUDGED,
        measures: Sequence[str] = USUAL,
        depth: int | None = None,
        progress: Progress = silent,
    ) -> Evaluation:
        """Measure the top `depth` results of each query: by default 100, or as many as a measure needs."""
        return self._evaluations(collection, {"default": ranking}, truth, measures, depth, progress)[1][0]

    def compare(
        self,
        collection: str,
        before: Ranking,
        after: Ranking,
        *,
        truth: Truth = _JUDGED,
        measures: Sequence[str] = USUAL,
        depth: int | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Put the same queries to two rankings. The verdict goes by the first of `measures`."""
        rankings = {"before": before, "after": after}
        exam, (old, new) = self._evaluations(collection, rankings, truth, measures, depth, progress)
        return compared(old, new, exam.groups)

    def learn(
        self,
        collection: str,
        start: Ranking = _PLAIN,
        *,
        truth: Truth = _JUDGED,
        fields: Sequence[str] | None = None,
        costs: bool = True,
        tune: bool = True,
        folds: int = 5,
        cut: int = 10,
        save_as: str | None = None,
        progress: Progress = silent,
    ) -> Learned:
        """Learn weights for `fields` (by default all that are not protected), tunings and costs, for nDCG at `cut`."""
        if save_as is not None:
            self._granted(collection, Role.EDITOR, "save a profile")
        if start.task is Task.SEARCH:
            raise BadInput("A search has no weights to learn. Compare it with and without `feedback` instead.")
        progress = self._timed(progress)
        exam, [ranker] = self._prepared(collection, truth, {"default": start})
        learned = learning.learn(
            exam, ranker, fields=fields, costs=costs, tune=tune, folds=folds, cut=cut, progress=progress
        )
        if save_as is not None:
            self.save_profile(collection, save_as, learned.options)
        return learned

    def trec_files(
        self,
        collection: str,
        ranking: Ranking = _PLAIN,
        *,
        truth: Truth = _JUDGED,
        depth: int | None = None,
        progress: Progress = silent,
    ) -> TrecFiles:
        """The truth and the ranking's results as TREC's files, from which other tools get what `evaluate` gets."""
        depth, progress = rankers.depth_for(USUAL, depth, self.settings), self._timed(progress)
        exam, [ranker] = self._prepared(collection, truth, {"default": ranking})
        return rankers.trec_files(exam, ranker, depth, self.settings, progress)

    def evaluate_closeness(
        self,
        scheme: str,
        pairs: Sequence[Rating] | RatingsFile,
        ranking: Ranking = _PLAIN,
        *,
        collection: str | None = None,
        progress: Progress = silent,
    ) -> Evaluation:
        """Spearman's correlation of closeness with ratings. `collection` is for a profile, or for concepts' usage."""
        return self._correlations(scheme, pairs, {"default": ranking}, collection, progress)[0]

    def compare_closeness(
        self,
        scheme: str,
        pairs: Sequence[Rating] | RatingsFile,
        before: Ranking,
        after: Ranking,
        *,
        collection: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Which of two measures, sets of costs or states of the scheme agrees better with the ratings."""
        found = self._correlations(scheme, pairs, {"before": before, "after": after}, collection, progress)
        return ratings.compare_closeness(*found)

    def study(
        self,
        participants: Sequence[Participant] | None = None,
        *,
        table: StudyFile | None = None,
        control: str | None = None,
        maximum: float | None = None,
    ) -> Study:
        """The learning gain of `participants`, or of those in a `table`, against the `control`. Nothing is stored."""
        self.principal.require(Role.VIEWER, "analyse a study")
        if (participants is None) == (table is None):
            raise BadInput("Give either `participants` or a `table`.")
        people = participants_in(table, self.settings) if table else participants
        return analyse_study(people or (), control=control, maximum=maximum)

    def _judgements(self, granted: Collection) -> list[Judgement]:
        return judgements.judgements_of(self._whole().graph, granted)

    def _exam(self, collection: str, truth: Truth, rankings: Sequence[Ranking]) -> Exam:
        records = self._granted(collection, Role.VIEWER, "evaluate a ranking")
        most = min(truth.sample, len(records))
        self.settings.enforce("max_evaluation_queries", most, f"A sample of {most:,} queries")
        return exam_for(records, truth, self._judgements(records), search=searches(rankings))

    def _under(self, ranking: Ranking) -> Snapshot:
        if ranking.scheme is None or not ranking.edits:
            return self._seen()
        self.principal.require(Role.CURATOR, "preview an edit to a scheme")
        self.settings.enforce("max_edits", len(ranking.edits), f"A change of {len(ranking.edits):,} edits")
        return previewed(self._whole(), self.principal, ranking.scheme, ranking.edits)

    def _ranker(self, collection: str, ranking: Ranking, name: str, exam: Exam | None) -> rankers.Ranker:
        return rankers.ranker_for(self._under(ranking), collection, ranking, ranking.called(name), exam)

    def _prepared(
        self, collection: str, truth: Truth, rankings: dict[str, Ranking]
    ) -> tuple[Exam, list[rankers.Ranker]]:
        held = self._held()
        exam = held._exam(collection, truth, list(rankings.values()))
        return exam, [held._ranker(collection, ranking, name, exam) for name, ranking in rankings.items()]

    def _evaluations(
        self,
        collection: str,
        rankings: dict[str, Ranking],
        truth: Truth,
        measures: Sequence[str],
        depth: int | None,
        progress: Progress,
    ) -> tuple[Exam, list[Evaluation]]:
        depth, progress = rankers.depth_for(measures, depth, self.settings), self._timed(progress)
        exam, made = self._prepared(collection, truth, rankings)
        count = len(exam.questions)
        return exam, [rankers.evaluated(it.name, exam, [it] * count, measures, depth, progress) for it in made]

    def _correlations(
        self,
        scheme: str,
        given: Sequence[Rating] | RatingsFile,
        rankings: dict[str, Ranking],
        usage: str | None,
        progress: Progress,
    ) -> list[Evaluation]:
        self.principal.require(Role.VIEWER, "evaluate closeness")
        pairs = ratings_in(given, self.settings) if isinstance(given, RatingsFile) else given
        self.settings.enforce("max_evaluation_queries", len(pairs), f"A list of {len(pairs):,} rated pairs")
        progress, walkers = self._timed(progress), []
        for name, ranking in rankings.items():
            if usage is None and ranking.profile is not None:
                raise BadInput(f"Name the collection that has the profile {ranking.profile!r}.")
            seen = self._under(ranking)
            records = None if usage is None else seen.collection(usage)
            options = ranking.options if usage is None else rankers.options_of(seen, usage, ranking)
            walker = concepts.walker(seen, seen.scheme(scheme), options.costs, options.measure, records)
            walkers.append((ranking.called(name), walker))
        return ratings.evaluate_closeness(walkers, pairs, progress)

    def _timed(self, progress: Progress) -> Progress:
        """`progress`, which also stops anyone's job but the owner's once it has run too long."""
        if self.principal.role is Role.OWNER:
            return progress
        started = time.monotonic()

        def timed(stage: str, done: int, total: int) -> None:
            what = "Use a smaller sample, or the command line: this evaluation's time in seconds"
            self.settings.enforce("max_evaluation_seconds", time.monotonic() - started, what)
            progress(stage, done, total)

        return timed


def searches(rankings: Sequence[Ranking]) -> bool:
    if len(kinds := {ranking.task is Task.SEARCH for ranking in rankings}) > 1:
        raise BadInput("A search takes words and the other tasks take a record, so they cannot share queries.")
    return kinds.pop()
