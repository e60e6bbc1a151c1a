"""Recommendations through the workspace, GraphQL and the command line."""

import pickle
import random
from itertools import combinations

import polars as pl
import pytest

import kinpath
from kinpath import ActionEdit, ActionLimit, Constraints, Limit, NewStep, NoPathway, Order, Swap
from kinpath.access import ANONYMOUS
from kinpath.errors import BadInput, NotFound
from kinpath.queries.pathways import choosing, fitting, sampling
from tests.api.client import Api
from tests.pathways import checker
from tests.pathways.service import DAYS, fits_of, ids, imported, invented, table

PARENT, DRIVER = {"childcare": "yes", "age": 30}, {"childcare": "no", "age": 30}
PRICES = {"welcome": 0, "cv": 20, "creche": 300, "theory": 30, "driving": 900, "placement": 100}
PRICES |= {"sanction": 0, "language": 200, "mentor": 50}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    with kinpath.open(folder / "workspace") as workspace:
        imported(workspace, folder, *invented())
        yield workspace


def best(workspace, diagnosis=None, **options):
    return workspace.recommend_pathways("clients", diagnosis=diagnosis, first=1, **options)[0]


def staged(pathway):
    return {step.action.id: step.stage for step in pathway.steps}


def test_the_plan_follows_the_diagnosis_and_says_why(service):
    revision, plan = service.revision, best(service, PARENT)
    assert (set(ids(plan)[:2]), ids(plan)[2:]) == ({"welcome", "cv"}, ["creche", "placement"])
    assert ids(best(service, DRIVER))[2:] == ["theory", "driving", "placement"]
    assert [step.stage for step in plan.steps] == [1, 1, 2, 3]
    creche = plan.steps[2]
    assert (creche.reason.drivers[0].field, plan.drivers[0].value) == ("childcare", "yes")
    assert creche.reason.similar_takers == creche.reason.similar_people > 5
    assert (creche.reason.times_followed, creche.reason.times_possible, creche.reason.typical_days) == (60, 120, 90)
    assert creche.end_day - creche.start_day == 90
    assert sum(it.count for it in plan.steps[3].reason.outcomes) == 120
    assert plan.optimal and "not a promise" in plan.caveat and service.revision == revision
    assert pickle.loads(pickle.dumps(plan)) == plan


@pytest.mark.parametrize("relevance", ["blend", "learner", "similar_people", "naive_bayes"])
def test_every_personal_method_tells_clients_apart(service, relevance):
    assert "creche" in ids(best(service, PARENT, relevance=relevance))
    assert "creche" not in ids(best(service, DRIVER, relevance=relevance))
    assert ids(best(service, {}, done=["welcome", "theory"], relevance=relevance, exclude=["cv"]))[0] == "driving"


def test_popularity_is_the_share_who_took_it(service):
    plan = best(service, PARENT, relevance="popularity", require=["creche"])
    assert {step.action.id: step.relevance for step in plan.steps}["creche"] == 0.5


@pytest.mark.parametrize("solver", ["auto", "exact", "greedy"])
def test_every_constraint_is_kept(service, solver):
    chance, names, fitted = random.Random(3), sorted(DAYS), 0
    for _ in range(12):
        a, b, c, d, e = chance.sample([it for it in names if it != "sanction"], 5)
        budget, price, most = chance.choice([100, 200, 400]), chance.choice([400, 1500]), chance.randint(3, 6)
        start = chance.choice([None, a])
        options = {"require": [a], "exclude": [b], "done": [c], "order": [Order(d, e)], "start": start}
        options |= {"budget": budget, "max_steps": most, "max_distance": 14, "solver": solver}
        options["distance"] = chance.choice(["transition", "euclidean", "classifier", "mahalanobis"])
        options["limits"] = [ActionLimit("price", at_most=price, owner="beneficiary")]
        at = names.index
        rules = Constraints(
            required=[at(a)],
            excluded=[at(b), at(c), at("sanction")],
            order=[(at(d), at(e))],
            prerequisites=[(at("theory"), at("driving"))] * (c != "theory"),
            max_steps=most,
            limits=[Limit("price", [PRICES[it] for it in names], at_most=price)],
        )
        case = {"relevance": [1] * 9, "cost": [DAYS[it] for it in names], "distance": [[0] * 9] * 9, "budget": budget}
        case |= {"max_distance": 0, "start": start and at(start), "constraints": rules}
        try:
            plans = service.recommend_pathways("clients", diagnosis=DRIVER, **options)
        except NoPathway as error:
            assert "max_distance" in error.conflicts or checker.optimum(**case) is None, error
            continue
        fitted += 1
        for plan in plans:
            assert not checker.faults([at(it) for it in ids(plan)], **case)
            assert plan.distance == pytest.approx(sum(step.distance for step in plan.steps)) and plan.distance <= 14
    assert fitted >= 6


