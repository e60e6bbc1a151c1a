"""Reading a file within the size limit, and writing one all at once or not at all. Either may be gzipped."""

import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

lazy from charset_normalizer import from_bytes

from kinpath.errors import BadFile
from kinpath.graph.files import move_into_place
from kinpath.settings import MEGABYTE, Settings


def _without_gz(path: Path | str) -> Path:
    path = Path(path)
    return Path(path.stem) if path.suffix.lower() == ".gz" else path


def extension(path: Path | str) -> str:
    """The extension in lower case, with its dot and without `.gz`: `.csv` for `Works.CSV.gz`."""
    return _without_gz(path).suffix.lower()


def stem(path: Path | str) -> str:
    """The name without its extensions: `Works` for `Works.CSV.gz`."""
    return _without_gz(path).stem


def enforce_size(size: int, name: str, settings: Settings) -> None:
    """Refuse the file called `name` if `size` bytes are past the limit."""
    settings.enforce("max_file_megabytes", size / MEGABYTE, f"The size of {name} in megabytes, uncompressed,")


def read_bytes(path: Path | str, settings: Settings) -> bytes:
    """The content of a file, decompressed if it is gzipped, whatever its name says."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            enforce_size(os.fstat(file.fileno()).st_size, path.name, settings)
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            if not file.seekable():
                return b"".join(_chunks(stream, path.name, settings))
            size = sum(
                map(len, _chunks(stream, path.name, settings))
            )  # measured first, so that a refusal holds nothing
            stream.seek(0)
            return stream.read(size)
    except FileNotFoundError:
        raise BadFile(f"There is no file {path}. Check its name and folder.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadFile(f"{path.name} is cut short or damaged ({error}). Copy or download it again.") from None
    except OSError as error:
        if path.is_dir():
            raise BadFile(f"{path} is a folder. Name a file in it.") from None
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from None


def _chunks(stream: BufferedIOBase, name: str, settings: Settings) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(MEGABYTE):
        enforce_size(size := size + len(chunk), name, settings)
        yield chunk


def start_of(path: Path | str, size: int) -> bytes:
    """The first bytes, to tell a format by. Empty if they cannot be read: the reader that is tried next says why."""
    try:
        with (gzip.open if Path(path).suffix.lower() == ".gz" else open)(path, "rb") as file:
            return file.read(size)
    except OSError, EOFError, zlib.error:
        return b""


def decode(data: bytes, name: str, *, encoding: str | None = None, legacy: str = "cp1252") -> tuple[str, str]:
    """The text of the file called `name`, without a byte-order mark, and the encoding that it was read in.

    With no `encoding`, that is the one its mark names, else UTF-8 if it is valid UTF-8, else `legacy`.
    """
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise BadFile(f'There is no encoding {encoding!r}. Try "utf-8" or "windows-1252".') from None
        except UnicodeError as error:
            raise BadFile(f"{name} is not in {encoding} ({error}). Correct `encoding`, or leave it out.") from None

    # A sample of one character turns off the scoring of "likely" text, which misjudges short files and codes.
    # Each candidate must still decode the whole file, so the first that does so wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", legacy],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or (text := str(match)).count("\0", 0, 200) > min(len(text), 200) / 3:
        raise BadFile(f"{name} is not text in a usual encoding. Save it as UTF-8, or set `encoding` in the recipe.")
    return text.removeprefix("\ufeff"), match.encoding


def read_text(path: Path | str, settings: Settings, *, encoding: str | None = None) -> str:
    """`read_bytes`, decoded."""
    return decode(read_bytes(path, settings), Path(path).name, encoding=encoding)[0]


@contextmanager
def atomic_write(path: Path | str) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` once the block succeeds and it is on disk. Gzipped if `path` ends in `.gz`."""
    target = Path(path).resolve()  # write through a link, not over it
    if target.exists() and not target.is_file():
        raise BadFile(f"Cannot write {path}: it is a folder or a device. Name a file.")
    temporary = target.with_name(f".kinpath-{secrets.token_hex(8)}.tmp")
    gzipped = Path(path).suffix.lower() == ".gz"
    try:
        with temporary.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            with gzip.GzipFile("", "wb", 6, file, mtime=0) if gzipped else nullcontext(file) as stream:
                yield cast(BinaryIO, stream)
        move_into_place(temporary, target)
    except OSError as error:
        raise BadFile(f"Cannot write {path}: {error.strerror or error}. Check the folder and its free space.") from None
    finally:
        if temporary.exists():
            temporary.unlink()
