"""Topics: the quality of keywords, neighbours and search, and how long they take.

python -m benchmarks.topics DATA [quality] [speed] [scale] [--yake SECTIONS] [--documents 50000]
"""

import argparse
import gzip
import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import polars as pl

import kinpath
from benchmarks import openstax
from benchmarks.timing import command

QUERY = """query($search: String, $selected: [String!]) {
  topics(collection: "many", search: $search, selected: $selected) {
  suggested { text count } related { text count }
  documents { totalCount
    nodes { record { id title link } snippet desirability { value openness access relevance } } } } }"""
EDIT = 'mutation($id: ID!, $cells: JSON!) { editRecord(collection: "many", id: $id, cells: $cells) { __typename } }'


def same_subject(workspace, sections, queries):
    subjects = dict(sections.select("id", "subject").rows())
    near = [subjects[it.id] == subjects[id] for id in queries for it in workspace.similar("docs", to=id, first=10)]
    return sum(near) / len(near)


def import_cranfield(workspace, data, scratch):
    text = gzip.decompress((data / "cranfield" / "docs.trec.gz").read_bytes()).decode()
    found = re.findall(r"<docno>(.*?)</docno>\s*<title>(.*?)</title>.*?<text>(.*?)</text>", text, re.DOTALL)
    rows = [[" ".join(part.split()) for part in row] for row in found]
    pl.DataFrame(rows, ["id", "title", "text"], orient="row").write_csv(scratch / "cranfield.csv")
    (scratch / "cranfield.toml").write_text(
        '[collections.cranfield]\nfile = "cranfield.csv"\nid = "id"\ntitle = "title"\n'
        'fields.text = { type = "document", title_column = "title" }\n'
    )
    workspace.import_file(scratch / "cranfield.toml")


def cranfield_map(workspace, data, *, feedback, depth=1000):
    """Mean average precision over the best `depth` results of each query."""
    relevant, precisions = {}, []
    for query, _, id, grade in map(str.split, (data / "cranfield" / "qrels.binary").read_text().splitlines()):
        if int(grade) > 0:
            relevant.setdefault(int(query), set()).add(id)
    for query, text in pl.read_csv(data / "cranfield" / "queries.csv").select("query", "text").rows():
        ranked, after = [], None
        while len(ranked) < depth:
            page = workspace.topics("cranfield", search=text, feedback=feedback, first=200, after=after).documents
            ranked, after = ranked + [hit.id for hit in page], page.end_cursor
            if not page.has_next_page:
                break
        ranks = [rank for rank, id in enumerate(ranked, 1) if id in relevant[query]]
        precisions.append(sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant[query]))
    return statistics.mean(precisions)


def quality(data, folder, scratch):
    sections = openstax.sections(data)
    halves = {"tuning": sections.filter("tuning"), "held-out": sections.filter(~pl.col("tuning"))}
    with kinpath.open(scratch / "quality") as workspace:
        workspace.import_file(folder)
        for ranking in ("learned", "tfidf"):
            found = {id: [it.text for it in workspace.keywords("docs", id, ranking=ranking)] for id in sections["id"]}
            for name, half in halves.items():
                print(f"Keywords, {ranking}, {name} subjects: F1@10 {openstax.mean_f1(found, half):.3f}", flush=True)
        for name, half in (halves | {"all": sections}).items():
            print(f"Ten nearest of the same subject, {name}: {same_subject(workspace, sections, half['id']):.3f}")
        import_cranfield(workspace, data, scratch)
        for feedback in (True, False):
            print(f"Cranfield MAP, feedback {feedback}: {cranfield_map(workspace, data, feedback=feedback):.3f}")


def speed(data, folder, scratch):
    started = time.perf_counter()
    for arguments in (("import", folder), ("topics", "docs", "chemistry")):
        subprocess.run(command(scratch / "speed", *arguments), check=True, capture_output=True)
    print(f"From files to a first search, as two commands: {time.perf_counter() - started:.1f} s")


