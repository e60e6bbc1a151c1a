import re
from pathlib import Path

from playwright.sync_api import expect
from scipy import stats

from tests.web.test_schemes import click, commit, item

START = "/evaluation?collection=photographs"
COMPARE = """query ($weights: [Weight!]) {
    compareRankings(collection: "photographs", after: {weights: $weights}, truth: {column: "subject", sample: 100}) {
        difference { before after significant } moved { title } } }"""


def test_comparing_and_learning(visit):
    server, page = visit.server, visit.open(START)
    result = page.get_by_role("region", name="Result")
    page.get_by_role("button", name="Compare").click()
    expect(result).to_contain_text("First, say what a right answer is")

    page.get_by_label("What counts as a right answer").select_option("subject")
    page.get_by_text("Make the test stricter").click()
    page.get_by_label("The most queries to try").fill("100")
    page.get_by_text("Make the test stricter").click()
    page.get_by_role("button", name="Compare").click()
    expect(result).to_contain_text("Your change made no difference")

    page.get_by_role("group", name="After").get_by_role("slider", name="Keywords").press("Home")
    page.get_by_role("button", name="Compare").click()
    fields = server.graphql('{ collection(id: "photographs") { fields { field: name weight } } }')["collection"]
    weights = [each for each in fields["fields"] if each["field"] != "keywords"]
    found = server.graphql(COMPARE, weights=weights)["compareRankings"]
    test = found["difference"]
    assert test["significant"] and test["after"] < test["before"]
    page.reload()
    expect(result).to_contain_text("No, your change made it worse")
    expect(result).to_contain_text(f"from {test['before']:.3f} to {test['after']:.3f}")
    expect(result.get_by_role("listitem").first).to_contain_text(found["moved"][0]["title"])
    visit.check_looks("evaluation-compare")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert f"{test['after']:.3f}" in Path(download.value.path()).read_text()

    page.get_by_role("tab", name="Measure").click()
    page.get_by_role("button", name="Measure it").click()
    expect(page.get_by_role("row", name="Quality of the top ten")).to_contain_text(f"{test['before']:.3f}")
    visit.check_looks("evaluation-measure")

    page.get_by_role("tab", name="Learn weights").click()
    page.get_by_role("button", name="Learn weights").click()
    page.get_by_label("Name for the profile").fill("tuned", timeout=120_000)
    learn = """mutation { learnRanking(collection: "photographs", truth: {column: "subject", sample: 100}) {
        improved options { weights { field weight } tuning { field scale curve queryShare byWord } } } }"""
    learned = server.graphql(learn)["learnRanking"]
    expect(result).to_contain_text("The learned weights do better" if learned["improved"] else "no clear gain")
    page.get_by_role("button", name="Save as a profile").click()
    expect(page.get_by_role("button", name="Replace the profile")).to_be_visible()
    saved = server.graphql("""{ collection(id: "photographs") { profiles { options {
        weights { field weight } tuning { field scale curve queryShare byWord } } } } }""")
    [profile] = saved["collection"]["profiles"]
    assert sorted(profile["options"]["weights"], key=str) == sorted(learned["options"]["weights"], key=str)
    assert profile["options"]["tuning"] == learned["options"]["tuning"]
    visit.check_looks("evaluation-learn")


def test_two_judges_grade_by_keyboard(visit):
    server, page = visit.server, visit.open("/evaluation?collection=teaching&tab=judge&first=1")
    judging = page.get_by_role("region", name="Judging")
    expect(judging.get_by_role("heading", level=3)).to_have_count(2)
    visit.check_looks("evaluation-judge")

    def grade(choose):
        titles = []
        for done in range(1, 11):
            titles.append(judging.get_by_role("heading", level=3).last.inner_text())
            page.keyboard.press(str(choose(titles[-1])))
            expect(judging.get_by_role("status")).to_contain_text(f"{done} of 10 judged")
        expect(judging.get_by_role("status")).to_contain_text("all saved")
        return titles

    order = grade(lambda title: len(title) % 4)
    page.keyboard.press("Backspace")
    expect(judging.get_by_role("button", pressed=True)).to_contain_text(str(len(order[-1]) % 4))
    page.get_by_role("tab", name="Agreement").click()
    expect(page.get_by_role("heading", name="A second judge is needed")).to_be_visible()

    make = 'mutation { createToken(name: "second", role: EDITOR, collections: ["teaching"]) { secret } }'
    visit.open("/evaluation?tab=judge&collection=teaching&first=1", token=server.graphql(make)["createToken"]["secret"])
    other = grade(lambda title: len(title) % 4)
    assert other != order and sorted(other) == sorted(order)
    page.get_by_role("link", name="Measure the ranking").click()
    relevant = sum(len(title) % 4 > 0 for title in order)
    expect(page.get_by_role("heading", name=f"{relevant}.0 of the top ten are right")).to_be_visible()
    page.get_by_role("tab", name="Agreement").click()
    expect(page.get_by_role("heading", name="The judges agree well")).to_be_visible()
    expect(page.get_by_role("cell", name="10 of 10")).to_be_visible()
    visit.check_looks("evaluation-agreement")

    visit.open(START + "&tab=judge")
    expect(judging.get_by_role("heading", level=3)).to_have_count(2)
    visit.screenshot("evaluation-judge-photographs")


