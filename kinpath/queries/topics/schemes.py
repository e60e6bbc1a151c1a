"""Keywords and schemes together: concepts for a record, keywords that a scheme lacks, and records for a concept."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from kinpath.kernels import Mask
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.options import Missing, Options
from kinpath.queries.similarity.scoring import score_typed
from kinpath.queries.snapshot import Snapshot
from kinpath.queries.topics.bm25 import best_rows
from kinpath.queries.topics.index import TopicIndex, index_of, text_columns
from kinpath.queries.topics.phrases import MOST_TOKENS, phrase_key
from kinpath.queries.topics.results import Topic
from kinpath.queries.topics.signals import MOST_WORDS
from kinpath.queries.topics.tokens import Tokens
from kinpath.taxonomies.scheme import Scheme

NEIGHBOURS = 10
_labels: WeakKeyDictionary[Scheme, dict[str, dict[int, list[tuple[int, str]]]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class SimilarRecord:
    collection: str
    id: str
    title: str
    score: float


@dataclass(frozen=True)
class SuggestedConcept:
    concept: str
    label: str
    score: float
    """`1 - (1 - from_labels) * (1 - from_records)`."""
    from_labels: float
    from_records: float
    matched_label: str | None
    records: tuple[SimilarRecord, ...]


def labels_of(scheme: Scheme, position: int) -> list[str]:
    return list(dict.fromkeys([scheme.label(position), *(label.text for label in scheme.concept(position).labels)]))


def _by_key(scheme: Scheme, language: str) -> dict[int, list[tuple[int, str]]]:
    """The concepts in use that each phrase names, with the label that it is."""
    keyed = _labels.setdefault(scheme, {})
    if language not in keyed:
        current = np.flatnonzero(~scheme.deprecated).tolist()
        named = [(position, label) for position in current for label in labels_of(scheme, position)]
        texts = pl.Series([label for _, label in named], dtype=pl.String).str.replace(r"\s*\(.*\)$", "")
        tokens, found = Tokens.of(texts, [language] * len(named)), defaultdict(list)
        for code, entry in enumerate(named):
            if words := tokens.words(code):
                found[phrase_key(words)].append(entry)
        keyed[language] = dict(found)
    return keyed[language]


def _from_labels(index: TopicIndex, row: int, scheme: Scheme) -> dict[int, tuple[float, str]]:
    """A label counts for more the more often it occurs, the rarer its words, and if it is one of the keywords."""
    matrix, found = index.matrix(), dict[int, tuple[float, str]]()
    span, rarest = matrix.weights.span(row), np.log(2 + len(index.codes))
    weights = dict(zip(matrix.keys[matrix.weights.columns[span]].tolist(), matrix.weights.values[span], strict=True))
    for code in index.codes[row].tolist():
        words, named = index.tokens.words(code)[:MOST_TOKENS], _by_key(scheme, index.tokens.languages[code])
        sizes = range(1, MOST_WORDS + 1)
        runs = Counter(tuple(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1))
        for run, count in runs.items():
            for position, label in named.get(key := phrase_key(run), ()):
                rarity = min(float(index.searcher.idf[index.searcher.stems(run)].sum() / rarest), 1)
                score = 1 - (1 - 0.6 * rarity * count / (count + 2)) * (1 - float(weights.get(key, 0)))
                found[position] = max(found.get(position, (0, "")), (score, label))
    return found


def _neighbours(
    snapshot: Snapshot, collection: Collection, row: int, scheme: str
) -> list[tuple[SimilarRecord, set[int]]]:
    """The classified records, in any collection, whose text is most like this one's, each with its concepts."""
    cells, found = collection.cells(row), []
    text = "\n".join(cells.get(column.field.column, "") for column in text_columns(collection))
    for other in snapshot.collections.values():
        classifying = [column for column in other.classified.values() if column.field.scheme == scheme]
        if not classifying or not (like := {column.name: text for column in text_columns(other)}):
            continue
        if not any(it.field.read(pl.Series([it.field.typed(text)])).known[0] for it in text_columns(other)):
            continue
        scoring = score_typed(other, like, Options(weights=dict.fromkeys(like, 1), missing=Missing.DISCOUNT))
        eligible = np.any([it.values.holding(it.positions >= 0)[it.codes] for it in classifying], axis=0)
        eligible &= scoring.candidates() & (scoring.scores > 0)
        eligible &= np.arange(len(other)) != (row if other is collection else -1)
        for near in best_rows(scoring.scores, np.flatnonzero(eligible), NEIGHBOURS).tolist():
            record = SimilarRecord(other.id, other.ids[near], other.records["title"][near], float(scoring.scores[near]))
            found.append((record, _held(other, near, scheme)))
    return sorted(found, key=lambda each: -each[0].score)[:NEIGHBOURS]


def _held(collection: Collection, row: int, scheme: str) -> set[int]:
    columns = (column for column in collection.classified.values() if column.field.scheme == scheme)
    return {int(at) for column in columns for at in column.positions[column.values.terms(column.codes[row])] if at >= 0}


def suggest_concepts(
    snapshot: Snapshot, name: str, id: str, scheme_id: str, first: int
) -> tuple[SuggestedConcept, ...]:
    """Concepts that the record lacks, from their labels in its text and from the votes of records like it."""
    collection, scheme = snapshot.collection(name), snapshot.scheme(scheme_id)
    row = collection.row(id)
    labelled, neighbours = (
        _from_labels(index_of(collection), row, scheme),
        _neighbours(snapshot, collection, row, scheme_id),
    )
    votes = sum(record.score for record, _ in neighbours) + 0.25  # so that one faint neighbour is no certainty
    suggestions = []
    for position in set(labelled).union(*(held for _, held in neighbours)) - _held(collection, row, scheme_id):
        if not scheme.deprecated[position]:
            by_label, label = labelled.get(position, (0.0, None))
            voters = tuple(record for record, held in neighbours if position in held)
            by_votes = sum(record.score for record in voters) / votes
            score = 1 - (1 - by_label) * (1 - by_votes)
            named = scheme.ids[position], scheme.label(position)
            suggestions.append(SuggestedConcept(*named, score, by_label, by_votes, label, voters))
    return tuple(sorted(suggestions, key=lambda it: (-round(it.score, 12), it.concept))[:first])


def missing_keywords(collection: Collection, scheme: Scheme, first: int) -> tuple[Topic, ...]:
    """The keywords of two or more records that are no label of the scheme, the weightiest first."""
    index = index_of(collection)
    matrix = index.matrix()
    labels = np.array([key for language in index.languages for key in _by_key(scheme, language)], np.uint64)
    counts = matrix.weights.column_sizes
    mass = np.bincount(matrix.weights.columns, matrix.weights.values, len(counts)).astype(np.float64)
    best = best_rows(mass, np.flatnonzero((counts > 1) & ~np.isin(matrix.keys, labels)), first)
    weights = mass[best] / mass[best].max(initial=1e-12)
    return tuple(map(Topic, matrix.labels(best), counts[best].tolist(), weights.tolist(), strict=True))


def classified_under(collection: Collection, scheme: str, concept: str) -> Mask:
    found = np.zeros(len(collection), np.bool_)
    for column in collection.classified.values():
        if column.field.scheme == scheme:
            found |= column.below(concept)[column.codes]
    return found
