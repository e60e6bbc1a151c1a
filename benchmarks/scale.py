"""How importing, serving, ranking and editing grow with the size of a generated archive.

Usage: python -m benchmarks.scale [RECORDS ...]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import kinpath
from benchmarks.timing import median_ms, report, run, serving
from kinpath.demo.town import write_town

QUERY = """query ($to: ID) { similar(collection: "photographs", to: $to) {
  nodes { record { id title } score fields { field similarity contribution } } } }"""


def measure(records: int, folder: Path) -> None:
    workspace = folder / "workspace"
    seconds, peak = run(workspace, "import", write_town(folder, records=records, seed=random.randrange(10**6)))
    report(f"{records:,} records: import", f"{seconds:.1f} s, {peak:,.0f} MB")
    ids = [f"K{number:0{len(str(records))}}" for number in random.sample(range(1, records + 1), 101)]
    start = time.perf_counter()
    with serving(workspace) as server, kinpath.open(workspace) as served:
        report("start serving", f"{time.perf_counter() - start:.1f} s")
        server.wait_until_idle()
        report("top 20 over HTTP", f"{median_ms(lambda id: server.ask(QUERY, to=id), ids):.1f} ms")

        def edit_then_rank(id: str) -> None:
            served.edit_record("photographs", id, {"people": "99", "keywords": "edited", "subject": "4.211"})
            server.ask(QUERY, to=id)

        report("edit a record, then rank", f"{median_ms(edit_then_rank, ids[:12]):.0f} ms")
        server.wait_until_idle()
        report("the server's memory", "{:,.0f} MB, at most {:,.0f} MB".format(*server.megabytes()))


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (10_000, 100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as temporary:
            measure(size, Path(temporary))
