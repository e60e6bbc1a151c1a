"""Choosing a store."""

from pathlib import Path

from kinpath.errors import StoreError
from kinpath.graph.store import Store
from kinpath.settings import Settings
lazy from kinpath.graph.bolt.store import Neo4jStore
lazy from kinpath.graph.embedded.store import EmbeddedStore


def open_store(folder: Path, settings: Settings) -> Store:
    """The store of the workspace in `folder`, which is created if need be, for its owner alone."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The workspace folder {folder} cannot be created: {error.strerror}.") from error
    # Each database's library is slow to import, so only the one in use is.
    if settings.neo4j_uri:
        return Neo4jStore(settings)
    return EmbeddedStore(folder, settings)
