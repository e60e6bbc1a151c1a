"""What learning works on: for each query, the records that could lead, and what each field makes of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kinpath.evaluation.measures import ideal_gain
from kinpath.evaluation.rankers import Ranker, reported
from kinpath.evaluation.truth import Exam, Question
from kinpath.kernels import Floats, Ints, kernel, rows_of
from kinpath.progress import Progress
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.options import Options, Tuning
from kinpath.queries.similarity.scoring import Scoring, score_record
from kinpath.taxonomies.closeness import Measure
from kinpath.taxonomies.model import DEFAULT_COSTS, Costs

Planes = NDArray[np.float32]

PROBES = 32
"""How many random weightings, beside the starting one and each field alone, add their best records to a pool."""
LEADERS, POOL = 3, 40
"""For each rank down to the cut-off, a weighting offers so many records, and a pool keeps at most so many."""
_BLOCK = 2_048
_UNWALKABLE = 1_000.0
EXACT = Costs(broader=_UNWALKABLE, narrower=_UNWALKABLE, related=_UNWALKABLE, mapping=_UNWALKABLE)
"""Costs at which a concept is close only to itself."""


def cost_variants(collection: Collection, fields: Sequence[str], options: Options) -> list[Costs | None]:
    """The ranking's own costs, then others worth trying on the schemes of `fields`."""
    schemes = [collection.classified[name].scheme for name in fields if name in collection.classified]
    measure = options.measure or Measure.TRAVERSAL
    if not schemes or not measure.uses_costs:
        return [options.costs]
    own = options.costs or Costs()
    now = own.over(schemes[0].definition.costs.over(DEFAULT_COSTS)).given()
    others = []
    if any(len(scheme.parent_links.members) for scheme in schemes):
        factors = ((0.5, 0.5), (2, 2), (0.25, 1.75), (1.75, 0.25))
        others += [Costs(broader=now["broader"] * up, narrower=now["narrower"] * down) for up, down in factors]
        others.append(Costs(density=not now["density"]))
    if any(len(scheme.related_links.members) for scheme in schemes):
        others += [Costs(related=now["related"] * factor) for factor in (0.5, 2)]
    if measure is Measure.TRAVERSAL and any(scheme.parent_links.counts.max(initial=0) > 1 for scheme in schemes):
        others.append(Costs(shared_child=0 if now["shared_child"] else 1))
    return [options.costs, *(costs.over(own) for costs in ([*others, EXACT] if others else ()))]


class Pools:
    """A row of candidates for each query, in order of id. No grade helps to choose them, so all folds share them."""

    def __init__(
        self,
        exam: Exam,
        ranker: Ranker,
        fields: Sequence[str],
        start: Floats,
        costs: Sequence[Costs | None],
        cut: int,
        progress: Progress,
    ) -> None:
        self.fields, self.costs, self.cut, self.groups = fields, costs, cut, exam.groups
        self.collection, self._questions, self._progress = ranker.collection, exam.questions, progress
        self.walked = [name for name in fields if name in self.collection.classified]
        tried = [(fields, ranker.options), *((self.walked, replace(ranker.options, costs=it)) for it in costs[1:])]
        drawn = np.random.default_rng(0).dirichlet(np.full(len(fields), 0.6), PROBES)
        probes, depth = np.vstack([start, np.ones(len(fields)), np.eye(len(fields)), drawn]), max(cut, 10)
        self._rows, planes, grades, ideals = [], [], [], []
        for question in reported(exam.questions, "Scoring each field", progress):
            answers, scorings = exam.answers(question), [self._scoring(question, *each) for each in tried]
            rows = rows_of(answers.eligible & scorings[0].candidates())
            values = [_counted(each, names, rows) for each, (names, _) in zip(scorings, tried, strict=True)]
            ranks, swapped = _best_ranks(values[0], probes, LEADERS * depth), values[0].copy()
            for other in values[1:]:
                swapped[[fields.index(name) for name in self.walked]] = other
                np.minimum(ranks, _best_ranks(swapped, probes[:2], LEADERS * depth), out=ranks)
            kept = np.flatnonzero(ranks < LEADERS * depth)
            kept = np.sort(kept[np.argsort(ranks[kept], kind="stable")[: POOL * depth]])
            self._rows.append(rows[kept])
            planes.append(np.vstack([each[:, kept] for each in values]))
            grades.append(np.fmax(answers.grades[rows[kept]], 0)[None])
            ideals.append(ideal_gain(answers.judged, cut))
        self.grades, self.ideals = np.nan_to_num(_padded(grades)[0]), np.array(ideals)
        keys = [self._key(name, options) for names, options in tried for name in names]
        self._planes = dict(zip(keys, _padded(planes), strict=True))

    def plane(self, field: str, options: Options) -> Planes:
        """What each candidate counts for on `field`; NaN where the field is dropped, or the row has ended."""
        if (key := self._key(field, options)) not in self._planes:
            asked = zip(reported(self._questions, f"Scoring {field}", self._progress), self._rows, strict=True)
            scored = [_counted(self._scoring(question, [field], options), [field], rows) for question, rows in asked]
            self._planes[key] = _padded(scored)[0]
        plane: Planes = self._planes[key]
        return plane

    def _key(self, field: str, options: Options) -> tuple[Tuning, int]:
        return options.tuning_of(field), self.costs.index(options.costs) if field in self.walked else 0

    def _scoring(self, question: Question, fields: Sequence[str], options: Options) -> Scoring:
        assert question.row is not None
        return score_record(self.collection, question.row, replace(options, weights=dict.fromkeys(fields, 1.0)))


