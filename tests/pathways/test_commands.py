"""`kinpath recommend`, `kinpath actions` and `kinpath evaluate pathways`."""

from xml.etree import ElementTree

import pytest

import kinpath
from kinpath import ActionEdit
from tests.pathways.service import imported, invented

PARENT = ["recommend", "clients", "--like", "childcare=yes"]


@pytest.fixture(autouse=True)
def clients(tmp_path):
    with kinpath.open(tmp_path / "kinpath-data") as workspace:
        imported(workspace, tmp_path, *invented(30))
        workspace.edit_action("clients", "creche", ActionEdit(description="Ask <b>here</b>.\n[ ] \x1b[2J", cost=90))


def test_plans_actions_and_evaluation(run, tmp_path):
    assert "Raised by childcare (yes)" in run(*PARENT).out
    plans = run(*PARENT, "--limit", "provider:each places>=1", "--json").json
    assert plans and not any(step["action"]["id"] == "creche" for plan in plans for step in plan["steps"])
    assert "Creche" not in run(*PARENT, "--swap", "creche", "-n", 1).out
    assert "Creche" in run(*PARENT, "--trade-off").out and "Creche" in run(*PARENT, "--next", "--done", "cv").out
    assert "cheapest action costs 1" in run(*PARENT, "--budget", 0).err
    assert "Driving lessons" in run("actions", "clients", "theory").out
    ran = run("evaluate", "pathways", "clients", "--people", 6, "--budget", 100, "--plot", "f.svg")
    assert ran.status == 0 and "first-order Markov chain" in ran.out
    assert len(list(ElementTree.parse(tmp_path / "f.svg").iter("{http://www.w3.org/2000/svg}polyline"))) == 8


def test_a_handout_has_the_steps_and_their_weeks_and_no_notes_for_the_adviser(run):
    ran = run(*PARENT, "--like", "sex=F", "--done", "welcome", "--done", "cv", "--max-steps", 2, "--handout")
    lines = ran.out.splitlines()
    assert lines[0] == "Your plan" and "not a promise" in ran.out
    steps = [line for line in lines if line.startswith("[ ]")]
    assert steps == ["[ ] Creche place (about weeks 1 to 13)", "[ ] Work placement (about weeks 14 to 19)"]
    assert "    Ask <b>here</b>. [ ] \N{REPLACEMENT CHARACTER}[2J" in lines
    assert "not used: sex" in ran.err and not any(word in ran.out for word in ("sex", "hired", "p0", "relevance"))


def test_the_chosen_alternative_is_handed_out(run):
    client = ["recommend", "clients", "p001", "--afresh"]
    second = [step["action"]["label"] for step in run(*client, "--json").json[1]["steps"]]
    title, *lines = run(*client, "--handout", "--plan", 2).out.splitlines()
    assert title == "A plan for p001"
    assert [line[4:].partition(" (")[0] for line in lines if line.startswith("[ ]")] == second
    assert "There is no pathway 30" in run(*client, "--handout", "--plan", 30).err


def test_no_option_or_value_is_ignored_in_silence(run):
    for view in ("--next", "--trade-off"):
        assert "not used: sex" in run(*PARENT, "--like", "sex=F", view).err
    assert "Nothing is known of this client" in run("recommend", "clients").err
    assert "takes no constraints" in run(*PARENT, "--next", "--budget", 0).err
    assert "only one of" in run(*PARENT, "--next", "--handout").err
    assert "--plan chooses" in run(*PARENT, "--plan", 2).err
    assert "routes start from" in run("actions", "clients", "--to", "cv").err
    assert "of 12,500 (beneficiary)" in run(*PARENT, "--limit", "client:price<=12500").out
