"""Deleting a collection, on both stores."""

import io
import re

import pytest

import kinpath
from kinpath import Options
from kinpath.access import ANONYMOUS, Principal, Role
from kinpath.curation import edits as e
from kinpath.errors import Conflict, NotFound
from kinpath.graph.schema import UNVERSIONED, VERSIONED
from tests.api.museum import CANARY, fill
from tests.bolt import bolt_server, neo4j_settings  # noqa: F401

STORES = pytest.mark.parametrize("museum", ["embedded", "neo4j"], indirect=True)


@pytest.fixture
def museum(request, tmp_path):
    on_neo4j = getattr(request, "param", None) == "neo4j"
    settings = request.getfixturevalue("neo4j_settings") if on_neo4j else None
    with kinpath.open(tmp_path / "workspace", settings=settings) as workspace:
        fill(workspace, tmp_path).save_profile("clients", "usual", Options(weights={"need": 2}))
        yield workspace


def stored(workspace, tables=VERSIONED):
    return {
        table.name: sorted(rows.rows(), key=repr) for table, rows in workspace._keeper.store.load()[1].only(*tables)
    }


def belongings(workspace):
    return workspace.profiles("clients"), list(workspace.judgements("clients")), workspace.tokens()[0].collections


@STORES
def test_all_that_was_its_own_goes_and_an_undo_brings_it_back(museum):
    museum.create_token("desk", "viewer", ["clients"])
    museum.create_record("clients", "c9", {"name": "Canary Nine"})
    museum.delete_record("clients", "c9")
    museum.leave_out("clients", "c2")
    museum.remove_episode("clients", "c1/2")
    museum.edit_scheme("needs", [e.MapTerm("canary rent", "canary housing")])
    before, had = stored(museum), belongings(museum)

    preview = museum.delete_collection("clients", preview=True)
    assert {"scheme": 1, "record": 2, "episode": 2, "pathway": 2, "action": 1}.items() <= {
        tally.kind: tally.removed for tally in preview.difference.tallies
    }.items()
    assert preview.impact.record_count == 2
    assert stored(museum) == before

    change = museum.delete_collection("clients", comment="Wrong file")
    left = stored(museum)
    assert not [row for rows in left.values() for row in rows if re.search("clients|'needs|canary visit", repr(row))]
    assert [row for rows in before.values() for row in rows if row[0].startswith(("photos", "notes", "subject"))] == [
        row for rows in left.values() for row in rows if row[0].startswith(("photos", "notes", "subject"))
    ]
    assert "canary loan" in repr(left["Concept"])  # another collection's, in the scheme of categories that they share
    assert museum.history().nodes[0].summary == "Deleted the collection 'clients' (2 records)"
    with pytest.raises(NotFound, match="clients"):
        museum.delete_collection("clients")

    museum.undo(change.revision)
    assert (stored(museum), belongings(museum)) == (before, had)


@STORES
@pytest.mark.parametrize("by_undo", [False, True])
def test_a_later_collection_of_the_same_name_inherits_nothing(museum, tmp_path, by_undo):
    secret = museum.create_token("desk", "editor", ["clients", "notes"]).secret
    gone = museum.undo(2) if by_undo else museum.delete_collection("clients")
    waiting = stored(museum, UNVERSIONED)
    warning = "removed for good: 1 profile, 1 judgement, the grant to the token 'desk'."
    assert museum.import_file(tmp_path / "clients.toml", dry_run=True).notes[-1].endswith(warning)
    assert stored(museum, UNVERSIONED) == waiting

    assert museum.import_file(tmp_path / "clients.toml").notes[-1].endswith(warning)
    assert belongings(museum) == ((), [], ("notes",))
    assert len(museum.judgements("notes")) == 1
    with pytest.raises(NotFound):
        museum.acting_as(museum.authenticate(secret)).records("clients")
    with pytest.raises(Conflict):
        museum.undo(gone.revision)


def test_the_first_collection_comes_back_without_what_the_second_was_given(museum, tmp_path):
    first = museum.delete_collection("clients")
    museum.import_file(tmp_path / "clients.toml")
    museum.create_token("second", "viewer", ["clients"])
    museum.delete_collection("clients")
    museum.undo(first.revision)
    assert belongings(museum) == ((), [], ())


def test_a_change_to_the_earlier_collection_is_not_undone_into_the_later(workspace, load):
    load({"pets.csv": "id,name\n1,Rex\n2,Tib\n"})
    dropped = load({"pets.csv": "id,name\n1,Rex\n"}, delete_missing=True).change
    workspace.delete_collection("pets")
    load({"pets.csv": "id,name\n1,Rex\n"})
    with pytest.raises(Conflict, match="earlier collection"):
        workspace.undo(dropped.revision)


