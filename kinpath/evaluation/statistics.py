"""Student's t for means and their differences: intervals, tests, power and sample sizes."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
lazy from scipy import stats
lazy from scipy.special import stdtr, stdtrit

if TYPE_CHECKING:
    from kinpath.kernels import Floats, Ints

ALPHA = 0.05
WANTED_POWER = 0.8
_MOST_NEEDED = 10**9
_NOISE = 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    """The standard error."""
    freedom: float
    """The degrees of freedom; 0 if there is too little to estimate the error from."""

    @property
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        if not self.freedom:
            return None, None
        margin = float(stdtrit(self.freedom, 1 - ALPHA / 2)) * self.error
        return self.value - margin, self.value + margin

    @property
    def t(self) -> float | None:
        return self.value / self.error if self.freedom and self.error > _NOISE else None

    @property
    def p_value(self) -> float | None:
        """Two-sided. With no spread there is no test, unless there is no difference either."""
        if self.t is None:
            return 1.0 if self.freedom and abs(self.value) <= _NOISE else None
        return float(2 * stdtr(self.freedom, -abs(self.t)))


@dataclass(frozen=True, kw_only=True)
class Difference:
    """A figure is None where there are too few cases, or too little spread, to work it out."""

    measure: str
    before: float
    after: float
    difference: float
    low: float | None
    high: float | None
    """With `low`, the 95% confidence interval of the difference."""
    p_value: float | None
    effect_size: float | None
    power: float | None
    """The chance that a test of this size finds an effect as large as the one seen."""
    needed: int | None
    """How many cases would give a power of 0.8."""

    @property
    def relative(self) -> float | None:
        return self.difference / abs(self.before) if self.before else None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA


def mean_of(values: Floats, groups: Ints | None = None) -> Estimate:
    """The mean. Values in one of `groups` are not independent, so the error is the cluster-robust one."""
    mean = float(values.mean())
    residuals = values - mean
    if groups is not None:
        residuals = np.bincount(np.unique(groups, return_inverse=True)[1], residuals).astype(np.float64)
    if (count := len(residuals)) < 2:
        return Estimate(mean, 0.0, 0)
    return Estimate(mean, math.sqrt(count / (count - 1) * float(residuals @ residuals)) / len(values), count - 1)


def power(shift: float, freedom: float) -> float:
    """Of a two-sided t-test whose statistic has the noncentrality `shift`."""
    critical = stats.t.isf(ALPHA / 2, freedom)
    shift = min(abs(shift), 100)  # the power is 1 long before SciPy's series stop converging
    return min(float(np.nansum(stats.nct.sf(critical, freedom, [shift, -shift]))), 1.0)


def least_size(power_at: Callable[[int], float]) -> int | None:
    size = 2 + bisect_left(range(2, _MOST_NEEDED), WANTED_POWER, key=power_at)
    return size if size < _MOST_NEEDED else None


def tested(
    measure: str, before: float, change: Estimate, effect_size: float | None, needed: Callable[[float], int | None]
) -> Difference:
    """`needed` gives the sample size from the t statistic."""
    (low, high), t = change.interval, change.t
    return Difference(
        measure=measure,
        before=before,
        after=before + change.value,
        difference=change.value,
        low=low,
        high=high,
        p_value=change.p_value,
        effect_size=effect_size,
        power=None if t is None else power(t, change.freedom),
        needed=None if t is None else needed(t),
    )


def cases_needed(t: float, units: int, cases: int) -> int | None:
    """For a power of 0.8, when `cases` in `units` independent groups gave the statistic `t`."""
    size = least_size(lambda size: power(t * math.sqrt(size / units), size - 1))
    return size and math.ceil(size * cases / units)


def paired(measure: str, before: Floats, after: Floats, groups: Ints | None = None) -> Difference:
    """The paired t-test. The effect size is Cohen's d_z: the mean difference over the differences' deviation."""
    changes = after - before
    change = mean_of(changes, groups)
    effect = None if change.t is None else change.value / float(changes.std(ddof=1))
    units = int(change.freedom) + 1
    return tested(measure, float(before.mean()), change, effect, lambda t: cases_needed(t, units, len(changes)))


def unpaired(measure: str, control: Floats, treated: Floats) -> Difference:
    """Welch's t-test. The effect size is Hedges' g, and `needed` is for each group."""
    one, other = mean_of(control), mean_of(treated)
    error, freedom, effect = math.hypot(one.error, other.error), 0.0, None
    if one.freedom and other.freedom:
        freedom = one.freedom + other.freedom
        if error > _NOISE:
            pooled = math.sqrt((one.freedom * control.var(ddof=1) + other.freedom * treated.var(ddof=1)) / freedom)
            effect = (other.value - one.value) / pooled * (1 - 3 / (4 * freedom - 1))
            freedom = error**4 / (one.error**4 / one.freedom + other.error**4 / other.freedom)
    change = Estimate(other.value - one.value, error, freedom)
    return tested(measure, one.value, change, effect, lambda _: size_of_each_group(effect or 0))


def size_of_each_group(effect_size: float) -> int | None:
    """For a t-test of two equal groups to find `effect_size` four times in five."""
    return least_size(lambda size: power(effect_size * math.sqrt(size / 2), 2 * size - 2))