@pytest.mark.parametrize(
    ("options", "conflicts"),
    [
        ({"budget": 0.5}, {"budget"}),
        ({"budget": 50, "require": ["creche"]}, {"budget", "required: Creche place"}),
        ({"require": ["sanction"]}, {"required: Sanction", "evidence only: Sanction"}),
        (
            {"require": ["creche"], "limits": [ActionLimit("places", at_least=1, each=True, owner="provider")]},
            {"required: Creche place", "steps with places under 1 (provider)"},
        ),
    ],
)
def test_nothing_fits_and_the_conflict_is_named(service, options, conflicts):
    with pytest.raises(NoPathway) as raised:
        best(service, PARENT, **options)
    assert set(raised.value.conflicts) == conflicts


def test_default_bounds_never_refuse_a_plan(service):
    everything = [it for it in DAYS if it != "sanction"]
    assert sorted(ids(best(service, PARENT, require=everything))) == sorted(everything)
    assert ids(best(service, PARENT, exclude=[it for it in everything if it != "theory"])) == ["theory"]
    only = {"exclude": [it for it in everything if it not in ("theory", "creche")], "diagnosis": PARENT}
    short, ample = service.budget_trade_off("clients", budgets=[20, 90], **only)
    assert (ids(short.pathway), ids(ample.pathway)) == (ids(best(service, budget=20, **only)), ["creche"])


@pytest.mark.parametrize("client", [{"diagnosis": DRIVER}, {"diagnosis": {}, "done": ["cv"], "budget": 100}])
def test_alternatives_differ_in_what_is_not_essential(service, client):
    plans = service.recommend_pathways("clients", **client)
    essential = {step.action.id for step in plans[0].steps if step.relevance >= 2 / 3}
    assert len(plans) > 1 and essential and plans[-1].relevance >= plans[0].relevance / 2
    for one, other in ([set(ids(it)) - essential for it in pair] for pair in combinations(plans, 2)):
        assert other - one and 2 * len(one & other) <= min(len(one), len(other))


def test_a_weak_alternative_is_left_out_with_the_reason(service):
    client = {"diagnosis": PARENT, "done": ["welcome", "cv", "creche"], "relevance": "popularity", "max_steps": 1}
    [plan] = service.recommend_pathways("clients", exclude=["theory"], **client)
    runner_up = best(service, exclude=["theory", "placement"], **client)
    assert ids(plan) == ["placement"] and f"only {int(100 * runner_up.relevance)}% of the best" in plan.caveat
    [plan] = service.recommend_pathways("clients", exclude=["theory", "mentor", "language"], **client)
    assert "No other plan was found" in plan.caveat and "No other" not in runner_up.caveat


def test_exploring(service):
    plans = service.recommend_pathways("clients", diagnosis=DRIVER)
    swapped = best(service, DRIVER, swap=Swap(ids(plans[0]), "placement"))
    assert set(ids(plans[0])) - set(ids(swapped)) == {"placement"} and len(swapped.steps) == len(plans[0].steps)
    points = service.budget_trade_off("clients", diagnosis=DRIVER, budgets=[0, 10, 60, 130, 300])
    gains = [point.pathway.relevance for point in points[1:]]
    assert points[0].pathway is None and gains == sorted(set(gains))
    assert all(it.pathway.cost <= it.budget for it in service.budget_trade_off("clients", diagnosis=DRIVER))


def test_a_budget_buys_all_that_it_can_unless_the_length_is_held(service):
    plan = best(service, DRIVER)
    assert best(service, DRIVER, budget=10_000).relevance > plan.relevance
    assert staged(best(service, DRIVER, budget=10_000, max_steps=len(plan.steps))) == staged(plan)


def test_outcomes_add_up_to_a_hundred(workspace, tmp_path):
    people, _ = invented(8)
    endings = ["hired"] * 4 + ["left"] * 3 + ["moved"]
    steps = [[id, "cv", "2020", "2021", ending] for (id, *_), ending in zip(people, endings, strict=True)]
    imported(workspace, tmp_path, people, steps)
    assert "hired 50%, left 38%, moved 12%." in best(workspace, PARENT).steps[0].reason.text
    for step in steps[5:7]:
        step[-1] = step[0]
    imported(workspace, tmp_path, people[:7], steps[:7], delete_missing=True)
    assert "hired 57%, left 15%, p005 14%, p006 14%." in best(workspace, PARENT).steps[0].reason.text


