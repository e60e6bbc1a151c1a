"""Why an action is put to someone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from kinpath.errors import BadInput
from kinpath.kernels import Floats
from kinpath.queries.collection import Collection
from kinpath.queries.pathways.actions import Catalogue
from kinpath.queries.pathways.brief import Client
from kinpath.queries.pathways.evidence import evidence_of
from kinpath.queries.pathways.relevance import Outlook, Relevance
from kinpath.queries.pathways.results import Driver, NextStep, OutcomeCount, StepReason
from kinpath.queries.pathways.solver.request import choice
from kinpath.queries.snapshot import Snapshot
from kinpath.settings import Settings
from kinpath.words import caseless

ENOUGH = 5
"""With fewer people than this behind it, a figure is called too little evidence."""
LEAST_EFFECT = 0.05
_MOST_DRIVERS, _MOST_EXAMPLES, _MOST_OUTCOMES = 3, 3, 4


@dataclass(frozen=True, eq=False)
class Case:
    """One client against one reader's evidence."""

    collection: Collection
    catalogue: Catalogue
    outlook: Outlook
    method: Relevance

    @staticmethod
    def of(snapshot: Snapshot, name: str, client: Client, settings: Settings) -> Case:
        collection, evidence = snapshot.collection(name), evidence_of(snapshot, name)
        if client.to is not None and client.diagnosis is not None:
            raise BadInput("Give either `to`, a record's id, or `diagnosis`, some field values; not both.")
        if not evidence.ids:
            raise BadInput(f"The collection {name!r} has no past pathways to learn from. Import its steps first.")
        settings.enforce("max_actions", len(evidence.ids), f"The number of actions in {name!r}")
        if client.to is None:
            person = evidence.diagnosis.of_typed({} if client.diagnosis is None else client.diagnosis)
        else:
            person = evidence.diagnosis.of_record(collection.row(str(client.to)))
        if client.done is None and person.row is not None:
            done = evidence.steps.filter(person=person.row)["action"].to_list()
        else:
            done = [evidence.position(action) for action in listed("done", client.done or ())]
        outcomes = listed("outcomes", client.outcomes) or (evidence.good() if client.good_only else ())
        method = choice(Relevance, client.relevance) if client.relevance else evidence.default_relevance(outcomes)
        return Case(collection, Catalogue(evidence, snapshot.schemes), evidence.outlook(person, done, outcomes), method)

    @property
    def last_done(self) -> int | None:
        return self.outlook.done[-1] if self.outlook.done else None

    @cached_property
    def relevance(self) -> Floats:
        return self.outlook.relevance(self.method)

    def caveat(self, *more: str) -> str:
        """Its first sentence is for the client, and the rest for the adviser."""
        person, said = (
            self.outlook.person,
            ["This shows what similar people did, which is an association and not a promise.", *more],
        )
        if not (person.values.get() or self.outlook.done):
            said.append("Nothing is known of this client, so it is what people did in general.")
        if person.unused:
            said.append(f"Not part of the diagnosis, and so not used: {', '.join(person.unused)}.")
        if person.unheard:
            said.append(f"Nobody on file has {', '.join(person.unheard)}: check the spelling.")
        return " ".join(said)

    def next_steps(self, first: int) -> tuple[NextStep, ...]:
        """The likeliest next steps among those that may be recommended, and whose prerequisites are done."""
        evidence, chances = self.catalogue.evidence, self.outlook.next_chances
        waiting = {b for a, b in evidence.prerequisites if self.outlook.undone[a]}
        best = (it for it in np.argsort(-chances, kind="stable").tolist() if chances[it] and it not in waiting)
        return tuple(
            NextStep(
                action=self.catalogue[it],
                chance=float(chances[it]),
                reason=self.reason(it, self.last_done),
                caveat=self.caveat(),
            )
            for it in [it for it in best if "evidence_only" not in evidence.cells[it]][:first]
        )

    def drivers(self, actions: Sequence[int]) -> tuple[Driver, ...]:
        """The fields that raised these actions most."""
        values, effects = self.outlook.person.values.get(), self._pulls[:, list(actions)].mean(axis=1)
        found = [
            Driver(field, self.outlook.diagnosis.shown(field, values.get(field)), round(float(effect), 4))
            for field, effect in zip(self.outlook.diagnosis.columns, effects, strict=True)
            if effect >= LEAST_EFFECT
        ]
        return tuple(sorted(found, key=lambda driver: -driver.effect))

    def wait(self, earlier: int, later: int) -> float | None:
        waits = self.outlook.past.waits(earlier, later, self.outlook.person.row)
        return float(np.median(waits)) if len(waits) else None

    def reason(self, action: int, after: int | None) -> StepReason:
        outlook, described = self.outlook, self.catalogue[action]
        takers, alike, of = int(outlook.takers[action]), int(outlook.similar_takers[action]), len(outlook.similar)
        drivers = self.drivers([action])[:_MOST_DRIVERS] if takers >= ENOUGH else ()
        moves = np.zeros(len(outlook.takers)) if after is None else outlook.followed[after]
        times, possible, outcomes = int(moves[action]), int(moves.sum()), self._outcomes(action)
        said = [f"{alike:,} of {of:,} {'similar ' * (of < len(outlook.others))}people took it."]
        if takers < ENOUGH:
            said = [f"Too little evidence: {takers} {'person' if takers == 1 else 'people'} took it."]
        if drivers:
            said.append(f"Raised by {', '.join(f'{it.field} ({it.value})' for it in drivers)}.")
        if after is not None and possible >= ENOUGH:
            label = self.catalogue[after].label
            often = f"It came next after {label} {times:,} of {possible:,} times."
            said.append(often if times else f"Nobody took it straight after {label}.")
        if described.typical_days and described.typical_days >= 1:
            said.append(f"It typically took {described.typical_days:,.0f} day{'s' * (described.typical_days >= 1.5)}.")
        if (known := sum(it.count for it in outcomes)) >= ENOUGH:
            shares = zip(outcomes[:_MOST_OUTCOMES], percentages([it.count for it in outcomes]), strict=False)
            said.append(f"Outcomes, of {known:,}: {', '.join(f'{it.outcome} {share}%' for it, share in shares)}.")
        elif known:
            said.append("Too little evidence on outcomes.")
        return StepReason(
            text=" ".join(said),
            enough_evidence=takers >= ENOUGH,
            drivers=drivers,
            similar_people=of,
            similar_takers=alike,
            examples=self._examples(action),
            takers=takers,
            after=None if after is None else self.catalogue[after].id,
            times_followed=times,
            times_possible=possible,
            typical_wait_days=self.wait(after, action) if after is not None and times else None,
            typical_days=described.typical_days,
            outcomes=outcomes,
        )

    @cached_property
    def _pulls(self) -> Floats:
        return self.outlook.pulls(self.method)

    def _examples(self, action: int) -> tuple[str, ...]:
        past, similar = self.outlook.past, self.outlook.similar
        entries, places = past.entries(similar)
        rows = similar[places[past.members[entries] == action]]
        rows = rows[~np.isin(rows, self.collection.left_out_rows)][:_MOST_EXAMPLES]
        return tuple(self.collection.ids[row] for row in rows.tolist())

    def _outcomes(self, action: int) -> tuple[OutcomeCount, ...]:
        """Over everyone else who took it, even when only good pathways are learned from, so that none is flattered."""
        evidence = self.catalogue.evidence
        counts = Counter(evidence.outcome_counts.get(action, {}))
        counts.subtract(self._own_outcomes.get(action, {}))
        good = set(map(caseless, evidence.layout.good_outcomes))
        ranked = sorted((+counts).items(), key=lambda item: (-item[1], item[0]))
        return tuple(OutcomeCount(outcome, count, caseless(outcome) in good) for outcome, count in ranked)

    @cached_property
    def _own_outcomes(self) -> dict[int, dict[str, int]]:
        row = self.outlook.person.row
        return {} if row is None else self.catalogue.evidence.outcomes_by_action(pl.col("person") == row)


def percentages(counts: Sequence[int]) -> list[int]:
    """Whole numbers that add up to 100. Those with the largest remainders are rounded up."""
    whole, remainders = np.divmod(np.multiply(counts, 100), sum(counts))
    whole[np.argsort(-remainders, kind="stable")[: 100 - whole.sum()]] += 1
    return list(map(int, whole))


def listed(name: str, values: Sequence[str]) -> Sequence[str]:
    if isinstance(values, str):
        raise BadInput(f"`{name}` must be a list, such as [{values!r}].")
    return values
