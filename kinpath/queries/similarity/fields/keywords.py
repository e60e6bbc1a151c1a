"""`keywords`: maximal set similarity over case-folded, stemmed terms, where equal terms score 1 and others 0.

Tuned `by_word`, each word of a keyword is a term, so that "oil paint on canvas" is partly like "oil paint on board".
"""

import re
from dataclasses import replace
from functools import cached_property
from typing import Literal

import polars as pl

from kinpath.kernels import Floats, Ints
from kinpath.queries.language import ENGLISH_STOP_WORDS, Language, stem
from kinpath.queries.similarity.fields.base import ColumnType
from kinpath.queries.similarity.fields.terms import ListField, SetColumn
from kinpath.queries.similarity.fields.values import TermSets
from kinpath.queries.similarity.options import Options, Tuning
from kinpath.queries.similarity.reasons import Reason
from kinpath.words import caseless, folded

_MARKS = '.,;:!?()[]"/–—-'  # "C++" and "C#" keep theirs
_WORD = re.compile(rf"[^\s{re.escape(_MARKS)}]+")


class KeywordsField(ListField):
    type: Literal["keywords"] = "keywords"
    separator: str = ";"
    language: Language = "english"

    def term(self, piece: str) -> str | None:
        if caseless(piece) in self.placeholders:
            return None
        return " ".join(stem(word, self.language) for word in _WORD.findall(folded(piece)))

    def _column_type(self) -> ColumnType[TermSets]:
        return KeywordsColumn


class _WordsField(KeywordsField):
    def spellings(self, cell: str) -> dict[str, str]:
        """Each stem by the first word that has it."""
        words = [word for keyword in super().spellings(cell).values() for word in keyword.split()]
        return {
            stem(part, self.language): word.strip(_MARKS)
            for word in reversed(words)
            for part in _WORD.findall(folded(word))
        }


class _Exact(SetColumn[KeywordsField]):
    def matched(self, terms: Ints, weights: Floats, share: float, options: Options) -> Floats:
        return self.overlap(terms, weights[terms])


class KeywordsColumn(_Exact):
    tunable = ("query_share", "by_word")

    @cached_property
    def _words(self) -> _Exact:
        """The same codes as sets of words. Stop words count only in a keyword that has no others."""
        field, sets = self.field, self.values
        stops = {stem(word) for word in ENGLISH_STOP_WORDS if field.language in ("english", "en")}
        split = [[it for it in term.split(" ") if it not in stops] or term.split(" ") for term in sets.vocabulary]
        words = TermSets.of(pl.Series(split, dtype=pl.List(pl.String)))
        entries, members = words.entries(sets.members)
        values = TermSets.paired(sets.owners[entries], members, len(sets.known), words.vocabulary)
        return _Exact(self.name, _WordsField(**field.model_dump()), values, self.codes, self.schemes)

    def tunings(self, now: Tuning) -> list[Tuning]:
        if not self.values.vocabulary.str.contains(" ", literal=True).any():
            return super().tunings(now)
        other = replace(now, by_word=None if now.by_word else True)
        return [*super().tunings(now), other, *super().tunings(other)]

    def compare(self, query: int, options: Options) -> Floats:
        return _Exact.compare(self._terms_under(options), query, options)

    def reason(self, query: int, code: int, query_cell: str, options: Options) -> Reason:
        return _Exact.reason(self._terms_under(options), query, code, query_cell, options)

    def _terms_under(self, options: Options) -> _Exact:
        return self._words if options.tuning_of(self.name).by_word else self
