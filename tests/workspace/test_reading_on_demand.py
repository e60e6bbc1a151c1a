"""A workspace that has just been opened reads each collection when it is first wanted."""

import pytest

import kinpath
from kinpath.errors import Conflict
from kinpath.graph.embedded import store

NAMES = ("birds", "fish", "trees")


@pytest.fixture
def folder(workspace, load, tmp_path):
    for name in NAMES:
        rows = "".join(f"{name}-{row},{name} kind {row % 7},{row % 11}\n" for row in range(150))
        load({f"{name}.csv": "id,kind,size\n" + rows})
    load({"people.csv": "person,start,end,category\n1,2001,2002,work\n2,2001,2003,college\n2,2004,2005,work\n"})
    workspace.close()
    return tmp_path / "workspace"


@pytest.fixture
def reads(monkeypatch):
    """The collections that each read of records asks the store for; None for all of them."""
    asked, export = [], store.export

    def noting(database, tables, collections):
        if tuple(tables) == store.HELD_TABLES:
            asked.append(collections)
        return export(database, tables, collections)

    monkeypatch.setattr(store, "export", noting)
    return asked


def ranked(workspace, name):
    return [(match.id, match.score) for match in workspace.similar(name, to=f"{name}-3")]


def test_a_question_reads_only_its_collection_and_the_next_reads_all_the_rest(folder, reads):
    with kinpath.open(folder) as workspace:
        workspace.create_token("reader", "viewer")
        assert reads == []
        alone = [ranked(workspace, name) for name in ("fish", "fish", "birds", "trees")]
        assert reads == [["fish"], ["birds", "people", "trees"]]
    with kinpath.open(folder) as workspace:
        assert len(workspace.collections()) == 4
        assert alone == [ranked(workspace, name) for name in ("fish", "fish", "birds", "trees")]
        assert reads[2:] == [None]


@pytest.mark.parametrize("name", [*NAMES, "people"])
def test_a_collection_read_alone_is_what_the_store_holds(folder, name):
    with kinpath.open(folder) as workspace:
        alone = workspace._collection(name).graph()
        stored = workspace._keeper.store.load()[1].only(*store.HELD_TABLES)
    assert not alone.differing(stored)
    assert len(alone) == sum(rows[table.identity[0]].str.starts_with(f"{name}/").sum() for table, rows in stored)


def test_a_request_keeps_its_revision_of_a_collection_that_it_had_not_read_yet(folder):
    with kinpath.open(folder) as workspace:
        request = workspace.acting_as(workspace.principal)
        workspace.delete_record("fish", "fish-10")
        assert "fish-10" in dict(ranked(request, "fish"))
        assert "fish-10" not in dict(ranked(workspace, "fish"))


def test_a_request_from_before_a_restore_never_sees_what_was_restored(folder, tmp_path):
    with kinpath.open(folder) as workspace:
        workspace.backup(tmp_path / "kept.kinpath")
        request = workspace.acting_as(workspace.principal)
        workspace.restore(tmp_path / "kept.kinpath", replace=True)
        with pytest.raises(Conflict, match="replaced"):
            ranked(request, "fish")
        assert len(ranked(workspace, "fish")) == 20


def test_a_preview_can_be_looked_at_once_the_workspace_is_closed(folder):
    with kinpath.open(folder) as workspace:
        change = workspace.edit_record("fish", "fish-3", {"size": "4"}, preview=True)
    assert change.impact.record_count == 1
