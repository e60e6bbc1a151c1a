"""The connection to Neo4j, and its failures in the user's words."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConstraintError, DriverError, IncompleteCommit, Neo4jError

from kinpath.errors import StoreError
from kinpath.graph.steps import misfit
from kinpath.settings import Settings, variable

type Work[Result] = Callable[[neo4j.ManagedTransaction], Result]
_SCHEMES = {base + security for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}

# Without a handler, Python prints each of the driver's retries to the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())
# Neo4j warns of every label and property that no node has yet, and the driver would log each with its statement.
logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)


class Server:
    def __init__(self, settings: Settings) -> None:
        self.name = f"Neo4j at {settings.neo4j_uri.rpartition('@')[2].partition('?')[0]}"
        self._settings = settings
        self._closed = False
        # Every session waits for what earlier ones saw, so a cluster's followers never serve this process stale data.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            address = urlsplit(settings.neo4j_uri)
            if address.scheme not in _SCHEMES or not address.hostname or address.port == 0:
                raise ValueError
            self._driver = neo4j.GraphDatabase.driver(
                settings.neo4j_uri,
                auth=(settings.neo4j_user, settings.neo4j_password),
                connection_timeout=settings.neo4j_wait_seconds,
                connection_acquisition_timeout=settings.neo4j_wait_seconds,
                max_transaction_retry_time=settings.neo4j_wait_seconds,
                initial_retry_delay=0.02,
                retry_delay_multiplier=1.5,
                telemetry_disabled=True,
            )
        except DriverError, ValueError:
            # The driver's message may quote the address, and the address may hold a password.
            raise StoreError(
                f"{variable('neo4j_uri')} is not a Neo4j address. Write it like neo4j+s://host:7687 or "
                f"bolt://host:7687, with the user in {variable('neo4j_user')} and the password in "
                f"{variable('neo4j_password')}."
            ) from None

    def read[Result](self, work: Work[Result]) -> Result:
        with self._session() as session:
            return session.execute_read(work)

    def write[Result](self, work: Work[Result]) -> Result:
        """Run `work` until it commits. It may be run again after a commit that succeeded unheard."""
        try:
            with self._session() as session:
                return session.execute_write(work)
        except StoreError as error:
            if not isinstance(error.__cause__, IncompleteCommit):
                raise
        try:
            with self._session() as session:
                return session.execute_write(work)
        except StoreError as error:
            raise StoreError(
                f"{error} It went away while committing, so the change is either whole or absent: see the history."
            ) from error

    def glance(self, statement: str, **parameters: Any) -> list[neo4j.Record]:
        """Read in one round trip, from the leader, since a follower may not have another process's last write."""
        with self._session() as session:
            try:
                return list(session.run(statement, parameters))
            except (DriverError, Neo4jError) as error:
                if not error.is_retryable():
                    raise
        return self.write(lambda transaction: list(transaction.run(statement, parameters)))

    def close(self) -> None:
        self._closed = True
        self._driver.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        if self._closed:
            raise StoreError(f"The workspace on {self.name} is closed. Open it again.")
        try:
            with self._driver.session(
                database=self._settings.neo4j_database or None, bookmark_manager=self._bookmarks, fetch_size=10_000
            ) as session:
                yield session
        except AuthError as error:
            raise StoreError(
                f"{self.name} refused the user {self._settings.neo4j_user!r}. "
                f"Check {variable('neo4j_user')} and {variable('neo4j_password')}."
            ) from error
        except ConstraintError as error:
            raise misfit(str(error.message)) from error
        except Neo4jError as error:
            raise StoreError(f"{self.name} refused the request: {error.message} ({error.code})") from error
        except (DriverError, OSError) as error:
            if "SSLCertVerificationError" in str(error):
                raise StoreError(
                    f"{self.name} has a certificate that this machine does not trust, or that is for another name. "
                    "Name its authority's file in SSL_CERT_FILE or, to accept any certificate, write +ssc for +s."
                ) from error
            reason = str(error).partition("\n")[0].rstrip(":.")
            raise StoreError(
                f"{self.name} cannot be reached: {reason}. Check that it is running, and {variable('neo4j_uri')}."
            ) from error
