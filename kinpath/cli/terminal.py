"""Results go to standard output; progress and notes go to standard error. Users' text is never taken as markup."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

lazy from rich import progress as bars
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from kinpath.progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """`text` without the characters that would steer a terminal."""
    return _CONTROL.sub("�", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers are set to the right, fractions to three places, and None as a dash."""
    rows = list(rows)
    table = Table(box=None, pad_edge=False, header_style="bold")
    for place, heading in enumerate(headings):
        numeric = any(isinstance(row[place], int | float) for row in rows)
        table.add_column(Text(printable(heading)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(_cell(value))) for value in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as drawn:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
    return "-" if value is None else str(value)


def show_json(value: object) -> None:
    print(json.dumps(value, default=_plain, indent=2))


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.name[0] != "_"}
    return str(value)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the current stage on a terminal; elsewhere, a line as each stage begins."""
    console = Console(stderr=True)
    columns = (bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn())
    current: dict[str, bars.TaskID] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in current:
            for task in current.values():
                bar.remove_task(task)
            current.clear()
            current[stage] = bar.add_task(printable(stage), total=total or None)
            if not console.is_terminal:
                note(f"{stage}...")
        bar.update(current[stage], completed=done)

    with bars.Progress(
        *columns, bars.TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield report
