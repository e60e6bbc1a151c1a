"""What a text itself says about each of its phrases: how often, where and beside what it occurs."""

import numpy as np

from kinpath.kernels import Ints, kernel
from kinpath.queries.topics import wordlists as kinds
from kinpath.queries.topics.tokens import (
    CAPITAL,
    DIGIT,
    ENDING,
    HYPHEN,
    KIND,
    LENGTH,
    SHAPE,
    UPPER,
    Bytes,
    Places,
)
from kinpath.queries.topics.wordlists import KINDS, WORD

MOST_WORDS = 4
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""A phrase's key is its words' keys as the digits of a number in this base."""

COUNT, WORDS, LINKED, FIRST, LAST, IN_TITLE, IN_HEADING, IS_HEADING, EMPHASISED, CAPITALS, ACRONYM = range(11)
ALONE, PARAGRAPHS, INTO_PARAGRAPH, AFTER_HEADING, LAST_ENDING, FIRST_ENDING, LETTERS, SHORTEST, ODD = range(11, 20)
TEXT_LENGTH, SUBJECT, DEFINED, NAMED, GLOSSED, ABBREVIATED, LONGER, FIRST_WORD, LAST_WORD = range(20, 29)
FIRST_BEFORE, FIRST_AFTER, FIRST_ALONE, SOON_AGAIN, BEFORE = range(29, 34)
AFTER = BEFORE + KINDS
SIGNALS = AFTER + KINDS
"""The columns of evidence, each from 0 to 255. `BEFORE` and `AFTER` start a count for each kind of neighbour."""

KEY, START, SPAN, _QUALITY, _PARAGRAPH, _PREFIX, _HEAD, _TAIL, _SEEN, _FIRST_SEEN, NOTES = range(11)
_BASE = int(MULTIPLIER) - (1 << 64)


@kernel
def _slot(slots: Ints, notes: Places, key: int) -> int:
    """Where `key` is in an open hash table of phrases, or where it would go."""
    slot = (key >> 20) & (len(slots) - 1)
    while slots[slot] >= 0 and notes[slots[slot], KEY] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def gather(text: Ints, stems: Places, traits: Bytes, signals: Ints, notes: Places) -> int:
    """Fill a row of `signals` and `notes` for each distinct phrase of `text`, and say how many there are.

    A phrase is a run of words, which may be linked once by "of", and neither starts nor ends at a hyphen.
    """
    size = len(text)
    kind = np.full(size + 8, kinds.LINE, np.uint8)  # what stands at -1 and past the end reads as a line break
    for at in range(size):
        kind[at] = traits[text[at], KIND]
    slots = np.full(1 << int(np.log2(size * MOST_WORDS + 1) + 1), -1, np.int32)
    found = paragraph = line_start = heading_end = 0
    heading = size < 0  # not the constant False, for which `_witness` would be compiled a second time
    for start in range(size):
        if kind[start - 1] == kinds.LINE:
            heading_end = start if heading else heading_end
            paragraph, line_start, heading = paragraph + 1, start, kind[start] == kinds.HEADING
        if kind[start] != WORD or (start > 0 and traits[text[start - 1], SHAPE] & HYPHEN):
            continue
        key = words = letters = shapes = linked = 0
        prefix, shortest, end = -1, 255, start
        while words < MOST_WORDS and kind[end] == WORD:
            word = text[end]
            key, words, end = key * _BASE + stems[word], words + 1, end + 1
            letters, shortest = letters + traits[word, LENGTH], min(shortest, traits[word, LENGTH])
            shapes |= traits[word, SHAPE]
            if traits[word, SHAPE] & HYPHEN and kind[end] < kinds.COMMA:
                continue
            if letters > 1:
                slot = _slot(slots, notes, key)
                if slots[slot] < 0:
                    slots[slot], found = found, found + 1
                    row, note = signals[found - 1], notes[found - 1]
                    row[:] = 0
                    row[WORDS], row[LINKED], row[FIRST] = words, linked, 255 * start // size
                    row[LETTERS], row[SHORTEST], row[ODD] = letters, shortest, shapes & (HYPHEN | DIGIT)
                    row[INTO_PARAGRAPH], row[TEXT_LENGTH] = 255, int(8 * np.log2(size))
                    note[KEY], note[_QUALITY], note[_PARAGRAPH], note[_PREFIX] = key, -1, -1, prefix
                    note[_HEAD], note[_TAIL], note[_SEEN] = stems[text[start]], stems[word], 0
                prefix = slots[slot]
                row, note = signals[prefix], notes[prefix]
                row[LAST] = 255 * start // size
                row[PARAGRAPHS] += note[_PARAGRAPH] != paragraph
                row[ACRONYM] += shapes & UPPER > 0
                row[IN_TITLE if paragraph == 1 else IN_HEADING] += heading
                note[_PARAGRAPH] = paragraph
                if not heading and not note[_SEEN]:
                    row[AFTER_HEADING] = (start - heading_end) // 4
                if not heading:
                    row[INTO_PARAGRAPH] = min(row[INTO_PARAGRAPH], start - line_start)
                _witness(row, note, text, traits, kind, start, end, heading)
            if kind[end] == kinds.OF and not linked:
                end, linked = end + (2 if kind[end + 1] == kinds.THE else 1), 1
    for phrase in range(found):
        row, note = signals[phrase], notes[phrase]
        first, last = slots[_slot(slots, notes, note[_HEAD])], slots[_slot(slots, notes, note[_TAIL])]
        row[FIRST_WORD] = 255 * row[COUNT] // signals[first, COUNT] if first >= 0 else 255
        row[LAST_WORD] = 255 * row[COUNT] // signals[last, COUNT] if last >= 0 else 255
        for part in (note[_PREFIX], np.int64(last)):
            if part >= 0 and part != phrase:
                signals[part, LONGER] = max(signals[part, LONGER], 255 * row[COUNT] // signals[part, COUNT])
    return found


@kernel
def _witness(
    row: Ints, note: Places, text: Ints, traits: Bytes, kind: Bytes, start: int, end: int, heading: bool
) -> None:
    """Add what one occurrence of a phrase, the tokens `start:end`, says about it."""
    left, right = start - 1 - (kind[start - 1] == kinds.EMPHASIS), end + (kind[end] == kinds.EMPHASIS)
    before = min(kind[left], kinds.MARK) if kind[left] != kinds.HEADING else kinds.LINE
    after = min(kind[right], kinds.MARK)
    lead = left - (before == kinds.QUOTE)
    lead -= kind[lead] == kinds.A or kind[lead] == kinds.THE
    alone = before != WORD and after != WORD
    opens = kind[lead] == kinds.END or kind[lead] == kinds.LINE or kind[lead] == kinds.COMMA
    named = kind[lead] == kinds.CALLED or (
        kind[lead] == kinds.AS and (kind[lead - 1] == kinds.CALLED or kind[lead - 2] == kinds.CALLED)
    )
    verb = right + (3 if after == kinds.OPEN and kind[right + 2] == kinds.CLOSE else 0)
    closes = after >= kinds.COMMA
    capital = traits[text[start], SHAPE] & CAPITAL > 0
    row[COUNT] += 1
    row[ALONE] += alone
    row[EMPHASISED] += kind[start - 1] == kinds.EMPHASIS and kind[end] == kinds.EMPHASIS
    row[IS_HEADING] += heading and (kind[lead] == kinds.HEADING or kind[lead] == kinds.AND) and after != WORD
    if not heading:
        row[BEFORE + before] += 1
        row[AFTER + after] += 1
        row[CAPITALS] += capital and before != kinds.END and before != kinds.LINE
        row[SUBJECT] += opens and (kind[verb] == kinds.BE or kind[verb] == kinds.DEFINES or after == kinds.COMMA)
        defined = kind[verb] == kinds.BE and (kinds.A <= kind[verb + 1] <= kinds.THE or kind[verb + 1] == kinds.DEFINES)
        row[DEFINED] += before != WORD and (defined or kind[verb] == kinds.DEFINES or kind[right + 1] == kinds.WHICH)
        row[NAMED] += named and after != WORD
        row[GLOSSED] += closes and (kind[lead] == kinds.OR or kind[lead] == kinds.BE or kind[lead] == kinds.DASH)
        row[ABBREVIATED] += before != WORD and verb > right and traits[text[right + 1], SHAPE] & UPPER > 0
        if not note[_SEEN]:
            row[FIRST_BEFORE], row[FIRST_AFTER], row[FIRST_ALONE] = before, after, alone + 2 * (named or opens)
            note[_FIRST_SEEN] = start
        row[SOON_AGAIN] += start - note[_FIRST_SEEN] < 150
        note[_SEEN] += 1
    quality = 2 * (not heading and before != kinds.END and before != kinds.LINE) + 4 * (not capital) + alone
    if quality > note[_QUALITY]:
        note[_QUALITY], note[START], note[SPAN] = quality, start, end - start
        row[FIRST_ENDING], row[LAST_ENDING] = traits[text[start], ENDING], traits[text[end - 1], ENDING]
