"""Texts that have been read, and that stay read when more are added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from kinpath.queries.later import Later
from kinpath.queries.topics.chances import Chances
from kinpath.queries.topics.model import fitted
from kinpath.queries.topics.phrases import Phrases
from kinpath.queries.topics.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each part is worked out when it is first wanted, since most uses of a text field want neither."""

    tokens: Later[Tokens]
    phrases: Later[Phrases]
    chances: Mapping[bool, Chances]
    """For the whole collection, and for the public's part. They are handed on as texts are added."""

    @staticmethod
    def of(texts: pl.Series, languages: Sequence[str]) -> Corpus:
        tokens = Later(Tokens.of, texts, languages)
        return Corpus(
            tokens, Later(lambda: Phrases.of(tokens.get(), fitted().table)), {True: Chances(), False: Chances()}
        )

    @staticmethod
    def joined(parts: Sequence[Corpus]) -> Corpus:
        return Corpus(
            Later(lambda: Tokens.joined([part.tokens.get() for part in parts])),
            Later(lambda: Phrases.joined([part.phrases.get() for part in parts])),
            parts[0].chances,
        )
