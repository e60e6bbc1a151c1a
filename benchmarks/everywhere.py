"""Every feature through Python, GraphQL and the command line, on freshly generated data of three sizes.

A size is the number of photographs. There are a fifth as many learners, a tenth as many beneficiaries and a
twenty-fifth as many documents. Each run draws a new seed, so nothing can have been tuned to its data.

Usage: python -m benchmarks.everywhere [--no-commands] [SIZE ...]
"""

import argparse
import itertools
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl

import kinpath
from benchmarks.features import FEATURES, Feature
from benchmarks.timing import Server, median_ms, run, serving
from kinpath.demo.careers import write_careers
from kinpath.demo.casework import write_casework
from kinpath.demo.teaching import write_teaching
from kinpath.demo.town import write_town

REPEATS = 7
WORDS = ("canal", "river", "energy", "census", "bridge", "light", "chart", "market")
EDITED = {"photographs": "keywords", "learners": "age", "beneficiaries": "age", "teaching": "text"}
"""The column that is edited in each collection. Features that take words are timed after an edit to a photograph."""
_NEW_VALUES = itertools.count(16)
Inputs = dict[str, list[str]]


def write_documents(folder: Path, count: int, rng: random.Random) -> Path:
    """The demo's lessons, multiplied by drawing their sentences at random."""
    recipe, lessons = write_teaching(folder), pl.read_csv(folder / "lessons.csv")
    sentences = [sentence for text in lessons["text"] for sentence in text.split(". ")]
    texts = [". ".join(rng.choices(sentences, k=25)) for _ in range(count)]
    drawn = lessons.sample(count, with_replacement=True, seed=rng.randrange(10**6))
    drawn.with_columns(id=pl.int_range(count), text=pl.Series(texts)).write_csv(folder / "lessons.csv")
    return recipe


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def over_http(server: Server, feature: Feature, inputs: Inputs) -> tuple[float, float, float]:
    """Milliseconds for the server's first such request, for the usual one, and for the one after an edit."""

    def ask(it: str) -> object:
        return server.ask(feature.graphql.replace("$it", it))

    given = inputs[feature.inputs]
    first, usual = seconds(lambda: ask(given[0])), median_ms(ask, given)
    collection = feature.inputs if feature.inputs in EDITED else "photographs"
    server.ask(
        "mutation ($c: ID!, $id: ID!, $cells: JSON!) { editRecord(collection: $c, id: $id, cells: $cells) { kind } }",
        c=collection,
        id=inputs[collection][-1],
        cells={EDITED[collection]: str(next(_NEW_VALUES))},
    )
    return first * 1000, usual, seconds(lambda: ask(given[1])) * 1000


def time_questions(workspace: Path, inputs: Inputs, token: str, commands: bool) -> None:
    with kinpath.open(workspace) as opened:
        in_python = [median_ms(lambda it, each=each: each.python(opened, it), inputs[each.inputs]) for each in FEATURES]
    with serving(workspace, token) as server:
        server.wait_until_idle()
        served = [over_http(server, each, inputs) for each in FEATURES]
        memory = server.megabytes()[1]
    print("\n| Work | Python, ms | GraphQL, ms | Its first | After an edit | Command, s | Its peak, MB |")
    print("| --- " * 7 + "|")
    for each, direct, (first, usual, edited) in zip(FEATURES, in_python, served, strict=True):
        words = each.command.replace("$it", inputs[each.inputs][0]).split() if each.command and commands else None
        typed = "{:.1f} | {:,.0f}".format(*run(workspace, *words)) if words else "|"
        print(f"| {each.name} | {direct:,.1f} | {usual:,.1f} | {first:,.0f} | {edited:,.0f} | {typed} |", flush=True)
    print(f"\nThe server's peak memory: {memory:,.0f} MB.")


def time_files(workspace: Path, folder: Path, token: str) -> None:
    """The photographs' table goes, with no recipe, into an empty workspace through each interface."""
    table, scheme, backup = folder / "photographs.csv", folder / "shic.ttl", folder / "backup.kinpath"
    with kinpath.open(folder / "by-python") as empty:
        imported = seconds(lambda: empty.import_file(table))
    with kinpath.open(folder / "by-http") as empty:
        uploader = empty.create_token("benchmark", "admin").secret
    with serving(folder / "by-http", uploader) as server:
        uploaded = seconds(lambda: server.send("POST", f"/api/import?fileName={table.name}", table.read_bytes()))
    with serving(workspace, token) as server:
        server.wait_until_idle()
        downloaded = seconds(lambda: server.send("GET", f"/api/schemes/{scheme.name}"))
    with kinpath.open(workspace) as opened:
        opened.collections()
        exported = seconds(lambda: opened.export("photographs", folder / "exported.csv"))
        written = seconds(lambda: opened.export("shic", scheme))
        saved = seconds(lambda: opened.backup(backup))
    with kinpath.open(folder / "restored-by-python") as empty:
        restored = seconds(lambda: empty.restore(backup))
    for work, direct, http, typed in (
        ("Import a table with no recipe", imported, uploaded, run(folder / "by-command", "import", table)),
        ("Export photographs", exported, None, run(workspace, "export", "photographs", "--to", folder / "again.csv")),
        ("Export a scheme", written, downloaded, run(workspace, "export", "shic", "--to", folder / "again.ttl")),
        ("Back up", saved, None, run(workspace, "backup", folder / "again.kinpath")),
        ("Restore", restored, None, run(folder / "restored-by-command", "restore", backup)),
    ):
        print(f"| {work} | {direct:.2f} | {'' if http is None else f'{http:.2f}'} | {typed[0]:.1f} | {typed[1]:,.0f} |")


def measure(size: int, folder: Path, commands: bool) -> None:
    rng, workspace = random.Random(), folder / "workspace"
    seed = rng.randrange(10**6)
    writers = {
        "photographs": lambda: write_town(folder, records=size, seed=seed),
        "learners": lambda: write_careers(folder, people=size // 5, seed=seed),
        "beneficiaries": lambda: write_casework(folder, people=size // 10, seed=seed),
        "teaching": lambda: write_documents(folder, size // 25, rng),
    }
    print(f"\n### {size:,} photographs (seed {seed})\n")
    print("| Work | Python, s | HTTP, s | Command, s | Its peak, MB |\n" + "| --- " * 5 + "|")
    for name, write in writers.items():
        print("| Import {} | | | {:.1f} | {:,.0f} |".format(name, *run(workspace, "import", write())), flush=True)
    with kinpath.open(workspace) as opened:
        inputs = {"words": list(WORDS)}
        for name in writers:
            opened.export(name, folder / "ids.csv")
            inputs[name] = pl.read_csv(folder / "ids.csv", infer_schema=False).to_series().sample(REPEATS + 1).to_list()
        token = opened.create_token("benchmark", "admin").secret
    if commands:
        time_files(workspace, folder, token)
    time_questions(workspace, inputs, token, commands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[2_500, 25_000, 250_000])
    parser.add_argument("--no-commands", action="store_true", help="leave out commands and files, which take longest")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), "compile")
            measure(size, Path(folder), not arguments.no_commands)


if __name__ == "__main__":
    main()
