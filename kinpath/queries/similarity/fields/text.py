"""`text`: the cosine of TF-IDF vectors over stemmed words, without stop words.

A word weighs `count * (1 + log((1 + N) / (1 + records with it)))`, N being the records that have the field. The ones
keep a word that every record shares from vanishing, so that equal texts always score 1.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
import polars as pl
import pydantic

from kinpath.kernels import Floats, Ints, kernel
from kinpath.queries.language import ENGLISH_STOP_WORDS, Language, stem
from kinpath.queries.similarity.fields.base import ColumnType
from kinpath.queries.similarity.fields.terms import TermColumn, TermField, divide_known
from kinpath.queries.similarity.fields.values import TermSets
from kinpath.queries.similarity.options import Options
from kinpath.queries.similarity.reasons import Term
from kinpath.queries.topics.corpus import Corpus
from kinpath.queries.topics.wordlists import language_code
from kinpath.words import folded

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}--\p{Hiragana}--\p{Katakana}]+"


@dataclass(frozen=True, eq=False)
class Texts(TermSets):
    """The values of a text field: the words of each, and the texts themselves, in the batches that they came in."""

    parts: tuple[Corpus, ...]

    @classmethod
    def beside(cls, words: TermSets, *parts: Corpus) -> Self:
        return cls(words.offsets, words.members, words.repeats, words.vocabulary, parts)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.joined(self.parts)

    def joined(self, more: TermSets) -> Texts:
        assert isinstance(more, Texts)
        whole = self.corpus.tokens.ready and self.corpus.phrases.ready
        return Texts.beside(super().joined(more), *([self.corpus] if whole else self.parts), *more.parts)


class TextField(TermField):
    type: Literal["text"] = "text"
    language: Language = "english"
    keyword_share: float = pydantic.Field(0.2, gt=0, le=1)
    """The share of a text's terms that are its keywords."""

    def pieces(self, cells: pl.Series) -> pl.Series:
        return cells.str.extract_all(_WORD)

    def term(self, piece: str) -> str | None:
        word = folded(piece)
        return None if word in ENGLISH_STOP_WORDS and self.language in ("english", "en") else stem(word, self.language)

    def _read(self, cells: pl.Series) -> TermSets:
        return Texts.beside(super()._read(cells), Corpus.of(cells, [language_code(self.language)] * len(cells)))

    def _column_type(self) -> ColumnType[TermSets]:
        return TextColumn


class TextColumn(TermColumn[TextField]):
    @cached_property
    def _idf(self) -> Floats:
        idf: Floats = 1 + np.log((1 + self.counts[self.values.known].sum()) / (1 + self.usage))
        return idf

    @cached_property
    def _lengths(self) -> Floats:
        return _lengths(self.values.offsets, self.values.members, self.values.repeats, self._idf)

    def _unit_vector(self, code: int) -> Floats:
        vector: Floats = self.values.repeats[self.values.span(code)] * self._idf[self.values.terms(code)]
        return vector / float(self._lengths[code])

    def compare(self, query: int, options: Options) -> Floats:
        terms = self.values.terms(query)
        products = self.overlap(terms, self._unit_vector(query) * self._idf[terms], repeats=True)
        return divide_known(products, self._lengths, self.values.known)

    def terms_of(self, code: int, cell: str) -> tuple[Term, ...]:
        return ()


@kernel
def _lengths(offsets: Ints, members: Ints, repeats: Ints, idf: Floats) -> Floats:
    lengths = np.empty(len(offsets) - 1)
    for code in range(len(lengths)):
        squares = 0.0
        for entry in range(offsets[code], offsets[code + 1]):
            squares += (repeats[entry] * idf[members[entry]]) ** 2
        lengths[code] = np.sqrt(squares)
    return lengths
