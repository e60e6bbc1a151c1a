"""Learning field weights, tunings and costs, and measuring the gain on queries that played no part in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kinpath.errors import BadInput
from kinpath.evaluation.candidates import Pools, cost_variants
from kinpath.evaluation.fitting import fitted
from kinpath.evaluation.rankers import Ranker, evaluated
from kinpath.evaluation.results import Comparison, compared
from kinpath.evaluation.truth import Exam
from kinpath.kernels import Ints, Mask, rows_of
from kinpath.progress import Progress
from kinpath.queries.similarity.options import Options

MOST_FOLDS = 20
DEEPEST_CUT = 100


@dataclass(frozen=True)
class Learned:
    verdict: str
    improved: bool
    """Whether the held-out gain over the starting ranking is above 0, by a paired test."""
    options: Options
    """Learned from every query."""
    folds: tuple[Options, ...]
    """Learned without each fold. Where these differ widely, the judgements do not settle the weights."""
    against_start: Comparison
    against_equal: Comparison
    """Against equal weights on the same fields. In both, each query is ranked by what was learned without its fold."""


def learn(
    exam: Exam,
    start: Ranker,
    *,
    fields: Sequence[str] | None,
    costs: bool,
    tune: bool,
    folds: int,
    cut: int,
    progress: Progress,
) -> Learned:
    if not 1 <= cut <= DEEPEST_CUT:
        raise BadInput(f"The cut-off to learn for must be from 1 to {DEEPEST_CUT}, not {cut}.")
    given = start.options.weights or {}
    if not fields:  # a protected field, such as sex or religion, never gains weight unasked
        fields = [name for name, field in start.collection.fields.items() if field.diagnosis or name in given]
    named = (start.collection.column(name).name for name in fields)
    names = [name for name in dict.fromkeys(named) if name not in exam.held_out]
    if not names:
        raise BadInput("Every field named is held out. Name another to learn a weight for.")
    fold_of = split(exam.groups, folds)
    weights = np.array([given.get(name, 0.0) for name in names])
    weights = weights if weights.any() else np.ones(len(names))
    variants = cost_variants(start.collection, names, start.options) if costs else [start.options.costs]
    pools = Pools(exam, start, names, weights, variants, cut, progress)

    def learned_from(queries: Mask, done: int) -> Options:
        stepped = partial(progress, "Learning", done, folds + 1)
        found, options = fitted(pools, rows_of(queries), start.options, weights, tune=tune, stepped=stepped)
        rounded = {name: float(f"{weight:.3g}") for name, weight in zip(names, found, strict=True)}
        return replace(options, weights=rounded)

    apart = tuple(learned_from(fold_of != fold, fold) for fold in range(folds))
    options = learned_from(fold_of >= 0, folds)

    measures = (f"ndcg_cut_{cut}", f"P_{cut}", f"recip_rank_cut_{cut}", f"unj_{cut}")
    rankers = [replace(start, options=apart[fold]) for fold in fold_of]
    held_out = evaluated("learned", exam, rankers, measures, cut, progress)
    equal = replace(start, name="equal weights", options=replace(start.options, weights=dict.fromkeys(names, 1.0)))
    against_start, against_equal = (
        compared(evaluated(it.name, exam, [it] * len(rankers), measures, cut, progress), held_out, exam.groups)
        for it in (start, equal)
    )
    finding = "Learning helped" if against_start.improved else "Learning gave no clear gain"
    verdict = f"{finding} on held-out queries, over {folds} folds. {against_start.verdict}"
    return Learned(verdict, against_start.improved, options, apart, against_start, against_equal)


def split(groups: Ints, folds: int) -> Ints:
    """A fold for each query. Groups stay whole, and go largest first to the fold that is then smallest."""
    if not 2 <= folds <= MOST_FOLDS:
        raise BadInput(f"The number of folds must be from 2 to {MOST_FOLDS}, not {folds}.")
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) < folds:
        raise BadInput(f"{folds} folds need as many independent queries, but there are {len(sizes)}. Judge more.")
    filled, fold_of = np.zeros(folds), np.zeros(len(sizes), np.int32)
    for group in np.argsort(-sizes, kind="stable"):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[members]
