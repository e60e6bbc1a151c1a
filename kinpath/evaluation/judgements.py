"""People's grades of how well a record answers a query, as they are stored, and what they come to together."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from itertools import islice
from statistics import median_low
from urllib.parse import unquote

import polars as pl

from kinpath.errors import BadFile, BadInput, StaleCursor
from kinpath.evaluation.trec import Qrels, parse_topics
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import JUDGEMENT, key
from kinpath.paging import Page, id_in
from kinpath.queries.collection import Collection
from kinpath.settings import Settings
from kinpath.words import whole_text

HIGHEST_GRADE = 10
LONGEST_SEARCH = 1_000
_STATEMENT = re.compile(r"(?<![^\r\n])(?!#)[^\S\r\n]*\S[^\r\n]*")
"""A line of qrels that is neither blank nor a comment."""


@dataclass(frozen=True)
class Grade:
    query: str
    """A record's id or, with `search`, the words of a search."""
    record: str
    grade: int | None = None
    """0 for not relevant, and 1 to 10 for ever more so. None withdraws the judgement."""
    search: bool = False


@dataclass(frozen=True)
class Judgement:
    id: str
    query: str
    search: bool
    record: str
    grade: int
    author: str
    time: str


@dataclass(frozen=True)
class JudgementImport:
    stored: int
    skipped: int
    """Lines about a record that the collection lacks, about the query itself, or with a grade below 0."""


def judgements_of(graph: Graph, collection: Collection) -> list[Judgement]:
    """Those whose records still exist, in order of query, record and author."""
    ids = collection.ids.implode()
    rows = graph[JUDGEMENT].filter(pl.col("collection") == collection.id)
    rows = rows.with_columns(pl.col("search").fill_null(False), pl.col("grade").cast(pl.Int64), id=pl.col("key"))
    rows = rows.filter(pl.col("record").is_in(ids), pl.col("search") | pl.col("query").is_in(ids))
    ordered = rows.sort("search", "query", "record", "author").select(each.name for each in fields(Judgement))
    return [Judgement(*row) for row in ordered.iter_rows()]


def count(graph: Graph, collection: str) -> int:
    return int((graph[JUDGEMENT]["collection"] == collection).sum())


def page_of(judgements: Sequence[Judgement], first: int, after: str | None) -> Page[Judgement]:
    ids = [each.id for each in judgements]
    if after is not None and id_in(after) not in ids:
        raise StaleCursor("The judgement that this page was to follow has been withdrawn. Start from the first page.")
    start = 0 if after is None else ids.index(id_in(after)) + 1
    shown = tuple(judgements[start : start + first])
    return Page(shown, len(ids), start + first < len(ids), shown[-1].id if shown else None)


def search_words(text: str) -> str:
    if not 0 < len(words := " ".join(text.split())) <= LONGEST_SEARCH:
        raise BadInput(f"A search to judge needs from 1 to {LONGEST_SEARCH:,} characters, not {len(words):,}.")
    return words


def judging(graph: Graph, collection: Collection, grades: Sequence[Grade], author: str) -> ChangeSet:
    """The change that makes `grades` the author's judgements of those pairs."""
    if not (author := whole_text(author.strip(), "The judge's name")):
        raise BadInput("A judge needs a name.")
    time, rows = datetime.now(UTC).isoformat(timespec="seconds"), {}
    for id in dict.fromkeys(id for each in grades for id in (each.record, each.record if each.search else each.query)):
        collection.row(id)
    for each in grades:
        if each.grade is not None and each.grade not in range(HIGHEST_GRADE + 1):
            raise BadInput(f"A grade is a whole number from 0 to {HIGHEST_GRADE}, not {each.grade!r}.")
        if not each.search and each.query == each.record:
            raise BadInput(f"The record {each.record!r} is never among its own matches, so cannot be judged as one.")
        query, search = search_words(each.query) if each.search else each.query, bool(each.search)
        name = key(collection.id, digest(query, search, each.record, author))
        rows[name] = (name, collection.id, query, search, each.record, each.grade and float(each.grade), author, time)
    frame = pl.DataFrame(list(rows.values()), JUDGEMENT.schema, orient="row")
    return ChangeSet.between(graph.matching(Graph({JUDGEMENT: frame})), Graph({JUDGEMENT: frame.drop_nulls("grade")}))


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def by_pair(judgements: Iterable[Judgement]) -> dict[tuple[bool, str, str], dict[str, int]]:
    """Each author's grade, by kind of query, query and record."""
    pairs: defaultdict[tuple[bool, str, str], dict[str, int]] = defaultdict(dict)
    for each in judgements:
        pairs[each.search, each.query, each.record][each.author] = each.grade
    return pairs


def consensus(judgements: Iterable[Judgement], *, unanimous: bool) -> Qrels:
    """Each pair's median grade, the lower of two. If `unanimous`, only pairs that several judges all graded alike."""
    grades: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (_, query, record), given in by_pair(judgements).items():
        if not unanimous or (len(given) > 1 and len(set(given.values())) == 1):
            grades[query][record] = median_low(given.values())
    return Qrels(dict(grades))


def qrels_within_limit(text: str, settings: Settings) -> Qrels:
    """The lines are counted before any is parsed, so that too many are refused at once."""
    if text.count("\n") + text.count("\r") >= (most := settings.max_judgements):
        lines = sum(1 for _ in islice(_STATEMENT.finditer(text), most + 1))
        settings.enforce("max_judgements", lines, "The number of lines of qrels")
    return Qrels.parse(text)


def grades_from_trec(collection: Collection, qrels: Qrels, topics: str | None) -> list[Grade]:
    """With `topics` the queries are their titles, as searches. Otherwise each is a record's id."""
    titles, ids = None if topics is None else parse_topics(topics), set(collection.ids)

    def known(word: str) -> str | None:
        return next((id for id in (unquote(word), word) if id in ids), None)

    grades = []
    for number, judged in qrels.grades.items():
        if titles is not None and number not in titles:
            raise BadFile(f"The qrels judge the query {number!r}, which is not among the topics.")
        query = known(number) if titles is None else titles[number]
        for word, grade in judged.items():
            if grade != int(grade):
                raise BadFile(f"The grade of {word!r} for the query {number!r} must be a whole number, not {grade}.")
            if query and (record := known(word)) and grade >= 0 and (titles is not None or record != query):
                grades.append(Grade(query, record, int(grade), search=titles is not None))
    if not grades:
        raise BadFile(f"No line of the qrels is about records of {collection.id!r}. For searches, give the topics too.")
    return grades
