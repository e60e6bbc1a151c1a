"""The index against plain ways of working it out, and against a fresh one after edits. The texts are invented."""

import random

import numpy as np
import polars as pl
import pytest

from kinpath.access import ANONYMOUS
from kinpath.queries.collection import Collection
from kinpath.queries.topics import tokens
from kinpath.queries.topics.corpus import Corpus
from kinpath.queries.topics.evidence import Shortlists
from kinpath.queries.topics.index import TopicIndex, index_of
from kinpath.queries.topics.model import Model, fitted
from kinpath.queries.topics.words import count_words
from tests.topics.test_navigation import WORDS

RECIPE = """
[collections.notes]
file = "notes.csv"
id = "id"
title = "title"
public = true
hide_when.draft = "yes"
fields.aside.type = "text"
fields.text.type = "document"
"""
PIECES = [*WORDS, "the", "of", "is called", "a", ".", ",", "**", "\n", "\n# ", "Kite", "red-"]


def prose(chance, most=60):
    return " ".join(chance.choices(PIECES, k=chance.randint(1, most))) + " owl"


def imported(workspace, folder, rows):
    pl.DataFrame(rows, ["id", "title", "aside", "text", "draft", "licence"], orient="row").write_csv(
        folder / "notes.csv"
    )
    (folder / "notes.toml").write_text(RECIPE)
    workspace.import_file(folder / "notes.toml")


def contents(index):
    matrix = index.matrix()
    spelt, weights = matrix.spelt(np.arange(len(matrix.starts))).to_list(), matrix.weights
    found = weights.offsets, matrix.keys[weights.columns], weights.values, index.usability.licences.codes
    return spelt, [each.tolist() for each in (*found, index.searcher.scores(index.searched("owl kite")))]


def test_an_index_after_edits_is_the_one_that_a_fresh_build_gives(workspace, tmp_path):
    chance = random.Random(0)
    rows = [
        (f"{n:02}", prose(chance, 2), prose(chance, 2), prose(chance), "no" if n % 5 else "yes", "") for n in range(60)
    ]
    imported(workspace, tmp_path, rows)
    for step in range(16):
        id = f"{chance.randrange(20, 60):02}"
        if step % 4 == 1:
            workspace.create_record("notes", f"0{step}x", {"text": rows[30][3] if step > 8 else prose(chance)})
        elif step % 4 == 2:
            workspace.delete_record("notes", f"{step:02}")
        elif step:
            cells = {"text": prose(chance), "aside": prose(chance, 4), "draft": "yes", "licence": "CC0"}
            workspace.edit_record("notes", id, dict(chance.sample(sorted(cells.items()), 2)))
        whole = workspace._collection("notes")
        fresh = Collection.build("notes", whole.definition, whole.graph(), {})
        public = workspace.acting_as(ANONYMOUS)._collection("notes")
        assert contents(index_of(whole)) == contents(TopicIndex(fresh))
        assert contents(index_of(public)) == contents(TopicIndex(fresh.public))
    assert whole.rewritten


def test_an_edit_puts_only_what_it_touched_to_the_model(workspace, tmp_path, monkeypatch):
    chance, asked, log_odds = random.Random(0), [], Model.log_odds
    imported(workspace, tmp_path, [(str(n), "", "", prose(chance) if n else "Heron", "", "") for n in range(50)])
    monkeypatch.setattr(Model, "log_odds", lambda model, rows: asked.append(len(rows)) or log_odds(model, rows))
    workspace.topics("notes")
    workspace.edit_record("notes", "0", {"text": "Bittern"})
    assert [it.text for it in workspace.keywords("notes", "0")] == ["Bittern"]
    assert asked[0] > 500 and asked[1:] == [1]


@pytest.mark.parametrize("batch", [40, 10**6])
def test_tokens_are_what_the_pattern_finds_in_each_whole_text(monkeypatch, batch):
    monkeypatch.setattr(tokens, "_BATCH_BYTES", batch)
    chance, parts = (
        random.Random(0),
        ["l'", "eau", "The", "é", "火山", "-", "**", "_", " ", "  ", "\n", "\t", "\xa0", "\0"],
    )
    texts = pl.Series(["".join(chance.choices(parts, k=chance.randrange(12))) for _ in range(300)])
    languages = chance.choices(["en", "fr"], k=300)
    found = tokens.Tokens.of(texts, languages)
    for code, expected in enumerate(texts.str.extract_all(tokens.TOKEN).to_list()):
        numbers = found.stream[found.offsets[code] : found.offsets[code + 1]]
        assert found.spellings.gather(numbers).to_list() == expected
        assert found.keys[numbers].tolist() == [tokens.read_word(it, languages[code])[0] for it in expected]


def test_the_trees_give_what_walking_down_each_gives():
    model = fitted()
    rows = (
        np.random.default_rng(0).choice([0, 1, 2, 5, 40, 130, 255], (1_500, model.signals.max() + 1)).astype(np.uint8)
    )
    expected = np.zeros(len(rows))
    for signals, thresholds, leaves in zip(model.signals, model.thresholds, model.leaves, strict=True):
        nodes = np.zeros(len(rows), int)
        while nodes[0] < len(signals):
            nodes = 2 * nodes + 1 + (rows[np.arange(len(rows)), signals[nodes]] > thresholds[nodes])
        expected += leaves[nodes - len(signals)]
    assert model.log_odds(rows) == pytest.approx(expected, abs=1e-4)


def test_the_evidence_has_a_text_s_share_of_a_phrase_s_uses():
    corpus, codes = Corpus.of(pl.Series(["kite, kite, kite", "kite"]), ["en"] * 2), np.array([[0], [1]], np.int32)
    words = count_words(corpus.tokens.get(), codes, np.ones(1, np.float32), stop_words=True)
    evidence = Shortlists(corpus.tokens.get(), corpus.phrases.get(), codes, words).evidence(slice(None))
    assert evidence[:, 6].tolist() == [255 * 3 // 4, 255 // 4]
