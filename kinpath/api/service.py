"""What every route stands on: who is calling, and the threads that do the work."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from starlette.requests import Request

from kinpath.access import ANONYMOUS, OWNER, Principal, Role
from kinpath.api.failures import Refusal
from kinpath.errors import Forbidden, Unauthenticated
from kinpath.queries.tokens import digest_of
from kinpath.settings import Settings, variable
from kinpath.workspace import Workspace

SIGNED_IN_OWNER = Principal(OWNER.name, Role.ADMIN)
"""Whoever opens the sign-in link. The owner's own role would reach the server's files, so HTTP never has it."""
WRITE_AHEAD_SECONDS = 0.25
_KILOBYTE = 1024


class Lane:
    """Some threads, with a bounded queue in front of them."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._threads = ThreadPoolExecutor(settings.server_threads, f"kinpath-{name}")
        self._places = settings.server_threads + settings.max_waiting_requests

    async def run[Result](self, work: Callable[[], Result]) -> Result:
        if not self._places:
            message = f"More requests are waiting than {variable('max_waiting_requests')} allows. Try again shortly."
            raise Refusal(503, "BUSY", message, retry_after="1")
        self._places -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._places += 1

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


class RightOfWay:
    """Holds back requests that have yet to start while a write runs, though only for a moment.

    A write is many short calls that each let go of Python's lock, and beside busy readers each waits to get it back.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._taken = threading.Lock()
        self._turn = threading.Event(), 0.0

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._taken.acquire(blocking=False):
            yield  # behind a long write, such as an import, there is nothing to gain
            return
        done = threading.Event()
        self._turn = done, time.monotonic() + self._seconds
        try:
            yield
        finally:
            done.set()
            self._taken.release()

    def give_way(self) -> None:
        done, until = self._turn
        if (left := until - time.monotonic()) > 0:
            done.wait(left)


class Service:
    def __init__(self, workspace: Workspace, *, public_only: bool, sign_in_secret: str | None) -> None:
        self.workspace, self.settings = workspace, workspace.settings
        self.quick, self.slow = Lane("quick", self.settings), Lane("slow", self.settings)
        self.writes_first = RightOfWay(WRITE_AHEAD_SECONDS)
        self._public_only = public_only
        self._sign_in_digest = digest_of(sign_in_secret) if sign_in_secret else None

    def caller(self, request: Request) -> Principal:
        """This may ask the store, so call it in a lane."""
        if (header := request.headers.get("authorization")) is None:
            return ANONYMOUS
        if self._public_only:
            raise Forbidden("This server answers public reads only, and takes no tokens.")
        scheme, _, secret = header.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("Send a token as `Authorization: Bearer ...`.")
        if digest_of(secret.strip()) == self._sign_in_digest:
            return SIGNED_IN_OWNER
        return self.workspace.authenticate(secret.strip())

    def workspace_for(self, request: Request) -> Workspace:
        return self.workspace.acting_as(self.caller(request))

    async def body(self, request: Request, limit: str, unit: int) -> AsyncIterator[bytes]:
        """The request's body, refused as soon as it is known to be past the setting `limit`."""
        declared, received = request.headers.get("content-length", ""), 0
        self.settings.enforce(limit, float(declared) / unit if declared.isdecimal() else 0, "This request's size")
        async for chunk in request.stream():
            received += len(chunk)
            self.settings.enforce(limit, received / unit, "This request's size")
            yield chunk

    async def whole_body(self, request: Request) -> bytes:
        """The body of any request but an upload."""
        return b"".join([chunk async for chunk in self.body(request, "max_body_kilobytes", _KILOBYTE)])

    def close(self) -> None:
        self.quick.close()
        self.slow.close()
