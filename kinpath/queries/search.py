"""Finding records by the words in them."""

import re
from collections.abc import Callable, Hashable

import numpy as np
import polars as pl

from kinpath.errors import BadInput
from kinpath.kernels import Mask
from kinpath.queries.cells import unpack
from kinpath.queries.collection import Collection
from kinpath.queries.language import ENGLISH_STOP_WORDS, stem
from kinpath.queries.similarity.fields.timeline import TimelineColumn
from kinpath.queries.timelines.packed import Packed, kept
from kinpath.words import ACCENTS, words

MOST_WORDS = 32
_BATCH = 50_000


def containing(collection: Collection, text: str, *, titles_only: bool = False) -> Mask:
    """The records that have each word of `text` in a visible cell, an episode or the label of one of their concepts."""
    haystack = _titles(collection) if titles_only else _shown_cells(collection)
    found = np.ones(len(collection), np.bool_)
    for prefix in prefixes(text):
        has_word = starts_a_word(haystack, prefix)
        for column in () if titles_only else collection.concept_columns:
            has_word = has_word | column.naming(prefix)[column.codes]
        if collection.timeline and not titles_only:
            has_word = has_word | _in_episodes(collection.timeline, prefix)
        found &= has_word
    return found


def prefixes(text: str) -> list[str]:
    """What must start a word, for each word searched for: "boats" finds "boat" and "boatyard"."""
    searched = list(dict.fromkeys(words(text)))
    if len(searched) > MOST_WORDS:
        raise BadInput(f"A search takes at most {MOST_WORDS} words, not {len(searched)}.")
    searched = [word for word in searched if word not in ENGLISH_STOP_WORDS] or searched
    return [_root(word) for word in searched]


def _root(word: str) -> str:
    """The beginning that a word shares with its stem, unless that is too short to mean anything."""
    root = stem(word)
    while not word.startswith(root):
        root = root[:-1]
    return root if len(root) >= 3 else word


def starts_a_word(folded: pl.Series, prefix: str) -> Mask:
    # Scripts that are written without spaces have no word starts, and the ASCII boundary is much the quicker.
    pattern = rf"(?-u:\b){re.escape(prefix)}" if prefix.isascii() else re.escape(prefix)
    return folded.str.contains(pattern).fill_null(False).to_numpy()


def fold(cells: pl.Series) -> pl.Series:
    """`kinpath.words.folded`, for a whole column."""
    lower = cells.str.normalize("NFKD").str.to_lowercase().str.replace_all(ACCENTS, "")
    return lower.str.replace_many({"ß": "ss", "ς": "σ"})


def folded_text(
    collection: Collection, name: Hashable, text_of: Callable[[pl.Series], pl.Series], source: str = "cells"
) -> pl.Series:
    """`text_of` the records' `source` column, folded. Only what changed since `name` was last asked for is read."""
    records, slot = collection.records, ("folded", name, collection.hides_records)
    earlier, folded = collection.handed_on.get(slot, (records.clear(), pl.Series(dtype=pl.String)))
    if earlier is not records:
        known = pl.DataFrame({"id": earlier["id"], "was": earlier[source], "folded": folded})
        if not known["id"].equals(records["id"]):
            known = records.select("id").join(known, "id", "left", maintain_order="left")
        stale = known["was"].ne(records[source]).fill_null(True)
        batches = records.select(source).filter(stale).iter_slices(_BATCH)  # folding holds several copies at once
        fresh = [fold(text_of(batch.to_series())) for batch in batches]
        places = np.arange(len(stale))
        places[stale.to_numpy()] = len(stale) + np.arange(sum(map(len, fresh)))
        folded = pl.concat([known["folded"], *fresh]).gather(places)
        collection.handed_on[slot] = records, folded
    text: pl.Series = folded
    return text


def _titles(collection: Collection) -> pl.Series:
    return folded_text(collection, "titles", lambda titles: titles, "title")


def _shown_cells(collection: Collection) -> pl.Series:
    definition = collection.definition
    columns = tuple(sorted({*collection.shown_columns} - {definition.image or "", definition.link or ""}))
    joined = pl.concat_str(pl.all(), separator="\n", ignore_nulls=True)
    return folded_text(collection, ("cells", columns), lambda cells: unpack(cells, columns).select(joined).to_series())


def _in_episodes(timeline: TimelineColumn, prefix: str) -> Mask:
    found = [starts_a_word(_episode_text(part, timeline.whole), prefix) for _, part in timeline.values.parts()]
    return np.concatenate(found)[timeline.codes]


def _episode_text(packed: Packed, whole: bool) -> pl.Series:
    """For each timeline, the titles of its episodes and, if they may be seen, their descriptions and keywords."""

    def read() -> pl.Series:
        episodes = packed.nodes.with_columns(code=packed.owners)
        texts = episodes.select("code", text="title")
        if whole:
            told = episodes.filter(pl.col("cells").str.contains('"description":|"keywords":'))
            for cells in unpack(told["cells"], ["description", "keywords"]):
                texts = pl.concat([texts, pl.DataFrame({"code": told["code"], "text": cells})])
        texts = texts.drop_nulls().group_by("code").agg(pl.col("text").str.join("\n"))
        codes = pl.int_range(len(packed), dtype=pl.Int32, eager=True).to_frame("code")
        return fold(codes.join(texts, "code", "left", maintain_order="left")["text"])

    return kept(packed.kept, "all text" if whole else "titles", None, read)
