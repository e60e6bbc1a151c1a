"""What the field types whose values are sets of terms have in common."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import polars as pl

from kinpath.kernels import Floats, Ints, Mask, kernel
from kinpath.queries.similarity.fields.base import CellOf, Column, Field
from kinpath.queries.similarity.fields.values import TermSets
from kinpath.queries.similarity.options import Options, Tuning
from kinpath.queries.similarity.reasons import FacetValue, FieldValue, Pair, Reason, Term
from kinpath.words import caseless

EVEN = 0.5
_QUERY_SHARES = (0.25, EVEN, 0.75, 0.9)
_JSON_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})*"'
_JSON_LIST = rf"^\[\s*{_JSON_TEXT}(?:\s*,\s*{_JSON_TEXT})*\s*\]$"


class TermField(Field[TermSets]):
    def pieces(self, cells: pl.Series) -> pl.Series:
        """For each cell, the list of the parts that each stand for a term."""
        raise NotImplementedError

    def term(self, piece: str) -> str | None:
        """The form in which pieces that mean the same are equal; None for one that means nothing."""
        return caseless(piece)

    def spellings(self, cell: str) -> dict[str, str]:
        """Each term of one cell, as it is first written there."""
        spellings: dict[str, str] = {}
        for piece in self.pieces(pl.Series([cell.strip()]))[0]:
            if term := self.term(piece):
                spellings.setdefault(term, piece.strip())
        return spellings

    def _read(self, cells: pl.Series) -> TermSets:
        return TermSets.of(self.pieces(cells), self.term)


class ListField(TermField):
    """A cell holds several values: between separators, or as a JSON list, which is how nested files give them."""

    separator: str = ""
    rarity: bool = False

    def typed(self, value: object) -> str | None:
        if isinstance(value, list | tuple):
            return json.dumps([str(item) for item in value], ensure_ascii=False) if value else None
        return super().typed(value)

    def pieces(self, cells: pl.Series) -> pl.Series:
        cell = pl.col("cell")
        listed = pl.when(cell.str.contains(_JSON_LIST)).then(cell).str.json_decode(pl.List(pl.String))
        split = cell.str.split(self.separator) if self.separator else pl.concat_list(cell)
        return cells.to_frame("cell").select(pl.coalesce(listed, split)).to_series()

    @cached_property
    def placeholders(self) -> frozenset[str]:
        return frozenset(["", *map(caseless, self.missing_values)])


class TermColumn[Kind: TermField](Column[Kind, TermSets]):
    @cached_property
    def usage(self) -> Ints:
        """How many records have each term."""
        return self.term_counts(self.counts)

    def term_counts(self, counts: Ints) -> Ints:
        return _count_terms(self.values.offsets, self.values.members, counts, len(self.values.vocabulary))

    def groups(self) -> tuple[Ints, Ints]:
        return self.values.offsets, self.values.members

    def equal_to(self, values: Sequence[object]) -> Mask:
        """The codes that have every term of any one of `values`."""
        found = np.zeros_like(self.values.known)
        for value in values:
            column, code = self.with_typed(value)
            terms = column.values.terms(code)
            found |= column.overlap(terms, np.ones(len(terms)))[:code] >= max(len(terms), 1)
        return found

    def overlap(self, terms: Ints, weights: Floats, repeats: bool = False) -> Floats:
        """For each code, the sum of the `weights` of the `terms` that it has (times their `repeats` there)."""
        sets = self.values
        dense = np.zeros(len(sets.vocabulary))
        dense[terms] = weights
        return _overlap(sets.owners, sets.members, sets.repeats, repeats, dense, len(sets.known))

    def written(self, terms: Iterable[int], code: int, cell: str) -> list[Term]:
        """The `terms`, which belong to `code`, as `cell` spells them."""
        spellings = self.field.spellings(cell)
        return [Term(spellings[self.values.vocabulary[int(term)]]) for term in terms]

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        shared = np.intersect1d(self.values.terms(query), self.values.terms(code))
        written = zip(self.written(shared, query, query_cell), self.usage[shared].tolist(), strict=True)
        pairs = sorted((Pair(term, term, 1.0, records) for term, records in written), key=closest_then_rarest)
        labels = [pair.match.label for pair in pairs]
        return Reason(f"Both have {listing(labels)}." if pairs else "Nothing in common.", tuple(pairs))

    def describe(self, code: int, cell: str | None) -> FieldValue:
        value = super().describe(code, cell)
        return replace(value, terms=self.terms_of(code, cell or "")) if value.known else value

    def terms_of(self, code: int, cell: str) -> tuple[Term, ...]:
        return tuple(map(Term, self.field.spellings(cell).values()))

    def facet(self, counts: Ints, first: int, cell_of: CellOf) -> list[FacetValue]:
        sets = self.values
        terms = pl.DataFrame({"text": sets.vocabulary, "count": self.term_counts(counts)}).with_row_index("term")
        commonest = terms.filter(pl.col("count") > 0).top_k(first, by=["count", "text"], reverse=[False, True])
        facet = []
        for term, _, count in commonest.sort("count", "text", descending=[True, False]).rows():
            codes = sets.owners[sets.members == term]
            code = int(codes[np.argmax(counts[codes])])
            [shown] = self.written([term], code, cell_of(code))
            facet.append(FacetValue(shown.label, count, value=shown.concept or shown.label))
        return facet


class SetColumn[Kind: ListField](TermColumn[Kind]):
    """Maximal set similarity (Tudhope and Taylor): each term on either side takes its best closeness on the other.

    The similarity is the mean of those. With rarity, each term counts for `log(records / records with it)`; two sets
    whose terms are all in every record are then compared without it. A `query_share` weighs the two sides unevenly.
    """

    tunable: ClassVar[tuple[str, ...]] = ("query_share",)

    def tunings(self, now: Tuning) -> list[Tuning]:
        return [replace(now, query_share=share) for share in _QUERY_SHARES if share != (now.query_share or EVEN)]

    @cached_property
    def _even(self) -> tuple[Floats, Floats]:
        return np.ones(len(self.values.vocabulary)), self.values.sizes.astype(np.float64)

    @cached_property
    def _rare(self) -> tuple[Floats, Floats]:
        weights = np.log(max(len(self.codes), 1) / np.maximum(self.usage, 1))
        totals = np.bincount(self.values.owners, weights[self.values.members], len(self.values.known))
        return weights, totals.astype(np.float64)

    def matched(self, terms: Ints, weights: Floats, share: float, options: Options) -> Floats:
        """For each code, the weighted sum of best closenesses: the query's terms' by `share`, its own by the rest."""
        raise NotImplementedError

    def compare(self, query: int, options: Options) -> Floats:
        rarity = self.field.rarity if options.rarity is None else options.rarity
        similarity = self._mean(query, *(self._rare if rarity else self._even), options)
        if rarity and not self._rare[1][query]:
            return np.where(np.isnan(similarity), self._mean(query, *self._even, options), similarity)
        return similarity

    def _mean(self, query: int, weights: Floats, totals: Floats, options: Options) -> Floats:
        share = options.tuning_of(self.name).query_share or EVEN
        matched = self.matched(self.values.terms(query), weights, share, options)
        return divide_known(matched, (1 - share) * totals + share * totals[query], self.values.known)


def closest_then_rarest(pair: Pair) -> tuple[float, int, str, str]:
    return -round(pair.closeness, 12), pair.records, pair.match.label, pair.query.label


def listing(items: Sequence[str], most: int = 5) -> str:
    """Semicolons part them, since labels often hold commas."""
    return "; ".join([*items[:most], *([f"and {len(items) - most} more"] if len(items) > most else [])])


@kernel
def divide_known(sums: Floats, totals: Floats, known: Mask) -> Floats:
    for code in range(len(sums)):
        sums[code] = sums[code] / totals[code] if known[code] else np.nan
    return sums


@kernel
def _count_terms(offsets: Ints, members: Ints, counts: Ints, terms: int) -> Ints:
    usage = np.zeros(terms, np.int32)
    for code in range(len(counts)):
        for entry in range(offsets[code], offsets[code + 1]):
            usage[members[entry]] += counts[code]
    return usage


@kernel
def _overlap(owners: Ints, members: Ints, repeats: Ints, repeated: bool, weights: Floats, codes: int) -> Floats:
    sums = np.zeros(codes)
    for entry in range(len(members)):
        weight = weights[np.uint32(members[entry])]
        if weight:
            sums[owners[entry]] += weight * repeats[entry] if repeated else weight
    return sums
