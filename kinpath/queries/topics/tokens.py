"""Texts as streams of numbers. Each distinct spelling is stemmed and classified once."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

from kinpath.kernels import Ints
from kinpath.queries.language import stem
from kinpath.queries.topics.chunks import chunked, expanded
from kinpath.queries.topics.wordlists import LANGUAGES, MARK, MARKS, NUMBER, STOP, WORD, kinds_of_words
from kinpath.words import folded

Keys = NDArray[np.uint64]
"""Hashes of stems or of phrases, which are the same in every collection and every process."""
Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]

KIND, SHAPE, ENDING, LENGTH = range(4)
CAPITAL, UPPER, HYPHEN, DIGIT = 1, 2, 4, 8
"""The bits of a shape. `HYPHEN` marks a word that the next one is joined to."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[\w--_--[{_UNSPACED}]]"
_ELIDED = r"(?i:[cdjlmnst]|qu|dell|all|nell|dall|sull)['’]"
TOKEN = rf"{_ELIDED}|{_LETTER}+(?:['’]{_LETTER}+)*-?|\*\*|[^\s_]|\n"
_UNSPACED_WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
# From the least like a noun to the most, so that one threshold can part them.
_ENDINGS = [
    ("ly",),
    ("ed",),
    ("est", "ize", "ise", "ify", "izes", "ate", "ates"),
    ("ous", "ful", "ble", "less"),
    ("al", "ic", "ive", "ar", "ary"),
    ("ing",),
    ("ent", "ant"),
    (),
    ("s",),
    ("er", "or", "ers", "ors", "ist", "ists"),
    ("ment", "ness", "ance", "ence", "ity", "ship", "ure", "cy"),
    ("ion", "ions"),
    ("ism", "sis", "ia", "logy", "um", "us", "a", "in", "ase"),
]
_BY_ENDING = {ending: rank for rank, endings in enumerate(_ENDINGS) for ending in endings}
_STEMMED = frozenset(code for code, name in LANGUAGES.items() if name in Stemmer.algorithms())
_BATCH_BYTES = 24_000_000


