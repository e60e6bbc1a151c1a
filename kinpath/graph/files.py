"""Making a file's arrival survive a power cut."""

import os
from pathlib import Path


def sync(path: Path) -> None:
    """Wait until a file's bytes, or a folder's list of names, are on the disk."""
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder, and syncs only what is open for writing.
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def move_into_place(finished: Path, place: Path) -> None:
    """Rename a file, or a folder of files, so that after any crash `place` is either whole or as it was."""
    for path in [*(finished.iterdir() if finished.is_dir() else ()), finished]:
        sync(path)
    finished.replace(place)
    sync(place.parent)
