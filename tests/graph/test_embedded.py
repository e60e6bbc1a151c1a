"""What is particular to the embedded store: its folder, its lock, its format and its rebuilds."""

import random
import stat
import subprocess
import sys

import ladybug
import pytest

from kinpath.errors import BadInput, NewerFormat, StoreError, WorkspaceInUse
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.embedded import store as embedded
from kinpath.graph.schema import FORMAT
from kinpath.graph.store import Stretch
from tests.graph.samples import commit, entry, fill, history_picture, picture, records
from tests.graph.test_contract import MISFITS, SMALL


def holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_the_folder_is_its_owners_alone_whatever_its_name(opened, tmp_path):
    name = "St John's [old] *list* \\ ü"
    store = opened(name=name)
    assert fill(store, 150) == picture(store.load()[1])
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o700
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert not list((tmp_path / name / "graph" / "scratch").iterdir())


def test_a_file_in_place_of_the_folder_is_refused(opened, tmp_path):
    (tmp_path / "workspace").write_text("notes")
    with pytest.raises(StoreError, match="cannot be created"):
        opened()


def test_one_holder_at_a_time_and_the_neo4j_driver_stays_unloaded(opened, tmp_path):
    script = (
        "import sys, pathlib; from kinpath.graph.opening import open_store; from kinpath.settings import Settings;"
        "open_store(pathlib.Path(sys.argv[1]), Settings()).close(); assert 'neo4j' not in sys.modules"
    )
    command = [sys.executable, "-c", script, tmp_path / "workspace"]
    store = opened()
    with pytest.raises(WorkspaceInUse):
        opened()
    assert "WorkspaceInUse" in subprocess.run(command, capture_output=True, text=True).stderr
    store.close()
    subprocess.run(command, check=True)


def test_a_newer_format_is_refused_by_name_and_left_alone(opened, tmp_path):
    opened().close()
    marker = tmp_path / "workspace" / "graph" / "1" / "format"
    marker.write_text(str(FORMAT + 1))
    with pytest.raises(NewerFormat, match=f"format {FORMAT + 1}.*format {FORMAT}"):
        opened()
    marker.write_text(str(FORMAT))
    assert opened().version().revision == 0


def test_a_missing_or_damaged_file_is_an_error_and_never_an_empty_workspace(opened, tmp_path):
    opened().close()
    file = tmp_path / "workspace" / "graph" / "1" / "graph.lbug"
    file.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match="cannot be opened"):
        opened()
    file.unlink()
    with pytest.raises(StoreError, match="cannot be opened"):
        opened()
    assert not file.exists()


def test_what_the_schema_has_gained_is_added_on_opening(opened, tmp_path):
    opened().close()
    with ladybug.Database(tmp_path / "workspace" / "graph" / "1" / "graph.lbug", max_db_size=1 << 30) as database:
        connection = ladybug.Connection(database)
        for statement in [
            "DROP TABLE REQUIRES",
            "DROP TABLE Token",
            "ALTER TABLE Record DROP title",
            "ALTER TABLE STEP DROP `start`",
            "DROP TABLE CLASSIFIED_AS",
            "CREATE REL TABLE CLASSIFIED_AS (FROM Record TO Concept, field STRING)",
        ]:
            connection.execute(statement).close()
        connection.close()
    store = opened()
    assert fill(store, 3, 60) == picture(store.load()[1])


def test_a_rebuild_keeps_the_history_and_refuses_what_a_transaction_would(opened, monkeypatch, tmp_path):
    store = opened()
    commit(store, added=SMALL)
    monkeypatch.setattr(embedded, "REBUILD_ROWS", 0)
    for changes in MISFITS.values():
        with pytest.raises(BadInput, match="does not fit"):
            store.commit(changes, entry(2))
    assert fill(store, 150, 150) == picture(store.load()[1])
    assert history_picture(store)[0] == (entry(1), True, {}, picture(SMALL))
    assert (store.version().revision, store.version().rewrites) == (3, 0)
    assert [path.name for path in (tmp_path / "workspace" / "graph").glob("[0-9]*")] == ["3"]


def test_a_transaction_that_outgrows_the_buffers_is_rebuilt_instead(opened, monkeypatch):
    def exhausted(*_):
        raise RuntimeError("Buffer manager exception: Unable to allocate memory! The buffer pool is full")

    store = opened()
    fill(store, 3)
    monkeypatch.setattr(embedded.Database, "_carry_out", exhausted)
    assert fill(store, 3) == picture(store.load()[1])


@pytest.mark.parametrize("how", ["erase", "restore"])
def test_no_old_bytes_are_left_anywhere_in_the_folder(opened, tmp_path, how):
    folder, person = tmp_path / "workspace", records("c/zelda", title="Zelda Quarrington")
    store = opened()
    commit(store, added=SMALL + person, summary="Add Zelda Quarrington")
    (folder / "graph" / "1" / "damaged-earlier.wal").write_text("Zelda Quarrington")
    store.close()
    assert len(holding(folder, "Quarrington")) == 2
    store = opened()
    if how == "erase":
        store.erase(ChangeSet(person), entry(2), lambda each: Stretch((entry(1), entry(2)), ChangeSet(), True))
    else:
        store.restore(SMALL, [])
    assert holding(folder, "Quarrington") == holding(folder, "c/zelda") == []
    assert picture(store.load()[1]) == picture(SMALL)


def test_what_an_interrupted_job_left_is_deleted_on_opening(opened, tmp_path):
    store = opened()
    store.restore(Graph(), [])
    store.close()
    for leftover in ["scratch/rows.csv", "scratch/fresh/graph.lbug", "1/graph.lbug"]:
        path = tmp_path / "workspace" / "graph" / leftover
        path.parent.mkdir(exist_ok=True)
        path.write_text("left over")
    assert opened().version().rewrites == 1
    assert holding(tmp_path, "left over") == []


def test_the_file_does_not_grow_by_the_whole_history_each_time_it_is_closed(opened, tmp_path):
    noise, sizes = random.Random(0), []
    for turn in range(12):
        store = opened()
        commit(store, added=records(f"c/{turn}", title=noise.randbytes(20_000 if turn else 500_000).hex()))
        store.close()
        sizes.append((tmp_path / "workspace" / "graph" / "1" / "graph.lbug").stat().st_size)
    history = sum(len(packed.text) for packed in opened().packed(range(1, 13)))
    assert sizes[-1] - sizes[-7] < 3 * history  # it would be six times
