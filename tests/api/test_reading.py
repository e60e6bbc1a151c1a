"""GraphQL gives the answers that Python gives."""

import pickle
from base64 import b64encode

import pytest

import kinpath
from kinpath.access import ANONYMOUS
from kinpath.errors import BadInput

SIMILAR = """query ($weights: [Weight!], $first: Int! = 20, $after: String) {
  similar(collection: "photos", to: "p1", weights: $weights, first: $first, after: $after) {
    totalCount pageInfo { hasNextPage endCursor } edges { cursor node { id } }
    nodes { record { id title } score coverage fields { field similarity contribution } }
  }
}"""


def ids(connection):
    return [node["id"] for node in connection["nodes"]]


def test_matches_equal_those_from_python(unchanging):
    weights = {"subject": 3, "date": 1, "people": 1}
    expected = unchanging.workspace.acting_as(ANONYMOUS).similar("photos", to="p1", weights=weights)
    page = unchanging.data(SIMILAR, weights=[{"field": name, "weight": each} for name, each in weights.items()])
    assert page["similar"]["totalCount"] == len(expected) == 4
    assert page["similar"]["nodes"] == [
        {
            "record": {"id": match.id, "title": match.record.title},
            "score": match.score,
            "coverage": match.coverage,
            "fields": [
                {"field": each.field, "similarity": each.similarity, "contribution": each.contribution}
                for each in match.fields
            ],
        }
        for match in expected
    ]


def test_any_edges_cursor_continues_the_list(unchanging):
    edges = unchanging.data(SIMILAR)["similar"]["edges"]
    rest = unchanging.data(SIMILAR, after=edges[0]["cursor"], first=2)["similar"]
    assert rest["edges"] == edges[1:3]
    assert rest["pageInfo"] == {"hasNextPage": True, "endCursor": edges[2]["cursor"]}


def test_the_default_rule_for_missing_values_does_not_override_a_profile(museum):
    museum.data('mutation { saveProfile(collection: "photos", id: "gower", missing: DISCOUNT) { id } }', role="editor")

    def scores(arguments, declared="", **variables):
        query = f'query {declared} {{ similar(collection: "photos", to: "p1", {arguments}) {{ nodes {{ score }} }} }}'
        return museum.data(query, **variables)

    discounted, averaged = scores("missing: DISCOUNT"), scores("")
    assert discounted != averaged
    assert scores('profile: "gower"') == discounted
    assert scores('profile: "gower", missing: AVERAGE') == averaged
    assert scores('profile: "gower", missing: $rule', "($rule: Missing)") == discounted
    assert scores('profile: "gower", missing: $rule', "($rule: Missing)", rule="AVERAGE") == averaged


def test_a_reason_holds_the_walk_between_concepts(unchanging):
    query = """{ similar(collection: "photos", like: {subject: "Coal mining"}, where: {ids: "p2"}) {
      nodes { fields { reason { pairs { query { label } match { concept } walk { relation target } } } } } } }"""
    (pair,) = unchanging.data(query)["similar"]["nodes"][0]["fields"][0]["reason"]["pairs"]
    assert pair == {
        "query": {"label": "Coal mining"},
        "match": {"concept": "slate"},
        "walk": [{"relation": "broader", "target": "mining"}, {"relation": "narrower", "target": "slate"}],
    }


def test_browsing_a_collection(unchanging):
    query = """{ collection(id: "photos") {
      recordCount record(id: "p1") { period(field: "date") { text startYear approximate } }
      records(search: "miners", where: [{field: "people", min: 10}]) { nodes { id } }
      hierarchy(field: "subject") { nodes { label count } }
      facet(field: "maker") { missing values { label count } } } }"""
    found = unchanging.data(query)["collection"]
    assert found["recordCount"] == 5
    assert found["record"]["period"] == {"text": "c.1910", "startYear": 1910, "approximate": True}
    assert ids(found["records"]) == ["p1", "p4"]
    assert found["hierarchy"]["nodes"] == [{"label": "Leisure", "count": 2}, {"label": "Work", "count": 4}]
    assert found["facet"] == {"missing": 1, "values": [{"label": "Evans", "count": 2}, {"label": "Rees", "count": 2}]}


def test_browsing_a_scheme(unchanging):
    query = """{ scheme(id: "subject") {
      conceptCount collections topConcepts { nodes { id } } search(text: "MIN") { id concept { depth } }
      work: concept(id: "work") { narrowerCount narrower { nodes { id } } descendants(first: 3) { nodes { id } } }
      coal: concept(id: "coal") {
        label broader { id } ancestors { nodes { id } } breadcrumbs { id } closest(first: 1) { id } }
      absent: concept(id: "tin") { id } } }"""
    scheme = unchanging.data(query)["scheme"]
    assert (scheme["conceptCount"], scheme["collections"], scheme["absent"]) == (7, ["photos"], None)
    assert ids(scheme["topConcepts"]) == ["leisure", "work"]
    assert scheme["search"] == [{"id": "mining", "concept": {"depth": 2}}, {"id": "coal", "concept": {"depth": 3}}]
    assert (scheme["work"]["narrowerCount"], ids(scheme["work"]["narrower"])) == (2, ["fishing", "mining"])
    assert ids(scheme["work"]["descendants"]) == ["fishing", "mining", "coal"]
    assert ids(scheme["coal"]["ancestors"]) == ["mining", "work"]
    assert scheme["coal"]["breadcrumbs"] == [[{"id": "work"}, {"id": "mining"}, {"id": "coal"}]]
    assert scheme["coal"]["broader"] == scheme["coal"]["closest"] == [{"id": "mining"}]


