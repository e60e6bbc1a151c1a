"""A real Bolt server on loopback, and fixtures that hand it to tests.

Import `bolt_server` and `neo4j_settings` into a conftest.py. With KINPATH_TEST_NEO4J_URI (and _USER, _PASSWORD and
_DATABASE) set, they use that server instead, and **delete any Kinpath workspace in it**.
"""

import importlib.util
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import neo4j
import pytest

from kinpath.graph.bolt.statements import delete_all
from kinpath.graph.schema import STORED, Nodes
from kinpath.settings import Settings, variable
from tests.support import require

SERVE = """
import json, sys, threading, arcadedb
with arcadedb.create_server(sys.argv[1], sys.argv[2], json.loads(sys.argv[3])):
    threading.Event().wait()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class BoltServer:
    """ArcadeDB with its Bolt plugin, keeping its data in `root` from one start to the next."""

    def __init__(self, root):
        require(importlib.util.find_spec("arcadedb"), "needs the arcadedb package, or KINPATH_TEST_NEO4J_URI")
        self.root = root
        self.port = free_port()
        self.settings = Settings(
            neo4j_uri=f"bolt://127.0.0.1:{self.port}",
            neo4j_user="root",
            neo4j_password="test-password",
            neo4j_database="neo4j",
        )
        (root / "config").mkdir(parents=True)

    def start(self):
        config = {
            "host": "127.0.0.1",
            "http_port": free_port(),
            "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
            "server.defaultDatabases": "neo4j[root]",
            "txWalFlush": 1,
            "bolt.host": "127.0.0.1",
            "bolt.port": self.port,
            "bolt.defaultDatabase": "neo4j",
        }
        command = [sys.executable, "-c", SERVE, self.root, self.settings.neo4j_password, json.dumps(config)]
        log = self.root / "output.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(command, cwd=self.root, stdout=output, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with session(self.settings) as connection:
                    connection.run("RETURN 1").consume()
                return
            except neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError:
                time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The Bolt server did not start:\n{log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


@contextmanager
def session(settings):
    with (
        neo4j.GraphDatabase.driver(settings.neo4j_uri, auth=(settings.neo4j_user, settings.neo4j_password)) as driver,
        driver.session(database=settings.neo4j_database or None) as connection,
    ):
        yield connection


def environment(settings):
    """The environment in which a child process uses the same server."""
    names = ("neo4j_uri", "neo4j_user", "neo4j_password", "neo4j_database")
    return os.environ | {variable(name): getattr(settings, name) for name in names}


def run_cypher(settings, *statements):
    """Run statements as another user of the database would, and return the rows of the last."""
    with session(settings) as connection:
        return connection.execute_write(lambda tx: [tx.run(statement).values() for statement in statements][-1])


@pytest.fixture(scope="session")
def bolt_server(tmp_path_factory):
    """The settings that reach a running server."""
    if os.environ.get("KINPATH_TEST_NEO4J_URI"):
        given = {
            name: os.environ.get(f"KINPATH_TEST_NEO4J_{name.upper()}")
            for name in ("uri", "user", "password", "database")
        }
        yield Settings(**{f"neo4j_{name}": value for name, value in given.items() if value})
    else:
        with BoltServer(tmp_path_factory.mktemp("bolt")) as server:
            yield server.settings


@pytest.fixture
def neo4j_settings(bolt_server):
    """The settings for a database that holds no workspace."""
    run_cypher(bolt_server, *(delete_all(table) for table in STORED if isinstance(table, Nodes)))
    return bolt_server
