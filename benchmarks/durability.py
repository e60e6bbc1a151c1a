"""Kill a process while it writes, again and again, and check the workspace after each kill.

The data is invented: shelves of records, each replaced by a change of its own size. What a shelf holds follows from
how often it has been changed, so the history alone says what the whole graph must be.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import polars as pl

from kinpath.errors import StoreError
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.opening import open_store
from kinpath.graph.schema import CLASSIFIED_AS, CONCEPT, RECORD
from kinpath.graph.store import Entry, Store
from kinpath.settings import Settings

SHELVES = {"edit": 4, "bulk": 2_000, "rebuild": 34_000, "erase": 2}
"""Records on each shelf. On the embedded store the first two are written in place, and the others to a fresh file."""
SECONDS = {"edit": 0.8, "bulk": 2.0, "rebuild": 3.0, "erase": 5.0}
"""The longest that a writer lives once it is ready."""
CONCEPTS = 50


def shelf(kind: str, changes: int) -> Graph:
    """Each change deletes half of the records, updates the other half and adds as many as it deleted."""
    if not changes:
        return Graph()
    numbers = pl.DataFrame({"n": pl.int_range(SHELVES[kind], eager=True) + changes * SHELVES[kind] // 2})
    key = pl.format(f"{kind}/{{}}", "n")
    records = numbers.select(key=key, cells=pl.format(f'{{{{"note": "record {{}} after change {changes}"}}}}', "n"))
    links = [
        numbers.select(
            source=key, target=pl.format(f"{kind}/{{}}", (pl.col("n") + shift) % CONCEPTS), field=pl.lit(field)
        )
        for field, shift in (("steady", 0), ("moving", changes))
    ]
    return Graph(
        {
            CONCEPT: CONCEPT.frame([{"key": f"{kind}/{number}"} for number in range(CONCEPTS)]),
            RECORD: RECORD.frame(records),
            CLASSIFIED_AS: CLASSIFIED_AS.frame(pl.concat(links)),
        }
    )


def advance(store: Store, kind: str) -> int:
    """Make the next change to one shelf, and return the revision acknowledged."""
    history = store.history()
    done = sum(entry.kind == kind for entry in history)
    changes = ChangeSet.between(shelf(kind, done), shelf(kind, done + 1))
    entry = Entry(revision=len(history) + 1, author="durability", time="", kind=kind, summary="")
    if kind == "erase":
        return store.erase(changes, entry, lambda recorded: recorded).revision
    return store.commit(changes, entry).revision


def verify(store: Store, acknowledged: int) -> int:
    """Check that every acknowledged change is there and the one after it is whole or absent. Returns the revision."""
    version, graph = store.load()
    history = store.history()
    assert version.revision in (acknowledged, acknowledged + 1), f"{version} after {acknowledged} was acknowledged"
    assert [entry.revision for entry in history] == list(range(1, version.revision + 1)), "the history has a gap"
    expected = sum((shelf(kind, done) for kind, done in Counter(entry.kind for entry in history).items()), Graph())
    wrong = ChangeSet.between(expected, graph)
    assert not wrong and len(graph) == len(expected), (
        f"at {version}, {len(wrong.removed)} rows are missing and {len(wrong.added)} wrong, of {len(graph)}"
    )
    if history:
        assert store.recorded(version.revision).changes, "the last change was not recorded"
    return version.revision


def write_forever(folder: Path, kind: str) -> None:
    """Print the revision on opening and after each change. Closing now and then lets a kill land in a checkpoint."""
    try:
        for opening in count():
            with closing(open_store(folder, Settings.from_environment())) as store:
                if not opening:
                    print(store.version().revision, flush=True)
                for _ in range(8 if kind == "edit" else 2):
                    print(advance(store, kind), flush=True)
    except StoreError as error:
        sys.exit(f"{error.code}: {error}")


def start_writer(folder: Path, kind: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "benchmarks.durability", "--write", kind, "--folder", str(folder)],
        cwd=Path(__file__).resolve().parents[1],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@dataclass(frozen=True)
class Round:
    acknowledged: int
    """How many changes the writer was told were stored."""
    unacknowledged: int
    """1 if the change in progress turned out to be stored too."""
    torn_log: bool


def kill_round(folder: Path, kind: str, seconds: float) -> Round:
    with start_writer(folder, kind) as writer:
        assert writer.stdout
        first = writer.stdout.readline()
        time.sleep(seconds)
        alive = writer.poll() is None
        writer.kill()
        revisions = [int(line) for line in (first + writer.stdout.read()).split()]
        assert alive and revisions, f"the writer stopped by itself: {writer.communicate()[1]}"
    with closing(open_store(folder, Settings())) as store:
        return Round(len(revisions) - 1, verify(store, revisions[-1]) - revisions[-1], bool(store.notices))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", choices=SHELVES, help="be the writer of this shelf")
    parser.add_argument("--folder", type=Path, help="the writer's workspace")
    options = parser.parse_args()
    if options.write:
        write_forever(options.folder, options.write)
    if Settings.from_environment().neo4j_uri:
        parser.error("This measures the embedded store. Unset KINPATH_NEO4J_URI.")
    chance = random.Random(options.seed)
    rounds: dict[str, list[Round]] = {kind: [] for kind in SHELVES}
    with tempfile.TemporaryDirectory() as folder:
        for number in range(options.rounds):
            kind = list(SHELVES)[number % len(SHELVES)]
            # A new workspace every 20 rounds keeps the history, and so each round, short.
            workspace = Path(folder) / str(number // 20)
            rounds[kind].append(kill_round(workspace, kind, chance.uniform(0, SECONDS[kind])))
            print(f"round {number + 1} of {options.rounds}", file=sys.stderr)
    print("| Killed during | Kills | Acknowledged, all found | Unacknowledged, found whole | Torn logs recovered |")
    print("| --- | --- | --- | --- | --- |")
    for kind, done in rounds.items():
        totals = (sum(getattr(each, name) for each in done) for name in ("acknowledged", "unacknowledged", "torn_log"))
        print(f"| {kind} | {len(done)} | {' | '.join(map(str, totals))} |")


if __name__ == "__main__":
    main()
