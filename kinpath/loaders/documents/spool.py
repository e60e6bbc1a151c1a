"""What a site's import keeps on disk: pages that are not stored yet, and why others could not be read."""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kinpath.loaders.documents.reading import Document, checksum
from kinpath.loaders.files import atomic_write

_DAY_SECONDS = 24 * 3600
RESUME_WITHIN_DAYS = 7
SKIP_FOR_DAYS = 30


@dataclass(frozen=True)
class Skip:
    version: str
    """As a `Document` has it."""
    why: str


@dataclass(frozen=True)
class Spool:
    """Each file's name starts with the checksum of its page's address, so that an erasure can find it."""

    folder: Path

    def page(self, address: str, changed: str) -> Document | None:
        found = _load(self._path(address, f"{checksum(changed.encode())}.page"), RESUME_WITHIN_DAYS)
        return Document(**found) if found else None

    def skip(self, address: str) -> Skip | None:
        found = _load(self._path(address, "skip"), SKIP_FOR_DAYS)
        return Skip(**found) if found else None

    def keep(self, address: str, changed: str, outcome: Document | Skip) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._path(address, "skip").unlink(missing_ok=True)
        ending = "skip" if isinstance(outcome, Skip) else f"{checksum(changed.encode())}.page"
        with atomic_write(self._path(address, ending)) as file:
            file.write(json.dumps(asdict(outcome)).encode())

    def clear_pages(self) -> None:
        for path in self.folder.glob("*.page"):
            path.unlink(missing_ok=True)

    def _path(self, address: str, ending: str) -> Path:
        return self.folder / f"{checksum(address.encode())}-{ending}"


def _load(path: Path, days: int) -> Any:
    fresh = path.exists() and time.time() - path.stat().st_mtime < days * _DAY_SECONDS
    return json.loads(path.read_bytes()) if fresh else None
