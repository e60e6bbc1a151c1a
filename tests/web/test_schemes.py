import pytest
import rdflib
from playwright.sync_api import expect

from tests.web.test_explorer import EDIT, MARKUP, pick

CONCEPT = """query ($id: ID!) { scheme(id: "shic") { concept(id: $id, follow: false) {
  label deprecated notes { text } broader { id } relatedLinks { id cost } replacedBy { id } mappings { id }
} } }"""


@pytest.fixture
def stored(server):
    return lambda id: server.graphql(CONCEPT, id=id)["scheme"]["concept"]


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def commit(page):
    click(page, "Make this change")
    expect(page.get_by_role("dialog")).to_have_count(0)


def submit(page):
    click(page, "Preview")
    commit(page)


def item(page, name):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(name, exact=True))


def test_moving_with_a_preview_and_undoing(visit, stored):
    page = visit.open("/taxonomy?scheme=shic")
    pick(page, "Find a concept", "Football")
    expect(item(page, "Football")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("list", name="Closest first").get_by_role("link").first).to_contain_text("Sport")
    expect(page.get_by_text("From Football, go up to Sport")).to_be_visible()
    visit.check_looks("schemes")

    item(page, "Football").drag_to(item(page, "Wartime"))
    expect(page.get_by_role("dialog")).to_contain_text("How “More like this” would change")
    assert stored("1.621")["broader"] == [{"id": "1.62"}]
    visit.check_looks("schemes-preview")
    page.get_by_label("Why?").fill(MARKUP)
    commit(page)
    assert stored("1.621")["broader"] == [{"id": "1.8"}]

    item(page, "Cricket").focus()
    page.keyboard.press("ArrowLeft")
    expect(item(page, "Sport")).to_be_focused()
    for key in ("ArrowRight", "Control+x", "ArrowDown", "Control+v"):
        page.keyboard.press(key)
    commit(page)
    assert stored("1.622")["broader"] == [{"id": "1.63"}]
    expect(item(page, "Cricket")).to_be_focused()

    page.get_by_role("tab", name="History").click()
    entry = page.get_by_role("listitem").filter(has_text=MARKUP)
    entry.get_by_role("button", name="Undo").click()
    commit(page)
    expect(entry).to_contain_text("Undone")
    assert stored("1.621")["broader"] == [{"id": "1.62"}]
    visit.check_accessible()


def test_a_concept_from_creation_to_deletion(visit, stored):
    page = visit.open("/taxonomy?scheme=shic&concept=1.6")
    click(page, "New concept under it")
    page.get_by_label("Name", exact=True).fill("Whippets")
    submit(page)
    click(page, "Change the name Whippets")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    submit(page)
    expect(item(page, MARKUP)).to_have_text(MARKUP)
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()

    click(page, "Add a note")
    page.get_by_label("Note", exact=True).fill("Racing, not pets.")
    submit(page)
    click(page, "Add a link")
    pick(page, "Link to", "Schools")
    submit(page)
    click(page, "Change the link to Schools")
    page.get_by_label("Cost of this link").fill("0.1")
    submit(page)
    expect(page.get_by_role("list", name="Closest first").get_by_role("link").first).to_contain_text("Schools90%")
    click(page, "Deprecate")
    submit(page)
    held = stored("whippets")
    assert (held["notes"], held["deprecated"]) == ([{"text": "Racing, not pets."}], True)

    click(page, "Reinstate")
    commit(page)
    click(page, "Delete")
    submit(page)
    assert stored("whippets") is None


def test_a_name_and_a_note_with_no_language_are_replaced(visit, stored):
    page = visit.open("/taxonomy?scheme=shic&concept=1.41")
    click(page, "Change the name Hospitals and nursing")
    page.get_by_label("Name", exact=True).fill("Hospitals")
    submit(page)
    click(page, "Change the scope note")
    page.get_by_role("textbox", name="Note").fill("Wards and nurses.")
    submit(page)
    expect(page.get_by_role("term").filter(has_text="Preferred")).to_have_count(1)
    assert (stored("1.41")["label"], stored("1.41")["notes"]) == ("Hospitals", [{"text": "Wards and nurses."}])


def test_splitting_shares_out_records_and_merging_joins_them(visit, stored):
    def records(concept):
        query = 'query ($id: ID) { collection(id: "photographs") { records(where: [{field: "subject", concept: $id}]) '
        return visit.server.graphql(query + "{ totalCount } } }", id=concept)["collection"]["records"]["totalCount"]

    before = records("1.611")
    page = visit.open("/taxonomy?scheme=shic&concept=1.611")
    click(page, "Split")
    page.get_by_label("Name of part 1").fill("Bands")
    page.get_by_label("Name of part 2").fill("Choirs")
    page.get_by_text("Share out its records").click()
    page.get_by_role("dialog").get_by_role("listitem").get_by_role("combobox").first.select_option(label="Choirs")
    visit.check_accessible()
    submit(page)
    assert (records("1.611-bands"), records("1.611-choirs")) == (before - 1, 1)

    click(page, "Merge")
    pick(page, "Merge it into", "Choirs")
    submit(page)
    assert stored("1.611-bands")["replacedBy"] == [{"id": "1.611-choirs"}]
    assert records("1.611-choirs") == before


