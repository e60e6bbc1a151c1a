"""Searching a collection and drilling down through its keywords, as OERScout does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinpath.errors import BadInput, StaleCursor
from kinpath.kernels import Floats, Mask
from kinpath.paging import GONE, Page, id_in
from kinpath.queries.collection import Collection
from kinpath.queries.filters import Filter, passing
from kinpath.queries.later import Later
from kinpath.queries.records import record_at
from kinpath.queries.similarity.reasons import FacetValue
from kinpath.queries.topics.bm25 import best_rows
from kinpath.queries.topics.clusters import Clusters
from kinpath.queries.topics.desirability import Graded
from kinpath.queries.topics.index import index_of
from kinpath.queries.topics.matrix import KeywordRanking
from kinpath.queries.topics.results import Desirability, DocumentHit, DocumentOrder, TopicPage
from kinpath.queries.topics.snippets import snippet

MOST_SELECTED = 20
MOST_TOPICS = 50


@dataclass(frozen=True, kw_only=True)
class Search:
    text: str = ""
    selected: Sequence[str] = ()
    where: Sequence[Filter] = ()
    licences: Sequence[str] = ()
    formats: Sequence[str] = ()
    order: DocumentOrder = DocumentOrder.RELEVANCE
    ranking: KeywordRanking = KeywordRanking.LEARNED
    feedback: bool = True


def navigate(collection: Collection, search: Search, *, first: int, after: str | None) -> TopicPage:
    """The records with any word of the search and every selected keyword."""
    if len(search.selected) > MOST_SELECTED:
        raise BadInput(f"At most {MOST_SELECTED} topics can be selected, not {len(search.selected)}.")
    index = index_of(collection)
    matrix, stems, searched = index.matrix(search.ranking), index.searched(search.text), bool(search.text.strip())
    scores = index.searcher.scores(stems, feedback=search.feedback)
    found = scores > 0 if searched else np.ones(len(collection), np.bool_)
    scores, selected = _scaled(scores), []
    for label in search.selected:
        weights, postings = np.full(len(collection), -1.0), matrix.weights.transposed
        for term in index.terms(matrix, label):
            weights[matrix.rows_with(term)] = postings.values[postings.span(term)]
            selected.append(term)
        found &= weights >= 0
        scores = scores + _scaled(np.maximum(weights, 0))
        stems = stems + index.searched(label)
    if not searched and not selected:
        scores = np.ones(len(collection))
    relevance = _scaled(scores * found)  # before the filters, which never change a score
    found &= passing(collection, search.where)
    licences, formats = index.usability.licences, index.usability.formats
    licensed, formatted = licences.among(search.licences), formats.among(search.formats)
    kept = found & licensed & formatted
    clusters, topics = Clusters(matrix, kept, selected), min(first, MOST_TOPICS)
    return TopicPage(
        hits(collection, relevance, kept, stems, order=search.order, first=first, after=after),
        Later(clusters.suggested, relevance if searched else None, topics),
        Later(clusters.related, topics),
        tuple(search.selected),
        _facet(licences, found & formatted),
        _facet(formats, found & licensed),
        Later(clusters.map, topics),
    )


def resources(
    collection: Collection, labels: Sequence[str], classified: Mask | None = None
) -> tuple[Floats, list[int]]:
    """How relevant each record is to a thing that goes by any of `labels`, and the stems that were looked for.

    A record must have most of one label, by the rarity of its words, or be `classified` as the thing, which adds 1.
    """
    index = index_of(collection)
    searcher, scores, stems = index.searcher, np.zeros(len(collection)), list[int]()
    for label in labels:
        wanted, had = index.searched(label), np.zeros(len(collection))
        for stem in set(wanted):
            had[searcher.rows_with(stem)] += searcher.idf[stem]
        absent = max(index.word_count(label) - len(wanted), 0) * searcher.idf[wanted].max(initial=0)
        enough = had > (searcher.idf[list(set(wanted))].sum() + absent) * (0.5 if len(wanted) < 5 else 0.25) + 1e-9
        scores = np.maximum(scores, searcher.scores(wanted, feedback=False) * enough)
        stems += wanted
    return _scaled(_scaled(scores) + (0 if classified is None else classified)), stems


def hits(
    collection: Collection,
    relevance: Floats,
    found: Mask,
    stems: Sequence[int],
    *,
    order: DocumentOrder,
    first: int,
    after: str | None,
) -> Page[DocumentHit]:
    usability = index_of(collection).usability
    desirability = usability.licences.grades * usability.formats.grades * relevance
    scores = np.round(desirability if order is DocumentOrder.DESIRABILITY else relevance, 12)
    rows = np.flatnonzero(found)
    total = len(rows)
    if after is not None:
        if (last := collection.find(id_in(after))) is None:
            raise StaleCursor(GONE)
        rows = rows[(scores[rows] < scores[last]) | ((scores[rows] == scores[last]) & (rows > last))]
    page = []
    for row in best_rows(scores, rows, first).tolist():
        (licence, openness), (format, access) = usability.licences.at(row), usability.formats.at(row)
        parts = Desirability(float(desirability[row]), openness, access, float(relevance[row]), licence, format)
        details = Later(record_at, collection, row), Later(snippet, collection, row, stems)
        page.append(DocumentHit(collection.ids[row], float(scores[row]), parts, *details))
    return Page(tuple(page), total, len(rows) > first, page[-1].id if page else None)


def _scaled(scores: Floats) -> Floats:
    scaled: Floats = scores / (scores.max(initial=0) or 1)
    return scaled


def _facet(graded: Graded, found: Mask) -> tuple[FacetValue, ...]:
    counts = zip(graded.names, np.bincount(graded.codes[found], minlength=len(graded.names)).tolist(), strict=True)
    return tuple(FacetValue(name, count, name) for name, count in sorted(counts, key=lambda it: -it[1]) if count)
