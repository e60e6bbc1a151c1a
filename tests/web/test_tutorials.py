"""What the tutorials do in a browser, each from an empty workspace."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

import kinpath
from tests.support import ROOT
from tests.web.driving import serving
from tests.web.test_explorer import pick
from tests.web.test_schemes import click, commit

EXAMPLES = ROOT / "examples"


@pytest.fixture
def server(browser, tmp_path):
    kinpath.open(tmp_path / "workspace").close()
    with serving(tmp_path / "workspace") as server:
        yield server


def drop(page, name):
    page.get_by_label("Drop a file here").set_input_files(EXAMPLES / name)
    expect(page.get_by_role("heading", name="What was found")).to_be_visible()


def bring(page, name):
    drop(page, name)
    click(page, "Import")
    expect(page.get_by_text(f"Imported {name.partition('/')[2]}")).to_be_visible()


def test_a_curator_imports_tunes_and_reorganises(visit):
    page = visit.open("/")
    titles = page.get_by_role("article").get_by_role("heading")
    bring(page, "curator/subjects.ttl")
    expect(page.get_by_role("heading", level=1)).to_have_text("Now bring your records")
    visit.screenshot("curator-next")
    drop(page, "curator/photos.csv")
    expect(page.get_by_role("region", name="Unmatched terms")).to_contain_text("Ferrys")
    expect(page.get_by_label("Compare Subjects as")).to_have_value("concepts/subjects")
    visit.screenshot("curator-review", full_page=True)
    click(page, "Import")

    page.get_by_role("article").filter(has_text="Trawlers leaving").get_by_role("link", name="More like this").click()
    expect(titles.first).to_have_text("Mending nets on deck")
    untuned = page.url
    click(page, "Why? The herring auction")
    expect(page.get_by_role("dialog").locator(".why-walk")).to_contain_text("Fishing")
    page.keyboard.press("Escape")
    page.get_by_role("slider", name="Date").press("End")
    expect(titles.first).to_have_text("The herring auction")
    click(page, "Save as a profile")
    page.get_by_label("Name", exact=True).fill("Same years")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Saved profile")).to_have_value("Same years")
    visit.screenshot("curator-tuned")

    page.get_by_role("link", name="Taxonomies").click()
    pick(page, "Find a concept", "Ferries")
    click(page, "Move")
    pick(page, "Put it under", "Fishing")
    click(page, "Preview")
    expect(page.get_by_text("How “More like this” would change")).to_be_visible()
    visit.screenshot("curator-preview")
    commit(page)
    page.get_by_role("tab", name="Unmatched terms").click()
    click(page, "Map Ferrys to Ferries")
    commit(page)
    page.goto(untuned)
    expect(titles).to_have_count(20)
    assert {"Passengers boarding at the slip", "Sunday at the ferry steps"} <= set(titles.all_inner_texts()[:4])


def test_a_spreadsheet_that_came_first_is_linked_to_its_thesaurus_later(visit):
    bring(visit.open("/"), "curator/photos.csv")
    bring(visit.open("/import"), "curator/subjects.ttl")
    drop(page := visit.open("/import"), "curator/photos.csv")
    page.get_by_label("Compare Subjects as").select_option(label="Concepts in Subjects")
    expect(page.get_by_role("region", name="Unmatched terms")).to_contain_text("Ferrys")
    click(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("Photos")
    found = visit.server.graphql(
        """{ collection(id: "photos") { hierarchy(field: "Subjects") { nodes { label } } } }"""
    )
    assert {it["label"] for it in found["collection"]["hierarchy"]["nodes"]} == {"Work", "Transport", "Leisure"}


def test_a_curator_with_no_thesaurus_takes_a_starter(visit):
    starter = visit.server.graphql("{ starters { id title conceptCount } }")["starters"][0]
    click(page := visit.open("/"), f"Add {starter['title']}")
    expect(page.get_by_role("treeitem").first).to_be_visible()
    assert visit.server.graphql("{ schemes { id title conceptCount } }")["schemes"] == [starter]


def test_an_adviser_loads_cases_and_prints_a_plan(visit):
    bring(page := visit.open("/"), "adviser/clients.csv")
    click(page, "Import another")
    drop(page, "adviser/steps.csv")
    expect(page.get_by_role("main")).to_contain_text("337 steps")
    expect(page.get_by_role("main")).to_contain_text("They join “clients”, which has 80 people.")
    visit.screenshot("adviser-review", full_page=True)
    click(page, "Import")
    expect(page.get_by_role("main")).to_contain_text("About the client")
    expect(page.get_by_role("list", name="Steps", exact=True)).to_contain_text("of 80 people took it.")
    page.get_by_role("group", name="Childcare").get_by_role("button", name="Yes").click()
    expect(page.get_by_role("list", name="Steps", exact=True)).to_contain_text("Childcare place")
    expect(page.get_by_role("button", name="Print this plan")).to_be_enabled()
    visit.screenshot("adviser-plan", full_page=True)
    page.emulate_media(media="print")
    expect(page.get_by_role("article")).to_contain_text("Childcare place")
    expect(page.get_by_role("article")).to_contain_text("similar people took it.")
    expect(page.get_by_role("article")).not_to_contain_text("cost")


def test_a_curator_names_a_thesaurus_before_it_goes_in(visit):
    drop(page := visit.open("/"), "curator/subjects.ttl")
    page.get_by_label("Name of the scheme").fill("Coast")
    page.keyboard.press("Tab")
    expect(page.get_by_role("main")).to_contain_text("The scheme “Coast” gains")
    click(page, "Import")
    expect(page.get_by_text("Imported subjects.ttl.")).to_be_visible()
    assert visit.server.graphql("{ schemes { id } }")["schemes"] == [{"id": "Coast"}]


@contextmanager
def website(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


def test_a_developers_page_calls_the_api_from_another_origin(browser, tmp_path):
    with kinpath.open(tmp_path / "workspace") as workspace:
        workspace.import_file(EXAMPLES / "developer/recipe.toml")
        expected = [match.record.title for match in workspace.similar("photos", to="P02", first=5)]
    index = shutil.copytree(EXAMPLES / "developer", tmp_path / "site") / "index.html"
    with website(index.parent) as site, serving(tmp_path / "workspace", origins=[site]) as server:
        index.write_text(index.read_text("utf-8").replace("http://127.0.0.1:8000", server.url), "utf-8")
        with browser.new_page() as page:
            page.goto(site)
            page.get_by_role("link", name="Mending nets on deck").click()
            expect(page.get_by_role("link")).to_have_text(expected)
            page.goto(f"{site}?id=P99")
            expect(page.get_by_role("heading", level=1)).to_contain_text("P99")
