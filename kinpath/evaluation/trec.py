"""TREC's qrels, runs and topics, and evaluating a run as trec_eval does."""

import html
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np

from kinpath.errors import BadFile, BadInput
from kinpath.evaluation.measures import EVERY, Retrieved
from kinpath.evaluation.results import Evaluation, summarised

_QRELS = "QUERY 0 RECORD GRADE"
_RUN = "QUERY Q0 RECORD RANK SCORE NAME"
_TOPIC = re.compile(r"<top>", re.IGNORECASE)
_NUMBER = re.compile(r"<num>\s*(?:Number:\s*)?([^\s<]+)", re.IGNORECASE)
_TITLE = re.compile(r"<title>\s*(?:Topic:)?([^<]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Qrels:
    grades: Mapping[str, Mapping[str, float]]
    """By query, then by record."""

    @staticmethod
    def parse(text: str, source: str = "the qrels") -> Qrels:
        grades: dict[str, dict[str, float]] = {}
        for line, (query, _, record, written, *rest) in _lines(text, source, _QRELS):
            if rest:
                raise BadFile(f"Line {line:,} of {source} should read {_QRELS}, but has more. Is it a run?")
            grade = _number(written, "grade", line, source)
            if grades.setdefault(query, {}).setdefault(record, grade) != grade:
                raise BadFile(f"Line {line:,} of {source} gives {record!r} a second grade for the query {query!r}.")
        return Qrels(grades)

    def text(self) -> str:
        rows = ((query, *pair) for query, grades in self.grades.items() for pair in grades.items())
        return "".join(f"{_word(query)} 0 {_word(record)} {grade:g}\n" for query, record, grade in rows)


@dataclass(frozen=True)
class Run:
    name: str
    ranked: Mapping[str, Sequence[str]]
    """Each query's records, best first."""

    @staticmethod
    def parse(text: str, source: str = "the run") -> Run:
        """As in trec_eval, the ranks are ignored: the order is by score, and ties go to the greater id."""
        scores: dict[str, dict[str, float]] = {}
        name = ""
        for line, (query, _, record, _, score, tag, *_) in _lines(text, source, _RUN):
            if record in (listed := scores.setdefault(query, {})):
                raise BadFile(f"Line {line:,} of {source} lists {record!r} again for the query {query!r}.")
            listed[record], name = _number(score, "score", line, source), tag
        ordered = {query: sorted(zip(it.values(), it, strict=True), reverse=True) for query, it in scores.items()}
        return Run(name, {query: [record for _, record in pairs] for query, pairs in ordered.items()})

    def text(self) -> str:
        """The scores count down, so that any reader keeps this order, whatever its rule for ties."""
        return "".join(
            f"{_word(query)} Q0 {_word(record)} {rank + 1} {len(records) - rank} {_word(self.name)}\n"
            for query, records in self.ranked.items()
            for rank, record in enumerate(records)
        )


@dataclass(frozen=True)
class TrecFiles:
    qrels: str
    run: str
    topics: str | None
    """Only for searches. A query that is a record is known by its id."""


def parse_topics(text: str, source: str = "the topics") -> dict[str, str]:
    """The title of each topic, by its number. Closing tags are optional, as in the older tracks."""
    topics = {}
    for place, topic in enumerate(_TOPIC.split(text)[1:], 1):
        number, title = _NUMBER.search(topic), _TITLE.search(topic)
        if not (number and title and title[1].strip()):
            raise BadFile(f"Topic {place:,} of {source} needs both a <num> and a <title>.")
        topics[number[1]] = " ".join(html.unescape(title[1]).split())
    if not topics:
        raise BadFile(f"There is no <top> in {source}. Each topic is a <top> that holds a <num> and a <title>.")
    return topics


def topics_text(topics: Mapping[str, str]) -> str:
    return "".join(
        f"<top>\n<num>{number}</num>\n<title>{html.escape(title, quote=False)}</title>\n</top>\n"
        for number, title in topics.items()
    )


def evaluate_runs(
    qrels: Qrels,
    runs: Sequence[Run],
    *,
    measures: Sequence[str] = EVERY,
    level: float = 1,
    depth: int | None = None,
    complete: bool = False,
    judged_only: bool = False,
    beta: float = 1,
) -> list[Evaluation]:
    """Each run over the judged queries that any of them answers or, if `complete`, over every judged query.

    `level`, `depth`, `complete` and `judged_only` are trec_eval's -l, -M, -c and -J.
    """
    if not (0 <= level < math.inf and 0 < beta < 1e6 and (depth is None or depth > 0)):
        raise BadInput("The level must be 0 or more, the depth 1 or more, and beta above 0 and below a million.")
    answered = {query for run in runs for query in run.ranked}
    if not answered & qrels.grades.keys():
        ours, theirs = min(answered, default=""), min(qrels.grades, default="")
        raise BadInput(f"No query is in both files: the run has ids such as {ours!r}, and the qrels {theirs!r}.")
    queries = sorted(query for query in qrels.grades if complete or query in answered)

    def lists(run: Run) -> Iterable[tuple[str, str, Retrieved]]:
        for query in queries:
            judged = qrels.grades[query]
            grades = np.array([judged.get(it, math.nan) for it in run.ranked.get(query, ())[:depth]], np.float64)
            kept = grades[grades >= 0] if judged_only else grades
            yield query, "", Retrieved(kept, np.fromiter(judged.values(), np.float64), level, beta)

    return [summarised(run.name, lists(run), measures) for run in runs]


def _lines(text: str, source: str, layout: str) -> Iterator[tuple[int, list[str]]]:
    width, empty = len(layout.split()), True
    for number, line in enumerate(text.splitlines(), 1):
        if (words := line.split()) and not line.startswith("#"):
            if len(words) < width:
                raise BadFile(f"Line {number:,} of {source} should read {layout}, not {line[:80]!r}.")
            empty = False
            yield number, words
    if empty:
        raise BadFile(f"There is nothing in {source}. Each line should read {layout}.")


def _number(text: str, what: str, line: int, source: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise BadFile(f"The {what} on line {line:,} of {source} must be a number, not {text[:80]!r}.")


def _word(id: str) -> str:
    """Spaces part the columns and `#` starts a comment, so they are percent-encoded."""
    return re.sub(r"[\s%#]", lambda found: quote(found[0]), id)
