"""Fit the model that ranks keywords, on the tuning half of the OpenStax subjects. The other half is never read.

python -m benchmarks.keyword_model DATA            writes kinpath/queries/topics/keyword_model.json
python -m benchmarks.keyword_model DATA --validate scores each tuning subject under a model fitted on the others
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks import openstax
from kinpath.loaders.documents.markup import read_html
from kinpath.queries.topics.evidence import Shortlists
from kinpath.queries.topics.model import DEPTH, FILE, Model
from kinpath.queries.topics.phrases import Phrases
from kinpath.queries.topics.tokens import Tokens
from kinpath.queries.topics.words import count_words

TREES = 120


def spelled(tokens, phrases):
    """The text that each phrase belongs to, and the phrase as written."""
    codes = np.repeat(np.arange(len(phrases.totals)), np.diff(phrases.offsets))
    words = np.array(tokens.spellings.to_list(), object)[tokens.stream]
    starts = tokens.offsets[codes] + phrases.places[:, 0]
    return codes, [
        " ".join(words[start : start + span]) for start, span in zip(starts, phrases.places[:, 1], strict=True)
    ]


def labels(tokens, phrases, terms):
    wanted = [{openstax.stemmed(re.sub(r"\(.*?\)", "", term)) for term in each or ()} for each in terms]
    codes, written = spelled(tokens, phrases)
    return codes, np.array([openstax.stemmed(text) in wanted[code] for code, text in zip(codes, written, strict=True)])


def boosted(evidence, truth, weights=None, **options):
    learner = HistGradientBoostingClassifier(early_stopping=False, random_state=0, l2_regularization=10, **options)
    learner.fit(evidence, truth, sample_weight=weights)
    return float(learner._baseline_prediction.item()), [stage[0].nodes for stage in learner._predictors]


def fit_steps(tokens, terms):
    """Boosted stumps over every phrase, which add up to one table. One non-keyword in ten stands for the rest."""
    phrases = Phrases.of(tokens, Model.of([], []).table, most=10**6)
    codes, truth = labels(tokens, phrases, terms)
    judged = np.array([bool(each) for each in terms])[codes]
    kept = judged & (truth | (np.random.default_rng(0).random(len(truth)) < 0.1))
    base, stumps = boosted(phrases.signals[kept], truth[kept], max_depth=1, max_iter=400, learning_rate=0.3)
    steps = {(0, 0): base + np.log(0.1)}
    for root, left, right in (nodes for nodes in stumps if len(nodes) == 3):
        step = (int(root["feature_idx"]), int(root["num_threshold"]) + 1)
        steps[0, 0] += left["value"]
        steps[step] = steps.get(step, 0) + right["value"] - left["value"]
    return [(*step, round(float(weight), 3)) for step, weight in sorted(steps.items())]


def as_heap(nodes, base):
    signals, thresholds, level = [], [], [nodes[0]]
    for _ in range(DEPTH):
        signals += [0 if node["is_leaf"] else int(node["feature_idx"]) for node in level]
        thresholds += [255 if node["is_leaf"] else int(node["num_threshold"]) for node in level]
        level = [node if node["is_leaf"] else nodes[node[side]] for node in level for side in ("left", "right")]
    return signals, thresholds, [round(float(node["value"]) + base, 3) for node in level]


def evidence_in(tokens, phrases, members):
    """The shortlists of the texts `members`, as if they were a whole collection."""
    codes = members.astype(np.int32)[:, None]
    lists = Shortlists(tokens, phrases, codes, count_words(tokens, codes, np.ones(1, np.float32), stop_words=True))
    return lists.entries, np.hstack([phrases.signals[lists.entries], lists.evidence(slice(None))])


def fit_trees(entries, evidence, truth, weights):
    options = {
        "max_depth": DEPTH,
        "max_iter": TREES,
        "learning_rate": 0.1,
        "min_samples_leaf": 100,
        "max_features": 0.3,
    }
    base, trees = boosted(evidence, truth[entries], weights[entries], **options)
    return [as_heap(nodes, base if place == 0 else 0.0) for place, nodes in enumerate(trees)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    sections = openstax.sections(arguments.data).filter("tuning")
    with tempfile.TemporaryDirectory() as scratch:
        folder = openstax.unpack(arguments.data, Path(scratch))
        texts = pl.Series([read_html((folder / id).read_text("utf-8")).text for id in sections["id"]])
    tokens, terms = Tokens.of(texts, ["en"] * len(texts)), sections["terms"].to_list()
    steps = fit_steps(tokens, terms)
    phrases = Phrases.of(tokens, Model.of(steps, []).table)
    codes, truth = labels(tokens, phrases, terms)
    sizes, subjects = np.array([len(each or ()) for each in terms]), sections["subject"].to_numpy()
    weights = np.where(truth, 16 / (10 + sizes[codes]), 1.0)  # a hit is worth more to F1 where the glossary is short

    # Users' collections are large and mixed, or of one subject, or a handful of files. The model sees all three.
    everything = np.arange(len(texts))
    handfuls = np.split(np.random.default_rng(0).permutation(everything), np.cumsum([1, 2, 4, 8, 16, 32] * 8))
    groups = [everything, *(everything[subjects == subject] for subject in np.unique(subjects)), *handfuls]
    found = [evidence_in(tokens, phrases, group) for group in groups]
    entries, evidence = (np.concatenate(each) for each in zip(*found, strict=True))
    judged = sizes[codes[entries]] > 0
    if not arguments.validate:
        trees = fit_trees(entries[judged], evidence[judged], truth, weights)
        lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees)
        FILE.write_text(f'{{"steps":{json.dumps(steps, separators=(",", ":"))},\n"trees":[\n{lines}\n]}}\n')
        return
    print(f"Glossary terms on a shortlist: {truth.sum() / sizes.sum():.3f}")
    written = np.array(spelled(tokens, phrases)[1], object)
    for subject in np.unique(subjects[sizes > 0]):
        others = judged & (subjects[codes[entries]] != subject)
        odds = Model.of(steps, fit_trees(entries[others], evidence[others], truth, weights)).log_odds(found[0][1])
        best = {id: written[codes == code][np.argsort(-odds[codes == code])] for code, id in enumerate(sections["id"])}
        print(f"{subject}: {openstax.mean_f1(best, sections.filter(subject=subject)):.3f}", flush=True)


if __name__ == "__main__":
    main()
