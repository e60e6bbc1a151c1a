from dataclasses import replace

import pytest

from kinpath.errors import NotFound
from kinpath.graph import ledger, stretches
from kinpath.graph.changes import ChangeSet
from tests.graph.samples import commit, entry, fill, picture, records


def sides(changes):
    return picture(changes.removed), picture(changes.added)


@pytest.mark.parametrize("characters", [4_000_000, 1])
def test_changes_read_together_are_those_read_one_by_one(store, monkeypatch, characters):
    monkeypatch.setattr(stretches, "_STRETCH_CHARACTERS", characters)
    monkeypatch.setattr(stretches, "_FETCHED_TOGETHER", 2)
    fill(store, 3, 1, 5)
    commit(store)
    monkeypatch.setattr(ledger, "KEPT_WHOLE", 1)
    commit(store, added=records("x/1", "x/2", title="only its identity is kept"))
    commit(store, added=records("x/3"))
    order, found = [6, 5, 4, 3, 2, 1], []
    for stretch in stretches.stretches(store, order):
        changes = stretches.by_revision(stretch.changes)
        found += [(each, stretch.whole, sides(changes[each.revision])) for each in stretch.entries]
    assert found == [(it.entry, it.whole, sides(it.changes)) for it in map(store.recorded, order)]
    with pytest.raises(NotFound, match="revision 7"):
        store.packed([6, 7])


def test_an_erasure_keeps_the_changes_that_it_leaves_alone_as_they_were(store):
    person = records("c/9", title="secret")
    commit(store, added=records("c/1"))
    commit(store, added=records("c/2") + person)
    commit(store, added=records("c/3"))
    before = store.packed([1, 3])

    def scrub(stretch):
        changes = stretch.changes
        return replace(stretch, changes=ChangeSet(changes.removed.without(person), changes.added.without(person)))

    store.erase(ChangeSet(removed=person), entry(4), scrub)
    assert store.packed([1, 3]) == before
    assert [sides(store.recorded(it).changes) for it in (2, 4)] == [({}, picture(records("c/2"))), ({}, {})]


def test_large_changes_are_fetched_one_at_a_time_and_small_ones_together(store, monkeypatch):
    commit(store, added=records("c/1"))
    commit(store, added=records("c/2"))
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "PART_CHARACTERS", 5)
        commit(store, added=records("c/3"))
        commit(store, added=records("c/4"))
    packed, asked = store.packed, []
    monkeypatch.setattr(store, "packed", lambda revisions: asked.append(list(revisions)) or packed(revisions))
    assert [entry.revision for it in stretches.stretches(store, range(1, 5)) for entry in it.entries] == [1, 2, 3, 4]
    assert asked == [[1, 2], [3], [4]]
    with pytest.raises(NotFound, match="revision 5"):
        list(stretches.stretches(store, [4, 5]))
