"""Many readers and one editor against a real server on loopback.

    python benchmarks/soak.py [--seconds 120] [--readers 32] [--recipe FILE --collection NAME]

The editor writes into a record's title the revision that its edit will make. Each answer holds that title, read before
and after a ranking, and the revision, so one that mixed two revisions would disagree with itself. The run fails on any
error, any mixed or backward answer, or if the server's memory in the last quarter is a tenth above that in the second.
With no recipe, it uses the demo's invented photographs. First it times `similar` from one client with nothing else on.
"""

import argparse
import faulthandler
import http.client
import json
import logging
import multiprocessing
import os
import random
import signal
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psutil

import kinpath
from kinpath.api.server import GRACE_SECONDS, serve
from kinpath.demo.town import write_town

RANK = """similar(collection: $collection, to: $to, first: 20) {
  nodes { record { id title } score fields { field similarity contribution } } }"""
SIMILAR = f"query ($collection: ID!, $to: ID!) {{ {RANK} }}"
READ = f"""query ($collection: ID!, $to: ID!, $edited: ID!) {{
  before: collection(id: $collection) {{ record(id: $edited) {{ title }} }}
  {RANK}
  revision
  after: collection(id: $collection) {{ record(id: $edited) {{ title }} }} }}"""
EDIT = """mutation ($collection: ID!, $id: ID!, $cells: JSON!, $revision: Int!) {
  editRecord(collection: $collection, id: $id, cells: $cells, expectedRevision: $revision) { revision } }"""
SETTLING_EDITS = 750
"""The store's log takes some 50 MB as it first fills, and reuses them. Growth is measured from then on."""
MOST_GROWTH = 1.1


class Client:
    def __init__(self, url, secret=None):
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {secret}"} if secret else {})
        self.milliseconds = []

    def ask(self, query, **variables):
        started = time.perf_counter()
        body = json.dumps({"query": query, "variables": variables}).encode()
        self.connection.request("POST", "/graphql", body, self.headers)
        answer = json.load(self.connection.getresponse())
        self.milliseconds.append((time.perf_counter() - started) * 1000)
        if "errors" in answer:
            raise RuntimeError(answer["errors"])
        return answer["data"]


def run_server(folder, pipe):
    logging.getLogger("kinpath").setLevel(logging.WARNING)
    faulthandler.register(signal.SIGUSR1)
    serve(folder, kinpath.Settings(), port=0, ready=lambda *addresses: pipe.send(addresses), progress=show_stage)


def show_stage(stage, done, total):
    print(f"{stage} ({done + 1} of {total})" if total else stage, file=sys.stderr)


def stop(server):
    """A server that does not stop shows where each of its threads is, and fails the run."""
    server.terminate()
    server.join(GRACE_SECONDS + 10)
    if server.is_alive():
        os.kill(server.pid, signal.SIGUSR1)
        server.join(1)
        server.kill()
        raise RuntimeError("The server did not stop.")


def show(what, milliseconds):
    median, slow = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=100)[98]
    print(f"{what}: {len(milliseconds):,} requests, median {median:.1f} ms, 99th percentile {slow:.1f} ms")


def soak(url, secret, process, outline, ids, arguments):
    alone = Client(url, secret)
    for id in ids:
        alone.ask(SIMILAR, collection=outline.id, to=id)
    show("similar, one client", alone.milliseconds)
    editor, readers = Client(url, secret), [Client(url, secret) for _ in range(arguments.readers)]

    def edit(revision):
        cells = {outline.title_column: f"Revision {revision + 1}"}
        return editor.ask(EDIT, collection=outline.id, id=ids[0], cells=cells, revision=revision)["editRecord"]

    def keep_editing(revision):
        while time.monotonic() < end:
            revision = edit(revision)["revision"]
        return Counter()

    def keep_reading(seed):
        choose, faults, last = random.Random(seed).choice, Counter(), 0
        while time.monotonic() < end:
            data = readers[seed].ask(READ, collection=outline.id, to=choose(ids), edited=ids[0])
            titles = {data[when]["record"]["title"] for when in ("before", "after")}
            faults["mixed"] += titles != {f"Revision {data['revision']}"}
            faults["backward"] += data["revision"] < last
            last = data["revision"]
        return faults

    first = alone.ask("{ revision }")["revision"]
    for _ in range(SETTLING_EDITS):
        first = edit(first)["revision"]
    editor.milliseconds.clear()
    end, megabytes = time.monotonic() + arguments.seconds, []
    with ThreadPoolExecutor(len(readers) + 1) as pool:
        running = [pool.submit(keep_editing, first), *(pool.submit(keep_reading, n) for n in range(len(readers)))]
        while time.monotonic() < end:
            megabytes.append(process.memory_info().rss / 2**20)
            time.sleep(0.25)
        faults = sum((each.result() for each in running), Counter())
    show(f"reads, {len(readers)} clients", [each for reader in readers for each in reader.milliseconds])
    show("edits", editor.milliseconds)
    quarter = len(megabytes) // 4
    early, late = statistics.median(megabytes[quarter : 2 * quarter]), statistics.median(megabytes[-quarter:])
    print(f"no errors; {faults['mixed']} mixed and {faults['backward']} backward answers")
    print(f"memory: {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    return not faults and late <= early * MOST_GROWTH


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--readers", type=int, default=32)
    parser.add_argument("--recipe", type=Path)
    parser.add_argument("--collection")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "workspace"
        with kinpath.open(folder, settings=kinpath.Settings()) as workspace:
            workspace.import_file(arguments.recipe or write_town(Path(temporary)))
            outline = workspace.collection(arguments.collection or workspace.collections()[0].id)
            page = workspace.records(outline.id, first=200)
            ids = [record.id for record in page]
            while page.has_next_page:
                page = workspace.records(outline.id, first=200, after=page.end_cursor)
                ids += [record.id for record in page]
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        server = context.Process(target=run_server, args=(folder, theirs))
        server.start()
        theirs.close()
        try:
            url, link = ours.recv()
            sample = random.Random(0).sample(ids, min(len(ids), 500))
            passed = soak(url, link.partition("#token=")[2], psutil.Process(server.pid), outline, sample, arguments)
        finally:
            stop(server)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
