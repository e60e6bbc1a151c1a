"""`concepts`: maximal set similarity, where two terms are as close as the walk between their concepts makes them.

A term that named no concept still matches the same term in another record. The truth about a record is its
CLASSIFIED_AS edges, not the text of its cell, so this column reads *resolved* cells: concept ids, and unmatched terms
behind `UNMATCHED`, joined by `BETWEEN`.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import polars as pl

from kinpath.errors import BadInput
from kinpath.kernels import Floats, Ints, Mask, kernel
from kinpath.queries.similarity.fields.base import Schemes
from kinpath.queries.similarity.fields.terms import ListField, SetColumn, closest_then_rarest, listing
from kinpath.queries.similarity.fields.values import TermSets, exploded, places_in
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import FieldValue, Pair, Reason, Term
from kinpath.taxonomies.closeness import Measure, Walker
from kinpath.taxonomies.scheme import Scheme
from kinpath.words import caseless

BETWEEN = "\x00"
UNMATCHED = "\x01"


class ConceptsField(ListField):
    type: Literal["concepts"] = "concepts"
    scheme: str = ""
    separator: str = ";"

    def cleaned(self, cells: pl.Series) -> pl.Series:
        """A concept that is made from a term must not hold the marks that a column keeps its terms between."""
        return super().cleaned(cells.str.replace_all(f"[{BETWEEN}{UNMATCHED}]", " "))

    def written_terms(self, cells: pl.Series) -> pl.DataFrame:
        """A row for each term (`piece`) written in `cells`, with its cell's position as `owner`."""
        terms = exploded(self.pieces(self.cleaned(cells)))
        return terms.with_columns(self.cleaned(terms["piece"])).drop_nulls()

    def read(self, cells: pl.Series) -> TermSets:
        return TermSets.of(cells.str.split(BETWEEN), _stored_term)

    def index(self, name: str, cells: pl.Series, schemes: Schemes) -> ConceptsColumn:
        """Sets of one size are kept together, so that the processor can predict the loop over each set's members."""
        distinct = cells.unique(maintain_order=True)
        distinct = distinct[np.argsort(distinct.str.count_matches(BETWEEN).fill_null(0).to_numpy(), kind="stable")]
        return ConceptsColumn(name, self, self.read(distinct), places_in(distinct, cells), schemes)

    def problems(self, cells: pl.Series) -> dict[str, str]:
        return {}


def _stored_term(piece: str) -> str:
    return UNMATCHED + caseless(piece[1:]) if piece.startswith(UNMATCHED) else piece


