from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import spearmanr

import kinpath
from kinpath import Costs, Filter, Options, Ranking, Rating, Truth, Tuning
from kinpath.cli.evaluation_options import ranking_from
from kinpath.curation.edits import Move
from kinpath.errors import BadInput
from kinpath.evaluation.candidates import EXACT, Pools, cost_variants
from kinpath.evaluation.fitting import Table
from kinpath.evaluation.learning import split
from kinpath.evaluation.reports import report_page
from kinpath.evaluation.trec import Qrels, Run, evaluate_runs
from kinpath.progress import silent
from tests.evaluation.gallery import files

SCHOOL = Truth(column="school", leave_out=["artist"], group_by="artist", exclude_same_group=True)
SUBJECT = Ranking(options=Options(weights={"subject": 1}))


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    for name, text in files().items():
        (folder / name).write_text(text)
    with kinpath.open(folder / "workspace") as opened:
        opened.import_file(folder / "recipe.toml")
        yield opened


def test_a_held_out_column_judges_what_users_would_see_without_it(gallery):
    cells = {record.id: record.cells for record in gallery.records("works", first=200)}
    found = gallery.evaluate("works", truth=SCHOOL, measures=["P_10"])
    assert len(found.queries) == 108
    for each in found.queries:
        mine = cells[each.query]
        others = [id for id, theirs in cells.items() if "school" in theirs and theirs["artist"] != mine["artist"]]
        weights = {"subject": 1, "colour": 1, "size": 1}
        matches = gallery.similar("works", to=each.query, weights=weights, where=[Filter(ids=others)], first=10)
        assert each.scores[0].value == sum(cells[match.id]["school"] == mine["school"] for match in matches) / 10
    for options in (Options(weights={"giveaway": 1}), Options(vary_by="school")):
        with pytest.raises(BadInput, match=r"held out|is the truth"):
            gallery.evaluate("works", Ranking(options=options), truth=SCHOOL)


def test_a_cell_may_hold_several_values(gallery):
    found = gallery.evaluate("works", truth=Truth(column="prizes"), measures=["num_rel"])
    assert found.values("num_rel")[:4].tolist() == [59, 89, 59, 29]


@pytest.mark.parametrize("truth", [Truth(column="id"), replace(SCHOOL, group_by="school")])
def test_a_truth_with_no_right_answers_is_refused(gallery, truth):
    with pytest.raises(BadInput, match="no query has a relevant record"):
        gallery.evaluate("works", truth=truth)


def test_exported_files_give_the_same_figures(gallery):
    truth = replace(SCHOOL, judged_only=False, sample=30)
    found, written = gallery.evaluate("works", truth=truth), gallery.trec_files("works", truth=truth)
    measures = [score.measure for score in found.scores]
    [again] = evaluate_runs(Qrels.parse(written.qrels), [Run.parse(written.run)], measures=measures)
    assert [it.value for it in again.scores] == pytest.approx([it.value for it in found.scores])


def test_a_previewed_edit_is_compared_and_not_stored(gallery):
    revision, moved = gallery.revision, replace(SUBJECT, scheme="subject", edits=[Move("boat", "land")])
    found = gallery.compare("works", SUBJECT, moved, truth=SCHOOL, measures=["map", "E_20"])
    assert (found.difference.before, found.better, found.improved) == (1, 0, False)
    assert found.difference.high < 0 < found.differences[1].difference
    assert "is worse than" in found.verdict
    assert {gallery.record("works", move.query).cells["subject"] for move in found.moved[:5]} == {"boat"}
    assert gallery.revision == revision
    page = report_page(found)
    assert "&lt;b&gt;" in page and "<b>" not in page and "<script" not in page and page.count("<svg") == 2


def test_learning_finds_the_field_that_matters_and_saves_it(gallery):
    learned = gallery.learn("works", truth=SCHOOL, save_as="learned")
    assert learned.improved and learned.against_start.difference.after > 0.99
    assert set(learned.options.weights) == {"subject", "colour", "size"} and learned.options.weights["subject"] == 1
    assert gallery.evaluate("works", Ranking(profile="learned"), truth=SCHOOL).value("ndcg_cut_10") > 0.99


def test_learning_lowers_costs_that_hide_the_theme(gallery):
    start = Ranking(options=Options(weights={"subject": 1}, costs=Costs(broader=2, narrower=2)))
    learned = gallery.learn("works", start, truth=SCHOOL, fields=["subject"], cut=30)
    assert learned.improved and learned.options.costs == Costs(broader=1, narrower=1)


def test_learning_says_so_when_the_truth_is_noise(gallery):
    learned = gallery.learn("works", truth=Truth(column="luck"))
    assert not learned.improved and "no clear gain" in learned.verdict


