"""From an empty workspace to matches on a map."""

import pytest
from playwright.sync_api import expect

import kinpath
from tests.web.driving import serving_by_command

# Invented records at the real positions of Leeds, York and Sheffield.
PLACES = [(53.8008, -1.5491), (53.9600, -1.0873), (53.3811, -1.4701)]
ROWS = [
    f"v{n},<i>View {n}</i>,{'the day after' if n == 7 else 1900 + n},{['mill', 'church'][n % 2]},"
    f"{PLACES[n % 3][0]},{PLACES[n % 3][1]},https://images.invalid/{n}.jpg"
    for n in range(30)
]
TABLE = "\n".join(["id,title,date,kind,latitude,longitude,image", *ROWS]).encode()


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    kinpath.open(folder := tmp_path_factory.mktemp("empty") / "workspace").close()
    with serving_by_command(folder) as server:
        yield server


def test_dropping_in_a_file_reviewing_it_and_seeing_matches_by_place(visit):
    def choose(name, content):
        page.get_by_label("Drop a file here").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})

    page = visit.open("/", token=False)
    expect(page.get_by_role("heading", name="There is nothing here for you to see yet")).to_be_visible()
    visit.open("/")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    visit.check_looks("welcome")
    choose("empty.csv", b"")
    expect(page.get_by_role("alert")).to_contain_text("empty.csv")

    choose("views.csv", TABLE)
    expect(page.get_by_role("region", name="Unreadable cells")).to_contain_text("the day after")
    fields = page.get_by_role("region", name="Fields")
    expect(fields).to_contain_text("<i>View 0</i> · <i>View 1</i> · <i>View 2</i>")
    expect(fields.get_by_role("row").filter(has_text="images.invalid/0.jpg")).to_contain_text("The records’ images")
    page.get_by_label("Compare kind as").select_option("keywords")
    visit.check_looks("review")
    assert visit.server.graphql("{ collections { id } }") == {"collections": []}

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Views")
    [stored] = visit.server.graphql("{ collections { public recordCount fields { name type } } }")["collections"]
    assert (stored["public"], stored["recordCount"]) == (False, 30)
    assert {"name": "kind", "type": "keywords"} in stored["fields"]

    card = page.get_by_role("article").first
    expect(card.get_by_role("heading")).to_have_text("<i>View 0</i>")
    expect(card.locator(".paper")).to_be_visible()  # in place of the image, which cannot be had
    card.get_by_role("link", name="More like this").click()
    page.get_by_role("button", name="Show more matches").click()
    page.get_by_role("tab", name="By place").click()
    expect(page.get_by_role("listitem")).to_contain_text(["At the same place", "35 km away", "47 km away"])
    visit.check_looks("place")
