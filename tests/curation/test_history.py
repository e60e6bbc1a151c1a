import pickle

import pytest

from kinpath.access import ANONYMOUS, Principal, Role
from kinpath.curation import edits as e
from kinpath.curation import mentions
from kinpath.curation.history import History
from kinpath.curation.subjects import Subject
from kinpath.errors import BadInput, Conflict, Forbidden, NotFound
from kinpath.graph import ledger
from tests.curation.mines import CURATOR, FILES, concept, held, parents, same


def test_history_is_listed_by_subject_with_its_difference(mines):
    mines.acting_as(CURATOR).move_concept("subject", "pit", to="places", comment="It is a place")
    mines.merge_concepts("subject", "colliery", into="coal")

    def revisions(**subject):
        return [entry.revision for entry in mines.history(**subject)]

    assert revisions() == revisions(scheme="subject") == [3, 2, 1]
    assert revisions(scheme="subject", concept="pit") == [2, 1]
    assert (revisions(collection="photos", record="p2"), revisions(collection="photos", record="p1")) == ([3, 1], [1])
    entry = pickle.loads(pickle.dumps(mines.history(scheme="subject", concept="pit")))[0]
    assert (entry.author, entry.comment, entry.time[:2]) == ("cerys", "It is a place", "20")
    assert str(entry.difference) == "1 concept changed\nChanged concept 'Pit' (pit)\n  parent: Mining → Places"
    page = mines.history(first=2)
    assert (page.total_count, page.has_next_page, revisions(after=page.end_cursor)) == (3, True, [1])
    with pytest.raises(NotFound):
        mines.history(scheme="subject", concept="nothing")
    with pytest.raises(BadInput, match="Name the scheme"):
        mines.history(concept="pit")


@pytest.mark.parametrize("kept_whole", [5_000, 0])
def test_imports_and_undos_can_be_undone(workspace, load, monkeypatch, kept_whole):
    monkeypatch.setattr(ledger, "KEPT_WHOLE", kept_whole)
    load(FILES)
    first = held(workspace)
    load(FILES | {"subjects.csv": FILES["subjects.csv"].replace("Lamp", "Davy lamp")})
    second = held(workspace)
    assert "+ label: Lamp" in str(workspace.history(scheme="subject", concept="lamp")[1].difference).replace(
        " (en)", ""
    )
    with pytest.raises(Conflict, match="revision 2 by owner"):
        workspace.undo(1)
    workspace.undo(2)
    assert same(held(workspace), first)
    with pytest.raises(Conflict, match="already undone, by revision 3"):
        workspace.undo(2)
    workspace.undo(3)
    assert same(held(workspace), second)
    workspace.undo(4)
    workspace.undo(1)
    assert not held(workspace)
    workspace.undo(6)
    assert same(held(workspace), first)


@pytest.mark.parametrize(
    ("earlier", "later", "cause"),
    [
        (e.SetLabel("pit", "Mine"), e.SetLabel("pit", "Shaft"), "changed the same"),
        (e.CreateConcept("new", "New"), e.AddParent("coal", "new"), "depends on it"),
        (e.CreateConcept("new", "New"), e.MapTerm("Pitt", "new"), "depends on it"),
        (e.RemoveParent("chapel", "places"), e.DeleteConcept("places"), "depends on it"),
        (e.Move("chapel", "coal"), e.Merge("places", "mining"), "replaced a concept"),
        (e.RemoveParent("pit", "mining"), e.AddParent("mining", "cage"), "would form a cycle"),
    ],
)
def test_the_change_in_the_way_is_named(mines, earlier, later, cause):
    before = held(mines)
    for edit in earlier, later, e.Annotate("lamp", "Elsewhere"):
        mines.edit_scheme("subject", [edit])
    with pytest.raises(Conflict, match=f"revision 3 by owner .* {cause}"):
        mines.undo(2)
    for revision in 3, 2, 4:
        mines.undo(revision)
    assert same(held(mines), before)


def test_an_undo_leaves_later_work_on_the_same_concept(mines):
    mines.move_concept("subject", "pit", to="places")
    mines.edit_scheme("subject", [e.SetLabel("pit", "Mine")])
    assert mines.undo(2, preview=True).revision is None
    assert parents(mines, "pit") == {"places"}
    mines.undo(2)
    assert (parents(mines, "pit"), concept(mines, "pit").label()) == ({"mining"}, "Mine")