def test_a_document_is_quoted_by_its_title_or_its_beginning(workspace, tmp_path):
    people, steps = invented(60)
    notes = {"yes": "Looks after two small children " + "all day and " * 9, "no": "Wants to drive a van"}
    rows = [[id, notes[childcare], f"Intake of {id}", "en"] for id, childcare, *_ in people]
    (tmp_path / "people.csv").write_text(table("id,note,title,language", rows))
    (tmp_path / "steps.csv").write_text(table("record,action,start,end,outcome", steps))
    (tmp_path / "recipe.toml").write_text(
        '[collections.clients]\nfile = "people.csv"\nid = "id"\nsteps.file = "steps.csv"\n'
        'fields.note = { type = "document", title_column = "title", language_column = "language" }'
    )
    workspace.import_file(tmp_path / "recipe.toml")
    assert best(workspace, to="p000", done=[]).drivers[0].value == "Intake of p000"
    reason = next(it.reason for it in best(workspace, {"note": notes["yes"]}).steps if it.action.id == "creche")
    assert "Raised by note (Looks after two small children all day and all day and all...)." in reason.text
    assert workspace.evaluate_pathways("clients", distances=(), people=9).result("F", "popularity").behind > 0


def test_readers_who_see_the_same_people_share_their_models(workspace, tmp_path):
    imported(workspace, tmp_path, *invented(20), more="public = true")
    public = workspace.acting_as(ANONYMOUS)
    assert fits_of(public) is fits_of(workspace)
    assert best(workspace, PARENT).steps[-1].reason.outcomes and not best(public, PARENT).steps[-1].reason.outcomes
    imported(workspace, tmp_path, *invented(20), more='public = true\nhide_when = { note = "note 0" }')
    assert fits_of(workspace.acting_as(ANONYMOUS)) is not fits_of(workspace)


def test_steps_done_and_good_outcomes(service):
    assert service.next_steps("clients", diagnosis=DRIVER, done=["welcome", "cv"])[0].action.id == "theory"
    plan = best(service, to="p000")
    assert not set(ids(plan)) & set(ids(service.past_pathway("clients", "p000"))) and plan.done[0].id == "welcome"
    assert "mentor" not in ids(best(service, PARENT))
    assert "mentor" in ids(good := best(service, PARENT, good_only=True))
    assert {it.outcome for it in good.steps[-1].reason.outcomes} == {"hired", "not hired"}


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"diagnosis": {"agee": 3}}, "Did you mean 'age'"),
        ({"diagnosis": {"age": "old"}}, "not a number"),
        ({"require": ["crech"]}, "Did you mean 'creche'"),
        ({"done": "cv"}, "must be a list"),
        ({"budget": -1}, "0 or more"),
        ({"buget": 1}, "Did you mean 'budget'"),
        ({"outcomes": ["sacked"]}, "no outcome"),
        ({"limits": [ActionLimit("prise", at_most=1)]}, "Did you mean 'price'"),
    ],
)
def test_a_mistake_is_named(service, options, error):
    with pytest.raises((BadInput, NotFound), match=error):
        service.recommend_pathways("clients", **options)


def test_neither_their_own_pathway_nor_a_protected_field_is_evidence(workspace, tmp_path):
    def asked():
        plan = best(workspace, to="p004", done=[], relevance="blend")
        return [(step.action.id, step.relevance, step.reason.text, step.reason.examples) for step in plan.steps]

    people, steps = invented(40)
    imported(workspace, tmp_path, people, steps)
    before = asked()
    people = [[*row[:3], "F" if number % 2 else "M", row[4]] for number, row in enumerate(people)]
    steps = [it for it in steps if it[0] != "p004"] + [["p004", "language", "2020-01-01", "2020-03-11", ""]]
    imported(workspace, tmp_path, people, steps)
    assert asked() == before
    assert best(workspace, PARENT | {"sex": "F"}) == best(workspace, PARENT | {"sex": "M"})
    assert "not used: sex" in best(workspace, PARENT | {"sex": "F"}).caveat


def test_models_follow_their_inputs_and_nothing_else(workspace, tmp_path):
    imported(workspace, tmp_path, *invented(20))
    fits = fits_of(workspace)
    workspace.edit_record("clients", "p001", {"note": "rang", "sex": "X"})
    workspace.edit_action("clients", "creche", ActionEdit(cost=2))
    assert fits_of(workspace) is fits
    assert {step.action.id: step.action.cost for step in best(workspace, PARENT).steps}["creche"] == 2
    workspace.edit_record("clients", "p001", {"age": 99})
    assert (refitted := fits_of(workspace)) is not fits
    workspace.edit_action("clients", "gym", ActionEdit(), create=True)
    workspace.edit_steps("clients", "p001", add=[NewStep("gym", "2030")])
    assert fits_of(workspace) is not refitted
    reason = next(it.reason for it in best(workspace, PARENT, require=["gym"]).steps if it.action.id == "gym")
    assert not reason.enough_evidence and "Too little evidence" in reason.text


