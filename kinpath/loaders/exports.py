"""Writing a collection or a scheme to a file that imports back with no change."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kinpath.errors import BadInput, NotFound, unknown
from kinpath.loaders.episode_exports import episode_table
from kinpath.loaders.files import stem
from kinpath.loaders.records.cells import current_cells
from kinpath.loaders.schemes import is_scheme_file, write_scheme
from kinpath.loaders.tables import write_table
from kinpath.queries.listing import listed_rows
from kinpath.queries.snapshot import Snapshot

Kind = Literal["collection", "scheme"]


@dataclass(frozen=True)
class Exported:
    kind: Kind
    name: str
    count: int
    """How many records or concepts were written."""
    path: str
    episodes_path: str | None = None
    """Where a collection's episodes were written."""
    steps_path: str | None = None
    actions_path: str | None = None


def export(snapshot: Snapshot, name: str, path: Path, kind: Kind | None = None) -> Exported:
    kind = kind or _kind(snapshot, name, path)
    if kind == "scheme":
        scheme = snapshot.scheme(name).without_stand_ins()
        write_scheme(scheme, snapshot.schemes, path)
        return Exported(kind, name, len(scheme), str(path))
    if kind != "collection":
        raise BadInput(unknown("kind", kind, ("collection", "scheme")))
    collection = snapshot.collection(name)
    cells = current_cells(collection.definition, collection.record_graph(), snapshot.schemes)
    write_table(cells[listed_rows(collection)], path)
    episodes = None
    if layout := collection.definition.episodes:
        episodes = str(beside(path, "episodes"))
        write_table(episode_table(collection.stored_episodes(), layout, snapshot.schemes), Path(episodes))
    return Exported(kind, name, len(collection), str(path), episodes)


def beside(path: Path, part: str) -> Path:
    """`clients.steps.csv` for `clients.csv`."""
    return path.with_name(f"{stem(path)}.{part}{path.name.removeprefix(stem(path))}")


def _kind(snapshot: Snapshot, name: str, path: Path) -> Kind:
    if name not in snapshot.collections:
        if name not in snapshot.schemes:
            raise NotFound(unknown("collection or scheme", name, [*snapshot.collections, *snapshot.schemes]))
        return "scheme"
    if name not in snapshot.schemes:
        return "collection"
    if is_scheme_file(path):
        return "scheme"
    raise BadInput(f"{name!r} is both a collection and a scheme. Say which `kind` to export.")