def test_undo_needs_the_rights_of_the_original(mines):
    mines.merge_concepts("subject", "colliery", into="pit")
    editor = Principal("ed", Role.EDITOR, frozenset({"photos", "miners"}))
    for principal, revision in (editor, 2), (CURATOR, 1):
        with pytest.raises(Forbidden):
            mines.acting_as(principal).undo(revision)
    assert mines.acting_as(CURATOR).undo(2).revision == 3
    with pytest.raises(Forbidden):
        mines.acting_as(editor).undo(3)
    assert {entry.author for entry in mines.acting_as(ANONYMOUS).history()} == {None}


def test_an_editor_undoes_a_record_edit_but_nobody_an_erasure(mines):
    editor = Principal("ed", Role.EDITOR, frozenset({"miners"}))
    before = held(mines)
    mines.acting_as(editor).edit_record("miners", "secret-m1", {"work": "Pit", "illness": "Cough"})
    with pytest.raises(NotFound):
        mines.acting_as(CURATOR).undo(2)
    mines.acting_as(editor).undo(2)
    assert same(held(mines), before)
    mines.merge_concepts("subject", "colliery", into="pit")
    erasure = mines.erase_record("miners", "secret-m1").revision
    with pytest.raises(BadInput, match="erasure"):
        mines.undo(erasure)
    mines.undo(4)
    assert "secret-m1" not in mines._whole().collection("miners").ids
    assert b"secret-m1" not in pickle.dumps(mines.history())


def test_a_page_of_history_does_not_read_every_change(mines, monkeypatch):
    for turn in range(12):
        mines.edit_record("photos", "p1", {"title": f"Take {turn}"})
    public, store, read = mines.acting_as(ANONYMOUS), mines._keeper.store, []
    packed = store.packed
    monkeypatch.setattr(mentions, "_READ_TOGETHER", 1)
    monkeypatch.setattr(store, "packed", lambda revisions: read.extend(revisions) or packed(revisions))
    page = public.history(first=2)
    assert ([entry.revision for entry in page], page.has_next_page, set(read)) == ([13, 12], True, {11, 12, 13})
    assert page.total_count == pickle.loads(pickle.dumps(public.history(first=0))).total_count == 13
    read.clear()
    assert [entry.revision for entry in mines.history(collection="photos", record="p2")] == [1]
    assert [entry.revision for entry in public.history(scheme="subject", concept="pit")] == [1]
    assert set(read) == {1}


def test_changes_judged_together_show_as_they_do_one_by_one(mines, load):
    mines.edit_record("photos", "p1", {"title": "Gear"})
    mines.edit_record("photos", "p1", {"donor": "another secret donor"})
    mines.edit_record("photos", "secret-photo", {"subject": "Pit"})
    mines.edit_record("miners", "secret-m1", {"illness": "Secret cough"})
    mines.edit_scheme("subject", [e.CreateConcept("tram", "Tram")])
    mines.edit_scheme("subject", [e.Relate("tram", "pit")])
    mines.edit_scheme("subject", [e.DeleteConcept("tram")])
    mines.merge_concepts("subject", "colliery", into="coal")
    mines.delete_collection("miners")
    load(FILES)
    mines.edit_record("miners", "secret-m2", {"work": "Pit"})
    subjects = [{}, {"scheme": "subject"}, {"scheme": "subject", "concept": "pit"}, {"collection": "miners"}]
    subjects += [{"collection": "photos", "record": "p1"}]
    listed = set()
    for reader in (ANONYMOUS, Principal("vera", Role.VIEWER, frozenset({"miners"}))):
        history = History(mines._keeper.store, mines._whole(), reader)
        of_schemes = {entry.revision for entry in history.entries.values() if entry.schemes}
        for subject in (Subject(**named) for named in subjects):
            shown = [entry.revision for entry in history.showing(list(history.entries.values()), subject)]
            asked = [it for it in history.entries if subject != Subject(scheme="subject") or it in of_schemes]
            assert shown == [it for it in asked if history._has_visible_rows(it, subject)], subject
            listed.add(tuple(shown))
    assert len(listed) >= 7