class ConceptsColumn(SetColumn[ConceptsField]):
    @property
    def scheme(self) -> Scheme:
        return self.schemes[self.field.scheme]

    @cached_property
    def positions(self) -> Ints:
        """Each term's position in the scheme, or -1."""
        return self.scheme.positions(self.values.vocabulary)

    @cached_property
    def totals(self) -> Ints:
        return self.totals_of(self.counts)

    def totals_of(self, counts: Ints) -> Ints:
        """How many records are under each concept, when `counts` of them have each code."""
        return self.scheme.totals(self.values.offsets, self.positions[self.values.members], counts)

    def walker(self, options: Options) -> Walker:
        measure = options.measure or Measure.TRAVERSAL
        usage = self.totals if measure.needs_usage else None
        records = int(self.counts[self.values.known].sum()) if measure.needs_usage else None
        return Walker(
            self.scheme, costs=options.costs, measure=measure, usage=usage, records=records, schemes=self.schemes
        )

    def with_typed(self, value: object) -> tuple[Self, int]:
        text = self.field.typed(value)
        whole = self.scheme.resolve(text).id if text else None  # a label may itself hold the separator
        pieces = self.field.written_terms(pl.Series([text], dtype=pl.String))["piece"]
        terms = [whole] if whole else [self._concept(piece) or UNMATCHED + piece for piece in pieces]
        return self._with(pl.Series([BETWEEN.join(terms) or None], dtype=pl.String))

    def _concept(self, term: str) -> str | None:
        found = self.scheme.resolve(term)
        if found.id is None and found.candidates:
            routes = (self.scheme.breadcrumbs(self.scheme.position(id), first=1)[0] for id in found.candidates[:10])
            choices = (
                f"{self.scheme.ids[route[-1]]} ({' > '.join(map(self.scheme.label, route))})" for route in routes
            )
            raise BadInput(f"{term!r} names several concepts. Give one of their ids: {'; '.join(choices)}.")
        return found.id

    def below(self, concept: str) -> Mask:
        top = self.scheme.position(self._concept(concept) or concept)
        inside = np.append(self.scheme.descendants(np.array([top], np.int32)), False)
        return self.values.holding(inside[self.positions])

    def naming(self, word: str) -> Mask:
        """The codes with a concept that has a label word starting with `word`."""
        return self.values.holding(np.append(self.scheme.matching(word), False)[self.positions])

    def matched(self, terms: Ints, weights: Floats, share: float, options: Options) -> Floats:
        sources = self.positions[terms]
        table = self.walker(options).table(sources[sources >= 0])
        return _best_matches(self.values.offsets, self.values.members, self.positions, terms, table, weights, share)

    def written(self, terms: Iterable[int], code: int, cell: str) -> list[Term]:
        written = []
        for term in terms:
            text, position = self.values.vocabulary[int(term)], int(self.positions[term])
            if position >= 0:
                written.append(Term(self.scheme.label(position), text))
            else:
                written.append(Term(self.field.spellings(cell).get(text[1:], text[1:])))
        return written

    def terms_of(self, code: int, cell: str) -> tuple[Term, ...]:
        terms = self.written(self.values.terms(code), code, cell)
        return tuple(sorted(terms, key=lambda term: (caseless(term.label), term.concept or "")))

    def describe(self, code: int, cell: str | None) -> FieldValue:
        return replace(super().describe(code, cell), scheme=self.field.scheme)

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        mine, theirs = self.values.terms(query).tolist(), self.values.terms(code).tolist()
        names = dict(zip(mine + theirs, self.written(mine + theirs, query, query_cell), strict=True))
        walker, targets = self.walker(options), [term for term in theirs if self.positions[term] >= 0]
        pairs = []
        for source in mine:
            if self.positions[source] >= 0:
                walks = walker.walks(int(self.positions[source]), self.positions[targets])
                for target, found in zip(targets, walks, strict=True):
                    pairs.append(Pair(names[source], names[target], found.value, int(self.usage[target]), found.walk))
            elif source in theirs:
                pairs.append(Pair(names[source], names[source], 1.0, int(self.usage[source])))
        best = _best_for_either_side(pairs)
        shared = [pair.match.label for pair in best if pair.query == pair.match]
        close = [f"{pair.query.label} and {pair.match.label}" for pair in best if pair.query != pair.match]
        said = [
            f"{opening} {listing(items)}." for opening, items in (("Both have", shared), ("Close:", close)) if items
        ]
        return Reason(" ".join(said) or "Nothing close.", best)


def _best_for_either_side(pairs: list[Pair]) -> tuple[Pair, ...]:
    """The pairs that the score is made of: each term's closest partner on the other side."""
    best, queries, matches = [], set(), set()
    for pair in sorted(pairs, key=closest_then_rarest):
        if pair.closeness > 0 and (pair.query not in queries or pair.match not in matches):
            best.append(pair)
        queries.add(pair.query)
        matches.add(pair.match)
    return tuple(best)


@kernel
def _best_matches(
    offsets: Ints, members: Ints, positions: Ints, query: Ints, table: Floats, weights: Floats, share: float
) -> Floats:
    """For each set, the weighted sum of each query term's best closeness in it and each member's best in the query.

    The first count by `share`, and the second by the rest. `table` has a row for each query term that is a concept.
    Four query terms go through the sets at a time, so that their running maxima stay in registers.
    """
    sums = np.zeros(len(offsets) - 1)
    best = np.zeros(len(positions))
    near = np.empty((len(positions), 4))
    row = 0
    for first in range(0, len(query), 4):
        near[:] = 0.0
        weight = np.zeros(4)
        for lane in range(min(4, len(query) - first)):
            source = query[first + lane]
            weight[lane] = share * weights[source]
            if positions[source] >= 0:
                for term in range(len(positions)):
                    if positions[term] >= 0:
                        near[term, lane] = table[row, positions[term]]
                        best[term] = max(best[term], near[term, lane])
                row += 1
            near[source, lane] = best[source] = 1.0
        # The members' own best matches are known, and added, once the last query term has been seen.
        own = best * weights * ((1 - share) * (first + 4 >= len(query)))
        for code in range(len(sums)):
            a = b = c = d = theirs = 0.0
            for entry in range(np.uint32(offsets[code]), np.uint32(offsets[code + 1])):
                member = np.uint32(members[entry])
                a, b = max(a, near[member, 0]), max(b, near[member, 1])
                c, d = max(c, near[member, 2]), max(d, near[member, 3])
                theirs += own[member]
            sums[code] += theirs + a * weight[0] + b * weight[1] + c * weight[2] + d * weight[3]
    return sums
