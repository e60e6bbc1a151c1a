import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
MATCHES = """query($near: [Near!], $categories: [String!], $metric: TimelineMetric! = SEMANTIC) {
  peopleLikeMe(collection: "learners", to: "7", near: $near, categories: $categories, metric: $metric, first: 10) {
    nodes { record { title } } } }"""
PERSON = """{ collection(id: "learners") { record(id: "7") {
  leftOut episodes { title start secondary { scheme } } } } }"""


def expect_matches(page, server, **search):
    titles = [match["record"]["title"] for match in server.graphql(MATCHES, **search)["peopleLikeMe"]["nodes"]]
    expect(page.get_by_role("article").get_by_role("link")).to_have_text(titles)


def add_episode(page, kind, start, end="", **others):
    page.get_by_role("button", name="Add an episode").click()
    form = page.get_by_role("dialog")
    form.get_by_label("Kind of episode").select_option(kind)
    form.get_by_label("Started").fill(start)
    form.get_by_label("Ended").fill(end)
    for label, value in others.items():
        form.get_by_label(label).select_option(value)
    return form


def test_from_a_search_to_matches_what_next_and_an_edit(visit, server):
    page = visit.open("/")
    page.get_by_role("main").get_by_role("link", name="People", exact=False).first.click()
    page.get_by_label("Search profiles and episodes").fill("no such words")
    expect(page.get_by_role("heading", name="Nobody has those words")).to_be_visible()
    page.get_by_label("Search profiles and episodes").fill("Learner 7")
    link = page.get_by_role("link", name="Learner 7", exact=True)
    link.wait_for()
    visit.screenshot("people-find")
    link.click()
    expect_matches(page, server)
    page.get_by_role("button", name="Why?").first.click()
    expect(page.get_by_role("table").get_by_text("The same").first).to_be_visible()
    visit.check_looks("people")

    page.get_by_label("Similar age").check()
    page.get_by_label("Personal").uncheck()
    page.get_by_label("Method").select_option("JACCARD")
    page.wait_for_url(re.compile("JACCARD"))
    page.reload()
    near = [{"field": "age", "within": 5}]
    expect_matches(page, server, near=near, categories=["educational", "occupational"], metric="JACCARD")
    page.get_by_role("button", name="Reset").click()

    form = add_episode(page, "Cl", "2025-09", Qualification="3")
    form.get_by_label("Kind of episode").select_option("Wk")
    form.get_by_label("Occupation").select_option("2")
    expect(form.get_by_label("Subject")).to_have_count(0)
    form.get_by_label("Title").fill(MARKUP)
    visit.check_accessible()
    visit.screenshot("people-form")
    form.get_by_role("button", name="Save").click()
    page.get_by_role("button", name=MARKUP).click()
    form.get_by_label("Started").fill("2025-10")
    form.get_by_role("button", name="Save").click()
    expect(form).to_have_count(0)
    page.get_by_label("Leave this person out").check()
    page.get_by_role("button", name=MARKUP).click()
    stored = server.graphql(PERSON)["collection"]["record"]
    assert stored["leftOut"]
    assert {"title": MARKUP, "start": "2025-10-01", "secondary": {"scheme": "occupation"}} in stored["episodes"]
    form.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("button", name=MARKUP)).to_have_count(0)

    page.get_by_role("link", name="Full record").click()
    expect(page.get_by_role("region", name="Timeline").get_by_role("img")).to_be_visible()
    visit.screenshot("people-record", full_page=True)
    page.get_by_role("link", name="People like them").click()
    page.get_by_role("link", name="Find someone else").click()
    page.get_by_role("tab", name="Typical timelines").click()
    expect(page.get_by_role("article")).to_have_count(5)
    visit.screenshot("people-typical")


def test_someone_typed_in_is_kept_nowhere(visit, server):
    revision = server.graphql("{ revision }")
    page = visit.open("/people", token=False)
    page.get_by_role("link", name="Type in someone new").click()
    page.get_by_label("Age", exact=True).fill("23")
    add_episode(page, "Sc", "2013", "2018", Qualification="2").get_by_role("button", name="Use it").click()
    add_episode(page, "Cl", "2018", Qualification="3").get_by_role("button", name="Use it").click()
    expect(page.get_by_role("article")).to_have_count(10)
    visit.screenshot("people-typed")

    page.get_by_role("tab", name="What came next").click()
    typed = """[{category: "Sc", secondary: "2", start: "2013", end: "2018"},
        {category: "Cl", secondary: "3", start: "2018"}]"""
    found = server.graphql(f'{{ whatNext(collection: "learners", episodes: {typed}) {{ people steps {{ count }} }} }}')
    likeliest = f"{found['whatNext']['steps'][0]['count']} of {found['whatNext']['people']}"
    expect(page.get_by_role("list", name="What came next").get_by_role("listitem").first).to_contain_text(likeliest)
    visit.check_looks("people-next")

    page.get_by_role("tab", name="Routes to a goal").click()
    page.get_by_label("The goal").select_option("Un")
    reached = server.graphql('{ routesTo(collection: "learners", goal: {category: "Un"}) { people } }')["routesTo"]
    expect(page.get_by_role("heading", name=f"{reached['people']:,} people reached it")).to_be_visible()
    visit.check_accessible()
    visit.screenshot("people-goal", full_page=True)

    assert page.url == f"{server.url}/people?collection=learners&new=1&tab=goal"
    assert page.evaluate("[localStorage.length, sessionStorage.length, history.state]") == [0, 0, None]
    assert server.graphql("{ revision }") == revision


def test_only_the_categories_in_use_are_offered(visit, server):
    create = """mutation { editScheme(scheme: "episode-category",
      edits: [{createConcept: {concept: "voyage", label: "Voyage"}}]) { revision } }"""
    server.graphql(create)
    page = visit.open("/people?collection=learners&to=7")
    offered = page.get_by_role("region", name="Episodes that count").locator("label")
    expect(offered).to_have_text(["Educational", "Occupational", "Personal"])

    server.graphql("""mutation { addEpisode(collection: "learners", record: "8",
      episode: {category: "voyage", start: "2020"}) { revision } }""")
    page.reload()
    expect(offered).to_have_text(["Educational", "Occupational", "Personal", "Voyage"])


def test_a_file_of_episodes_goes_to_the_collection_that_is_named(visit, server):
    rows = [f"p{n},{kind},{start},{start + 3}" for n in range(6) for kind, start in (("school", 2000), ("work", 2004))]
    table = "\n".join(["person,category,start,end", *rows]).encode()
    page = visit.open("/import")
    page.get_by_label("Drop a file").set_input_files({"name": "export.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_label("Name of the collection").fill("leavers")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url(re.compile("people\\?collection=leavers"))
    assert server.graphql('{ collection(id: "leavers") { recordCount } }')["collection"] == {"recordCount": 6}