def test_refusals_are_explained_and_lose_nothing(visit, stored):
    page = visit.open("/taxonomy?scheme=shic&concept=1.3")
    click(page, "Move")
    pick(page, "Put it under", "Fire brigade")
    click(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("Emergency services")
    click(page, "Go back")
    pick(page, "Put it under", "Wartime")
    click(page, "Preview")
    expect(page.get_by_text("Not saved yet")).to_be_visible()

    visit.server.graphql(EDIT, edits=[{"setLabel": {"concept": "1.5", "text": "Education"}}])
    click(page, "Make this change")
    expect(page.get_by_role("alert")).to_contain_text("Education")
    visit.screenshot("schemes-stale")
    assert stored("1.3")["broader"] == [{"id": "1"}]
    click(page, "Preview it on the latest")
    commit(page)
    assert stored("1.3")["broader"] == [{"id": "1.8"}]


def test_repairs_terms_and_costs(visit, stored):
    server = visit.server
    server.graphql(EDIT, edits=[{"addParent": {"concept": id, "parent": "1.1"}} for id in ("1.111", "1.112")])
    cells = {"title": "A service", "subject": "Chaple life"}
    server.graphql(
        'mutation ($c: JSON!) { createRecord(collection: "photographs", id: "X", cells: $c) { kind } }', c=cells
    )
    page = visit.open("/taxonomy?scheme=shic&tab=quality&check=REDUNDANT_LINK")
    expect(page.get_by_role("heading", name="Needless broader links")).to_be_visible()
    visit.check_accessible()
    click(page, "Repair all 2")
    commit(page)
    assert stored("1.111")["broader"] == stored("1.112")["broader"] == [{"id": "1.11"}]

    page.get_by_role("tab", name="Unmatched terms").click()
    visit.check_accessible()
    click(page, "Map Chaple life to Chapel life")
    commit(page)
    record = server.graphql('{ collection(id: "photographs") { record(id: "X") { values { terms { concept } } } } }')
    assert {"terms": [{"concept": "1.122"}]} in record["collection"]["record"]["values"]

    page.get_by_role("tab", name="Settings").click()
    page.get_by_label("A step up").fill("0.3")
    visit.check_accessible()
    click(page, "Preview the costs")
    commit(page)
    assert server.graphql('{ scheme(id: "shic") { costs { broader } } }')["scheme"]["costs"] == {"broader": 0.3}


def test_a_wide_branch_comes_a_page_at_a_time(visit):
    page = visit.open("/taxonomy")
    click(page, "New scheme")
    page.get_by_label("Title").fill("Wide")
    submit(page)
    expect(page.get_by_role("heading", name="This scheme has no concepts yet")).to_be_visible()
    edits = [{"createConcept": {"concept": f"{n:03}", "label": f"Item {n:03}"}} for n in range(130)]
    visit.server.graphql(EDIT.replace("shic", "wide"), edits=edits)

    page.goto(visit.server.url + "/taxonomy?scheme=wide&concept=120")
    expect(item(page, "Item 120")).to_be_in_viewport()
    for left in (80, 30):
        expect(page.get_by_role("treeitem")).to_have_count(130 - left + 2)  # with the selected one, and this
        item(page, f"Show more ({left} left)").press("Enter")
    expect(page.get_by_role("treeitem")).to_have_count(130)


def test_the_concept_that_a_scheme_opens_on_stays_open_when_it_is_moved(visit):
    edits = [{"createConcept": {"concept": label.lower(), "label": label}} for label in ("Apples", "Fruit")]
    visit.server.graphql(EDIT.replace("shic", "larder"), edits=[{"createScheme": {}}, *edits])
    page = visit.open("/taxonomy?scheme=larder")
    expect(page.get_by_role("article", name="Apples")).to_be_visible()
    item(page, "Apples").drag_to(item(page, "Fruit"))
    commit(page)
    expect(page.get_by_role("treeitem")).to_contain_text(["Fruit", "Apples"])
    expect(page.get_by_role("article", name="Apples")).to_be_visible()


def test_the_public_can_read_and_download_but_not_edit(visit):
    page = visit.open("/taxonomy?scheme=streets&concept=Market Place", token=False)
    expect(page.get_by_text("Only a curator can make changes")).to_be_visible()
    expect(page.get_by_role("article", name="Market Place")).to_contain_text("High Street")
    expect(page.get_by_role("article").get_by_role("button")).to_have_count(0)
    expect(item(page, "Market Place")).to_have_attribute("draggable", "false")
    visit.check_accessible()

    click(page, "Download")
    page.get_by_label("Format").select_option("ttl")
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    labels = rdflib.Graph().parse(download.value.path(), format="turtle").objects(None, rdflib.SKOS.prefLabel)
    assert "Market Place" in map(str, labels)