def with_yake(data, folder, count):
    import yake

    from kinpath.loaders.documents.markup import read_html

    sections = openstax.sections(data)
    sections = sections.sample(min(count, sections.height), seed=0)
    texts = {id: read_html((folder / id).read_text("utf-8")).text.replace("# ", "") for id in sections["id"]}
    extractor, started = yake.KeywordExtractor(lan="en", n=3, top=10), time.perf_counter()
    found = {id: [keyword for keyword, _ in extractor.extract_keywords(text)] for id, text in texts.items()}
    print(f"YAKE on {len(texts)}: {time.perf_counter() - started:.1f} s, F1@10 {openstax.mean_f1(found, sections):.3f}")


def scale(folder, scratch, count):
    """Each document is six paragraphs, drawn from one real section."""
    import httpx

    chance, many = random.Random(0), scratch / "many"
    many.mkdir()
    pages = [path.read_text("utf-8") for path in sorted(folder.iterdir())]
    pages = [(page[: page.index("</h1>") + 5], re.findall(r"<p>.*?</p>", page, re.DOTALL)) for page in pages]
    for number in range(count):
        head, paragraphs = chance.choice(pages)
        (many / f"{number}.html").write_text(
            head + "".join(chance.sample(paragraphs, min(6, len(paragraphs)))), "utf-8"
        )
    started, place = time.perf_counter(), scratch / "scale"
    subprocess.run(command(place, "import", many), check=True, capture_output=True)
    megabytes = sum(path.stat().st_size for path in many.iterdir()) / 1e6
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
    print(f"Import of {count:,} documents ({megabytes:.0f} MB): {time.perf_counter() - started:.1f} s, {peak:.0f} MB")
    made = subprocess.run(command(place, "token", "create", "it", "--role", "admin"), check=True, capture_output=True)
    started, log = time.perf_counter(), scratch / "serve.log"
    with log.open("w") as output:
        server = subprocess.Popen(command(place, "serve", "--port", 0), stdout=output, stderr=output)
    try:
        while not (address := re.search(r"http://[\w.]+:\d+", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        headers = {"Authorization": f"Bearer {made.stdout.decode().strip()}"}
        with httpx.Client(base_url=address[0], headers=headers, timeout=300, trust_env=False) as client:

            def ask(**variables):
                started = time.perf_counter()
                answer = client.post("/graphql", json={"query": QUERY, "variables": variables}).json()
                return 1000 * (time.perf_counter() - started), answer["data"]["topics"]

            ask()
            print(f"Starting the server, to its first answer: {time.perf_counter() - started:.1f} s", flush=True)
            searches, drills, edited = [], [], []
            for head, _ in chance.sample(pages, 100):
                search = re.search(r"<h1>(.*)</h1>", head, re.DOTALL)[1]
                taken, page = ask(search=search)
                searches.append(taken)
                drills += [ask(search=search, selected=[topic["text"]])[0] for topic in page["related"][:1]]
            for number in range(min(count, 10)):
                variables = {"id": f"{number}.html", "cells": {"text": f"A heron nests by steam engine {number}."}}
                assert "errors" not in client.post("/graphql", json={"query": EDIT, "variables": variables}).json()
                edited.append(ask(search="steam engine")[0])
        for name, times in (("Search", searches), ("Drill-down", drills), ("Search after an edit", edited)):
            print(
                f"{name}: median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms"
            )
    finally:
        server.terminate()
        server.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["quality", "speed"])
    parser.add_argument("--yake", type=int, default=0, metavar="SECTIONS", help="Also run YAKE on so many (all: 1220).")
    parser.add_argument("--documents", type=int, default=50_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = openstax.unpack(arguments.data, scratch)
        for part in (quality, speed):
            if part.__name__ in arguments.parts:
                part(arguments.data, folder, scratch)
        if "scale" in arguments.parts:
            scale(folder, scratch, arguments.documents)
        if arguments.yake:
            with_yake(arguments.data, folder, arguments.yake)


if __name__ == "__main__":
    main()