def test_a_shared_scheme_keeps_what_others_are_under(workspace, load):
    recipe = '[collections.{0}]\nfile = "{0}.csv"\nid = "id"\nfields.kind = {{ type = "concepts" }}\n'
    load({"a.toml": recipe.format("a"), "a.csv": "id,kind\n1,oak\n2,tree\n3,elm\n4,wych\n5,ash\n"})
    load({"b.toml": recipe.format("b"), "b.csv": "id,kind\n1,oak\n2,fern\n"})
    workspace.edit_scheme("kind", [e.AddParent("oak", "tree"), e.MapTerm("ulmus", "elm")])
    workspace.merge_concepts("kind", "wych", into="elm")
    before = stored(workspace)
    change = workspace.delete_collection("a")
    assert [row[0] for row in stored(workspace)["Concept"]] == ["kind/fern", "kind/oak", "kind/tree"]
    assert "ulmus" not in repr(workspace._whole().scheme("kind").definition)
    workspace.undo(change.revision)
    assert stored(workspace) == before


def test_a_person_can_be_erased_from_a_deleted_collection(museum):
    change = museum.delete_collection("clients")
    museum.erase_record("clients", "c1")
    museum.undo(change.revision)
    assert [record.id for record in museum.records("clients")] == ["c2"]
    assert f"{CANARY} person one" not in repr(stored(museum)).lower()


def test_the_command_says_what_goes_and_asks(run, tmp_path, monkeypatch):
    (tmp_path / "pets.csv").write_text("id,name\n1,Rex\n2,Tib\n")
    run("import", "pets.csv")
    assert "2 records removed" in run("delete-collection", "pets", "--preview").out
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    refused = run("delete-collection", "pets")
    assert (refused.status, "2 records removed" in refused.err) == (1, True)
    assert "Revision 2: Deleted the collection 'pets'" in run("delete-collection", "pets").out
    run("undo")
    assert run("delete-collection", "pets", "--yes", "--json").json["revision"] == 4


@STORES
def test_an_erasure_leaves_what_others_in_a_deleted_collection_share(museum):
    change = museum.delete_collection("clients")
    museum.erase_record("clients", "c1")
    museum.undo(change.revision)
    assert [row[:2] for row in stored(museum)["CLASSIFIED_AS"] if row[0].startswith("clients")] == [
        ("clients/c2", "needs/canary debt"),
        ("clients/c2", "needs/canary housing"),
    ]
    assert "canary visit" not in repr(stored(museum))  # which was theirs alone


@STORES
def test_an_import_that_is_stopped_does_not_take_the_name(museum, tmp_path):
    def stop(stage, done, total):
        if stage == "Storing":
            raise KeyboardInterrupt

    had = museum.profiles("clients"), list(museum.judgements("clients"))
    change = museum.delete_collection("clients")
    with pytest.raises(KeyboardInterrupt):
        museum.import_file(tmp_path / "clients.toml", progress=stop)
    museum.undo(change.revision)
    assert (museum.profiles("clients"), list(museum.judgements("clients"))) == had


@pytest.mark.parametrize("museum", ["neo4j"], indirect=True)
def test_another_process_gives_the_later_collection_nothing_of_the_earlier(museum, tmp_path):
    with kinpath.open(tmp_path / "other", settings=museum.settings) as other:
        assert other.profiles("clients")
        museum.delete_collection("clients")
        museum.import_file(tmp_path / "clients.toml")
        assert (other.profiles("clients"), list(other.judgements("clients"))) == ((), [])


def test_a_refused_undo_does_not_name_a_private_collection(museum, tmp_path):
    merged = museum.merge_concepts("subject", "coal", into="slate")
    museum.delete_collection("clients")
    museum.import_file(tmp_path / "clients.toml")
    with pytest.raises(Conflict) as refusal:
        museum.acting_as(Principal("desk", Role.CURATOR)).undo(merged.revision)
    assert "clients" not in str(refusal.value)


def test_the_concepts_that_a_private_scheme_had_lost_earlier_stay_private(workspace, load, tmp_path):
    museum = fill(workspace, tmp_path)
    museum.create_record("clients", "c3", {"need": "food"})
    museum.edit_scheme("needs", [e.Annotate("food", "Seed for a canary"), e.CreateConcept("cage", "Canary cages")])
    museum.delete_record("clients", "c3")
    museum.edit_scheme("needs", [e.DeleteConcept("food"), e.DeleteConcept("cage")])
    museum.delete_collection("clients")
    recipe = '[collections.open]\nfile = "open.csv"\nid = "id"\npublic = true\nfields.needs = { type = "concepts" }\n'
    for files in None, {"open.toml": recipe, "open.csv": "id,needs\n1,food\n"}:
        latest = load(files).change.revision if files else 1
        history = museum.acting_as(ANONYMOUS).history().nodes
        assert history[0].revision == latest
        assert CANARY not in repr([(it.summary, it.difference) for it in history]).lower()
