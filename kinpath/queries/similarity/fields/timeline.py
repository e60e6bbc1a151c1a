"""`timeline`: a record's episodes in order, compared by one of the metrics in `kinpath.queries.timelines`.

The field has no cell. A collection gains it by having episodes, and its column is where they are held.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import polars as pl

from kinpath.errors import BadInput
from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.similarity.fields.base import Column, Field, Schemes
from kinpath.queries.similarity.fields.concepts import ConceptsColumn, ConceptsField
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FieldValue, Reason
from kinpath.queries.timelines.alignment import align, in_words
from kinpath.queries.timelines.comparing import Comparer
from kinpath.queries.timelines.episodes import Reader, typed_timeline
from kinpath.queries.timelines.layout import TIMELINE, EpisodeLayout, slot_field
from kinpath.queries.timelines.packed import Packed, Timelines


class TimelineField(Field[Timelines]):
    type: Literal["timeline"] = "timeline"
    layout: EpisodeLayout

    @property
    def columns(self) -> tuple[str, ...]:
        return ()

    def cell(self, cells: Mapping[str, str]) -> None:
        return None

    def cells(self, table: pl.DataFrame) -> pl.Series:
        raise BadInput(f"To search the {TIMELINE}, give `text` and no `field`.")

    def typed(self, value: object) -> None:
        return None


@dataclass(frozen=True, eq=False)
class TimelineColumn(Column[TimelineField, Timelines]):
    whole: bool = True
    """False for the public, who see only an episode's category, dates, title and classifications."""

    @staticmethod
    def of(layout: EpisodeLayout, packed: Packed, schemes: Schemes) -> TimelineColumn:
        field = TimelineField(layout=layout, weight=layout.weight, diagnosis=False)
        packed = packed.in_slots(layout.slots)
        return TimelineColumn(TIMELINE, field, Timelines(packed), np.arange(len(packed), dtype=np.int32), schemes)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.field.layout, self.schemes, self.whole)

    @cached_property
    def slots(self) -> dict[str, ConceptsColumn]:
        """For each slot, the concepts that each record has in any of its episodes."""
        return {
            slot: ConceptsColumn(
                slot_field(slot), ConceptsField(scheme=id), self.values.sets[slot], self.codes, self.schemes
            )
            for slot, id in self.field.layout.schemes.items()
            if id in self.schemes
        }

    def rewritten(self, sources: Ints, packed: Packed) -> Self:
        """The column whose rows come from the rows `sources` of this one, where rows past the end are `packed`."""
        added = np.arange(len(packed), dtype=np.int32) + len(self.values.known)
        values = self.values.joined(Timelines(packed.in_slots(self.reader.slots)))
        return replace(self, values=values, codes=np.concatenate([self.codes, added])[sources])

    def frame(self, rows: Ints | None = None) -> pl.DataFrame:
        """The episodes of these records, or of all, in order, each with its record's `row`."""
        rows = np.arange(len(self.codes), dtype=np.int32) if rows is None else rows
        frames = [
            part.frame(part.places(codes)).with_columns(row=np.repeat(rows[held], part.sizes[codes]))
            for part, held, codes in self.values.split(self.codes[rows])
        ]
        return frames[0] if len(frames) == 1 else pl.concat(frames).sort("row", maintain_order=True)

    def with_typed(self, value: object) -> tuple[Self, int]:
        typed = replace(self, values=self.values.joined(Timelines(typed_timeline(value, self.reader))))
        vars(typed)["counts"] = np.append(self.counts, np.int32(0))
        return typed, len(self.values.known)

    def comparer(self, options: Options) -> Comparer:
        return Comparer(self.field.layout, self.schemes, options)

    def compare(self, query: int, options: Options) -> Floats:
        comparer = self.comparer(options)
        mine = comparer.query(self.values.one(query))
        found = [comparer.similarities(mine, part) for _, part in self.values.parts()]
        return found[0] if len(found) == 1 else np.concatenate(found)

    def comparable(self, similarity: Floats) -> Mask:
        return ~np.isnan(similarity)

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        mine, theirs = (self.values.one(it, nodes=True) for it in (query, code))
        steps = align(self.comparer(options), self.reader, mine, theirs)
        return Reason(in_words(steps), alignment=steps)

    def describe(self, code: int, cell: str | None) -> FieldValue:
        episodes = self.reader.episodes(self.values.one(code, nodes=True))
        return super().describe(code, " > ".join(episode.label for episode in episodes) or None)

    def groups(self) -> tuple[Ints, Ints]:
        raise self.refusal("be varied by")

    def equal_to(self, values: Sequence[object]) -> Mask:
        raise self.refusal("be filtered by equals")

    def below(self, concept: str) -> Mask:
        """The timelines with an episode under the concept, in any slot of the first scheme that has it."""
        naming = [it for it in self.slots.values() if it.scheme.resolve(concept).id] or [self.slots["category"]]
        found: Mask = np.any([it.below(concept) for it in naming if it.scheme is naming[0].scheme], axis=0)
        return found
