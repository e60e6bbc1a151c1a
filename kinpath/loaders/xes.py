"""Event logs in XES (IEEE 1849): a trace is a record, and its events are the steps of its pathway."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

import polars as pl

from kinpath.errors import BadFile
from kinpath.loaders.files import extension, read_bytes
from kinpath.loaders.memory import uncollected
from kinpath.loaders.spans import PROBLEM
from kinpath.loaders.step_times import MIDNIGHT
from kinpath.loaders.steps import STEP_COLUMNS, StepFiles
from kinpath.loaders.tables import Table
from kinpath.loaders.tables.table import distinct_names
from kinpath.queries.cells import pack_one
from kinpath.queries.pathways.rows import TURN
from kinpath.settings import Settings

CASE = "case"
"""The column that holds each trace's name."""
_NAME, _TIME, _STAGE, _INSTANCE = "concept:name", "time:timestamp", "lifecycle:transition", "concept:instance"
_KEYS = re.compile(r"'[^']+'|\S+")

# The standard's transitions. An event with any other, such as "unknown" or a system's own, is a step.
_PAIR = ("start", "complete")
_ENDINGS = ("complete", "ate_abort", "pi_abort")
_NOT_DONE = ("schedule", "assign", "reassign", "suspend", "resume", "withdraw", "autoskip", "manualskip", *_ENDINGS[1:])

_SKIPPED = "{:,} events are neither a start nor a completion, and are not steps."
_LOOSE = "{:,} events belong to no trace, and are not steps."
_NESTED = "{:,} attributes are lists or containers, and are not read."
_RENAMED = "{:,} traces have the name of an earlier one, so a number in brackets follows it."
_Attributes = dict[str, str]
_Step = dict[str, object]


@dataclass(frozen=True)
class EventLog:
    cases: Table
    steps: StepFiles
    intake: frozenset[str]
    """The columns that come from first events, and so were known at the start. The others are the traces' own."""


def is_event_log(path: Path) -> bool:
    return extension(path) == ".xes"


