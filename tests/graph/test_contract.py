"""What every store promises. Each test runs on the embedded store and on a Bolt server."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from kinpath.errors import BadInput, Conflict, NotFound, StoreError
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import RECORD, TOKEN, UNVERSIONED, VERSIONED
from kinpath.graph.store import KEPT_WHOLE, Recorded, Stretch, Version
from tests.graph.samples import (
    AWKWARD,
    commit,
    difference,
    edited,
    entry,
    fill,
    from_picture,
    graph_of,
    history_picture,
    picture,
    records,
)

LINK = graph_of(IN_COLLECTION=[{"source": "c/1", "target": "c"}])
SMALL = records("c/1", "c/2") + graph_of(Collection=[{"key": "c"}]) + LINK


def token(role):
    return graph_of(Token=[{"key": "t", "role": role}])


def test_a_new_store_is_empty(store):
    version, graph = store.load()
    assert (version, len(graph), store.history(), list(store.notices)) == (Version(0, 0, 0), 0, [], [])


def test_random_changes_to_every_table_match_a_plain_model_and_survive_reopening(store, opened, settings):
    rows, changes = {}, []
    for revision, size in enumerate([3, 70, 2, 1, 70, 3], 1):
        rows, before = edited(rows, revision, size, loss=0.5 if revision == 5 else 0.1), rows
        changes.append(difference(before, rows))
        assert store.commit(changes[-1], entry(revision)) == Version(revision, revision, 0)
        assert picture(store.load()[1]) == rows
    store.close()
    store = opened(settings)
    assert picture(store.load()[1]) == rows
    assert picture(store.load(versioned=False)[1]) == picture(from_picture(rows).only(*UNVERSIONED))
    for revision in range(6, 0, -1):
        recorded = store.recorded(revision)
        assert picture(recorded.changes.added) == picture(changes[revision - 1].added.only(*VERSIONED))
        commit(store, recorded.changes.added, recorded.changes.removed)
    assert not store.load()[1].only(*VERSIONED)


@pytest.mark.parametrize("copies", [1, 3])
def test_any_text_reads_back_unchanged_whether_written_singly_or_in_bulk(store, copies):
    rows = [{"key": text + "+" * copy, "title": text, "cells": text} for text in AWKWARD for copy in range(copies)]
    graph = graph_of(Record=[*rows, {"key": "null title"}, {"key": "long", "title": "é\n" * 400_000}])
    commit(store, added=graph)
    assert picture(store.load()[1]) == picture(graph)


def test_history_keeps_each_entry(store):
    first = entry(1, author="Zoë", summary='a "b"\n', comment="\0", schemes=("s", "t"), collections=("c",))
    store.commit(ChangeSet(added=SMALL), first)
    store.commit(ChangeSet(), entry(2, undoes=1))
    assert store.history() == [first, entry(2, undoes=1)]
    assert (store.history(after=1), store.history(after=2)) == ([entry(2, undoes=1)], [])
    with pytest.raises(NotFound, match="revision 3"):
        store.recorded(3)
    with pytest.raises(BadInput, match="not a character"):
        commit(store, comment="\udcff")


def test_a_large_change_is_recorded_with_what_it_replaced_and_only_the_identities_it_added(store):
    commit(store, added=records("0", title="old"))
    keys = [str(number) for number in range(KEPT_WHOLE + 1)]
    commit(store, records("0", title="old"), records(*keys, title="new"))
    recorded = store.recorded(2)
    assert (store.recorded(1).whole, recorded.whole) == (True, False)
    assert picture(recorded.changes.removed) == picture(records("0", title="old"))
    assert picture(recorded.changes.added) == picture(records(*keys))
    assert picture(store.load()[1]) == picture(records(*keys, title="new"))


@pytest.mark.parametrize("revision", [1, 3])
def test_a_change_planned_at_another_revision_is_refused(store, revision):
    commit(store, added=SMALL)
    with pytest.raises(Conflict, match="at revision 1"):
        store.commit(ChangeSet(added=records("c/3")), entry(revision))
    with pytest.raises(Conflict):
        store.erase(ChangeSet(removed=records("c/2")), entry(revision), lambda stretch: stretch)
    assert picture(store.load()[1]) == picture(SMALL)


MISFITS = {
    "a key that is taken": ChangeSet(added=records("c/3", "c/1")),
    "a key twice": ChangeSet(added=records("c/3", "c/3")),
    "no key": ChangeSet(added=records(None)),
    "an edge that is there": ChangeSet(added=LINK),
    "an edge with no end": ChangeSet(added=records("c/3") + graph_of(IN_COLLECTION=[{"source": "c/3", "target": "x"}])),
    "a node that keeps its edge": ChangeSet(removed=records("c/1")),
    "a node that keeps an edge to it": ChangeSet(removed=graph_of(Collection=[{"key": "c"}])),
    "removing what is not there": ChangeSet(removed=records("c/2", "c/9")),
    "updating what is not there": ChangeSet(records("c/9"), records("c/9", title="new")),
    "not a number": ChangeSet(added=graph_of(Action=[{"key": "a", "cost": float("nan")}])),
}


def test_a_change_that_does_not_fit_writes_nothing_and_the_store_goes_on(store):
    version = commit(store, added=SMALL)
    for name, changes in MISFITS.items():
        with pytest.raises(BadInput, match="does not fit"):
            store.commit(changes, entry(2))
        assert (store.version(), picture(store.load()[1])) == (version, picture(SMALL)), name
    commit(store, added=records("c/3"))
    assert picture(store.load()[1]) == picture(SMALL + records("c/3"))


def test_an_interrupted_commit_writes_nothing(store):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.commit(ChangeSet(added=SMALL), entry(1), progress=interrupt)
    assert commit(store, added=SMALL) == Version(1, 1, 0)


def test_saving_makes_no_revision_and_the_last_writer_wins(store):
    assert store.save(ChangeSet(added=token("viewer"))) == Version(0, 1, 0)
    assert store.save(ChangeSet(added=token("admin"))) == Version(0, 2, 0)
    assert store.load(versioned=False)[1][TOKEN]["role"].to_list() == ["admin"]
    for _ in range(2):
        store.save(ChangeSet(removed=token("admin")))
    assert (store.version(), len(store.load()[1]), store.history()) == (Version(0, 4, 0), 0, [])
    with pytest.raises(BadInput, match="Record"):
        store.save(ChangeSet(added=records("c/1")))


def test_a_save_is_refused_if_another_came_after_it_was_planned(store):
    planned_at = store.version()
    commit(store, added=SMALL)
    store.save(ChangeSet(added=token("viewer")), planned_at=planned_at)
    with pytest.raises(Conflict):
        store.save(ChangeSet(added=token("admin")), planned_at=planned_at)
    assert store.load(versioned=False)[1][TOKEN]["role"].to_list() == ["viewer"]


def test_a_key_too_long_for_neo4j_is_refused_by_both_stores(store):
    commit(store, added=records("c/" + "é" * 3_999))
    with pytest.raises(BadInput, match="over 8,000 bytes"):
        commit(store, added=records("c/" + "é" * 4_000))
    assert store.version().revision == 1


def test_erasure_passes_the_whole_history_through_the_scrubber(store):
    person = records("c/9", title="secret")
    commit(store, added=SMALL + person, summary="secret")
    store.save(ChangeSet(added=token("viewer")))

    def scrub(stretch):
        changes = ChangeSet(stretch.changes.removed.without(person), stretch.changes.added.without(person))
        return Stretch(tuple(replace(each, summary="") for each in stretch.entries), changes, stretch.whole)

    assert store.erase(ChangeSet(removed=person + token("viewer")), entry(2), scrub) == Version(2, 3, 1)
    assert picture(store.load()[1]) == picture(SMALL)
    assert history_picture(store) == [(entry(1), True, {}, picture(SMALL)), (entry(2), True, {}, {})]
    assert commit(store, added=records("c/3")) == Version(3, 4, 1)


def test_restoring_replaces_everything(store):
    fill(store, 4, 4, 4)
    graph = from_picture(edited({}, "other", 30))
    assert store.restore(graph, [Recorded(entry(1), ChangeSet(added=SMALL), True)]) == Version(1, 4, 1)
    assert picture(store.load()[1]) == picture(graph)
    assert history_picture(store) == [(entry(1), True, {}, picture(SMALL))]
    with pytest.raises(BadInput, match="c/1"):
        store.restore(LINK, [])
    assert fill(store, 4) == picture(store.load()[1])
    assert store.restore(Graph(), []).revision == len(store.load()[1]) == 0


def test_threads_never_overwrite_each_other_or_read_half_a_change(store):
    def counters(count):
        return records("a", title=str(count)) + graph_of(Action=[{"key": "b", "label": str(count)}])

    def count_up(_):
        done = 0
        while done < 4:
            version, graph = store.load()
            assert picture(graph) == picture(counters(version.revision))
            try:
                store.commit(ChangeSet(graph, counters(version.revision + 1)), entry(version.revision + 1))
                done += 1
            except Conflict:
                pass

    commit(store, added=counters(1))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(count_up, range(3)))
    assert store.load()[1][RECORD]["title"].to_list() == ["13"]


def test_cypher_sees_one_relation_type_whatever_it_starts_from(store):
    link = [{"source": "c/1", "target": "s/1", "field": "topic"}]
    nodes = {name: [{"key": "c/1"}] for name in ("Record", "Episode", "Action")}
    links = dict.fromkeys(("CLASSIFIED_AS", "EPISODE_CLASSIFIED_AS", "ACTION_CLASSIFIED_AS"), link)
    commit(store, added=graph_of(Concept=[{"key": "s/1", "label": "set; delete"}], **nodes, **links))
    statement = "MATCH ()-[:CLASSIFIED_AS]->(c:Concept {label: 'set; delete'}) /* create */ RETURN count(*) AS n;"
    assert store.cypher(statement) == (["n"], [[3]])
    assert store.cypher("MATCH (c:Change) RETURN c.revision AS r, c.author AS a") == (["r", "a"], [[1, "owner"]])


def test_cypher_only_reads(store, tmp_path):
    commit(store, added=SMALL)
    out = tmp_path / "out.csv"
    for statement in [
        "MATCH (r:Record) DETACH DELETE r",
        "match (r:Record) set r.title = 'x'",
        "MATCH (r:Record) WHERE 1 = 1.SET r.title = 'x'",
        "CREATE (:Record {key: 'x'})",
        "RETURN 1; MERGE (:Record {key: 'x'})",
        "DROP TABLE Token",
        f"COPY (RETURN 1) TO '{out}'",
        f"/* */ PROFILE COPY (RETURN 1) TO '{out}'",
        f"EXPORT DATABASE '{out}'",
        f"ATTACH '{out}' AS other (dbtype lbug)",
        f"LOAD FROM '{out}' RETURN *",
        "CALL threads=1",
        "CHECKPOINT",
        "COMMIT",
        "",
        "MATCH (r RETURN r",
    ]:
        with pytest.raises(BadInput, match="Cypher"):
            store.cypher(statement)
    assert not out.exists()
    assert picture(store.load()[1]) == picture(SMALL)
    assert commit(store, added=records("c/3")).revision == 2


def test_a_closed_store_says_so(store):
    store.close()
    with pytest.raises(StoreError, match="closed"):
        store.load()
