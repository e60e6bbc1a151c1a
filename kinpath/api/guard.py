"""What happens to every request: checks of where it came from, security headers, and a line in the log."""

import logging
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kinpath.api.dashboard import answer_page
from kinpath.api.failures import Refusal, described, status_of
from kinpath.errors import BadInput, KinpathError

log = logging.getLogger("kinpath.requests")

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
SECURITY_HEADERS = {
    # Records' images live on their institutions' servers. The query editor sets styles inline and starts workers.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
        "img-src 'self' data: blob: https: http:; connect-src 'self'; worker-src 'self' blob:; manifest-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


def checked_origin(origin: str) -> str:
    """An origin as browsers send it."""
    tidy = origin.strip().rstrip("/").lower()
    scheme, _, place = tidy.partition("://")
    if tidy != "*" and (scheme not in ("http", "https") or "/" in place or not host_name(place)):
        raise BadInput(f"{origin!r} is not an origin. Write it like https://www.example.org, with no path.")
    return tidy.removesuffix(":443" if scheme == "https" else ":80")


def host_name(host: str) -> str:
    """The name in a `Host` header, without its port; empty if there is none."""
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def error_response(error: Exception) -> Response:
    status = status_of(error) if isinstance(error, KinpathError) else 500
    headers = {"www-authenticate": "Bearer"} if status == 401 else getattr(error, "headers", None)
    return JSONResponse({"errors": [described(error)]}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, *, hosts: Collection[str], origins: Collection[str]) -> None:
        self._app, self._origins = app, origins
        self._hosts = {*LOOPBACK_NAMES, *(host_name(host) or host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check(scope)
            await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            response = error_response(error)
            if not status:
                await response(scope, receive, send_with_headers)
        # Only the route's pattern is logged: a path or a query string may name a person.
        route = getattr(scope.get("route"), "path", "-")
        level = logging.DEBUG if scope.get("endpoint") is answer_page and status < 400 else logging.INFO
        log.log(level, "%s %s %d %.1f ms", scope["method"], route, status, (time.perf_counter() - started) * 1000)
        return None

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # Load balancers ask for /health by address, and it tells nothing.
        if host_name(host) not in self._hosts and "*" not in self._hosts and scope["path"] != "/health":
            message = f"This server does not answer to {host[:100]!r}. Start it with that name as an allowed host."
            raise Refusal(400, "BAD_HOST", message)
        if origin not in (None, f"http://{host}", f"https://{host}", *self._origins) and "*" not in self._origins:
            message = f"Pages from {str(origin)[:100]!r} may not call this server. To let them, name it in --origin."
            log.warning("%s", message)  # a browser keeps the answer from the page, and so from its developer
            raise Refusal(403, "BAD_ORIGIN", message)