def test_concepts_are_paged_and_survive_pickling(unchanging):
    first = unchanging.workspace.descendants("subject", "work", first=3)
    rest = pickle.loads(pickle.dumps(unchanging.workspace.descendants("subject", "work", after=first.end_cursor)))
    assert (first.has_next_page, rest.has_next_page, rest.total_count) == (True, False, 4)
    assert [(concept.id, concept.broader[0].label) for concept in rest] == [("slate", "Mining")]


def test_closeness_is_one_less_the_cost_of_the_walk(unchanging):
    query = """{ closeness(scheme: "subject", from: "coal", to: "Fishing",
      costs: {broader: 0.1, narrower: 0.25, depthScaling: false}) { value walk { cost } } }"""
    found = unchanging.data(query)["closeness"]
    assert [step["cost"] for step in found["walk"]] == pytest.approx([0.1, 0.1, 0.25])
    assert found["value"] == pytest.approx(0.55)


def test_a_measure_of_usage_needs_a_collection(unchanging):
    workspace = unchanging.workspace
    with pytest.raises(BadInput, match="Name a collection"):
        workspace.closeness("subject", "coal", "slate", measure="lin")
    assert (
        0 < workspace.closeness("subject", "coal", "slate", measure=kinpath.Measure.LIN, collection="photos").value < 1
    )


def test_an_old_id_leads_to_its_replacement(museum):
    museum.workspace.merge_concepts("subject", "slate", into="coal")
    query = """{ closeness(scheme: "subject", from: "slate", to: "coal") { value } scheme(id: "subject") {
      new: concept(id: "slate") { id } old: concept(id: "slate", follow: false) { deprecated replacedBy { id } } } }"""
    assert museum.data(query) == {
        "closeness": {"value": 1},
        "scheme": {"new": {"id": "coal"}, "old": {"deprecated": True, "replacedBy": [{"id": "coal"}]}},
    }


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ('to: "p9"', "NOT_FOUND", "'p9'"),
        ('to: "p1", weights: {field: "subjet", weight: 1}', "BAD_INPUT", "Did you mean 'subject'"),
        ('to: "p1", weights: [{field: "date", weight: 1}, {field: "date", weight: 2}]', "BAD_INPUT", "two weights"),
        ('to: "p1", costs: {broader: -1}', "BAD_INPUT", "0 or more"),
        ('to: "p1", first: 2147483647', "OVER_LIMIT", "KINPATH_MAX_PAGE"),
        ('to: "p1", after: "?"', "BAD_INPUT", "not a cursor"),
        ("like: [1]", "BAD_INPUT", "JSON object"),
    ],
)
def test_a_mistake_has_a_code_and_a_remedy(unchanging, arguments, code, said):
    error = unchanging.error(f'{{ similar(collection: "photos", {arguments}) {{ nodes {{ id }} }} }}')
    assert (error["extensions"]["code"], error["path"]) == (code, ["similar"])
    assert said in error["message"]


def test_a_collection_lists_the_categories_of_the_episodes_that_the_caller_sees(unchanging):
    def used(collection, role=None):
        query = "query ($id: ID!) { collection(id: $id) { episodeCategories { label recordCount } } }"
        found = unchanging.data(query, role=role, id=collection)["collection"]["episodeCategories"]
        return {each["label"].lower(): each["recordCount"] for each in found}

    public, whole = used("photos"), used("photos", "admin")
    assert (public["travel"], whole["travel"]) == (2, 3)
    assert whole.keys() - public.keys() == {"canary loan"}
    assert "work" in used("clients", "admin").keys() - whole.keys()
    assert used("notes", "admin") == {}


def test_ratings_come_as_a_list_or_as_a_file(unchanging):
    query = """query ($ratings: [RatingInput!], $table: RatingsTable) {
        evaluateCloseness(scheme: "subject", ratings: $ratings, table: $table) { queryCount scores { low high } }
        compareCloseness(scheme: "subject", ratings: $ratings, table: $table, after: {}) { difference { after } } }"""

    def table(text, **columns):
        return {"fileName": "rated.csv", "base64": b64encode(text.encode()).decode(), **columns}

    def refusal(role="viewer", **given):
        return unchanging.post(query, role=role, **given)["errors"][0]["message"]

    pairs = [("coal", "slate", 9), ("coal", "fishing", 2), ("coal", "music", 4), ("mining", "slate", 8)]
    listed = [dict(zip(("first", "second", "rating"), pair, strict=True)) for pair in pairs]
    expected = unchanging.data(query, role="viewer", ratings=listed)
    rows = "".join(f"{one};{other};{rating},5\n" for one, other, rating in pairs)
    turned = "".join(f"{rating},{one},{other}\n" for one, other, rating in pairs)
    for file in (
        table(f"One;Other;How close\n{rows}"),
        table(f"rating,first,second\n{turned}"),
        table(f"mark,a,b\n{turned}", first="a", second="b", rating="mark"),
    ):
        assert unchanging.data(query, role="viewer", table=file) == expected
    assert "starts with a rating" in refusal(table=table(rows))
    assert "either" in refusal()
    assert "either" in refusal(ratings=listed, table=table(rows))
    assert "token" in refusal(None, table=table(rows))
