"""What evaluating a ranking gives, and what comparing two gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kinpath.errors import BadInput, unknown
from kinpath.evaluation.measures import RECALL_LEVELS, Retrieved, formula, is_mean, lower_is_better, overall
from kinpath.evaluation.statistics import Difference, mean_of, paired

if TYPE_CHECKING:
    from kinpath.kernels import Floats, Ints

MOST_MOVES = 20
MUCH_UNJUDGED = 0.2


@dataclass(frozen=True, slots=True)
class Score:
    measure: str
    value: float
    low: float | None = None
    high: float | None = None
    """With `low`, the 95% confidence interval of an overall value."""


@dataclass(frozen=True)
class QueryScores:
    query: str
    title: str
    scores: tuple[Score, ...]


@dataclass(frozen=True)
class Evaluation:
    name: str
    scores: tuple[Score, ...]
    queries: tuple[QueryScores, ...]
    precision_at_recall: tuple[float, ...] = ()
    """The mean interpolated precision at a recall of 0, 0.1, ... 1."""
    notes: tuple[str, ...] = ()

    def value(self, measure: str) -> float:
        return self.scores[self._place(measure)].value

    def values(self, measure: str) -> Floats:
        """The value for each query."""
        place = self._place(measure)
        return np.array([query.scores[place].value for query in self.queries], np.float64)

    def _place(self, measure: str) -> int:
        if measure not in (names := [score.measure for score in self.scores]):
            raise BadInput(unknown("measure", measure, names))
        return names.index(measure)


@dataclass(frozen=True)
class Move:
    query: str
    title: str
    before: float
    after: float


@dataclass(frozen=True)
class Comparison:
    verdict: str
    differences: tuple[Difference, ...]
    """One for each measure. The first is the one that the verdict, the counts and the moves are about."""
    better: int
    worse: int
    same: int
    moved: tuple[Move, ...]
    """The queries that changed most, either way."""
    before: Evaluation
    after: Evaluation

    @property
    def difference(self) -> Difference:
        return self.differences[0]

    @property
    def improved(self) -> bool:
        return self.difference.significant and _gain(self.difference) > 0


def summarised(
    name: str,
    lists: Iterable[tuple[str, str, Retrieved]],
    measures: Sequence[str],
    *,
    groups: Ints | None = None,
    notes: Sequence[str] = (),
) -> Evaluation:
    """The evaluation of `lists`, each of which comes with its query and that query's title."""
    formulas = {measure: formula(measure) for measure in measures}
    queries, curve = [], np.zeros(len(RECALL_LEVELS))
    for query, title, retrieved in lists:
        queries.append(QueryScores(query, title, tuple(Score(it, of(retrieved)) for it, of in formulas.items())))
        curve += [retrieved.interpolated(level) for level in RECALL_LEVELS]
    scores = []
    for place, measure in enumerate(formulas):
        values = [query.scores[place].value for query in queries]
        ends = mean_of(np.array(values), groups).interval if is_mean(measure) else (None, None)
        low, high = (None if end is None else min(max(end, 0.0), 1.0) for end in ends)
        scores.append(Score(measure, overall(measure, values), low, high))
    return Evaluation(name, tuple(scores), tuple(queries), tuple((curve / len(queries)).tolist()), tuple(notes))


def compared(before: Evaluation, after: Evaluation, groups: Ints | None = None) -> Comparison:
    """Two evaluations of the same queries, in the same order, by the same measures."""
    measures = [score.measure for score in before.scores if is_mean(score.measure)]
    if not measures:
        raise BadInput("Counts and geometric means have no paired test. Name a measure such as ndcg_cut_10 or map.")
    differences = tuple(paired(it, before.values(it), after.values(it), groups) for it in measures)
    old, new = before.values(measures[0]), after.values(measures[0])
    return comparison(before, after, differences, old, new, old - new if lower_is_better(measures[0]) else new - old)


def comparison(
    before: Evaluation, after: Evaluation, differences: tuple[Difference, ...], old: Floats, new: Floats, gains: Floats
) -> Comparison:
    """`old` and `new` are shown for each query, and `gains` says how much better it became."""
    gains = np.round(gains, 12)
    most = [place for place in np.argsort(-np.abs(gains), kind="stable")[:MOST_MOVES].tolist() if gains[place]]
    moved = tuple(Move(before.queries[it].query, before.queries[it].title, old.item(it), new.item(it)) for it in most)
    better, worse = int(np.count_nonzero(gains > 0)), int(np.count_nonzero(gains < 0))
    verdict = _verdict(differences[0], before.name, after.name) + _caveat(differences)
    return Comparison(verdict, differences, better, worse, len(gains) - better - worse, moved, before, after)


def _gain(found: Difference) -> float:
    return -found.difference if lower_is_better(found.measure) else found.difference


def _caveat(differences: Sequence[Difference]) -> str:
    """Judgements favour the rankings that they were pooled from, so a verdict on another may be wrong."""
    most = max((max(it.before, it.after) for it in differences if it.measure.startswith("unj_")), default=0)
    if most < MUCH_UNJUDGED:
        return ""
    return f" Up to {most:.0%} of the top results are unjudged and count as not relevant, which may be unfair."


def _verdict(found: Difference, before: str, after: str) -> str:
    relative = "" if found.relative is None else f", {found.relative:+.1%}"
    figures = f"{found.measure} goes from {found.before:.3f} to {found.after:.3f} ({found.difference:+.3f}{relative})"
    if found.p_value is None:
        return f"Too few cases, or too alike, to test {after!r} against {before!r}: {figures}."
    figures += f", 95% interval {found.low:+.3f} to {found.high:+.3f}, p = {found.p_value:.2g}"
    if not found.significant:
        return f"No clear difference between {before!r} and {after!r}: {figures}."
    return f"{after!r} is {'better' if _gain(found) > 0 else 'worse'} than {before!r}: {figures}."
