"""What counts as text, and when two pieces of it count as the same."""

import re
import unicodedata

from kinpath.errors import BadInput

ACCENTS = "[\u0300-\u036f]"
_ACCENTS = re.compile(ACCENTS)
_WORD = re.compile(r"\w+")
_STOPPED = re.compile(r"(?<![\w.])([^\W\d_]{4,})\.$")

YES = ("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "ja", "oui", "si", "sí", "wahr", "vrai")
NO = ("no", "n", "false", "f", "0", "0.0", "nein", "non", "nee", "falsch", "faux")


def whole_text(text: str, what: str) -> str:
    """`text`, unless it holds half of a surrogate pair, which nothing can store."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise BadInput(f"{what} holds {text[error.start]!r}, which is not a character. Remove it.") from None
    return text


def caseless(text: str) -> str:
    """`text` without regard to case, spacing or Unicode composition. Accents still count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def unstopped(term: str) -> str:
    """`term` without a full stop that only ends it. One that may mark an abbreviation (`no.`, `Mass.`) stays."""
    last = _STOPPED.search(term) if term.endswith(".") else None
    return term[:-1] if last and (len(last[1]) > 4 or last[1].islower()) else term


def folded(text: str) -> str:
    """`caseless`, and without accents: the form that searches compare."""
    text = caseless(text)
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def words(text: str) -> list[str]:
    """The folded words of `text`."""
    return _WORD.findall(folded(text))
