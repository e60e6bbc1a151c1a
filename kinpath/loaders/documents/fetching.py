"""Polite, bounded requests that stay on the hosts that the user named."""

import gzip
import http.client
import io
import socket
import threading
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import parsedate_to_datetime
from time import sleep
from urllib.parse import quote, urljoin, urlsplit

from protego import Protego

from kinpath.errors import BadFile, OverLimit
from kinpath.loaders.documents.content import enforce_size
from kinpath.settings import MEGABYTE, Settings, variable

AGENT = "Kinpath"
MOST_REDIRECTS = 5
PLAIN_ADDRESS = "a plain web address: http or https, a host, any port, and no user name or password"
ROBOTS_KEPT_SECONDS = 24 * 3600
_PORTS = {"http": 80, "https": 443}
_PASSING = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Response:
    status: int
    headers: Message
    body: bytes


def host_of(address: str) -> str:
    """The host, with its port unless that is the usual one; empty for anything but a plain web address."""
    try:
        parts = urlsplit(address)
        if parts.scheme not in _PORTS or not parts.hostname or "@" in parts.netloc:
            return ""
        name = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        return name if parts.port in (None, _PORTS[parts.scheme]) else f"{name}:{parts.port}"
    except ValueError:
        return ""


def gunzipped(data: bytes, settings: Settings) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(settings.max_document_megabytes * MEGABYTE + 1)
    except (zlib.error, EOFError, OSError) as error:
        raise BadFile(f"it is damaged ({error})") from None
    enforce_size(len(data), settings)
    return data


class Fetcher:
    """One request at a time. A `BadFile` or an `OverLimit` says, as a clause, why an address gave nothing."""

    def __init__(self, hosts: Iterable[str], settings: Settings) -> None:
        self._hosts, self._settings = frozenset(hosts), settings
        self._robots: dict[tuple[str, str], Protego | str] = {}
        self._robots_read = time.monotonic()
        self._delays: dict[str, float] = {}
        self._next: dict[str, float] = {}

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Response:
        """A response of status 200 or 304."""
        response = self._follow(address, headers or {}, obey_robots=True)
        if response.status not in (200, 304):
            raise BadFile(f"the server answered {response.status}")
        return response

    def _follow(self, address: str, headers: Mapping[str, str], *, obey_robots: bool) -> Response:
        for hop in range(MOST_REDIRECTS + 1):
            if not (host := host_of(address)):
                raise BadFile(f"it {'redirects to something that ' * bool(hop)}is not {PLAIN_ADDRESS}")
            if host not in self._hosts:
                where = f"it {'redirects to' if hop else 'is on'} {host}"
                raise BadFile(f"{where}, which was not named; add it to {variable('fetch_hosts')}")
            if obey_robots and not self._rules(urlsplit(address).scheme, host).can_fetch(address, AGENT):
                raise BadFile("robots.txt forbids it")
            response = self._patiently(address, host, headers)
            if response.status not in (301, 302, 303, 307, 308):
                return response
            try:
                address = urljoin(address, response.headers.get("Location", ""))
            except ValueError:
                address = ""
        raise BadFile(f"it redirects more than {MOST_REDIRECTS} times")

    def _rules(self, scheme: str, host: str) -> Protego:
        """As RFC 9309 has it, no robots.txt allows everything, and one that cannot be reached allows nothing."""
        if time.monotonic() - self._robots_read > ROBOTS_KEPT_SECONDS:
            self._robots, self._robots_read = {}, time.monotonic()
        if (scheme, host) not in self._robots:
            try:
                response = self._follow(f"{scheme}://{host}/robots.txt", {}, obey_robots=False)
                if response.status >= 500 or response.status == 429:
                    raise BadFile(f"the server answered {response.status}")
                text = response.body[: MEGABYTE // 2].decode("utf-8-sig", "replace") if response.status < 300 else ""
                self._robots[scheme, host] = parsed = Protego.parse(text)
                self._delays[host] = parsed.crawl_delay(AGENT) or 0
                self._rest(host, 0)
            except (BadFile, OverLimit) as error:
                self._robots[scheme, host] = f"its robots.txt cannot be read: {error}"
        if isinstance(rules := self._robots[scheme, host], str):
            raise BadFile(rules)
        return rules

    def _rest(self, host: str, seconds: float) -> None:
        pause = max(seconds, self._delays.get(host, 0), 60 / self._settings.fetch_per_minute)
        self._next[host] = time.monotonic() + pause

    def _patiently(self, address: str, host: str, headers: Mapping[str, str]) -> Response:
        attempt = 0
        while True:
            attempt += 1
            wait, last = self._next.get(host, 0) - time.monotonic(), attempt >= self._settings.fetch_attempts
            self._settings.enforce("fetch_wait_seconds", wait, f"the wait in seconds that {host} asks for")
            sleep(max(wait, 0))
            backoff = 0 if last else min(2 ** (attempt - 2), self._settings.fetch_wait_seconds)
            try:
                response = self._once(address, headers)
            except (OSError, http.client.HTTPException, ValueError) as error:
                self._rest(host, backoff)
                if last:
                    raise BadFile(f"it cannot be fetched ({error})") from None
                continue
            except BadFile, OverLimit:
                self._rest(host, 0)
                raise
            passing = response.status in _PASSING
            self._rest(host, max(backoff, _retry_after(response.headers)) if passing else 0)
            if last or not passing:
                return response

    def _once(self, address: str, headers: Mapping[str, str]) -> Response:
        parts, seconds = urlsplit(address), self._settings.fetch_timeout_seconds
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        target = quote((parts.path or "/") + f"?{parts.query}" * bool(parts.query), safe="%/?:@!$&'()*+,;=[]~")
        with closing(kind(host_of(address), timeout=seconds)) as connection:
            connection.connect()
            # A socket's timeout is for each read, so a server that drips bytes would never reach it.
            deadline, alarm = time.monotonic() + seconds, threading.Timer(seconds, _hang_up, [connection.sock])
            alarm.start()
            try:
                connection.request("GET", target, headers={"User-Agent": AGENT, "Accept-Encoding": "gzip", **headers})
                with connection.getresponse() as response:
                    enforce_size(response.length or 0, self._settings)
                    body = response.read(self._settings.max_document_megabytes * MEGABYTE + 1)
                    enforce_size(len(body), self._settings)
                    if response.length:
                        raise http.client.IncompleteRead(b"", response.length)
            finally:
                alarm.cancel()
                taken = time.monotonic() - deadline + seconds
                self._settings.enforce("fetch_timeout_seconds", taken, "the time that it takes, in seconds,")
        return Response(response.status, response.headers, gunzipped(body, self._settings))


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _retry_after(headers: Message) -> float:
    said = headers.get("Retry-After", "").strip()
    try:
        return float(said) if said.isdecimal() else parsedate_to_datetime(said).timestamp() - time.time()
    except ValueError:
        return 0