@dataclass(frozen=True, eq=False)
class Tokens:
    """The text numbered `code` is `stream[offsets[code]:offsets[code + 1]]`, each token the number of a spelling."""

    offsets: Places
    stream: Ints
    spellings: pl.Series
    keys: Keys
    """For each spelling, the hash of its stem."""
    traits: Bytes
    """For each spelling, its `KIND`, `SHAPE`, `ENDING` and `LENGTH`."""
    languages: tuple[str, ...]
    """Each text's language."""

    @staticmethod
    def of(texts: pl.Series, languages: Sequence[str]) -> Tokens:
        texts = texts.fill_null("")
        batches = np.cumsum(texts.str.len_bytes().to_numpy(), dtype=np.int64) // _BATCH_BYTES
        ends = [*(np.flatnonzero(np.diff(batches)) + 1).tolist(), len(texts)]
        known: dict[tuple[str, str], int] = {}
        sizes, streams = [np.zeros(1, np.int64)], [np.empty(0, np.int32)]
        for start, end in zip([0, *ends], ends, strict=False):
            names, own = np.unique(np.array(languages[start:end], np.str_), return_inverse=True)
            chunks, spoken, stream, bounds = chunked(texts[start:end], own.astype(np.int32))
            pieces = chunks.str.extract_all(TOKEN)
            lengths = pieces.list.len().to_numpy().astype(np.int64)
            flat = pieces.explode().drop_nulls()
            distinct = flat.unique(maintain_order=True)
            places = flat.cast(pl.Enum(distinct)).to_physical().to_numpy()
            pairs = np.repeat(spoken.astype(np.int64), lengths) * len(distinct) + places
            numbers, spelled, tags = np.zeros(len(names) * len(distinct), np.int32), distinct.to_list(), names.tolist()
            used = np.flatnonzero(np.bincount(pairs, minlength=len(numbers)))
            numbers[used] = [
                known.setdefault((spelled[pair % len(spelled)], tags[pair // len(spelled)]), len(known))
                for pair in used.tolist()
            ]
            whole, counts = expanded(stream, bounds, np.cumsum(np.append(0, lengths), dtype=np.int32), numbers[pairs])
            streams.append(whole)
            sizes.append(counts)
        read = [read_word(*pair) for pair in known]
        return Tokens(
            np.cumsum(np.concatenate(sizes)),
            np.concatenate(streams),
            pl.Series([spelling for spelling, _ in known], dtype=pl.String),
            np.array([key for key, _ in read], np.uint64),
            np.array([traits for _, traits in read], np.uint8).reshape(-1, 4),
            tuple(languages),
        )

    @staticmethod
    def joined(parts: Sequence[Tokens]) -> Tokens:
        if len(parts) == 1:
            return parts[0]
        spellings = np.cumsum([0, *(len(part.keys) for part in parts)]).tolist()
        return Tokens(
            np.cumsum(np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])),
            np.concatenate(
                [part.stream + first if first else part.stream for part, first in zip(parts, spellings, strict=False)]
            ),
            pl.concat([part.spellings for part in parts], rechunk=True),
            np.concatenate([part.keys for part in parts]),
            np.concatenate([part.traits for part in parts]),
            tuple(language for part in parts for language in part.languages),
        )

    @cached_property
    def stems(self) -> tuple[Keys, Ints]:
        """The distinct keys in order, and each spelling's place among them."""
        keys, places = np.unique(self.keys, return_inverse=True)
        return keys, places.astype(np.int32)

    def written(self, starts: Places, spans: Ints) -> pl.Series:
        """Runs of tokens in the stream, as they were written."""
        words = {}
        for place in range(spans.max(initial=1)):
            spelt = self.spellings.gather(self.stream[starts + np.minimum(place, spans - 1)])
            words[str(place)] = spelt.set(pl.Series(place >= spans), None)
        text = pl.DataFrame(words).select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
        return text.str.replace_all(rf"([-'’{_UNSPACED}]) ", "$1").str.strip_chars_end("-")

    def words(self, code: int) -> list[int]:
        """The keys of one text's words, without its stop words."""
        text = self.stream[self.offsets[code] : self.offsets[code + 1]]
        keys: list[int] = self.keys[text[self.traits[text, KIND] < STOP]].tolist()
        return keys


@lru_cache(maxsize=1 << 16)
def read_word(spelling: str, language: str) -> tuple[int, tuple[int, int, int, int]]:
    """The key and the traits of one token."""
    if not spelling[0].isalnum():
        return 0, (MARKS.get(spelling, MARK), 0, 0, 0)
    spelling = unicodedata.normalize("NFC", spelling)
    word = folded(spelling.rstrip("-"))
    kind = kinds_of_words(language).get(word, STOP if word.endswith("'") else NUMBER if word.isdigit() else WORD)
    # Snowball's rules are written with accents, so those come off afterwards.
    lower = word if word.isascii() and spelling.isascii() else spelling.rstrip("-").lower().replace("’", "'")
    root = folded(stem(lower, LANGUAGES[language])) if language in _STEMMED else word
    shape = (
        CAPITAL * spelling[0].isupper()
        + UPPER * (spelling[1:] != spelling[1:].lower())
        + HYPHEN * spelling.endswith("-")
        + DIGIT * (not word.replace("'", "").isalpha())
    )
    endings = (_BY_ENDING[word[-size:]] for size in (4, 3, 2, 1) if len(word) > size + 1 and word[-size:] in _BY_ENDING)
    key = int.from_bytes(hashlib.blake2b(root.encode(), digest_size=8).digest())
    length = 3 if _UNSPACED_WORD.match(word) else min(len(word), 255)
    return key, (kind, shape, next(endings, _ENDINGS.index(())), length)


def read_words(text: str, language: str) -> list[tuple[int, tuple[int, int, int, int]]]:
    """`read_word` for each token of a short text, such as a search."""
    text = text.encode(errors="replace").decode()
    return [read_word(token, language) for token in pl.Series([text]).str.extract_all(TOKEN)[0]]
