"""Invented tables, headed as museums and advice services head theirs."""

import pytest

from kinpath.errors import BadFile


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


VISITS = "C1;Welcome;2024-01-13", "C1;CV;2024-01-20", "C2;Welcome;2024-02-15"


@pytest.mark.parametrize("heading", ["Support", "Service", "Type of support", "Activity type"])
@pytest.mark.parametrize("people", [True, False])
def test_actions_may_be_headed_as_the_help_given(workspace, tmp_path, heading, people):
    if people:
        workspace.import_file(saved(tmp_path, "clients.csv", "Client Ref;In debt", "C1;Yes", "C2;No"))
    report = workspace.import_file(saved(tmp_path, "work.csv", f"Client Ref;{heading};Date", *VISITS))
    assert [(it.collection, it.steps) for it in report.collections] == [("clients" if people else "work", 3)]


@pytest.mark.parametrize(
    "rows",
    [
        ("Client Ref;Service;Date", "C1;Army;2001", "C1;Army;2001", "C2;Navy;2003"),
        ("Ticket no;Client;Service;Date", *(f"T{n};{row}" for n, row in enumerate(VISITS))),
        ("User;Service;Rating", "U1;Bus;4", "U1;Rail;2", "U2;Bus;4"),
    ],
)
def test_records_with_a_service_stay_records(workspace, tmp_path, rows):
    [report] = workspace.import_file(saved(tmp_path, "table.csv", *rows)).collections
    assert not report.steps and "Service" in [it.name for it in report.fields]


def test_rows_that_mostly_share_ids_may_be_steps_or_episodes(workspace, tmp_path):
    workspace.import_file(saved(tmp_path, "clients.csv", "Client Ref;In debt", "C1;Yes", "C2;No"))
    with pytest.raises(BadFile, match=r"both have the id 'C1'.* a step .* an episode"):
        workspace.import_file(saved(tmp_path, "work.csv", "Client Ref;What we did;Date", *VISITS), name="clients")
    slip = saved(tmp_path, "clients.csv", "Client Ref;In debt", "C1;No", *(f"C{n};Yes" for n in range(9)))
    with pytest.raises(BadFile, match=r"another column as `id`\.$"):
        workspace.import_file(slip)


def test_a_result_is_the_outcome_unless_it_is_part_of_the_diagnosis(workspace, tmp_path):
    people = saved(tmp_path, "clients.csv", "Client Ref;Result", "C1;In work", "C2;Left")
    steps = saved(tmp_path, "work.csv", "Client Ref;Action;Date", *VISITS)
    workspace.import_file(people)
    workspace.import_file(steps)
    assert workspace.recommend_pathways("clients", outcomes=["In work"], first=1)[0].evidence == 1
    recipe = "[collections.tested]", 'file = "clients.csv"', 'id = "Client Ref"', 'fields.Result.type = "category"'
    workspace.import_file(saved(tmp_path, "tested.toml", *recipe))
    assert not any("ended" in note for note in workspace.import_file(steps, name="tested").notes)


@pytest.mark.parametrize("heading", ["Action", "Support"])
def test_a_later_file_with_one_step_each_is_still_steps(cases, tmp_path, heading):
    later = saved(tmp_path, "May.csv", f"Client Ref;{heading};Date", "C1;CV;2024-05-01")
    [report] = cases.import_file(later, name="clients").collections
    assert (report.updated, report.steps, report.columns) == (0, 23, ("Client Ref", "Housing", "Outcome"))


def test_steps_that_a_file_replaces_are_counted(cases, tmp_path):
    later = saved(tmp_path, "May.csv", "Client Ref;Action;Date", "C1;Welcome;2024-05-01")
    assert any("removes 1 that" in note for note in cases.import_file(later, name="clients").notes)


def test_a_later_month_of_steps_keeps_the_months_before_it(workspace, tmp_path):
    def after(*rows, **options):
        file = saved(tmp_path, "work.steps.csv", "Client Ref;Action;Date", *rows)
        workspace.import_file(file, name="clients", **options)
        return [step.action.label for step in workspace.past_pathway("clients", "C1").steps]

    workspace.import_file(saved(tmp_path, "clients.csv", "Client Ref;In debt", "C1;Yes", "C2;No"))
    assert after(*VISITS) == ["Welcome", "CV"]
    assert after("C1;Trial;2024-05-02") == after("C1;Trial;2024-05-02") == ["Welcome", "CV", "Trial"]
    assert after("C2;CV;2024-05-01", "C1;Job;2024-05-09") == ["Welcome", "CV", "Job"]
    assert after("C2;CV;", "C1;Job;2024-05-09") == ["Welcome", "CV", "Job"]
    assert after("C1;Job;2024-05-09", delete_missing=True) == ["Job"]
