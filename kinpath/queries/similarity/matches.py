"""A match, and why it scored as it did. Explanations are worked out only for the matches that are asked about."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinpath.kernels import Ints
from kinpath.queries.later import Later
from kinpath.queries.records import Record, record_at
from kinpath.queries.similarity.reasons import Reason
from kinpath.queries.similarity.scoring import PRECISION, Part, Scoring
from kinpath.queries.timelines.layout import TIMELINE
from kinpath.queries.timelines.values import AlignmentStep

MOST_DUPLICATES_LISTED = 20


@dataclass(frozen=True, slots=True)
class FieldScore:
    field: str
    similarity: float | None
    """None if the two records were not compared on this field."""
    contribution: float
    """Its share of the score. A field that was not compared has one if the average stood in for it."""
    weight: float
    """Its share of the weight that the score is a mean over; 0 if it was dropped."""
    _reason: Later[Reason] = dataclasses.field(repr=False)

    @property
    def reason(self) -> Reason:
        return self._reason.get()


@dataclass(frozen=True, slots=True)
class _Details:
    record: Later[Record]
    coverage: float
    fields: tuple[FieldScore, ...]
    duplicates: tuple[Match, ...]
    duplicate_count: int


@dataclass(frozen=True, slots=True)
class Match:
    id: str
    score: float
    _details: Later[_Details] = dataclasses.field(repr=False)

    @property
    def record(self) -> Record:
        return self._details.get().record.get()

    @property
    def fields(self) -> tuple[FieldScore, ...]:
        """A score for each weighed field. Their contributions add up to the match's score."""
        return self._details.get().fields

    @property
    def alignment(self) -> tuple[AlignmentStep, ...]:
        """The query's timeline beside this record's, episode by episode. Empty if they were not compared."""
        return next((score.reason.alignment for score in self.fields if score.field == TIMELINE), ())

    @property
    def coverage(self) -> float:
        """The share of the weight, among the fields that the query has, that was truly compared."""
        return self._details.get().coverage

    @property
    def duplicates(self) -> tuple[Match, ...]:
        """The best of the near-duplicates that were folded under this match."""
        return self._details.get().duplicates

    @property
    def duplicate_count(self) -> int:
        return self._details.get().duplicate_count


_NOTHING_FOLDED = np.empty(0, np.int32)
_QUERY_LACKS = Later.of(Reason("Not compared: the query has no value."))
_MATCH_LACKS = Later.of(Reason("Not compared: this record has no value."))
_AVERAGED = Later.of(Reason("Not compared: this record has no value, so it counts as the collection's average."))
_SAYS_NOTHING = Later.of(Reason("Not compared: neither has it, which says nothing."))


def matches_at(scoring: Scoring, rows: Ints, folded: Mapping[int, Ints]) -> tuple[Match, ...]:
    ids, scores = scoring.collection.ids, np.minimum(np.rint(scoring.scores[rows] * PRECISION) / PRECISION, 1.0)
    return tuple(
        Match(ids[row], score, Later(_details, scoring, row, folded.get(row, _NOTHING_FOLDED)))
        for row, score in zip(rows.tolist(), scores.tolist(), strict=True)
    )


def _details(scoring: Scoring, row: int, duplicates: Ints) -> _Details:
    codes = [part.column.codes.item(row) for part in scoring.parts]
    counted = [part.counted.item(code) for part, code in zip(scoring.parts, codes, strict=True)]
    total = sum(part.weight for part, value in zip(scoring.parts, counted, strict=True) if not math.isnan(value))
    scores, compared = {}, 0.0
    for part, code, value in zip(scoring.parts, codes, counted, strict=True):
        name, share = part.column.name, part.weight / total
        if math.isnan(value):
            scores[name] = FieldScore(
                name, None, 0.0, 0.0, _SAYS_NOTHING if part.column.values.known[code] else _MATCH_LACKS
            )
        elif math.isnan(part.similarity.item(code)):
            scores[name] = FieldScore(name, None, share * value, share, _AVERAGED)
        else:
            compared += part.weight
            similarity = min(round(value, 12), 1.0)
            scores[name] = FieldScore(name, similarity, share * value, share, Later(_reason, scoring, part, code))
    return _Details(
        Later(record_at, scoring.collection, row),
        compared / sum(part.weight for part in scoring.parts),
        tuple(scores.get(name) or FieldScore(name, None, 0.0, 0.0, _QUERY_LACKS) for name in scoring.weights),
        matches_at(scoring, duplicates[:MOST_DUPLICATES_LISTED], {}) if len(duplicates) else (),
        len(duplicates),
    )


def _reason(scoring: Scoring, part: Part, code: int) -> Reason:
    return part.column.reason(part.query, code, scoring.query_cells.get()[part.column.name] or "", scoring.options)
