"""Pooling results to judge, storing the grades, and telling how far the judges agree."""

from collections.abc import Sequence

from kinpath.access import Role
from kinpath.errors import BadInput
from kinpath.evaluation import agreement, judgements, pools
from kinpath.evaluation.agreement import Agreement
from kinpath.evaluation.judgements import Grade, Judgement, JudgementImport
from kinpath.evaluation.pools import Pool
from kinpath.evaluation.requests import Ranking
from kinpath.graph.changes import ChangeSet
from kinpath.paging import Page, check_page_size
from kinpath.progress import Progress, silent
from kinpath.queries.snapshot import Snapshot
from kinpath.workspace.evaluation import EvaluationCalls, searches


class JudgingCalls(EvaluationCalls):
    def judging_pools(
        self,
        collection: str,
        rankings: Sequence[Ranking] = (),
        *,
        queries: Sequence[str] | None = None,
        first: int = 20,
        depth: int = 10,
        seed: int = 0,
        judge: str | None = None,
        progress: Progress = silent,
    ) -> tuple[Pool, ...]:
        """For each of `queries`, or of `first` random records, the top `depth` of every ranking, shuffled together."""
        held = self._held()
        records, rankings = held._granted(collection, Role.EDITOR, "judge matches"), rankings or [Ranking()]
        if first < 1 or depth < 1:
            raise BadInput(f"`first` and `depth` must be 1 or more, not {first} and {depth}.")
        size = (first if queries is None else len(queries)) * len(rankings) * depth
        self.settings.enforce("max_pooled", size, f"A pool of {size:,} results")
        progress, made = self._timed(progress), []
        for place, ranking in enumerate(rankings):
            progress("Preparing", place, len(rankings))
            made.append(held._ranker(collection, ranking, "default", None))
        questions = pools.questions_for(records, queries, first, seed, search=searches(rankings))
        given, judge = held._judgements(records), self._judge(judge)
        return pools.pooled(records, questions, made, given, judge=judge, depth=depth, seed=seed, progress=progress)

    def judge(self, collection: str, grades: Sequence[Grade], *, judge: str | None = None) -> int:
        """Store `grades` under the caller's name, replacing their earlier ones of the same pairs. Gives how many."""
        self._granted(collection, Role.EDITOR, "judge matches")
        author = self._judge(judge)
        self.settings.enforce("max_judgements", len(grades), "The number of judgements")

        def planner(now: Snapshot) -> ChangeSet:
            changes = judgements.judging(now.graph, now.collection(collection), grades, author)
            total = judgements.count(now.graph, collection) + len(changes.added) - len(changes.removed)
            self.settings.enforce("max_judgements", total, "The number of judgements")
            return changes

        self._save(planner)
        return len(grades)

    def import_judgements(
        self, collection: str, qrels: str, *, topics: str | None = None, judge: str | None = None
    ) -> JudgementImport:
        """Store the text of TREC qrels. Each query is a record's id or, with the text of `topics`, a search."""
        records = self._granted(collection, Role.EDITOR, "judge matches")
        read = judgements.qrels_within_limit(qrels, self.settings)
        stored = self.judge(collection, judgements.grades_from_trec(records, read, topics), judge=judge)
        return JudgementImport(stored, sum(map(len, read.grades.values())) - stored)

    def judgements(
        self, collection: str, *, judge: str | None = None, first: int = 20, after: str | None = None
    ) -> Page[Judgement]:
        check_page_size(first, self.settings)
        found = self._judgements(self._granted(collection, Role.VIEWER, "see judgements"))
        return judgements.page_of([each for each in found if judge in (None, each.author)], first, after)

    def agreement(self, collection: str) -> Agreement:
        """Who has judged, and how far they agree."""
        return agreement.agreement(self._judgements(self._granted(collection, Role.VIEWER, "see judgements")))

    def _judge(self, name: str | None) -> str:
        if name is not None and name != self.principal.name:
            self.principal.require(Role.OWNER, "judge under another name")
        return self.principal.name if name is None else name.strip()