@pytest.mark.parametrize("few", [300, 10])
def test_a_change_to_a_client_refits_nothing_that_serves_them(tmp_path, monkeypatch, few):
    def answers(workspace):
        clients = {"to": "p001"}, {"to": "p002", "done": ["cv"]}, {"diagnosis": PARENT}
        return [workspace.recommend_pathways("clients", **client) for client in clients]

    monkeypatch.setattr(fitting, "FEW_PEOPLE", few)
    monkeypatch.setattr(fitting, "MANY_PEOPLE", 20)
    monkeypatch.setattr(sampling, "SAMPLE", 20)
    chosen, choose = [], choosing._least_error
    monkeypatch.setattr(choosing, "_least_error", lambda *given: chosen.append(given) or choose(*given))
    people, steps = invented(40)
    assert sampling.lots_of(pl.Series([id for id, *_ in people])).argsort().tolist().index(1) >= 20, "not sampled"
    with kinpath.open(tmp_path / "workspace") as workspace:
        imported(workspace, tmp_path, people, steps)
        before, own, typed = answers(workspace), fits_of(workspace, "p001"), fits_of(workspace)
        workspace.edit_record("clients", "p001", {"age": 99, "childcare": "yes"})
        answers(workspace)
        workspace.edit_steps("clients", "p001", add=[NewStep("creche", "2030")])
        after = answers(workspace)
        assert fits_of(workspace, "p001") is own and fits_of(workspace) is not typed and len(chosen) == 1
    with kinpath.open(tmp_path / "workspace") as workspace:
        assert answers(workspace) == after != before


def test_an_edited_outcome_is_counted(workspace, tmp_path):
    def outcomes():
        return {it.outcome: it.count for it in best(workspace, {}).steps[0].reason.outcomes}

    (tmp_path / "people.csv").write_text("id,age,outcome\na,20,hired\nb,30,hired\nc,40,\n")
    (tmp_path / "steps.csv").write_text("person,action,start\na,cv,2020-01-01\nb,cv,2020-01-01\nc,cv,2020-01-01\n")
    for name in ("people.csv", "steps.csv"):
        workspace.import_file(tmp_path / name, name="clients")
    assert outcomes() == {"hired": 2}
    workspace.edit_record("clients", "c", {"outcome": "left"})
    workspace.edit_record("clients", "a", {"outcome": ""})
    assert outcomes() == {"hired": 1, "left": 1}


def test_hidden_records_are_no_evidence_and_those_who_opted_out_go_unnamed(workspace, tmp_path):
    people, steps = invented(20)
    steps.append(["p000", "refuge", "2030-01-01", "2030-02-01", ""])
    imported(workspace, tmp_path, people, steps, more='public = true\nhide_when = { note = "note 0" }')
    public = workspace.acting_as(ANONYMOUS)
    assert {it.id for it in workspace.actions("clients")} - {it.id for it in public.actions("clients")} == {"refuge"}
    assert (best(public, PARENT).evidence, best(workspace, PARENT).evidence) == (19, 20)
    assert not any(step.reason.outcomes or "p000" in step.reason.examples for step in best(public, PARENT).steps)
    named = best(workspace, PARENT).steps[0].reason.examples[0]
    workspace.leave_out("clients", named)
    assert all(named not in step.reason.examples for step in best(workspace, PARENT).steps)


def test_graphql(workspace, tmp_path):
    imported(workspace, tmp_path, *invented(20))
    query = """query($d: JSON, $b: Float) {
        recommendPathways(collection: "clients", diagnosis: $d, budget: $b, first: 1,
                          limits: [{attribute: "price", atMost: 500, owner: BENEFICIARY}]) {
            relevance cost distance optimal bounds { name owner used }
            steps { action { id label cost } relevance } } }"""
    with Api(workspace) as api:
        [plan] = api.data(query, role="viewer", d=PARENT)["recommendPathways"]
        assert {"name": "price", "owner": "BENEFICIARY", "used": 420} in plan["bounds"]
        assert api.error(query, role="viewer", b=0)["extensions"] == {"code": "NO_PATHWAY", "conflicts": ["budget"]}
        assert api.code(query) == "NOT_FOUND"
        edits = """mutation { editAction(collection: "clients", id: "cv", cost: 9) { revision }
            editSteps(collection: "clients", id: "p001", add: [{action: "cv", start: "2030"}]) { revision } }"""
        api.data(edits, role="curator")
    last = workspace.past_pathway("clients", "p001").steps[-1].action
    assert (last.id, last.cost) == ("cv", 9)
