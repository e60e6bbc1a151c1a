"""Stems and stop words."""

import threading
from typing import Annotated

import pydantic
import Stemmer

from kinpath.errors import unknown

ENGLISH_STOP_WORDS = frozenset(
    """
    a about after against all also an and any are as at be been before being between both but by can could did do does
    during each for from had has have he her here him his how i if in into is it its me my nor not of off on onto or our
    s she so some such t than that the their them then there these they this those through to too until upon us very was
    we were what when where which while who whom whose why will with would you your
    """.split()  # noqa: SIM905
)

_stemmers = threading.local()  # a stemmer keeps state, so threads cannot share one


def stem(word: str, language: str = "english") -> str:
    """The Snowball stem of a folded word."""
    stemmers = vars(_stemmers)
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    return str(stemmers[language].stemWord(word))


def _known_language(language: str) -> str:
    try:
        Stemmer.Stemmer(language.lower())
    except KeyError, UnicodeError:
        raise ValueError(unknown("language", language, Stemmer.algorithms())) from None
    return language.lower()


Language = Annotated[str, pydantic.AfterValidator(_known_language)]
