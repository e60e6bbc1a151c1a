"""Which concepts a piece of text names: exactly, for a cell of a file, or by its beginning, for someone typing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from kinpath.kernels import Ints, Mask
from kinpath.taxonomies.model import LabelKind, language_distance
from kinpath.words import caseless, folded, words

_LABELS = pl.List(pl.Struct({"text": pl.String, "language": pl.String, "kind": pl.String}))
_KINDS = pl.Enum(["preferred", "notation", "alternative", "hidden"])
_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class Resolution:
    """The concept that a term names. If it could name several, `id` is None and they are the `candidates`."""

    id: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hit:
    """A concept that a search found, its label as shown, and the label or notation that `matched`."""

    position: int
    id: str
    label: str
    matched: str
    kind: LabelKind | Literal["notation"]
    language: str


class Names:
    """The ids, notations and labels of some concepts. Each index is built when it is first needed."""

    def __init__(self, concepts: pl.DataFrame, terms: Mapping[str, int]) -> None:
        self._concepts = concepts.with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32))
        self._terms = terms

    def named(self, term: str) -> list[int]:
        """The concepts with `term` as the strongest kind of name that any has it as, whatever the case."""
        term = caseless(term)
        if term in self._terms:
            return [self._terms[term]]
        return self._by_code.get(term) or self._by_label.get(term, [])

    @cached_property
    def _by_code(self) -> dict[str, list[int]]:
        return _caseless_index(self._concepts.select("position", text="id"), self._notations)

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        preferred = pl.col("kind") == "preferred"
        return _caseless_index(self._labels.filter(preferred), self._labels.filter(~preferred))

    @cached_property
    def _labels(self) -> pl.DataFrame:
        labels = self._concepts.select("position", pl.col("labels").str.json_decode(_LABELS))
        return labels.filter(pl.col("labels").list.len() > 0).explode("labels").unnest("labels")

    @cached_property
    def _notations(self) -> pl.DataFrame:
        notations = self._concepts.select("position", text="notation").drop_nulls()
        return notations.with_columns(language=pl.lit(""), kind=pl.lit("notation"))

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The `position`, `text`, `language` and `kind` of each label and notation."""
        return pl.concat([self._labels, self._notations.select(self._labels.columns)])

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.rows)


def _caseless_index(*strongest_first: pl.DataFrame) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for names in reversed(strongest_first):
        of_this_kind: dict[str, list[int]] = {}
        for position, text in zip(names["position"].to_list(), names["text"].to_list(), strict=True):
            of_this_kind.setdefault(caseless(text), []).append(position)
        index |= of_this_kind
    index.pop("", None)
    return index


class _SortedTexts:
    """Texts, each belonging to a numbered name, found by bisection."""

    def __init__(self, texts: pl.DataFrame) -> None:
        texts = texts.drop_nulls().sort("text")
        self._texts: list[str] = texts["text"].to_list()
        self._names: Ints = texts["name"].to_numpy()

    def equal_to(self, text: str) -> Ints:
        return self._names[bisect_left(self._texts, text) : bisect_right(self._texts, text)]

    def starting(self, text: str) -> Ints:
        return self._names[bisect_left(self._texts, text) : bisect_left(self._texts, text + _LAST_CHARACTER)]


class SearchIndex:
    """Labels and notations without case or accents, numbered so that a lower number wins a tie."""

    def __init__(self, names: pl.DataFrame) -> None:
        texts = names["text"].to_list()
        names = names.with_columns(
            folded=pl.Series(map(folded, texts), dtype=pl.String),
            words=pl.Series([" ".join(words(text)) for text in texts], dtype=pl.String),
        )
        names = names.sort(pl.col("kind").cast(_KINDS), pl.col("folded").str.len_chars(), "folded", *names.columns[:3])
        self._names = names.with_columns(name=pl.int_range(pl.len(), dtype=pl.Int32))
        self._whole = _SortedTexts(self._names.select("name", text="folded"))
        self._words = _SortedTexts(self._names.select("name", text=pl.col("words").str.split(" ")).explode("text"))
        self._positions: Ints = names["position"].to_numpy()
        self._is_label: Mask = (names["kind"] != "notation").to_numpy()
        self._languages: list[str] = names["language"].unique().to_list()
        self._language_codes = names["language"].cast(pl.Enum(self._languages)).to_physical().to_numpy()

    def with_word(self, beginning: str) -> Ints:
        """The concepts with a word in a label that starts with the folded `beginning`, some more than once."""
        names = self._words.starting(beginning)
        return self._positions[names[self._is_label[names]]]

    def search(
        self, text: str, language: str, skipped: Mask | None
    ) -> Iterator[tuple[int, str, LabelKind | Literal["notation"], str]]:
        """The position of each concept found, best first, with the text, kind and language of its best name."""
        if not (whole := folded(text)):
            return
        fit = self._with_every_word(words(text)).astype(np.int8)
        fit[self._whole.starting(whole)] = 2
        fit[self._whole.equal_to(whole)] = 3
        names = np.flatnonzero(fit)
        if skipped is not None:
            names = names[~skipped[self._positions[names]]]
        foreign = np.array([bool(tag) and language_distance(tag, language) > 1 for tag in self._languages], bool)
        names = names[np.argsort(foreign[self._language_codes[names]] - 2 * fit[names], kind="stable")]
        found: set[int] = set()
        for name in map(int, names):
            if (position := int(self._positions[name])) not in found:
                found.add(position)
                yield position, self._names["text"][name], self._names["kind"][name], self._names["language"][name]

    def _with_every_word(self, beginnings: Iterable[str]) -> Mask:
        with_all = np.full(len(self._positions), bool(beginnings))
        for beginning in set(beginnings):
            with_this = np.zeros_like(with_all)
            with_this[self._words.starting(beginning)] = True
            with_all &= with_this
            if not with_all.any():
                break
        return with_all
