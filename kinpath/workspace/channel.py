"""How the owner's commands reach a workspace that a server holds, since the embedded store admits one process.

The server listens on loopback, apart from HTTP, and leaves the port and a secret in a file that only the owner can
read. Each end proves that it knows the secret before anything is unpickled.
"""

import inspect
import json
import logging
import os
import pickle
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any, cast

from kinpath.errors import KinpathError, StoreError
from kinpath.workspace import Workspace
from kinpath.workspace.door import FilePath

ADDRESS_FILE = "server.json"
_LOOPBACK = "127.0.0.1"
_LOCAL = ("close", "acting_as")
_log = logging.getLogger(__name__)


@contextmanager
def listening(workspace: Workspace) -> Iterator[None]:
    """Answer the owner's other processes until the block ends. A shared store needs no help, so gets none."""
    if workspace._keeper.store.shared:
        yield
        return
    address, secret = workspace._keeper.folder / ADDRESS_FILE, secrets.token_hex(32)
    with socket.create_server((_LOOPBACK, 0)) as server:
        address.unlink(missing_ok=True)
        address.touch(mode=0o600)
        address.write_text(json.dumps({"port": server.getsockname()[1], "secret": secret}))
        threading.Thread(target=_accept, args=(server, workspace, secret.encode()), daemon=True).start()
        try:
            yield
        finally:
            address.unlink(missing_ok=True)
            with suppress(OSError):
                server.shutdown(socket.SHUT_RDWR)  # wakes the thread that waits in accept


def _accept(server: socket.socket, workspace: Workspace, secret: bytes) -> None:
    with suppress(OSError):
        while True:
            client = server.accept()[0]
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            threading.Thread(target=_answer, args=(Connection(client.detach()), workspace, secret), daemon=True).start()


def _answer(connection: Connection[Any, Any], workspace: Workspace, secret: bytes) -> None:
    def report(*progress: object) -> None:
        with suppress(OSError):  # a write goes on to its end even if its caller has gone
            connection.send(("progress", progress))

    with connection, suppress(OSError, EOFError, AuthenticationError):
        deliver_challenge(connection, secret)
        answer_challenge(connection, secret)
        while True:
            name, arguments, wants_progress = connection.recv()
            try:
                member = getattr(workspace, name)
                result = (
                    member(**arguments, **{"progress": report} if wants_progress else {})
                    if callable(member)
                    else member
                )
                connection.send(("result", result))
            except KinpathError as error:
                connection.send(("error", error))
            except Exception as error:
                _log.exception("The call %s failed.", name)
                connection.send(("error", RuntimeError(f"The server failed to run {name}: {error!r}")))


def reach(folder: Path) -> Workspace | None:
    """The workspace that a server holds in `folder`, or None if no server answers there."""
    try:
        address = json.loads((folder / ADDRESS_FILE).read_text())
        connection = Client((_LOOPBACK, address["port"]), authkey=address["secret"].encode())
    except OSError, EOFError, ValueError, AuthenticationError:
        return None
    return cast("Workspace", _Forwarder(connection))


class _Forwarder:
    """Stands in for a `Workspace`, sending each public call to the server."""

    def __init__(self, connection: Connection[Any, Any]) -> None:
        self._connection = connection
        self._one_call = threading.Lock()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in _LOCAL:
            raise AttributeError(f"{name!r} is not available on a workspace that a server holds.")
        method = getattr(Workspace, name, None)
        if not callable(method):
            if method is None:
                raise AttributeError(f"A workspace has no {name!r}.")
            return self._call(name, {}, None)
        signature = inspect.signature(method)

        def forward(*positional: Any, **named: Any) -> Any:
            arguments: dict[str, Any] = {}
            for given, value in list(signature.bind(self, *positional, **named).arguments.items())[1:]:
                parameter = signature.parameters[given]
                if parameter.kind is parameter.VAR_KEYWORD:
                    arguments |= value
                elif value is not None and parameter.annotation in (FilePath, FilePath | None):
                    arguments[given] = _as_seen_from_anywhere(value)
                else:
                    arguments[given] = value
            return self._call(name, arguments, arguments.pop("progress", None))

        return forward

    def _call(self, name: str, arguments: dict[str, Any], progress: Callable[..., None] | None) -> Any:
        request = pickle.dumps((name, arguments, progress is not None))
        with self._one_call:
            try:
                self._connection.send_bytes(request)
                while (message := self._connection.recv())[0] == "progress" and progress:
                    progress(*message[1])
            except BaseException as error:
                self.close()  # or the next call would be given this one's answer
                if isinstance(error, OSError | EOFError):
                    raise StoreError(
                        "The server that held this workspace has stopped. Open the workspace again."
                    ) from None
                raise
        if message[0] == "error":
            raise message[1]
        return message[1]

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> _Forwarder:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _as_seen_from_anywhere(path: FilePath) -> FilePath:
    """The server has its own working folder. A web address is left alone."""
    return path if "://" in os.fspath(path) else Path(path).expanduser().absolute()
