"""How close two concepts are, and the walk that shows why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.kernels import Floats, Ints
from kinpath.taxonomies import ancestry
from kinpath.taxonomies.adjacency import ints
from kinpath.taxonomies.model import Concept, Costs, Link, SchemeContent
from kinpath.taxonomies.scheme import Scheme
from kinpath.taxonomies.steps import MOST_HOPS, WHOLE, Network, Relation, network_for
from kinpath.taxonomies.traversal import Step, Traversal, remaining

_INHERITED = Costs()
_IS_A = Costs(shared_child=0, density=False)


class Measure(StrEnum):
    """Every measure lies in [0, 1] and gives a concept 1 against itself."""

    TRAVERSAL = "traversal"
    """`max(0, 1 - cost of the cheapest walk)`."""
    IS_A = "is_a"
    """`TRAVERSAL` for schemes whose links mean "is a kind of": big branches are dear to cross, shared children free."""
    HOPS = "hops"
    """`1 / (1 + fewest steps)`, over the walks that `TRAVERSAL` allows but at any cost."""
    WU_PALMER = "wu_palmer"
    LEACOCK_CHODOROW = "leacock_chodorow"
    LIN = "lin"
    JIANG_CONRATH = "jiang_conrath"

    @property
    def uses_costs(self) -> bool:
        return self in (Measure.TRAVERSAL, Measure.IS_A)

    @property
    def needs_usage(self) -> bool:
        return self in (Measure.LIN, Measure.JIANG_CONRATH)


@dataclass(frozen=True)
class WalkStep:
    """One step, between concepts named by id. Its `cost` includes that of a turn at a shared child."""

    relation: Relation
    source: str
    source_label: str
    target: str
    target_label: str
    source_scheme: str
    target_scheme: str
    cost: float


@dataclass(frozen=True)
class Closeness:
    """The walk is empty from a concept to itself, and when the value is 0."""

    value: float
    walk: tuple[WalkStep, ...] = ()


@dataclass(frozen=True)
class Neighbour:
    position: int
    id: str
    label: str
    closeness: float


class Walker:
    """Closeness within one scheme by one measure. Concepts are given by position. It is cheap to make one per request.

    `costs` overrides the scheme's own. `schemes` are those that the caller may see: when mappings are walked, the walk
    passes through no others. `usage` is the number of records at or under each concept (`Scheme.totals`), out of
    `records`, which defaults to the sum over the top concepts.
    """

    def __init__(
        self,
        scheme: Scheme,
        *,
        costs: Costs | None = None,
        measure: Measure = Measure.TRAVERSAL,
        usage: Ints | None = None,
        records: int | None = None,
        schemes: Mapping[str, Scheme] = frozendict(),
    ) -> None:
        try:
            self.measure = Measure(measure)
        except ValueError:
            raise BadInput(unknown("measure", measure, map(str, Measure))) from None
        self.scheme = scheme
        self._costs = costs or _INHERITED
        self._schemes = {**schemes, scheme.id: scheme}
        self._searches = self.measure.uses_costs or self.measure is Measure.HOPS
        self._information = self._information_from(usage, records) if self.measure.needs_usage else None

    def table(self, sources: Ints) -> Floats:
        """The closeness from each of `sources` (rows) to every concept (columns). A source of -1 gets zeros."""
        sources = ints(sources)
        if sources.max(initial=-1) >= len(self.scheme):
            raise IndexError(f"The scheme {self.scheme.id!r} has no position {sources.max()}.")
        if self._searches:
            return np.ascontiguousarray(self._scaled(remaining(self._network, sources)[:, : len(self.scheme)]))
        table = np.zeros((len(sources), len(self.scheme)))
        for row in np.flatnonzero(sources >= 0):
            table[row] = self._from(sources[row]).values
        return table

    def between(
        self, source: int, target: int, *, language: str | None = None, target_scheme: str | None = None
    ) -> Closeness:
        """From one concept to another, which may be in a `target_scheme` that mappings lead to."""
        return self.walks(source, [target], language=language, target_scheme=target_scheme)[0]

    def walks(
        self, source: int, targets: Iterable[int], *, language: str | None = None, target_scheme: str | None = None
    ) -> list[Closeness]:
        """`between` for each of `targets`, from one search."""
        if (id := target_scheme or self.scheme.id) not in self._schemes:
            raise NotFound(unknown("scheme", id, self._schemes))
        positions = [_checked(self._schemes[id], target) for target in targets]
        search = self._from(source)
        starts = self._network.starts if self._searches else {self.scheme.id: 0}
        if id not in starts:
            return [Closeness(0.0)] * len(positions)
        concepts = [starts[id] + position for position in positions]
        return [
            Closeness(value, tuple(self._described(step, language) for step in search.steps(concept)))
            for concept, value in zip(concepts, self._scaled(search.values[concepts]).tolist(), strict=True)
        ]

    def neighbours(self, source: int, first: int = 20, *, language: str | None = None) -> list[Neighbour]:
        """The other concepts in use with a closeness above 0, closest first, with ties by id."""
        values = self.table(ints([_checked(self.scheme, source)]))[0]
        values[source] = 0
        near = np.flatnonzero((values > 0) & ~self.scheme.deprecated)
        ranked = near[np.argsort(-values[near], kind="stable")[: max(first, 0)]].tolist()
        return [Neighbour(it, self.scheme.ids[it], self.scheme.label(it, language), float(values[it])) for it in ranked]

    @cached_property
    def _network(self) -> Network:
        if self.measure is Measure.IS_A:
            return network_for(self.scheme, self._costs.over(_IS_A), self._schemes, count_hops=False, breadth=True)
        return network_for(self.scheme, self._costs, self._schemes, count_hops=self.measure is Measure.HOPS)

    @cached_property
    def _formula(self) -> ancestry.Formula:
        if self._information is not None:
            return (ancestry.lin if self.measure is Measure.LIN else ancestry.jiang_conrath)(self._information)
        return (ancestry.wu_palmer if self.measure is Measure.WU_PALMER else ancestry.leacock_chodorow)(self.scheme)

    def _information_from(self, usage: Ints | None, records: int | None) -> Floats:
        if usage is None:
            raise BadInput(
                f"The measure {self.measure.value!r} depends on how often each concept is used. "
                f"Name a collection that uses the scheme {self.scheme.id!r}, or choose another measure."
            )
        if len(usage) != len(self.scheme):
            raise ValueError(f"The usage has {len(usage)} counts for {len(self.scheme)} concepts.")
        records = int(usage[self.scheme.roots].sum()) if records is None else records
        return ancestry.information_content(self.scheme, usage, max(records, int(usage.max(initial=0))))

    def _from(self, source: int) -> Traversal | ancestry.Ancestry:
        source = _checked(self.scheme, source)
        if self._searches:
            return Traversal(self._network, source, unit=1 if self.measure is Measure.HOPS else WHOLE)
        return ancestry.Ancestry(self.scheme, source, self._formula, self._information)

    def _scaled(self, values: Floats) -> Floats:
        if self.measure is Measure.HOPS:
            return np.where(values > 0, 1 / (1 + (1 - values) * MOST_HOPS), 0)
        return values

    def _described(self, step: Step, language: str | None) -> WalkStep:
        (from_scheme, source), (to_scheme, target) = self._located(step.source), self._located(step.target)
        return WalkStep(
            step.relation,
            from_scheme.ids[source],
            from_scheme.label(source, language),
            to_scheme.ids[target],
            to_scheme.label(target, language),
            from_scheme.id,
            to_scheme.id,
            step.cost,
        )

    def _located(self, concept: int) -> tuple[Scheme, int]:
        if concept < len(self.scheme):
            return self.scheme, concept
        id, position = self._network.locate(concept)
        return self._schemes[id], position


def _checked(scheme: Scheme, position: int) -> int:
    if not 0 <= position < len(scheme):
        raise IndexError(f"The scheme {scheme.id!r} has no position {position}.")
    return int(position)


def warm_up() -> None:
    """Compile the kernels for schemes and closeness, or load them from disk, so that no request waits for that."""
    content = SchemeContent("warm-up", concepts=(Concept("a"), Concept("b")), broader=(Link("b", "a"),))
    scheme = Scheme(content.rows())
    scheme.totals(ints([0, 1]), ints([1]), ints([1]))
    Walker(scheme).table(ints([0]))
