"""What the benchmarks share: timing calls, running the command line and a server, and printing the figures."""

import http.client
import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def median_ms(call: Callable[[Any], object], arguments: Iterable[Any]) -> float:
    """The median time of `call` on each argument but the first, which warms it up."""
    times = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]) * 1000


def command(workspace: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "kinpath", "--workspace", str(workspace), *map(str, arguments)]


def run(workspace: Path, *arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes that one `kinpath` command takes."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command(workspace, *arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        if process.returncode:
            raise RuntimeError(process.stderr.read().decode())
    return time.perf_counter() - start, peak / 2**20


class Server:
    """A client of a `kinpath serve` on loopback, over one kept-alive connection."""

    def __init__(self, process: psutil.Popen, port: int, token: str | None) -> None:
        self.process = process
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def ask(self, query: str, **variables: object) -> Any:
        return json.loads(self.send("POST", "/graphql", json.dumps({"query": query, "variables": variables})))["data"]

    def send(self, method: str, path: str, body: str | bytes | None = None) -> bytes:
        self.connection.request(method, path, body, self.headers)
        answer = (response := self.connection.getresponse()).read()
        if response.status != 200 or b'"errors":' in answer:
            raise RuntimeError(answer[-2000:])
        return answer

    def wait_until_idle(self) -> None:
        """Let it finish what it does in the background after starting."""
        while self.process.cpu_percent(interval=1.5) > 5:
            pass
        self.connection.close()  # the server drops an idle connection

    def megabytes(self) -> tuple[float, float]:
        """Resident memory now, and the most that it has been where the system says."""
        now, status = self.process.memory_info().rss / 2**20, Path(f"/proc/{self.process.pid}/status")
        return now, int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else now


@contextmanager
def serving(workspace: Path, token: str | None = None) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command(workspace, "serve", "--port", port), **quiet) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Server(process, port, token).ask("{ revision }")
                    break
                time.sleep(0.1)
            yield Server(process, port, token)
        finally:
            process.terminate()


def report(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)
