"""Invented tables, headed as museums and advice services head theirs."""

import pytest


def saved(folder, name, *rows):
    (folder / name).write_text("\n".join(rows), encoding="cp1252")
    return folder / name


@pytest.mark.parametrize("who", ["Client Ref", "Ticket"])
def test_activities_with_everyday_headings_join_their_clients_as_steps(workspace, tmp_path, who):
    workspace.import_file(saved(tmp_path, "Client list.csv", f"{who};In debt", "C1;Yes", "C2;No"))
    rows = ["C1;Welcome;13/01/2024;14/01/2024", "C1;Café work;20/01/2024;25/01/2024", "C2;Welcome;15/02/2024;"]
    report = workspace.import_file(saved(tmp_path, "Work.csv", f"{who};Activity;Date started;Date finished", *rows))
    assert [(it.collection, it.steps, it.actions) for it in report.collections] == [("Client list", 3, 2)]


@pytest.mark.parametrize(("other", "title"), [("Object Title", "Object Title"), ("Shelf", "Object name")])
def test_an_object_name_is_compared_and_is_the_title_only_for_want_of_another(workspace, tmp_path, other, title):
    workspace.import_file(saved(tmp_path, "kinds.csv", "Term;Broader term", "Pots;", "Jugs;Pots", "Mugs;Pots"))
    rows = ["A1;Jugs;Blue", "A2;Mugs;Red", "A3;Pots;Old", "A4;Jugs;New"]
    [report] = workspace.import_file(saved(tmp_path, "things.csv", f"id;Object name;{other}", *rows)).collections
    assert report.title_column == title
    assert [it.scheme for it in report.fields if it.name == "Object name"] == ["kinds"]


@pytest.fixture
def cases(workspace, tmp_path):
    people = [f"C{n};{'Hostel' if n % 2 else 'Renting'};{'In work' if n % 3 else 'Left'}" for n in range(12)]
    workspace.import_file(saved(tmp_path, "clients.csv", "Client Ref;Housing;Outcome", *people))
    steps = [f"C{n};{action}" for n in range(12) for action in ("Welcome", "Placement" if n % 3 else "Letter")]
    workspace.import_file(saved(tmp_path, "steps.csv", "Client Ref;Action", *steps))
    return workspace


def test_the_clients_outcome_column_says_how_their_pathways_ended(cases):
    [plan] = cases.recommend_pathways("clients", outcomes=["In work"], first=1)
    assert (plan.evidence, [step.action.label for step in plan.steps]) == (8, ["Welcome", "Placement"])


def test_a_value_that_nobody_has_is_pointed_out(cases):
    slip, right = (cases.recommend_pathways("clients", diagnosis={"Housing": it})[0] for it in ("Hotel", "hostel"))
    assert "Nobody on file has Housing (Hotel)" in slip.caveat
    assert "Nobody" not in right.caveat


def test_episodes_join_their_people_unless_those_have_some_already(workspace, tmp_path):
    workspace.import_file(saved(tmp_path, "learners.csv", "Learner;Age", "L1;30", "L2;41"))
    rows = ["Learner;Category;From;To", "L1;work;2001;2002", "L1;college;2003;2004", "L2;work;2001;2005"]
    first, second = (workspace.import_file(saved(tmp_path, name, *rows)) for name in ("history.csv", "other.csv"))
    assert [report.collections[0].collection for report in (first, second)] == ["learners", "other"]
    assert len(workspace.episodes("learners", "L1")) == 2


def test_a_column_of_costs_that_is_not_counted_is_pointed_out(workspace, tmp_path):
    report = workspace.import_file(saved(tmp_path, "work.csv", "Client;Action;Cost (£)", "C1;Welcome;0", "C1;CV;20"))
    assert "To count 'Cost (£)' instead" in " ".join(report.notes)
