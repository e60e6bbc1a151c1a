"""Closing the gap from above: always work on the numbers of steps whose bound is highest.

A span of step counts tunes its prices, sheds the actions that cannot help, and is searched in passes that each aim
lower than the last. Every finished pass lowers the bound to its aim. When a pass costs more than tuning would, the
span is halved and tuned again, since fewer counts allow tighter prices.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from kinpath.kernels import Floats
from kinpath.queries.pathways.solver.arrays import TO_BEAT, Best, Model, Search
from kinpath.queries.pathways.solver.branching import Tree, descend, empty_memory, plant, restart
from kinpath.queries.pathways.solver.detours import plan_detours
from kinpath.queries.pathways.solver.prices import LOWEST, STRIDE, Prices, free_prices, price_rows
from kinpath.queries.pathways.solver.problem import Indices, Problem, Steps
from kinpath.queries.pathways.solver.sets import SetSearch
from kinpath.queries.pathways.solver.walks import LEAST_TOLL, best_through, empty_walks, fill_walks, tune

_TABLE_CELLS = 1_500_000
_KEPT_CELLS = 30_000
_SHORTLIST, _MANY_ACTIONS = 220, 700
_EXACT_MOVES = 12_000_000
_QUOTA = 5_000_000
_ROUNDS = 30
_ROUGH_STRIDE, _FINE_STRIDE = 0.3, 0.03
"""Tuning ends at these strides: for a span that can still be halved, and for a single count."""


@dataclass(eq=False)
class _Span:
    fewest: int
    most: int
    actions: Indices
    promise: Floats
    """For each of `actions`, a bound on the pathways that take it."""
    prices: Prices
    rounds: int = 0
    drop: float = 0.0
    """How far below the bound the next pass aims."""
    effort: int = 0
    """The work of the last pass."""
    patience: float = 0
    """How much more work the passes may take before the prices are improved."""
    tree: Tree | None = None


class PathSearch:
    def __init__(self, problem: Problem, model: Model, nearest: Floats, sets: SetSearch, best: Best) -> None:
        self.problem, self.model, self.nearest, self.sets, self.best = problem, model, nearest, sets, best
        falling = -np.sort(-sets.gain)[: problem.max_steps]
        limits = sets.relaxed - np.maximum(sets.gain, 0).sum()
        self.bounds = np.concatenate([[-math.inf], limits + np.cumsum(falling)])
        self.hint: Steps = ()
        """The latest best walk, which is often close to a good pathway."""

    @property
    def bound(self) -> float:
        return float(self.bounds.max())

    def run(self) -> Search:
        counts = np.flatnonzero(self.bounds >= self.best.marks[TO_BEAT])
        if not len(counts) or counts[-1] * self.problem.size > _TABLE_CELLS:
            return
        self.ahead, self.behind = (empty_walks(counts[-1], self.nearest) for _ in range(2))
        self.detours = plan_detours(self.problem)
        self.memory, self.passes = empty_memory(self.problem.size, 4096), 0
        spans = [self._whole(int(counts[0]), int(counts[-1]))]
        while self.bound >= self.best.marks[TO_BEAT]:
            highest = int(self.bounds.argmax())
            span = next(span for span in spans if span.fewest <= highest <= span.most)
            self._narrow(span)
            settled = span.prices.progress[STRIDE] < _FINE_STRIDE or span.rounds >= 300
            final = settled and span.fewest == span.most
            if span.patience > 0 or final:
                yield from self._search(span, may_give_up=not final)
            elif span.fewest == span.most or (span.prices.progress[STRIDE] > _ROUGH_STRIDE and span.rounds < 90):
                yield from self._tune(span)
            else:
                middle = (span.fewest + span.most) // 2
                spans.remove(span)
                spans += [_half(span, span.fewest, middle), _half(span, middle + 1, span.most)]
            if span.most * self.problem.size > _KEPT_CELLS:
                for other in spans:
                    other.tree = other.tree if other is span else None

    def _whole(self, fewest: int, most: int) -> _Span:
        steps, rows = int(self.best.size[0]) or most, len(self.model.most)
        prices = free_prices(self.problem, steps, np.r_[2 * self.model.reach / steps, np.ones(self.problem.size)])
        prices.trial[:rows] = 0.5 * self.sets.prices[:rows]
        prices.trial[rows] = 0.35 * max(self.best.marks[TO_BEAT], 0) / (self.model.reach or 1)
        actions = self.sets.hopeful()
        prices.progress[STRIDE] = 0.7
        return _Span(fewest, most, actions, self.sets.relaxed + np.minimum(self.sets.gain[actions], 0), prices)

    def _narrow(self, span: _Span) -> None:
        to_beat = self.best.marks[TO_BEAT]
        counts = span.fewest + np.flatnonzero(self.bounds[span.fewest : span.most + 1] >= to_beat)
        span.fewest, span.most = int(counts[0]), int(counts[-1])
        hopeful = span.promise >= to_beat
        span.actions, span.promise = span.actions[hopeful], span.promise[hopeful]

    def _ranked(self, span: _Span) -> Indices:
        price_rows(self.model, span.actions, span.prices.trial, self.ahead.gain)
        return span.actions[np.argsort(-self.ahead.gain[span.actions], kind="stable")]

    def _roughen(self, span: _Span) -> None:
        """Give the least promising of very many actions a rough bound, so that no turn takes long."""
        self.ahead.rough[:] = False
        self.ahead.rough[self._ranked(span)[_EXACT_MOVES // max(len(span.actions), 1) :]] = True
        self.behind.rough[:] = self.ahead.rough

    def _tune(self, span: _Span) -> Search:
        """Among many actions, prices are tuned on a shortlist, and only then give a bound for all of them."""
        model, prices, to_beat = self.model, span.prices, self.best.marks[TO_BEAT]
        actions, bounds, counts = span.actions, self.bounds, slice(span.fewest, span.most + 1)
        if shortened := len(actions) > _MANY_ACTIONS:
            actions, bounds = np.sort(self._ranked(span)[:_SHORTLIST]), bounds.copy()
            prices.progress[LOWEST] = math.inf if prices.progress[LOWEST] > 0 else 0
        self.ahead.rough[:] = False
        effort = 0
        for _ in range(_ROUNDS // (batch := _ROUNDS if len(actions) * span.most < 3000 else 3)):
            work = tune(model, actions, prices, self.ahead, bounds, span.fewest, span.most, to_beat, batch)
            effort += work
            yield work + 30_000
        span.rounds, span.tree, span.patience = span.rounds + _ROUNDS, None, 3 * (effort + 500_000)
        self.hint = tuple(self.ahead.walk[: span.fewest + int(bounds[counts].argmax())].tolist())
        if self.bounds[counts].max() < to_beat:
            return
        self._roughen(span)
        span.patience *= not self.ahead.rough.any()
        limits, work = fill_walks(model, span.actions, prices.best, self.ahead, span.most, False)
        if shortened:
            toll = max(prices.best[len(model.most)], LEAST_TOLL)
            opening = self.ahead.best[span.fewest - 1 : span.most, span.actions] - toll * model.first[span.actions]
            self.bounds[counts] = np.minimum(self.bounds[counts], limits + opening.max(axis=1))
            yield work
        work += fill_walks(model, span.actions, prices.best, self.behind, span.most, True)[1]
        through = np.empty(len(span.actions))
        best_through(span.actions, self.ahead, self.behind, span.fewest, span.most, through)
        span.promise = limits + through
        yield work

    def _search(self, span: _Span, *, may_give_up: bool) -> Search:
        marks, bound = self.best.marks, self.bound
        gap = bound - marks[TO_BEAT]
        span.drop = span.drop or max(min(gap / 2, 0.05 * bound / span.most), 1e-6)
        aim = bound - span.drop if span.drop < 0.8 * gap else -math.inf
        if span.tree is None:
            self._roughen(span)
            span.tree = yield from plant(
                self.model, self.detours, span.actions, span.prices.best, self.ahead, span.most
            )
        tree, effort = span.tree, 0
        for steps in range(span.fewest, span.most + 1):
            self.passes += 1
            restart(tree, self.passes)
            if self.bounds[steps] < max(aim, marks[TO_BEAT]):
                continue
            while tree.depth[0] >= 0:
                effort += (work := descend(self.model, tree, self.memory, self.best, steps, aim, _QUOTA))
                if tree.depth[0] < 0:
                    break
                yield work
                if may_give_up and effort > 10 * (span.effort + span.patience):
                    span.tree, span.patience, span.drop = None, 0, min(span.drop, gap) / 2
                    return
                if (slots := 1 << min((effort >> 8).bit_length(), 21)) > len(self.memory.names):
                    self.memory = empty_memory(self.problem.size, slots)
            self.bounds[steps] = min(self.bounds[steps], aim)
        growth = effort / max(span.effort, 1)
        span.drop *= 2 if effort < 30_000 else min(2, max(0.5, math.log(5) / math.log(max(growth, 1.1))))
        span.effort, span.patience = effort, span.patience - 4 * effort
        yield min(effort, _QUOTA) + 30_000


def _half(span: _Span, fewest: int, most: int) -> _Span:
    prices = Prices(*(array.copy() for array in span.prices))
    prices.trial[:] = prices.best
    prices.progress[:] = (math.inf if prices.progress[LOWEST] > 0 else 0), max(prices.progress[STRIDE], 0.6), 0
    return replace(span, fewest=fewest, most=most, prices=prices, rounds=0, effort=0, patience=0, tree=None)
