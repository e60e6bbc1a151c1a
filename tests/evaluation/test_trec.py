import subprocess
import sys

import numpy as np
import pytest
import pytrec_eval

from kinpath.errors import BadFile, OverLimit
from kinpath.evaluation.judgements import qrels_within_limit
from kinpath.evaluation.measures import Retrieved, formula
from kinpath.evaluation.trec import Qrels, Run, evaluate_runs, parse_topics, topics_text
from kinpath.settings import Settings


@pytest.mark.parametrize(
    ("expected", "qrels", "results", "options"),
    [
        ("out.test.aq", "qrels.test", "results.test", []),
        ("out.test.aqc", "qrels.test", "results.trunc", ["-c"]),
        ("out.test.aqcM", "qrels.test", "results.trunc", ["-c", "-M", 100]),
        ("out.test.aql", "qrels.rel_level", "results.test", ["-l", 2]),
    ],
)
def test_every_shared_measure_is_what_nist_publishes(run, shared_data, tmp_path, expected, qrels, results, options):
    folder = shared_data / "trec_eval"
    found = run("evaluate", "trec", folder / qrels, folder / results, "-q", "--json", *options).json
    checked = set()
    for name, query, value in map(str.split, (folder / expected).read_text().splitlines()):
        if name in (ours := found if query == "all" else found["queries"][query]):
            assert f"{ours[name]:.4f}" == f"{float(value):.4f}", (name, query)
            checked.add(name)
    assert len(checked) == 80
    assert not (tmp_path / "kinpath-data").exists()


def test_ties_and_graded_judgements_agree_with_trec_eval_itself():
    random = np.random.default_rng(0)

    def drawn(most):
        return {
            f"q{query}": {f"d{it}": int(random.integers(most)) for it in random.choice(40, random.integers(1, 30))}
            for query in range(60)
        }

    grades, scores = drawn(4), drawn(5)
    text = "".join(f"{query} Q0 {id} 1 {score} x\n" for query in scores for id, score in scores[query].items())
    [found] = evaluate_runs(Qrels(grades), [Run.parse(text)])
    families = {"map", "ndcg", "ndcg_cut", "P", "recall", "bpref", "Rprec", "recip_rank", "set_F", "map_cut", "success"}
    expected = pytrec_eval.RelevanceEvaluator(grades, families).evaluate(scores)
    for each in found.queries:
        ours = {score.measure: score.value for score in each.scores}
        assert {name: ours[name] for name in expected[each.query]} == pytest.approx(expected[each.query])


def test_e_f_and_reciprocal_rank_with_a_cut_off():
    retrieved = Retrieved(np.array([0, 0, 1, 1, np.nan]), np.array([1.0] * 8 + [0, 0]), beta=2)
    assert formula("E_4")(retrieved) == pytest.approx(1 - 5 * 0.5 * 0.25 / (4 * 0.5 + 0.25))
    assert formula("F_4")(retrieved) == pytest.approx(1 / 3)
    assert [formula(f"recip_rank_cut_{cut}")(retrieved) for cut in (2, 3)] == [0, pytest.approx(1 / 3)]


def test_topics_are_read_with_or_without_closing_tags(shared_data):
    assert len(parse_topics((shared_data / "cranfield" / "topics.trec").read_text())) == 225
    assert parse_topics("<top>\n<num> Number: 301\n<title> Old\n  mines\n<desc> More\n</top>") == {"301": "Old mines"}
    assert parse_topics(topics_text({"1": "a <top> & b"})) == {"1": "a <top> & b"}


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (Qrels, "", "nothing"),
        (Qrels, "1 0 a", "Line 1"),
        (Qrels, "1 Q0 a 1 0.5 x", "Is it a run"),
        (Qrels, "1 0 a 1\n1 0 a 0", "second grade"),
        (Run, "1 Q0 a 1 nan x", "must be a number"),
        (Run, "1 Q0 a 1 2 x\n\n1 Q0 a 2 1 x", "Line 3"),
    ],
)
def test_a_bad_file_is_refused_by_line(kind, text, message):
    with pytest.raises(BadFile, match=message):
        kind.parse(text)


def test_a_second_run_scores_0_on_a_query_that_it_skips(run, tmp_path):
    (tmp_path / "q").write_text("\ufeff1 0 a 1\r\n2 0 a 1\r\n3 0 a 1\r\n")
    (tmp_path / "one").write_text("".join(f"{query} Q0 a 1 1 one\n" for query in "123"))
    (tmp_path / "two").write_text("1 Q0 a 1 1 two\n2 Q0 b 1 2 two\n2 Q0 a 2 1 two\n")
    found = run("evaluate", "trec", "q", "one", "two", "-m", "map", "--json").json
    assert [(move["query"], move["after"]) for move in found["moved"]] == [("3", 0), ("2", 0.5)]


def test_measuring_runs_does_not_load_the_engine(tmp_path):
    (tmp_path / "q").write_text("1 0 a 1\n2 0 a 1\n")
    (tmp_path / "r").write_text("1 Q0 a 1 1 one\n2 Q0 b 1 1 one\n")
    script = "import sys, kinpath.cli as c\ntry: c.main()\nexcept SystemExit: print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "evaluate", "trec", "q", "r", "r", "--html", "page.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "ndcg_cut_10" in done.stdout
    assert "numba" not in done.stderr.split()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_too_many_lines_of_qrels_are_refused_before_they_are_parsed(end):
    settings = Settings(max_judgements=2)
    with pytest.raises(OverLimit, match="KINPATH_MAX_JUDGEMENTS"):
        qrels_within_limit(end.join(["nonsense"] * 3), settings)
    text = end.join(["# by one judge", "q 0 a 1", " ", " q 0 b 0", ""])
    assert qrels_within_limit(text, settings).grades == {"q": {"a": 1, "b": 0}}