def read_event_log(path: Path, settings: Settings) -> EventLog:
    reader = _Reader(path.name)
    try:
        with uncollected():
            reader.parser.Parse(read_bytes(path, settings), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise BadFile(f"{path.name} is not well-formed XML: {error}. Export the log again.") from None
    if not reader.cases:
        raise BadFile(f"{path.name} has no <trace> in a <log>, so it holds no pathways.")
    columns = list(dict.fromkeys(column for case in reader.cases for column in case))
    size = len(reader.cases) * len(columns)
    settings.enforce("max_table_cells", size, f"The number of cells in {path.name} ({size:,})")
    cases = pl.DataFrame(reader.cases, schema=dict.fromkeys(columns, pl.String))
    cases.columns = distinct_names(columns, [])
    schema = {"row": pl.Int64, **dict.fromkeys(STEP_COLUMNS, pl.String)} | {"cost": pl.Float64}
    steps = pl.DataFrame(reader.steps, schema=schema)
    problems = pl.DataFrame(reader.problems, schema=PROBLEM, orient="row")
    notes = tuple(note.format(count) for note, count in reader.counts.items() if count)
    return EventLog(
        Table(path.name, cases, pl.Series(reader.lines)),
        StepFiles(path.name, steps, problems=problems, notes=notes),
        frozenset(reader.intake - reader.own),
    )


class _Reader:
    """Only the attributes straight under a trace or an event are read. A row is a line of the file."""

    def __init__(self, name: str) -> None:
        self.name, self.counts = name, Counter[str]()
        self.cases: list[_Attributes] = []
        self.lines: list[int] = []
        self.steps: list[_Step] = []
        self.problems: list[tuple[int, str, str, str, str]] = []
        self.intake, self.own = set[str](), set[str]()
        self._classifier, self._uses = "", dict[str, int]()
        self._open: list[str] = []
        self._trace: _Attributes = {}
        self._events: list[tuple[int, _Attributes]] = []
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end

    def _refuse_doctype(self, *_: object) -> NoReturn:
        raise BadFile(f"{self.name} has a DOCTYPE, which could declare entities and which XES never needs. Remove it.")

    def _start(self, tag: str, attributes: _Attributes) -> None:
        tag, within = tag.rpartition(":")[2], self._open[:4]
        self._open.append(tag)
        if within == ["log"] and tag == "trace":
            self._trace, self._events = {}, []
            self.lines.append(self.parser.CurrentLineNumber)
        elif within == ["log", "trace"] and tag == "event":
            self._events.append((self.parser.CurrentLineNumber, {}))
        elif within == ["log"] and tag == "event":
            self.counts[_LOOSE] += 1
        elif within == ["log"] and tag == "classifier" and attributes.get("scope") != "trace":
            self._classifier = self._classifier or attributes.get("keys", "")
        elif within in (["log", "trace"], ["log", "trace", "event"]) and (key := attributes.get("key")):
            if tag in ("list", "container"):
                self.counts[_NESTED] += 1
            elif value := attributes.get("value", "").strip():
                (self._events[-1][1] if "event" in within else self._trace)[key] = value

    def _end(self, _: str) -> None:
        if self._open.pop() != "trace" or self._open != ["log"]:
            return
        id = self._distinct(self._trace.pop(_NAME, "") or str(len(self.lines)))
        undated = not any(_TIME in event for _, event in self._events)
        timed = [(None if undated else self._moment(line, id, event), line, event) for line, event in self._events]
        timed.sort(key=lambda it: it[0] or datetime.max)
        first = {key: text for *_, event in timed[:1] for key, text in event.items() if ":" not in key}
        self.intake |= set(first)
        self.own |= set(self._trace)
        self.cases.append({CASE: id} | first | self._trace | {CASE: id})
        self.steps += self._steps(id, timed, undated=undated)

    def _distinct(self, name: str) -> str:
        """The standard lets traces share a name, and two people's steps must not become one pathway."""
        id = name
        while id in self._uses:
            self._uses[name] += 1
            id = f"{name} ({self._uses[name]})"
        self._uses[id] = 1
        self.counts[_RENAMED] += id != name
        return id

    def _steps(self, id: str, timed: list[tuple[datetime | None, int, _Attributes]], *, undated: bool) -> list[_Step]:
        steps: list[_Step] = []
        running: defaultdict[tuple[str, str | None], deque[_Step]] = defaultdict(deque)
        for moment, line, event in timed:
            when = moment and moment.isoformat(timespec="seconds").removesuffix(MIDNIGHT)
            action, stage = self._action(line, event), event.get(_STAGE, "complete").lower()
            started = running[action, event.get(_INSTANCE)]
            if stage in _ENDINGS and started:
                started.popleft()["end"] = when
            elif stage in _NOT_DONE:
                self.counts[_SKIPPED] += 1
            else:
                cells = {key: text for key, text in event.items() if key != _STAGE or stage not in _PAIR}
                cells |= {TURN: str(len(steps) + 1)} if undated else {}
                step: _Step = {"row": line, "record": id, "action": action, "start": when}
                steps.append(
                    step | {"end": None if stage == "start" else when, "cells": pack_one(cells) if cells else None}
                )
                started += steps[-1:] * (stage == "start")
        return steps

    def _action(self, line: int, event: _Attributes) -> str:
        """The event's name or, if it has none, what the log's first classifier makes of it."""
        if name := event.pop(_NAME, None):
            return name
        keys = [self._classifier] if self._classifier in event else _KEYS.findall(self._classifier)
        keys = [key.strip("'") for key in keys if key != _STAGE]
        if not keys or not all(key in event for key in keys):
            raise BadFile(f"{self.name} has an event with no {_NAME} on line {line}. Name it, or remove it.")
        return " + ".join(event[key] for key in keys)

    def _moment(self, line: int, id: str, event: _Attributes) -> datetime | None:
        """The event's time in UTC."""
        try:
            moment = datetime.fromisoformat(event.get(_TIME, ""))
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except ValueError, OverflowError:
            self.problems.append((line, _TIME, id, event.get(_TIME, ""), "it is not an ISO date and time."))
            return None
        del event[_TIME]
        return moment
