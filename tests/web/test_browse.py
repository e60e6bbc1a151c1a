import re

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>'
RECORD = """query ($id: ID!) { collection(id: "photographs") {
    record(id: $id) { title value(field: "subject") { terms { label } } } } }"""


def count(server, *where):
    query = 'query ($where: [Filter!]) { collection(id: "photographs") { records(where: $where) { totalCount } } }'
    return server.graphql(query, where=where)["collection"]["records"]["totalCount"]


def test_searching_and_narrowing_down_the_hierarchy(visit):
    page = visit.open("/browse?collection=photographs", token=False)
    total = page.get_by_role("status").filter(has_text="record")
    expect(total).to_have_text(f"{count(visit.server):,} records")
    page.get_by_role("button", name="Show more records").click()
    expect(page.get_by_role("article")).to_have_count(48)

    top = visit.server.graphql(
        '{ collection(id: "photographs") { hierarchy(field: "subject") { nodes { id label } } } }'
    )
    concept = top["collection"]["hierarchy"]["nodes"][-1]
    page.get_by_role("button", name=concept["label"]).click()
    under = {"field": "subject", "concept": concept["id"]}
    expect(total).to_have_text(f"{count(visit.server, under):,} records")

    page.get_by_label("Search the records").press_sequentially("mill")
    narrowed = f"{count(visit.server, under, {'text': 'mill'}):,} records"
    expect(total).to_have_text(narrowed)
    page.reload()
    expect(total).to_have_text(narrowed)
    visit.check_looks("browse")

    page.get_by_role("button", name=re.compile("Remove the filter")).click()
    expect(total).to_have_text(f"{count(visit.server, {'text': 'mill'}):,} records")
    page.get_by_label("Search the records").fill("zeppelins")
    expect(page.get_by_role("heading", name="No record fits")).to_be_visible()


def test_editing_a_record_and_undoing_it(visit):
    def stored():
        return visit.server.graphql(RECORD, id="K0002")["collection"]["record"]

    before = stored()
    page = visit.open("/record?collection=photographs&id=K0002")
    expect(page.get_by_role("heading", name="Most like it")).to_be_visible()
    visit.check_looks("record")

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Title", exact=True).fill(MARKUP)
    page.get_by_role("textbox", name="People").fill("several")
    page.get_by_role("combobox", name="Subject", exact=True).fill("coal min")
    page.get_by_role("option").first.wait_for()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("several")
    visit.check_looks("edit")

    page.get_by_role("textbox", name="People").fill("4")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    added = [term["label"] for term in stored()["value"]["terms"] if term not in before["value"]["terms"]]
    assert added == ["Coal mining"]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(before["title"])
    assert stored() == before


def test_the_public_cannot_edit_and_a_lost_record_leads_back(visit):
    page = visit.open("/record?collection=photographs&id=K0001", token=False)
    expect(page.get_by_role("link", name="See its links")).to_be_visible()
    expect(page.get_by_role("button", name="Edit")).to_have_count(0)

    visit.open("/record?collection=photographs&id=lost", token=False)
    page.get_by_role("link", name="Browse the collection").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Photographs")


def test_adding_a_record_deleting_it_and_undoing_that(visit):
    def stored():
        return visit.server.graphql(RECORD, id="N/1")["collection"]["record"]

    before, page = count(visit.server), visit.open("/browse?collection=photographs")
    page.get_by_role("button", name="New record").click()
    page.get_by_label("Id", exact=True).fill("K0001")
    page.get_by_label("Title", exact=True).fill(MARKUP)
    page.get_by_role("combobox", name="Subject", exact=True).fill("coal min")
    page.get_by_role("listbox").get_by_role("option").first.click()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("K0001")
    visit.screenshot("new-record")
    visit.check_accessible()
    page.get_by_label("Id", exact=True).fill("N/1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert stored() == (made := {"title": MARKUP, "value": {"terms": [{"label": "Coal mining"}]}})

    page.get_by_role("button", name="Delete this record").click()
    visit.screenshot("delete-record")
    page.get_by_role("button", name="Delete the record").click()
    expect(page.get_by_text(f"{before:,} records")).to_be_visible()
    assert stored() is None
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text(f"{before + 1:,} records")).to_be_visible()
    assert stored() == made


def test_a_card_does_not_fetch_a_documents_text(visit):
    with visit.page.expect_response(lambda response: "query Records" in (response.request.post_data or "")) as answer:
        visit.open("/browse?collection=teaching")
    cards = answer.value.json()["data"]["collection"]["records"]["nodes"]
    assert {value["type"] for card in cards for value in card["values"]} == {"category"}


def test_an_admin_deletes_a_collection_and_takes_that_back(visit):
    def counts():
        return {
            it["id"]: it["recordCount"]
            for it in visit.server.graphql("{ collections { id recordCount } }")["collections"]
        }

    before = counts()
    page = visit.open("/browse?collection=photographs", token=False)
    expect(page.get_by_role("article").first).to_be_visible()
    expect(page.get_by_role("button", name="Delete this collection")).to_have_count(0)

    visit.open("/browse?collection=learners")
    page.get_by_role("button", name="Delete this collection").click()
    expect(page.get_by_role("list", name="What goes")).to_contain_text(f"{before['learners']:,} records")
    expect(page.get_by_role("list", name="What goes")).to_contain_text("episodes")
    visit.check_looks("delete-collection")
    assert counts() == before

    page.get_by_role("button", name="Delete the collection").click()
    expect(page.get_by_role("region", name="Photographs")).to_be_visible()
    expect(page.get_by_role("region", name="Learners")).to_have_count(0)
    assert counts().keys() == before.keys() - {"learners"}
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("region", name="Learners")).to_be_visible()
    assert counts() == before
