"""How a single field is compared: the scores, the reasons, profiles, and learning it. The works are invented."""

import numpy as np
import pytest

from kinpath import Options, Ranking, Truth, Tuning
from kinpath.cli.evaluation_options import ranking_from
from kinpath.errors import BadInput
from kinpath.evaluation.reports import report_page

RECIPE = """
[schemes.subject]
file = "subjects.csv"
id = "id"
label = "label"
parent = "parent"

[collections.works]
file = "works.csv"
id = "id"

[collections.works.fields]
subject = { type = "concepts" }
medium = { type = "keywords" }
date = { type = "period", scale = 50 }
size = { type = "number", range = [0, 100] }
kind = { type = "category" }
"""
SUBJECTS = "id,label,parent\nall,All,\nsea,Sea,all\nboat,Boat,sea\npier,Pier,sea\nfarm,Farm,\n"
HEADER = "id,subject,medium,date,size,kind,school\n"


@pytest.fixture
def imported(workspace, tmp_path):
    def load(rows):
        for name, text in {"recipe.toml": RECIPE, "subjects.csv": SUBJECTS, "works.csv": HEADER + rows}.items():
            (tmp_path / name).write_text(text)
        workspace.import_file(tmp_path / "recipe.toml")
        return workspace

    return load


@pytest.fixture
def works(imported):
    return imported("a,boat,Oil paints on canvas,1900,10,x,\nb,pier;farm,oil paint on board;The Who;wax,1908,19,x,\n")


@pytest.mark.parametrize(
    ("tuning", "expected", "reason"),
    [
        (Tuning("size", scale=36), 1 - 9 / 36, "10 against 19, on a scale of 36."),
        (Tuning("size", curve=0.5), 1 - 0.3, "10 against 19, on a scale of 100 with a curve of 0.5."),
        (Tuning("date", scale=32, curve=0.5), 0.5, "8 years apart, on a scale of 32 years with a curve of 0.5."),
        (Tuning("date", scale=4, curve=2), 0, "8 years apart, on a scale of 4 years with a curve of 2."),
        (Tuning("subject", query_share=0.5), (2 / 3 + 2 / 3) / 3, "Close: Boat and Pier."),
        (Tuning("subject", query_share=0.9), (2 / 3) / (0.9 * 1 + 0.1 * 2), "Close: Boat and Pier."),
        (Tuning("medium"), 0, "Nothing in common."),
        (Tuning("medium", by_word=True), 2 * 2 / (3 + 6), "Both have Oil; paints."),
        (Tuning("MEDIUM", by_word=True, query_share=0.75), 2 / (0.75 * 3 + 0.25 * 6), "Both have Oil; paints."),
    ],
)
def test_a_tuned_field_scores_and_explains_as_documented(works, tuning, expected, reason):
    works.save_profile("works", "tuned", Options(weights={tuning.field: 1}, tuning=[tuning]))
    [match] = works.similar("works", to="a", profile="tuned")
    assert (match.score, match.fields[0].reason.text) == (pytest.approx(expected), reason)


def test_words_are_found_in_typed_and_edited_keywords(works):
    how = {"weights": {"medium": 1}, "tuning": [Tuning("medium", by_word=True)]}
    assert [it.score for it in works.similar("works", like={"medium": "bees' wax"}, **how)] == [2 / 8, 0]
    works.edit_record("works", "a", {"medium": "wax crayon"})
    assert works.similar("works", to="b", **how)[0].fields[0].reason.text == "Both have wax."


@pytest.mark.parametrize(
    ("tuning", "message"),
    [
        ([Tuning("kind", scale=2)], "category field, which cannot be tuned by `scale`"),
        ([Tuning("subject", by_word=True)], "cannot be tuned by `by_word`"),
        ([Tuning("size", scale=0)], "above 0"),
        ([Tuning("size", curve=float("nan"))], "above 0"),
        ([Tuning("subject", query_share=1)], "below 1"),
        ([Tuning("sise", scale=1)], "Did you mean 'size'"),
        ([Tuning("size", scale=1), Tuning("Size", curve=2)], "tuned twice"),
    ],
)
def test_a_tuning_that_cannot_apply_is_refused(works, tuning, message):
    with pytest.raises(BadInput, match=message):
        works.similar("works", to="a", tuning=tuning)
    with pytest.raises(BadInput, match=message):
        works.save_profile("works", "bad", Options(tuning=tuning))


def test_a_ranking_names_tunings_on_the_command_line():
    found = ranking_from("by-word.medium=yes,query_share.medium=0.9,curve.size=0.5").options.tuning
    assert list(found) == [Tuning("medium", query_share=0.9, by_word=True), Tuning("size", curve=0.5)]


def test_learning_finds_that_the_words_of_a_keyword_matter(imported):
    chance, paints = np.random.default_rng(0), ["oil", "ink", "wax", "chalk"]
    rows = [f"w{n},,{paints[n % 4]} on sheet{n},,{chance.integers(100)},,{n % 4}\n" for n in range(120)]
    works, truth = imported("".join(rows)), Truth(column="school")
    learned = works.learn("works", truth=truth, save_as="learned")
    assert learned.improved and learned.options.tuning_of("medium").by_word and "by_word" in report_page(learned)
    assert works.evaluate("works", Ranking(profile="learned"), truth=truth).value("ndcg_cut_10") == pytest.approx(1)
    assert works.learn("works", truth=truth, tune=False).options.tuning is None
