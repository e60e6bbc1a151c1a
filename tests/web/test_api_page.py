from playwright.sync_api import expect


def run(page, name):
    """Run what the editor holds, once that is the operation called `name`."""
    expect(page.locator(".graphiql-query-editor")).to_contain_text(name)
    with page.expect_response(lambda response: f"query {name}" in (response.request.post_data or "")) as answer:
        page.get_by_role("button", name="Run").first.click()
    return answer.value.json()


def test_every_example_runs(visit):
    page = visit.open("/api-explorer")
    examples = {
        "What is here": "Overview",
        "Search": "Search",
        "Count values": "CountValues",
        "Top of a scheme": "TopOfScheme",
        "Typical timelines": "TypicalTimelines",
        "A plan": "Plan",
        "More like this": "MoreLikeThis",
    }
    for title, name in examples.items():
        page.get_by_role("navigation", name="Examples").get_by_role("link", name=title).click()
        answer = run(page, name)
        assert list(answer) == ["data"], answer
        assert all(answer["data"].values())
    visit.check_looks("api")


def test_a_view_shown_as_graphql_gives_the_same_answer(visit):
    page = visit.open("/similar?collection=photographs&to=K0003")
    cards = page.get_by_role("article").get_by_role("heading")
    expect(cards).to_have_count(20)
    titles = cards.all_inner_texts()
    page.get_by_role("button", name="Show this as GraphQL").click()
    visit.check_looks("as-graphql")
    page.get_by_role("link", name="Run it on the API page").first.click()
    answer = run(page, "MoreLikeThis")
    assert [each["record"]["title"] for each in answer["data"]["similar"]["nodes"]] == titles
