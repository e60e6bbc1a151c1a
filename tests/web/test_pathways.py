import re

from playwright.sync_api import expect

PLANS = """query($to: ID, $diagnosis: JSON, $done: [ID!], $budget: Float,
  $relevance: RelevanceMethod, $distance: ActionDistance, $solver: Solver) {
  recommendPathways(collection: "beneficiaries", to: $to, diagnosis: $diagnosis, done: $done, budget: $budget,
    relevance: $relevance, distance: $distance, solver: $solver) { steps { action { label } } } }"""
DIAGNOSIS = {"age": "34", "needs_childcare": "yes", "in_debt": "yes", "seeking_job": "yes"}


def plans(server, **asked):
    found = server.graphql(PLANS, **asked)["recommendPathways"]
    return [[step["action"]["label"] for step in plan["steps"]] for plan in found]


def steps_on(page):
    return page.get_by_role("list", name="Steps", exact=True).locator("strong")


def test_a_new_client_gets_a_plan_that_is_kept_nowhere(visit, server):
    revision = server.graphql("{ revision }")
    page = visit.open("/pathways")
    steps = steps_on(page)
    page.get_by_label("Age", exact=True).fill("34")
    for need in ("Needs childcare", "In debt", "Seeking job"):
        page.get_by_role("group", name=need).get_by_role("button", name="Yes").click()
    best, second, *_ = plans(server, diagnosis=DIAGNOSIS)
    expect(steps).to_have_text(best)
    page.get_by_role("button", name="Why Debt advice").click()
    expect(page.get_by_text("More likely because of: in debt").first).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    visit.check_looks("pathways")

    page.emulate_media(media="print", color_scheme="dark")
    expect(page.get_by_role("article").locator("strong")).to_have_text(best)
    expect(page.get_by_role("button")).to_have_count(0)
    page.emulate_media(media="screen", color_scheme="light")

    page.get_by_role("button", name="Action graph").click()
    expect(page.locator(".planned .node title")).to_have_text(best)
    visit.check_accessible()
    visit.screenshot("pathways-graph", full_page=True)
    page.get_by_role("button", name="Time line").click()
    page.get_by_role("button", name="Plan B").click()
    expect(steps).to_have_text(second)
    page.get_by_role("button", name="Plan A").click()
    page.get_by_role("slider", name="Budget").fill("300")
    expect(page.get_by_role("list", name="Limits that it keeps")).to_contain_text("at most 300")
    expect(steps).to_have_text(best)  # a budget that the plan already keeps does not lengthen it
    page.get_by_role("button", name="Reset: Budget").click()
    page.get_by_role("button", name="Reset: Most steps").click()
    visit.settle()

    page.get_by_role("button", name=f"Swap {best[-1]}").click()
    expect(steps.filter(has_text=best[-1])).to_have_count(0)
    visit.settle()
    assert set(best[:-1]) < set(steps.all_inner_texts())
    page.get_by_role("button", name=f"Drop {best[0]}").click()
    expect(steps.filter(has_text=best[0])).to_have_count(0)

    page.get_by_role("button", name="Pin Debt advice").click()
    page.get_by_role("button", name="Add a rule").click()
    page.get_by_label("Amount").fill("10")
    visit.check_accessible()
    visit.screenshot("pathways-rule")
    page.get_by_role("button", name="Add the rule").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("No plan fits.*Debt advice"))
    expect(page.get_by_role("alert")).to_contain_text("price")
    visit.screenshot("pathways-conflict")
    page.get_by_role("button", name="Remove: Include Debt advice").click()
    expect(page.get_by_role("list", name="Limits that it keeps")).to_contain_text("The client's limit")
    page.get_by_role("button", name="Remove: Price at most 10").click()

    page.get_by_label("Steps already taken").select_option("First interview")
    page.get_by_role("tab", name="What next").click()
    expect(page.get_by_role("list", name="What came next").get_by_role("listitem")).to_have_count(6)
    visit.check_accessible()
    visit.screenshot("pathways-next")
    page.get_by_role("tab", name="People like them").click()
    expect(page.get_by_role("article").filter(has_text="In debt")).to_have_count(8)
    visit.check_accessible()
    visit.screenshot("pathways-alike")

    assert page.url == f"{server.url}/pathways?tab=alike"
    assert page.evaluate("[Object.keys(localStorage), sessionStorage.length]") == [["kinpath.token"], 0]
    expect(page.get_by_role("button", name="Show this as GraphQL")).to_have_count(0)
    assert server.graphql("{ revision }") == revision


def test_the_plan_of_a_client_on_file_has_an_address(visit, server):
    page = visit.open("/record?collection=beneficiaries&id=B0007")
    page.get_by_role("link", name="Plan their next steps").click()
    expect(steps_on(page)).to_have_text(plans(server, to="B0007")[0])
    page.get_by_label("plan afresh").check()
    page.get_by_role("tab", name="What a budget buys").click()
    use = page.get_by_role("button", name=re.compile("^Use \\d")).nth(1)
    use.wait_for()
    visit.check_looks("pathways-budget")
    use.click()
    page.get_by_role("slider", name="Budget").fill("40")
    page.wait_for_url(re.compile("%3A40%7D"))
    page.reload()
    expect(steps_on(page)).to_have_text(plans(server, to="B0007", done=[], budget=40)[0])


def test_the_method_can_be_chosen_and_a_step_lists_its_documents(visit, server):
    add = 'mutation ($cells: JSON!) { createRecord(collection: "teaching", id: "guide", cells: $cells) { revision } }'
    server.graphql(add, cells={"title": "What to bring", "text": "Bring your papers to the first interview."})
    page = visit.open("/pathways?collection=beneficiaries&to=B0007&afresh=1")
    page.get_by_text("Advanced: the method").click()
    page.get_by_label("Judge a step’s fit by").select_option("POPULARITY")
    page.get_by_label("Measure leaps by").select_option("EUCLIDEAN")
    page.get_by_label("Find the plan by").select_option("GREEDY")
    chosen = plans(server, to="B0007", done=[], relevance="POPULARITY", distance="EUCLIDEAN", solver="GREEDY")[0]
    assert chosen != plans(server, to="B0007", done=[])[0]
    expect(steps_on(page)).to_have_text(chosen)

    page.get_by_role("button", name="Why First interview").click()
    resources = page.get_by_role("region", name="Resources in Teaching")
    expect(resources.get_by_role("link").first).to_have_text("What to bring")
    visit.check_accessible()
    resources.get_by_role("link").first.click()
    expect(page.get_by_role("region", name="Text")).to_have_text("Bring your papers to the first interview.")