def test_a_study_from_a_spreadsheet_s_file(visit):
    control, guided = [1, 3, 0, 2, 4], [6, 9, 4, 7, 5]
    rows = [
        f"{name};10,5;{10 + gain},5" for name, gains in (("control", control), ("<b>é</b>", guided)) for gain in gains
    ]
    table = {"name": "scores.csv", "mimeType": "text/csv"}
    page = visit.open(START + "&tab=study")
    page.get_by_label("Table of scores").set_input_files(table | {"buffer": b"group,before,after\ncontrol,1,lots\n"})
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("'lots' in row 2")

    data = "\n".join(["Group;Pre;Post", *rows]).encode("utf-16")
    page.get_by_label("Table of scores").set_input_files(table | {"buffer": data})
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("heading", name="“<b>é</b>” gained more than “control”")).to_be_visible()
    expect(page.get_by_text(f"p = {stats.ttest_ind(guided, control, equal_var=False).pvalue:.3f}")).to_be_visible()
    visit.check_looks("evaluation-study")


def test_an_edit_is_tried_from_its_preview_and_then_made(visit):
    server, page = visit.server, visit.open("/taxonomy?scheme=shic&concept=1.621")
    item(page, "Football").drag_to(item(page, "Wartime"))
    page.get_by_role("link", name="Would it help?").click()
    page.get_by_label("What counts as a right answer").select_option("keywords")
    page.get_by_text("Make the test stricter").click()
    page.get_by_label("The most queries to try").fill("100")
    click(page, "Compare")
    measure = """{ evaluate(collection: "photographs", truth: {column: "keywords", sample: 100},
        measures: ["ndcg_cut_10"]) { scores { value } } }"""
    before = server.graphql(measure)["evaluate"]["scores"][0]["value"]
    result = page.get_by_role("region", name="Result")
    expect(result).to_contain_text("The queries that moved most")
    promised = result.inner_text()

    click(page, "Review and make it")
    commit(page)
    expect(page.get_by_role("tree")).to_be_visible()
    after = server.graphql(measure)["evaluate"]["scores"][0]["value"]
    assert after != before
    assert f"from {before:.3f} to {after:.3f}" in promised


def test_closeness_is_set_against_pasted_or_uploaded_ratings(visit):
    others = {"1.612": 9.5, "1.61": 8, "1.622": 6, "1.63": 5, "1.51": 2, "1.122": 4, "2.71": 3}
    ask = """query ($to: ID!, $by: Measure) {
        closeness(scheme: "shic", from: "1.611", to: $to, measure: $by) { value } }"""

    def correlation(measure):
        values = [round(visit.server.graphql(ask, to=to, by=measure)["closeness"]["value"], 9) for to in others]
        return stats.spearmanr(values, list(others.values())).statistic

    page = visit.open("/evaluation?tab=ratings&scheme=shic")
    result = page.get_by_role("region", name="Result")
    page.get_by_label("Rated pairs").fill("Football,Cricket,9\nFootball,Parks,high")
    click(page, "Compare")
    expect(result).to_contain_text("'high' in row 3 of the column 'rating' is not a number")

    rows = [f"Bands and choirs\t{other}\t{str(rating).replace('.', ',')}" for other, rating in others.items()]
    page.get_by_label("Rated pairs").fill("\n".join(["One\tOther\tRating", *rows, "", "Parks\tPit, deep\t1"]))
    click(page, "Compare")
    expect(result).to_contain_text(f"Agreement with the ratings is {correlation('TRAVERSAL'):.2f}")
    expect(result).to_contain_text("No concept is named 'Pit, deep'")

    page.get_by_role("group", name="after").get_by_label("Measured by").select_option("HOPS")
    click(page, "Compare")
    expect(result).to_contain_text(f"from {correlation('TRAVERSAL'):.3f} to {correlation('HOPS'):.3f}")
    visit.check_looks("ratings")

    text = "\n".join(["first,second,rating", *(f"1.611,{other},{-rating}" for other, rating in others.items())])
    file = {"name": "reversed.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Table of ratings").set_input_files(file)
    click(page, "Compare")
    expect(result).to_contain_text(re.compile(f"from .{correlation('TRAVERSAL'):.3f} to .{correlation('HOPS'):.3f}"))
    visit.check_looks("ratings-file")


def test_the_public_is_asked_to_sign_in(visit):
    page = visit.open(START, token=False)
    expect(page.get_by_role("heading", name="You need permission for this")).to_be_visible()
    expect(page.get_by_role("link", name="Evaluation")).to_have_count(0)