@pytest.mark.parametrize("missing", kinpath.Missing)
def test_the_pools_score_as_the_engine_does(gallery, missing):
    fields, weights = ["subject", "colour", "size"], np.array([0.83, 0.29, 0.61])
    ranking = Ranking(options=Options(missing=missing))
    exam = gallery._exam("works", SCHOOL, [ranking])
    ranker = gallery._ranker("works", ranking, "", exam)
    costs = cost_variants(ranker.collection, fields, ranker.options)
    pools = Pools(exam, ranker, fields, np.ones(3), costs, 10, silent)
    for changed in ({}, {"costs": EXACT}, {"tuning": [Tuning("size", scale=20, curve=0.5)]}):
        options = Options(weights=dict(zip(fields, weights, strict=True)), missing=missing, **changed)
        table = Table(np.stack([pools.plane(field, options) for field in fields]), pools.grades)
        real = gallery.evaluate("works", Ranking(options=options), truth=SCHOOL).value("ndcg_cut_10")
        assert (table.dcg(weights, 10) / pools.ideals).mean() == pytest.approx(real, abs=0.005)
        slope = approx_fprime(weights, lambda at, table=table: table.losses(at).mean(), 0.01)
        assert table.loss_and_slope(weights)[1] == pytest.approx(slope, abs=0.002)


def test_folds_keep_groups_whole_and_level():
    groups = np.random.default_rng(0).integers(40, size=400)
    folds = split(groups, 5)
    assert len(set(zip(groups, folds, strict=True))) == 40 and np.ptp(np.bincount(folds)) <= 5
    with pytest.raises(BadInput, match="there are 2"):
        split(np.array([0, 0, 1]), 3)


def test_closeness_is_judged_alone(gallery):
    rows = [("boat", "Wave", 3), ("boat", "sea", 4), ("boat", "hill", 0), ("farm", "wood", 2), ("sea", "town", 1)]
    pairs = [Rating(*row) for row in [*rows, ("boat", "zebra", 1)]]
    found = gallery.evaluate_closeness("subject", pairs)
    values = [gallery.closeness("subject", first, second).value for first, second, _ in rows]
    assert found.value("spearman") == pytest.approx(spearmanr(values, [row[2] for row in rows]).statistic)
    assert "'zebra'" in found.notes[1]
    compared = gallery.compare_closeness("subject", pairs, Ranking(options=Options(costs=EXACT)), Ranking())
    assert (compared.difference.before, compared.difference.after) == pytest.approx((0, found.value("spearman")))
    assert "<svg" in report_page(compared)


def test_people_like_me_is_judged_by_its_metric(workspace, load):
    random, rows = np.random.default_rng(0), ["record,category,start,end"]
    for person in range(30):
        for year, category in enumerate(random.choice(["school", "work", "college"], 4)):
            rows.append(f"p{person:02},{category},{2000 + year}-01-01,{2000 + year}-12-01")
    recipe = '[collections.people]\nfile = "people.csv"\nid = "id"\nfields.age = { type = "number" }\n'
    people = "id,age,outcome\n" + "\n".join(f"p{it:02},{20 + it % 3},{it % 3}" for it in range(30))
    load({"r.toml": recipe + 'episodes.file = "episodes.csv"', "people.csv": people, "episodes.csv": "\n".join(rows)})
    ranking, truth = ranking_from("task=people-like-me,metric=Jaro"), Truth(column="outcome")
    ranked = Run.parse(workspace.trec_files("people", ranking, truth=truth, depth=8).run).ranked
    assert ranked["p03"] == [match.id for match in workspace.people_like_me("people", to="p03", metric="jaro", first=8)]
    learned = workspace.learn("people", ranking, truth=truth)
    assert learned.improved and learned.options.weights["age"] > 0 and learned.options.timeline.metric == "jaro"


def test_searches_are_judged_from_trec_topics(workspace, load):
    recipe = '[collections.notes]\nfile = "notes.csv"\nid = "id"\nfields.text = { type = "text" }'
    load({"r.toml": recipe, "notes.csv": "id,text\na,coal mining coal\nb b,coal barges on the canal\nc,brass bands"})
    topics = "<top><num>7</num><title>coal</title></top>"
    report = workspace.import_judgements("notes", "7 0 b%20b 1\n7 0 c 0\n7 0 gone 1", topics=topics)
    assert (report.stored, report.skipped) == (2, 1)
    search = Ranking(task="search", feedback=False)
    assert workspace.evaluate("notes", search).value("recip_rank") == 0.5
    assert workspace.evaluate("notes", search, truth=Truth(judged_only=True)).value("recip_rank") == 1
    written = workspace.trec_files("notes", search)
    assert "1 0 b%20b 1\n" in written.qrels and "<title>coal</title>" in written.topics
    assert {it.record.id for it in workspace.judging_pools("notes", [search], queries=["coal"])[0].candidates} == {
        "a",
        "b b",
    }
