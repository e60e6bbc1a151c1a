"""What format 1 stored must open in every later release. The answers are worked out by hand from the invented data."""

import tarfile
from datetime import date

import pytest

import kinpath
from kinpath.access import ANONYMOUS, Principal, Role
from tests.bolt import bolt_server, neo4j_settings  # noqa: F401
from tests.formats.make_fixtures import BACKUP, HERE, SECRET, WORKSPACE, write_files


@pytest.fixture(params=["workspace-1-ladybug-49", "workspace-1-ladybug-55", "backup", "backup on neo4j"])
def old(request, tmp_path):
    if "workspace" in request.param:
        with tarfile.open(HERE / f"{request.param}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    settings = request.getfixturevalue("neo4j_settings") if "neo4j" in request.param else None
    with kinpath.open(tmp_path / "workspace", settings=settings) as workspace:
        if "backup" in request.param:
            workspace.restore(HERE / "backup-1.zip")
        yield workspace


def scores(matches):
    return {match.id: pytest.approx(match.score) for match in matches}


def test_the_current_format_has_its_files():
    assert BACKUP.is_file()
    assert WORKSPACE.is_file()


def test_it_opens_whole(old):
    assert (old.revision, old.notices) == (4, ())
    titles = {record.id: record.title for record in old.records("photos")}
    assert titles == {"p1": "Winding gear", "p2": "Tŷ injan", "p3": "Power looms", "p4": "Pay day"}
    assert [(it.label, it.count) for it in old.hierarchy("photos", "subject", under="work")] == [
        ("Mill", 1),
        ("Pit", 3),
    ]
    assert old.concept("subject", "colliery").id == "pit"
    # Siblings under a top concept are 0.5 close; the dates are on a scale of 50, and the widths on one of 10.
    expected = {"p4": 1, "p2": (1 + 0.8 + 0.8) / 3, "p3": (0.5 + 0.5 + 0.5) / 3}
    assert scores(old.similar("photos", to="p1")) == expected

    public = old.acting_as(ANONYMOUS)
    assert [it.id for it in public.collections()] == ["photos"]
    assert scores(public.similar("photos", to="p1", profile="by-date")) == {"p2": 0.8, "p3": 0.5}
    assert old.authenticate(SECRET) == Principal("front-desk", Role.VIEWER, frozenset({"clients"}))
    assert [(it.query, it.record, it.grade) for it in old.judgements("photos")] == [("p1", "p2", 3)]
    assert [it.title for it in old.views()] == ["Machines"]

    episodes = [(it.title, it.start, it.end) for it in old.episodes("clients", "a")]
    assert episodes == [
        ("Surveying", date(2010, 9, 1), date(2012, 6, 30)),
        ("Spinner", date(2012, 7, 1), date(2015, 1, 31)),
    ]
    assert scores(old.people_like_me("clients", to="a", metric="levenshtein")) == {"b": 0.5}
    steps = [(it.action.id, it.start, it.end) for it in old.past_pathway("clients", "b").steps]
    assert steps == [("welcome", "2020-02-01", "2020-02-02"), ("course", "2020-02-07", "2020-02-27")]
    following = old.cypher("MATCH (a:Action)-[n:NEXT]->(b:Action) RETURN a.id, b.id, n.`count`, n.median_days")
    assert following.rows == (("welcome", "course", 2, 4),)


def test_its_history_can_be_read_built_on_and_undone(old, tmp_path):
    history = [(it.revision, it.author, it.comment) for it in old.history()]
    assert history == [(4, "owner", ""), (3, "owner", ""), (2, "owner", "Measured again"), (1, "owner", "")]
    altered = {(it.before, it.after) for it in old.history_entry(2).difference.items[0].alterations}
    assert altered >= {("Looms", "Power looms"), ("6", "7")}

    # The file still has the deleted record, the merged concept and the old caption, and brings none of them back.
    old.import_file(write_files(tmp_path))
    assert (old.collection("photos").record_count, old.record("photos", "p3").title) == (4, "Power looms")
    assert old.concept("subject", "colliery").id == "pit"

    for revision in (4, 3, 2):
        old.undo(revision)
    assert [old.record("photos", id).title for id in ("p3", "p5")] == ["Looms", "Yard"]
    assert scores(old.similar("photos", to="p1", weights={"subject": 1})) == {"p4": 1, "p2": 0.5, "p3": 0.5, "p5": 0.5}
