"""All that topics need of one collection, derived from the records that its caller may see and from no others."""

import threading
from collections import Counter
from weakref import WeakKeyDictionary

import numpy as np

from kinpath.errors import BadInput
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.fields.text import TextColumn, Texts
from kinpath.queries.similarity.reasons import Keyword
from kinpath.queries.topics.bm25 import Searcher
from kinpath.queries.topics.corpus import Corpus
from kinpath.queries.topics.desirability import Usability
from kinpath.queries.topics.evidence import Shortlists
from kinpath.queries.topics.matrix import KeywordRanking, Matrix, learned, plain
from kinpath.queries.topics.phrases import phrase_key
from kinpath.queries.topics.tokens import KIND, Tokens, read_words
from kinpath.queries.topics.wordlists import COMMA, STOP, WORD
from kinpath.queries.topics.words import TITLE_WEIGHT, count_words

LONGEST_SEARCH = 2_000
_indexes: WeakKeyDictionary[Collection, TopicIndex] = WeakKeyDictionary()
_building = threading.Lock()


class TopicIndex:
    """It keeps no reference to its collection, which would stop either from being freed."""

    def __init__(self, collection: Collection) -> None:
        columns, title = text_columns(collection), collection.definition.title
        # The largest goes first, so that its phrases keep their places, and their chances, whichever field is edited.
        by_size = sorted(columns, key=lambda column: -len(column.values.members))
        parts = [column.values.corpus for column in by_size if isinstance(column.values, Texts)]
        firsts = np.cumsum([0, *(len(column.values.known) for column in by_size)]).tolist()
        codes = [column.codes + firsts[by_size.index(column)] for column in columns]
        weights = [TITLE_WEIGHT if column.field.column == title else 1 for column in columns]
        spoken = parts[by_size.index(columns[0])].tokens.get().languages
        if title and not any(title in column.field.columns for column in columns):  # it is searched all the same
            parts.append(Corpus.of(collection.records["title"], [spoken[code] for code in columns[0].codes.tolist()]))
            codes.append(np.arange(len(collection)) + firsts[-1])
            weights.append(TITLE_WEIGHT)
        self._corpus, texts = Corpus.joined(parts), np.stack(codes, axis=1).astype(np.int32)
        self.tokens: Tokens = self._corpus.tokens.get()
        self.codes = np.ascontiguousarray(texts[:, : len(columns)])
        """For each record, the numbers of its texts."""
        used = Counter(self.tokens.languages[code] for code in self.codes.ravel().tolist())
        self.languages = [language for language, _ in used.most_common()] or ["en"]
        counts = count_words(self.tokens, texts, np.array(weights, np.float32), stop_words=True)
        self.searcher = Searcher(self.tokens, counts)
        self.usability = Usability.of(collection)
        self._share = max(column.field.keyword_share for column in columns)
        self._chances = self._corpus.chances[collection.whole]
        self._matrices: dict[KeywordRanking, Matrix] = {}
        self._ranking = threading.Lock()

    def matrix(self, ranking: KeywordRanking = KeywordRanking.LEARNED) -> Matrix:
        if ranking not in self._matrices:
            with self._ranking:
                if ranking not in self._matrices:
                    lists = Shortlists(self.tokens, self._corpus.phrases.get(), self.codes, self.searcher.counts)
                    self._matrices[ranking] = (
                        learned(lists, self._share, self._chances)
                        if ranking is KeywordRanking.LEARNED
                        else plain(lists, self._share)
                    )
        return self._matrices[ranking]

    def searched(self, text: str) -> list[int]:
        """The stems to look for, in each of the collection's languages. Stop words count only if all are."""
        if len(text) > LONGEST_SEARCH:
            raise BadInput(f"A search takes at most {LONGEST_SEARCH:,} characters, not {len(text):,}.")
        readings = zip(*(read_words(text, language) for language in self.languages), strict=True)
        words = [word for word in readings if word[0][1][KIND] < COMMA]
        telling = [word for word in words if word[0][1][KIND] < STOP] or words
        return self.searcher.stems([key for word in telling for key in dict.fromkeys(key for key, _ in word)])

    def word_count(self, text: str) -> int:
        return sum(traits[KIND] < STOP for _, traits in read_words(text, self.languages[0]))

    def terms(self, matrix: Matrix, label: str) -> list[int]:
        """The keywords that `label` spells, in any of the collection's languages."""
        readings = (read_words(label[:LONGEST_SEARCH], language) for language in self.languages)
        keys = {phrase_key([key for key, traits in words if traits[KIND] == WORD]) for words in readings}
        return sorted(term for key in keys if (term := matrix.find(key)) is not None)


def text_columns(collection: Collection) -> list[TextColumn]:
    return [column for column in collection.columns.values() if isinstance(column, TextColumn)]


def index_of(collection: Collection) -> TopicIndex:
    if (index := _indexes.get(collection)) is None:
        if not text_columns(collection):
            raise BadInput(
                f"The collection {collection.id!r} has no text to find topics in. "
                'Give it a field of type "text" or "document" in its recipe.'
            )
        with _building:
            if (index := _indexes.get(collection)) is None:
                index = _indexes[collection] = TopicIndex(collection)
    return index


def keywords_of(
    collection: Collection, row: int, ranking: KeywordRanking = KeywordRanking.LEARNED
) -> tuple[Keyword, ...]:
    if not text_columns(collection):
        return ()
    matrix = index_of(collection).matrix(ranking)
    span = matrix.weights.span(row)
    texts = matrix.spelt(np.arange(span.start, span.stop))
    return tuple(map(Keyword, texts, matrix.weights.values[span].tolist(), strict=True))
