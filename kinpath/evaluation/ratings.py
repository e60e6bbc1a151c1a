"""Closeness alone, judged against people's ratings of pairs of concepts."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
lazy from scipy.stats import rankdata

from kinpath.errors import BadInput
from kinpath.evaluation.requests import Rating
from kinpath.evaluation.results import Comparison, Evaluation, QueryScores, Score, comparison
from kinpath.evaluation.statistics import Estimate, cases_needed, tested
from kinpath.graph.schema import CONCEPT
from kinpath.kernels import Floats
from kinpath.progress import Progress
from kinpath.taxonomies.adjacency import ints
from kinpath.taxonomies.closeness import Walker
from kinpath.taxonomies.model import Concept
from kinpath.taxonomies.scheme import Scheme
from kinpath.words import caseless

LEAST_PAIRS = 4
RESAMPLES = 1_000
_NEARLY_ONE = 1 - 1e-9


def evaluate_closeness(
    walkers: Sequence[tuple[str, Walker]], ratings: Sequence[Rating], progress: Progress
) -> list[Evaluation]:
    """Spearman's rho for each named walker, over the pairs that all of their schemes have.

    A word that labels several concepts stands for them all, and a pair takes the closeness of its closest two.
    """
    if not all(math.isfinite(each.rating) for each in ratings):
        raise BadInput("Every rating must be a finite number.")
    words = {word for each in ratings for word in (each.first, each.second)}
    senses = {scheme: _senses(scheme, words) for scheme in {walker.scheme for _, walker in walkers}}
    absent = sorted(word for word in words if not all(found[word] for found in senses.values()))
    kept = [each for each in ratings if {each.first, each.second}.isdisjoint(absent)]
    notes = [f"{len(kept):,} of {len(ratings):,} pairs are in the scheme."]
    if absent:
        notes.append(f"No concept is named {', '.join(map(repr, absent[:10]))}{' and others' * (len(absent) > 10)}.")
    if len(kept) < LEAST_PAIRS or len({each.rating for each in kept}) < 2:
        raise BadInput(f"A correlation needs {LEAST_PAIRS} pairs whose ratings are not all equal. {' '.join(notes)}")
    evaluations = []
    for name, walker in walkers:
        pairs, concepts = [], senses[walker.scheme]
        for done, each in enumerate(kept):
            progress(f"Measuring closeness by {name}", done, len(kept))
            rows = (walker.table(ints([source]))[0] for source in concepts[each.first])
            value = round(float(max(row[concepts[each.second]].max() for row in rows)), 12)
            scores = (Score("closeness", value), Score("rating", each.rating))
            pairs.append(QueryScores(f"{each.first} / {each.second}", "", scores))
        rho, resampled = _correlations(pairs)
        score = Score("spearman", rho, *np.quantile(resampled, [0.025, 0.975]).tolist())
        evaluations.append(Evaluation(name, (score,), tuple(pairs), notes=tuple(notes)))
    return evaluations


def compare_closeness(before: Evaluation, after: Evaluation) -> Comparison:
    """The error is from a paired bootstrap, and the effect size is Cohen's q. A pair gains by nearing its rank."""
    (was, was_resampled), (now, resampled) = _correlations(before.queries), _correlations(after.queries)
    pairs = len(before.queries)
    change = Estimate(now - was, float((resampled - was_resampled).std(ddof=1)), pairs - 1)
    effect = float(np.diff(np.arctanh(np.clip([was, now], -_NEARLY_ONE, _NEARLY_ONE)))[0])
    difference = tested("spearman", was, change, effect, lambda t: cases_needed(t, pairs, pairs))
    (old, human), (new, _) = _columns(before.queries), _columns(after.queries)
    old_error, new_error = (np.abs(_ranks(values) - _ranks(human)) for values in (old, new))
    return comparison(before, after, (difference,), old, new, old_error - new_error)


def _columns(pairs: Sequence[QueryScores]) -> Floats:
    return np.array([[score.value for score in pair.scores] for pair in pairs], np.float64).T


def _correlations(pairs: Sequence[QueryScores]) -> tuple[float, Floats]:
    """Spearman's rho, and its value on the same seeded resamples whatever the closeness."""
    columns, random = _columns(pairs), np.random.default_rng(0)
    resampled = [_rho(columns[:, random.integers(len(pairs), size=len(pairs))]) for _ in range(RESAMPLES)]
    return _rho(columns), np.array(resampled)


def _ranks(values: Floats) -> Floats:
    return np.asarray(rankdata(values, axis=-1))


def _rho(columns: Floats) -> float:
    """0 if either side is constant, since it then says nothing of the other."""
    one, other = _ranks(columns) - (columns.shape[1] + 1) / 2
    return float(one @ other / spread) if (spread := math.sqrt((one @ one) * (other @ other))) else 0.0


def _senses(scheme: Scheme, words: set[str]) -> dict[str, list[int]]:
    """Every concept in use that has the word as any of its labels, or that it resolves to."""
    labelled: defaultdict[str, set[str]] = defaultdict(set)
    for row in scheme.rows[CONCEPT].iter_rows(named=True):
        for label in () if row["deprecated"] else Concept.from_row(row).labels:
            labelled[caseless(label.text)].add(row["id"])
    senses = {}
    for word in words:
        found = scheme.resolve(word)
        ids = labelled[caseless(word)] | ({found.id} if found.id else set(found.candidates))
        senses[word] = sorted(map(scheme.position, ids))
    return senses
