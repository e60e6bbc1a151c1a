"""The learners, distances and measures against scikit-learn and worked examples."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from kinpath.evaluation.pathways_measures import f_at, order_precision, pairs_f1
from kinpath.queries.pathways.distances import Distance, transition_distances, vector_distances
from kinpath.queries.pathways.learners import PENALTY, logistic, naive_bayes
from kinpath.queries.pathways.relevance import best_length
from tests.pathways.service import imported, invented


def sample():
    chance = np.random.default_rng(0)
    values = chance.integers(0, 3, (400, 2))
    answers = (chance.random((400, 2)) < (values + 1) / 5).astype(float)
    return values, np.hstack([np.eye(3)[column] for column in values.T]), answers


def test_the_learner_is_ridge_logistic_regression():
    _, features, answers = sample()
    ours = logistic(features, answers).chances(features)
    for column, answer in enumerate(answers.T):
        penalty = PENALTY * np.sqrt(answer.var() / 0.1)
        theirs = LogisticRegression(alpha=penalty, tol=1e-8).fit(features, answer).predict_proba(features)[:, 1]
        assert ours[:, column] == pytest.approx(theirs, abs=2e-3)


def test_the_learner_settles_on_rare_answers_that_a_feature_gives_away():
    chance = np.random.default_rng(2)
    features = (chance.random((3000, 12)) < np.geomspace(0.003, 0.5, 12)).astype(float)
    asked = chance.random((3000, 3)) < 0.8
    answers = features[:, [0, 3, 11]] * asked
    ours = logistic(features, answers, asked).chances(features)
    for column, rows in enumerate(asked.T):
        penalty = PENALTY * np.sqrt(answers[rows, column].var() / 0.1)
        theirs = LogisticRegression(alpha=penalty, tol=1e-8).fit(features[rows], answers[rows, column])
        assert ours[:, column] == pytest.approx(theirs.predict_proba(features)[:, 1], abs=0.02)


def test_naive_bayes_is_the_usual_one():
    values, features, answers = sample()
    ours = naive_bayes(features, answers, np.repeat([0, 1], 3)).chances(features)
    assert ours[:, 0] == pytest.approx(CategoricalNB().fit(values, answers[:, 0]).predict_proba(values)[:, 1], abs=2e-3)


@pytest.mark.parametrize("method", [Distance.CLASSIFIER, Distance.MAHALANOBIS])
def test_a_learned_distance_finds_the_feature_that_links_actions(method):
    chance, groups = np.random.default_rng(1), np.arange(20) % 2
    vectors = np.column_stack([groups + chance.normal(0, 0.05, 20), chance.normal(0, 3, 20)])
    linked, apart = (groups[:, None] == groups), ~np.eye(20, dtype=bool)
    learned, plain = (vector_distances(it, vectors, linked.astype(float)) for it in (method, Distance.EUCLIDEAN))
    assert learned[linked & apart].max() < learned[~linked].min()
    assert plain[linked & apart].max() > plain[~linked].min()
    assert np.allclose(learned, learned.T)


def test_the_transition_distance_is_directed():
    distances = transition_distances(np.array([[0.0, 20], [0, 0]]))
    assert distances[0, 1] == pytest.approx(-np.log((20 + 5 * 21 / 22) / 25))
    assert distances[1, 0] == pytest.approx(-np.log(1 / 22))


def test_the_measures():
    similarity = np.array([[1, 0, 0.9, 0.8], [0, 1, 0.9, 0], [0.9, 0.9, 1, 0], [0.8, 0, 0, 1]])
    assert f_at(0.8, [0, 1], [2, 3], similarity) == (1, 1, 1), "the closest match is not always the one to take"
    assert f_at(0.9, [0, 1], [2], similarity) == (0.5, 1, pytest.approx(2 / 3))
    assert pairs_f1([0, 2, 1], {0: 0, 1: 1, 2: 1}) == 2 * 2 / (3 + 2)
    assert order_precision([0, 3, 2, 1, 4], {0: 1, 1: 1, 2: 2, 4: 3}) == 4 / 5
    assert best_length(np.array([0.1, 0.9, 0.8, 0.2])) == (2, pytest.approx(2 * 1.7 / 4))


def test_nothing_is_learned_from_the_test_fold(workspace, tmp_path):
    """Each person's one step is theirs alone, so only a leak could recommend it."""
    people, _ = invented(15)
    imported(workspace, tmp_path, people, [[id, f"own {id}", "2020", "2021", ""] for id, *_ in people])
    found = workspace.evaluate_pathways("clients", distances=["euclidean"])
    assert {result.value for result in found.results} == {0}
    assert found.tested == 15 and {curve.points[-1].f for curve in found.curves} == {0}


def test_it_beats_the_baselines_on_ministers(workspace, shared_data):
    workspace.import_file(shared_data / "uk_ministers" / "recipe.toml")
    found = workspace.evaluate_pathways("ministers", distances=(), people=40)
    assert found.result("F", "popularity").behind > 0 < found.result("F", "naive Bayes, learned distance").behind