def _counted(scoring: Scoring, fields: Sequence[str], rows: Ints) -> Planes:
    values = np.full((len(fields), len(rows)), np.nan, np.float32)
    for part in scoring.parts:
        values[fields.index(part.column.name)] = part.counted[part.column.codes[rows]]
    return values


def _padded(each_query: Sequence[Planes | Floats]) -> Planes:
    """By plane, query and candidate."""
    shape = len(each_query[0]), len(each_query), max(1, *(values.shape[1] for values in each_query))
    planes = np.full(shape, np.nan, np.float32)
    for query, values in enumerate(each_query):
        planes[:, query, : values.shape[1]] = values
    return planes


@kernel
def _best_ranks(values: Planes, probes: Floats, count: int) -> Ints:
    """Each candidate's best rank, from 0, under any of the weightings in `probes`; `count` if it is no better."""
    ranks = np.full(values.shape[1], count, np.int32)
    best, leaders = np.full((len(probes), count), -1.0), np.full((len(probes), count), -1, np.int32)
    for start in range(0, len(ranks), _BLOCK):
        for probe in range(len(probes)):
            _lead(values, probes[probe], start, min(start + _BLOCK, len(ranks)), best[probe], leaders[probe])
    for probe in range(len(probes)):
        for rank, leader in enumerate(leaders[probe]):
            if leader >= 0:
                ranks[leader] = min(ranks[leader], rank)
    return ranks


@kernel
def _lead(planes: Planes, weights: Floats, start: int, end: int, best: Floats, leaders: Ints) -> None:
    """Score the candidates from `start` to `end`, and put those that beat the `best` scores among the `leaders`."""
    nothing = np.float32(0)
    points, totals = np.zeros(end - start, np.float32), np.zeros(end - start, np.float32)
    for field in range(len(weights)):
        weight = np.float32(weights[field])
        if weight > 0:
            values = planes[field, start:end]
            for candidate in range(len(values)):
                value = values[candidate]
                counted, share = (value, weight) if value == value else (nothing, nothing)
                points[candidate] += share * counted
                totals[candidate] += share
    scores = points / totals
    for candidate in range(end - start):
        score, rank = scores[candidate], len(best) - 1
        if score > best[rank]:  # false for NaN, which has nothing to compare
            while rank and score > best[rank - 1]:
                best[rank], leaders[rank] = best[rank - 1], leaders[rank - 1]
                rank -= 1
            best[rank], leaders[rank] = score, start + candidate
