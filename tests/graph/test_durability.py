"""Every acknowledged write is there, every other is whole or absent, and the store opens."""

import shutil
import subprocess
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from types import SimpleNamespace
lazy import resource

import pytest

from benchmarks.durability import advance, kill_round, start_writer, verify
from kinpath.errors import StoreError
from kinpath.graph.changes import ChangeSet
from kinpath.graph.opening import open_store
from kinpath.settings import MEGABYTE, Settings
from tests.bolt import BoltServer
from tests.graph.samples import entry, records


def test_a_kill_during_any_kind_of_write_loses_nothing(tmp_path):
    rounds = [("edit", 0.4), ("bulk", 0.7), ("erase", 0.5), ("rebuild", 0.5)]
    assert sum(kill_round(tmp_path, kind, seconds).acknowledged for kind, seconds in rounds)
    assert not list((tmp_path / "graph" / "scratch").iterdir())


@pytest.mark.parametrize("damage", ["cut short", "ending in zeros", "garbage at the end", "flipped in the middle"])
def test_a_torn_log_is_recovered_as_far_as_it_is_whole_and_the_user_is_told(opened, tmp_path, damage):
    store, ends = opened(), []
    for _ in range(4):
        advance(store, "edit")
        ends.append(next((tmp_path / "workspace").rglob("graph.lbug.wal")).stat().st_size)
    shutil.copytree(tmp_path / "workspace", tmp_path / "crashed")
    log = next((tmp_path / "crashed").rglob("graph.lbug.wal"))
    whole, middle = log.read_bytes(), (ends[1] + ends[2]) // 2
    torn, survivors = {
        "cut short": (whole[:-20], 3),
        "ending in zeros": (whole[:-3000] + bytes(3000), 3),
        "garbage at the end": (whole + b"\x07" * 100, 4),
        "flipped in the middle": (whole[:middle] + bytes([whole[middle] ^ 255]) + whole[middle + 1 :], 2),
    }[damage]
    log.write_bytes(torn)
    store = opened(name="crashed")
    assert verify(store, survivors) == survivors
    (copy,) = log.parent.glob("damaged-*.wal")
    (notice,) = store.notices
    assert f"revision {survivors} " in notice and str(copy) in notice and copy.read_bytes() == torn
    advance(store, "edit")
    store.close()
    store = opened(name="crashed")
    assert (verify(store, survivors + 1), list(store.notices)) == (survivors + 1, [])


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.parametrize(("kind", "kilobytes"), [("edit", 30), ("edit", 200), ("bulk", 700), ("rebuild", 2000)])
def test_a_write_that_the_disk_refuses_midway_is_an_error_and_loses_nothing(opened, tmp_path, kind, kilobytes):
    with start_writer(tmp_path / "workspace", kind) as writer:
        first = writer.stdout.readline()
        resource.prlimit(writer.pid, resource.RLIMIT_FSIZE, (kilobytes << 10, kilobytes << 10))
        output, errors = first + writer.stdout.read(), writer.stderr.read()
    assert (writer.returncode, errors.partition(":")[0]) == (1, "STORE_UNAVAILABLE"), errors
    store = opened()
    verify(store, int(output.split()[-1]))
    verify(store, advance(store, "edit"))


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill_up(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(MEGABYTE))


def pretend_there_is_room(patch):
    """As if the disk had filled just after the check."""
    patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 40))


def test_a_full_disk_refuses_writes_but_still_opens_and_reads(small_disk, monkeypatch):
    with closing(open_store(small_disk / "workspace", Settings())) as store:
        earlier = set(threading.enumerate())
        revision = advance(store, "bulk")
        for checkpoint in set(threading.enumerate()) - earlier:
            checkpoint.join()  # It gives space back as it ends, and the disk must stay full.
        fill_up(small_disk)
        with pytest.raises(StoreError, match="MB free"):
            advance(store, "edit")
        with monkeypatch.context() as patch, pytest.raises(StoreError):
            pretend_there_is_room(patch)
            for _ in range(10):
                revision = advance(store, "edit")
    with closing(open_store(small_disk / "workspace", Settings())) as store:
        verify(store, revision)
        (small_disk / "filler").unlink()
        verify(store, advance(store, "edit"))


def test_the_same_store_goes_on_once_its_log_has_room_again(small_disk, monkeypatch):
    pretend_there_is_room(monkeypatch)
    with closing(open_store(small_disk / "workspace", Settings())) as store:
        revision = advance(store, "edit")
        fill_up(small_disk)
        with pytest.raises(StoreError):
            advance(store, "edit")
        (small_disk / "filler").unlink()
        assert (verify(store, revision), list(store.notices)) == (revision, [])
        verify(store, advance(store, "edit"))


def test_a_disk_that_fills_during_a_checkpoint_loses_nothing(small_disk, monkeypatch):
    with monkeypatch.context() as patch, closing(open_store(small_disk / "workspace", Settings())) as store:
        for _ in range(3):
            revision = advance(store, "edit")
        fill_up(small_disk)
        pretend_there_is_room(patch)
    assert next(small_disk.rglob("graph.lbug.wal")).stat().st_size, "closing was meant to fail to empty the log"
    (small_disk / "filler").unlink()
    with closing(open_store(small_disk / "workspace", Settings())) as store:
        assert (verify(store, revision), list(store.notices)) == (revision, [])
        verify(store, advance(store, "edit"))


def test_stopping_the_bolt_server_mid_write_is_an_error_and_the_same_store_goes_on_afterwards(opened, tmp_path):
    with BoltServer(tmp_path / "server") as server:
        store = opened(replace(server.settings, neo4j_wait_seconds=1))
        advance(store, "edit")
        revision, batches = advance(store, "edit"), count()

        def stop(stage, done, total):
            if next(batches) == 1:
                server.kill()

        with pytest.raises(StoreError, match="cannot be reached"):
            store.commit(ChangeSet(added=records(*map(str, range(6000)))), entry(revision + 1), progress=stop)
        server.start()
        assert verify(store, revision) == revision
        verify(store, advance(store, "edit"))
