"""How each spelling is used, in ways that tell a noun from a verb or a name."""

import numpy as np

from kinpath.kernels import Ints, kernel
from kinpath.queries.topics.tokens import CAPITAL, KIND, SHAPE, Bytes, Places, Tokens
from kinpath.queries.topics.wordlists import COMMA, END, LINE, THE, VERB_AHEAD, WORD, A

USES, ENDS_PHRASE, STARTS_PHRASE, AFTER_ARTICLE, AS_VERB, CAPITALISED, TAKES_OBJECT, HABITS = range(8)


def habits(tokens: Tokens, times: Ints) -> Ints:
    """A row of counts for each spelling, in which each text counts so many `times`, which may be none or negative."""
    found = np.zeros((len(tokens.keys), HABITS), np.int32)
    _habits(tokens.offsets, tokens.stream, tokens.traits, np.flatnonzero(times), times, found)
    return found


@kernel
def _habits(bounds: Places, stream: Ints, traits: Bytes, codes: Places, times: Ints, found: Ints) -> None:
    for code in codes:
        before, each = LINE, times[code]
        for at in range(bounds[code], bounds[code + 1]):
            kind = traits[stream[at], KIND]
            if kind == WORD:
                after = traits[stream[at + 1], KIND] if at + 1 < bounds[code + 1] else LINE
                word = stream[at]
                found[word, USES] += each
                found[word, ENDS_PHRASE] += each * (after >= COMMA)
                found[word, STARTS_PHRASE] += each * (after == WORD)
                found[word, AFTER_ARTICLE] += each * (A <= before <= THE)
                found[word, AS_VERB] += each * (before == VERB_AHEAD)
                found[word, CAPITALISED] += each * (before < END and traits[word, SHAPE] & CAPITAL > 0)
                found[word, TAKES_OBJECT] += each * (A <= after <= THE)
            before = kind
