"""Measures of one ranked list. Those that trec_eval has carry its names, and give its values."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kinpath.errors import BadInput, unknown

if TYPE_CHECKING:
    from kinpath.kernels import Floats, Mask

RECALL_LEVELS = tuple(level / 10 for level in range(11))
USUAL = ("ndcg_cut_10", "P_10", "map", "recip_rank", "recall_100", "unj_10")
_CUTOFFS = (5, 10, 15, 20, 30, 100, 200, 500, 1000)
_LEAST_FOR_LOGARITHM = 1e-5


@dataclass(frozen=True, eq=False)
class Retrieved:
    """One query's ranked list beside its judgements. A grade that is NaN or below 0 means not judged."""

    grades: Floats
    """The grade at each rank."""
    judged: Floats
    """Every grade given for the query, retrieved or not."""
    level: float = 1
    """The least grade that counts as relevant."""
    beta: float = 1
    """For E, how many times more recall matters than precision."""

    @cached_property
    def hits(self) -> Mask:
        return self.grades >= self.level

    @cached_property
    def relevant(self) -> int:
        return int(np.count_nonzero(self.judged >= self.level))

    @cached_property
    def precisions(self) -> Floats:
        """The precision at the rank of each relevant result."""
        ranks = np.flatnonzero(self.hits) + 1.0
        return np.arange(1, len(ranks) + 1) / ranks

    def found(self, cut: int | None = None) -> int:
        return int(np.count_nonzero(self.hits[:cut]))

    def precision(self, cut: int | None = None) -> float:
        return _ratio(self.found(cut), len(self.grades) if cut is None else cut)

    def recall(self, cut: int | None = None) -> float:
        return _ratio(self.found(cut), self.relevant)

    def relative_precision(self, cut: int | None = None) -> float:
        return _ratio(self.found(cut), min(len(self.grades) if cut is None else cut, self.relevant))

    def f(self, cut: int | None = None, beta: float = 1) -> float:
        """`(1 + b^2) P R / (b^2 P + R)`."""
        precision, recall = self.precision(cut), self.recall(cut)
        return _ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)

    def e(self, cut: int | None = None) -> float:
        """Van Rijsbergen's E, which is 1 - F. Lower is better."""
        return 1 - self.f(cut, self.beta)

    def average_precision(self, cut: int | None = None) -> float:
        return _ratio(self.precisions[: self.found(cut)].sum(), self.relevant)

    def reciprocal_rank(self, cut: int | None = None) -> float:
        return float(self.precisions[0]) if self.found(cut) else 0.0

    def ndcg(self, cut: int | None = None) -> float:
        """Each grade is a gain, divided by `log2(rank + 1)`; their sum over that of the best order."""
        return _ratio(_discounted(self.grades[:cut]), ideal_gain(self.judged, cut))

    def unjudged(self, cut: int) -> float:
        return int(np.count_nonzero(~(self.grades[:cut] >= 0))) / cut

    def interpolated(self, recall: float) -> float:
        """The best precision once that share of the relevant results, to the nearest whole one, has been found."""
        return float(self.precisions[max(math.floor(recall * self.relevant + 0.5) - 1, 0) :].max(initial=0))

    def bpref(self) -> float:
        """How seldom a result judged irrelevant comes before a relevant one. Unjudged results count for nothing."""
        irrelevant = int(np.count_nonzero(self.judged >= 0)) - self.relevant
        before = np.minimum(np.cumsum(self.misses)[self.hits], self.relevant)
        return _ratio((1 - before / max(min(irrelevant, self.relevant), 1)).sum(), self.relevant)

    @property
    def misses(self) -> Mask:
        return (self.grades >= 0) & ~self.hits


def discounts(ranks: int) -> Floats:
    return np.asarray(1 / np.log2(np.arange(ranks) + 2.0))


def ideal_gain(judged: Floats, cut: int | None) -> float:
    return _discounted(np.sort(judged[judged > 0])[::-1][:cut])


def _discounted(grades: Floats) -> float:
    return float(np.fmax(grades, 0) @ discounts(len(grades)))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


Formula = Callable[[Retrieved], float]


def _logarithm(formula: Formula) -> Formula:
    return lambda it: math.log(max(formula(it), _LEAST_FOR_LOGARITHM))


def _at_recall(level: float) -> Formula:
    return lambda it: it.interpolated(level)


_WHOLE: dict[str, Formula] = {
    "num_ret": lambda it: len(it.grades),
    "num_rel": lambda it: it.relevant,
    "num_rel_ret": Retrieved.found,
    "num_nonrel_judged_ret": lambda it: int(it.misses.sum()),
    "map": Retrieved.average_precision,
    "gm_map": _logarithm(Retrieved.average_precision),
    "Rprec": lambda it: it.precision(it.relevant),
    "bpref": Retrieved.bpref,
    "gm_bpref": _logarithm(Retrieved.bpref),
    "recip_rank": Retrieved.reciprocal_rank,
    "ndcg": Retrieved.ndcg,
    "set_P": Retrieved.precision,
    "set_recall": Retrieved.recall,
    "set_relative_P": Retrieved.relative_precision,
    "set_map": lambda it: it.precision() * it.recall(),
    "set_F": Retrieved.f,
    "set_E": Retrieved.e,
    "11pt_avg": lambda it: sum(map(it.interpolated, RECALL_LEVELS)) / len(RECALL_LEVELS),
    **{f"iprec_at_recall_{level:.2f}": _at_recall(level) for level in RECALL_LEVELS},
}
_CUT: dict[str, tuple[Callable[[Retrieved, int], float], tuple[int, ...]]] = {
    "P": (Retrieved.precision, _CUTOFFS),
    "recall": (Retrieved.recall, _CUTOFFS),
    "ndcg_cut": (Retrieved.ndcg, _CUTOFFS),
    "map_cut": (Retrieved.average_precision, _CUTOFFS),
    "relative_P": (Retrieved.relative_precision, _CUTOFFS),
    "success": (lambda it, cut: float(it.found(cut) > 0), (1, 5, 10)),
    "unj": (Retrieved.unjudged, (5, 10, 20)),
    "recip_rank_cut": (Retrieved.reciprocal_rank, (5, 10)),
    "F": (Retrieved.f, (5, 10, 20)),
    "E": (Retrieved.e, (5, 10, 20)),
}
EVERY = (*_WHOLE, *(f"{family}_{cut}" for family, (_, cuts) in _CUT.items() for cut in cuts))


def cutoff(name: str) -> int | None:
    found = re.fullmatch(rf"(?:{'|'.join(_CUT)})_([1-9][0-9]{{0,8}})", name)
    return int(found[1]) if found else None


def formula(name: str) -> Formula:
    if name in _WHOLE:
        return _WHOLE[name]
    if (cut := cutoff(name)) is None:
        raise BadInput(f"{unknown('measure', name, EVERY)} Names are trec_eval's, such as ndcg_cut_10, P_5 and map.")
    at = _CUT[name.rpartition("_")[0]][0]
    return lambda it: at(it, cut)


def is_mean(name: str) -> bool:
    """Whether the overall value is the plain mean over the queries, and so has an interval and a paired test."""
    return not name.startswith(("num_", "gm_"))


def lower_is_better(name: str) -> bool:
    return name == "set_E" or name.startswith(("E_", "unj_"))


def overall(name: str, values: Sequence[float]) -> float:
    """Counts are summed. A geometric mean's value for one query is a logarithm, as in trec_eval."""
    if name.startswith("num_"):
        return sum(values)
    mean = math.fsum(values) / len(values)
    return mean if is_mean(name) else math.exp(mean)
