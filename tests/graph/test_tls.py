"""The Neo4j store over TLS, through a loopback relay that holds a self-signed certificate."""

import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from kinpath.errors import StoreError
from tests.graph.samples import commit, picture
from tests.graph.test_contract import SMALL
from tests.support import require


@pytest.fixture
def secured(neo4j_settings, tmp_path):
    """Gives the settings that reach the server through the relay, by a URI's scheme."""
    require(shutil.which("openssl"), "needs the openssl command")
    if "+s" in neo4j_settings.neo4j_uri:
        pytest.skip("the server already speaks TLS")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=relay -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *certificate.split(), "-keyout", "key", "-out", "cert"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    address = urlsplit(neo4j_settings.neo4j_uri)

    def relay(connection, *_):
        with (
            suppress(OSError),
            context.wrap_socket(connection, server_side=True) as client,
            socket.create_connection((address.hostname, address.port or 7687)) as server,
        ):
            while data := (source := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                (server if source is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        port = listener.server_address[1]
        yield lambda scheme: replace(neo4j_settings, neo4j_uri=f"{scheme}://127.0.0.1:{port}", neo4j_wait_seconds=2)
        listener.shutdown()


def test_a_self_signed_certificate_is_accepted_only_when_asked_for_or_trusted(secured, opened, tmp_path, monkeypatch):
    with pytest.raises(StoreError, match="certificate"):
        opened(secured("bolt+s"))
    commit(opened(secured("bolt+ssc")), added=SMALL)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    assert picture(opened(secured("bolt+s")).load()[1]) == picture(SMALL)
