"""Taking a record's traces out of the graph, the history and the saved recipes."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from kinpath.curation.erasure.traces import ERASED, Traces, find_traces
from kinpath.curation.pathways.following import kept_in_step, without_next
from kinpath.curation.records.belongings import with_edges
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import COLLECTION, JUDGEMENT, RECORD, SCHEME, VIEW, Table, key
from kinpath.graph.store import Entry, Store, Stretch
from kinpath.graph.stretches import revisions_in
from kinpath.loaders.files import atomic_write
from kinpath.loaders.recipes.writing import RECIPES
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import SchemeDefinition
from kinpath.words import caseless

KIND = "erase_record"
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*""")


@dataclass(frozen=True)
class Erasure:
    plan: Plan
    traces: Traces


def plan_erasure(snapshot: Snapshot, store: Store, collection: str, id: str) -> Erasure:
    now = sum((each.graph() for each in snapshot.collections.values()), snapshot.graph)
    traces = find_traces(store, now, collection, id)
    definitions = now.only(COLLECTION, SCHEME)
    redefined = ChangeSet.between(definitions, _without_mentions(definitions, traces))
    removed = with_edges(now, traces.keys) + _judgements_and_views(now, traces) + redefined.removed
    changes = kept_in_step(snapshot, ChangeSet(removed, redefined.added))
    return Erasure(Plan(changes, KIND, f"Erased a record of {collection!r}"), traces)


def scrubbed(stretch: Stretch, traces: Traces) -> Stretch:
    sides = [without_next(side) for side in (stretch.changes.removed, stretch.changes.added)]
    theirs = [with_edges(side, traces.keys) for side in sides]
    kept = ChangeSet(*(_without_mentions(side.without(gone), traces) for side, gone in zip(sides, theirs, strict=True)))
    theirs_alone = revisions_in(ChangeSet(*theirs).only(RECORD)) - revisions_in(kept.only(RECORD))
    entries = tuple(_redacted(entry, traces, theirs_alone=entry.revision in theirs_alone) for entry in stretch.entries)
    return Stretch(entries, kept, stretch.whole)


def _redacted(entry: Entry, traces: Traces, *, theirs_alone: bool) -> Entry:
    if theirs_alone and entry.kind != KIND:
        return replace(entry, summary="Changed a record that has since been erased", comment="")
    summary = traces.redacted(entry.summary, of_collection=False)
    ours = traces.collection in entry.collections or entry.kind == KIND
    if ours:
        summary = summary.replace(repr(traces.id), ERASED) if traces.id != traces.collection else summary
    return replace(entry, summary=summary, comment=traces.redacted(entry.comment, of_collection=ours))


def scrub_recipes(workspace: Path, traces: Traces) -> None:
    """Take their words out of the comments of saved recipes, and their names out of the values."""
    names = set(map(caseless, traces.names))

    def cleaned(found: re.Match[str]) -> str:
        if found[0].startswith("#"):
            return traces.redacted(found[0], of_collection=False)
        return f'"{ERASED}"' if caseless(found[0][1:-1]) in names else found[0]

    for path in sorted((workspace / RECIPES).glob("*.toml")):
        text = path.read_bytes().decode(errors="surrogateescape")
        if (new := _STRING_OR_COMMENT.sub(cleaned, text)) != text:
            with atomic_write(path) as file:
                file.write(new.encode(errors="surrogateescape"))


def _judgements_and_views(graph: Graph, traces: Traces) -> Graph:
    def mentions(*texts: str | None, of_collection: bool) -> bool:
        return any(text != traces.redacted(text, of_collection=of_collection) for text in texts if text)

    def judges(row: dict[str, str]) -> bool:
        ends = {row["query"], row["record"]}
        named = row["collection"] == traces.collection and ends & {traces.id, key(traces.collection, traces.id)}
        return bool(named) or mentions(row["query"], of_collection=False)

    def shows(row: dict[str, str]) -> bool:
        texts = list(_strings(json.loads(row["definition"] or "null")))
        ours = any(traces.collection in text for text in texts)
        return mentions(row["title"], *texts, of_collection=ours)

    tests: dict[Table, Callable[[dict[str, str]], bool]] = {JUDGEMENT: judges, VIEW: shows}
    return Graph(
        {
            table: frame.filter(pl.Series([tests[table](row) for row in frame.iter_rows(named=True)]))
            for table, frame in graph.only(*tests)
        }
    )


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _without_mentions(graph: Graph, traces: Traces) -> Graph:
    """`graph` with no condition that names the record, and no mapped term that is its word or leads to its concept."""
    words = set(map(caseless, traces.words))

    def collection(name: str, text: str) -> str:
        stored = json.loads(text)
        if name != traces.collection:
            return text
        for conditions in (stored.get("hide_when", {}), stored.get("show_when", {})):
            for column, values in conditions.items():
                gone = {traces.id} if column == stored["id"] else traces.names
                conditions[column] = [value for value in values if value not in gone]
        return text if stored == json.loads(text) else json.dumps(stored, ensure_ascii=False, separators=(",", ":"))

    def scheme(name: str, text: str) -> str:
        stored = SchemeDefinition.from_json(text)
        terms = {
            term: id for term, id in stored.terms.items() if term not in words and key(name, id) not in traces.concepts
        }
        return text if terms == stored.terms else replace(stored, terms=terms).to_json()

    frames = dict(graph)
    for table, rewrite in ((COLLECTION, collection), (SCHEME, scheme)):
        if table in graph:
            texts = [text and rewrite(name, text) for name, text in graph[table].select("key", "definition").rows()]
            frames[table] = graph[table].with_columns(definition=pl.Series(texts, dtype=pl.String))
    return Graph(frames)
