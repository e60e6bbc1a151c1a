import json
import logging

import pytest

from kinpath.api import dashboard
from kinpath.errors import BadInput, StoreError
from kinpath.workspace import Workspace
from kinpath.workspace.keeper import Keeper
from tests.api.client import Api

REVISION = {"query": "{ revision }"}
JSON = {"content-type": "application/json"}


def code(response):
    return response.status_code, response.json()["errors"][0]["extensions"]["code"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"null",
        b"[]",
        b"\xff\xfe{",
        b'{"query": 1}',
        b'{"query": "{ revision }", "variables": "x"}',
        b'{"query": "{ revision }", "variables": {"a": NaN}}',
        b'{"query": "{ revision }\\ud800"}',
        b'{"query": "{ revision }", "variables": {"a": ' + b"[" * 5000 + b"]" * 5000 + b"}}",
    ],
    ids=lambda body: repr(body[:50]),
)
def test_a_malformed_body_is_a_bad_request(unchanging, body):
    assert code(unchanging.http.post("/graphql", content=body, headers=JSON)) == (400, "BAD_REQUEST")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("{", "GRAPHQL_PARSE_FAILED"),
        ("{ }", "GRAPHQL_PARSE_FAILED"),
        ("{ revisoin }", "GRAPHQL_VALIDATION_FAILED"),
        ("subscription { revision }", "GRAPHQL_VALIDATION_FAILED"),
        ("type A { a: Int }", "GRAPHQL_VALIDATION_FAILED"),
        ("{ ...A } fragment A on Query { ...A }", "GRAPHQL_VALIDATION_FAILED"),
        ("query A { revision } query B { revision }", "BAD_INPUT"),
        ("query ($id: ID!) { scheme(id: $id) { id } }", "BAD_INPUT"),
        ("{ a" * 1500 + "}" * 1500, "OVER_LIMIT"),
    ],
    ids=lambda text: text[:30],
)
def test_a_query_that_cannot_run_has_a_code_and_no_data(unchanging, query, expected):
    accept = {"accept": "application/graphql-response+json"}
    response = unchanging.http.post("/graphql", json={"query": query}, headers=accept)
    assert code(response) == (400, expected)
    assert "data" not in response.json()


ODD = [None, True, -1.0, 1e308, "", "\x00", "(", "x" * 5000, [], [[1]], [None], {}, {"a": {"b": 1}}]


@pytest.mark.parametrize("field", ["subject", "date", "people", "words", "title"])
def test_no_json_value_is_an_internal_error(unchanging, field):
    query = """query ($like: JSON, $where: [Filter!]) {
      similar(collection: "photos", like: $like, where: $where) { nodes { fields { reason { text } } } } }"""
    for value in ODD:
        conditions = [{"equals": value}, {"min": value}, {"near": value, "within": 1}]
        filtered = [{"like": {"subject": "coal"}, "where": {"field": field, **each}} for each in conditions]
        for variables in [{"like": {field: value}}, *filtered]:
            assert "INTERNAL" not in json.dumps(unchanging.post(query, **variables)), variables


def test_a_filter_takes_a_whole_number(unchanging):
    query = '{ collection(id: "photos") { records(where: {field: "people", equals: 4}) { nodes { id } } } }'
    assert unchanging.data(query)["collection"]["records"]["nodes"] == [{"id": "p2"}]


def test_a_fault_is_hidden_from_the_client_and_its_text_from_the_log(unchanging, monkeypatch, caplog):
    private = "Ann Other"

    def broken(self):
        raise KeyError(private)

    monkeypatch.setattr(Workspace, "collections", broken)
    error = unchanging.error("{ collections { id } }")
    assert error["extensions"] == {"code": "INTERNAL"}
    assert "KeyError" in caplog.text
    assert private not in json.dumps(error) + caplog.text


def test_a_database_that_is_away_is_unhealthy_and_its_address_stays_in_the_log(unchanging, monkeypatch, caplog):
    def away(self):
        raise StoreError("Nothing answers at bolt://db.example.")

    monkeypatch.setattr(Keeper, "latest", away)
    response = unchanging.http.post("/graphql", json=REVISION)
    assert code(response) == (503, "STORE_UNAVAILABLE")
    assert "db.example" in caplog.text
    assert "db.example" not in response.text
    assert unchanging.http.get("/health").status_code == 503


def test_the_log_has_the_route_and_nothing_that_was_sent(unchanging, caplog):
    caplog.set_level(logging.DEBUG, "kinpath")
    unchanging.http.get("/graphql", params={"query": '{ scheme(id: "hush") { id } }'})
    unchanging.http.get("/records/hush", headers={"authorization": "Bearer hush"})
    lines = [record.getMessage() for record in caplog.records if record.name == "kinpath.requests"]
    assert [line.split()[:3] for line in lines] == [["GET", "/graphql", "200"], ["GET", "/{path:path}", "200"]]
    assert "hush" not in str(lines)


def test_the_usual_log_leaves_out_the_dashboards_files_and_says_how_to_allow_an_origin(unchanging, caplog):
    caplog.set_level(logging.INFO, "kinpath")
    unchanging.http.get("/browse")
    unchanging.http.options("/graphql", headers={"origin": "http://localhost:5173"})
    advice, refusal = (record.getMessage() for record in caplog.records if record.name == "kinpath.requests")
    assert "'http://localhost:5173'" in advice
    assert "--origin" in advice
    assert refusal.startswith("OPTIONS - 403")


def test_a_person_who_opens_the_api_is_taken_to_its_page(unchanging, tmp_path, monkeypatch):
    def get(**query):
        return unchanging.http.get("/graphql", params=query, headers={"accept": "text/html"}, follow_redirects=False)

    monkeypatch.setenv("KINPATH_DASHBOARD_FOLDER", str(tmp_path))
    assert code(get()) == (400, "BAD_REQUEST")
    (tmp_path / "index.html").touch()
    assert get().headers["location"] == "/api-explorer"
    assert "data" in get(**REVISION).json()


def test_a_caller_with_no_token_is_told_that_an_unknown_collection_may_need_one(unchanging):
    query = {"query": '{ similar(collection: "absent", to: "1") { totalCount } }'}
    [error] = unchanging.http.post("/graphql", json=query).json()["errors"]
    assert error["extensions"]["code"] == "NOT_FOUND"
    assert error["message"].endswith("A private collection needs a token.")


def test_only_known_hosts_are_answered(unchanging):
    with Api(unchanging.workspace, allowed_hosts=["Kin.example.org"]) as api:
        for host in ["localhost:8000", "[::1]:8000", "127.0.0.1", "kin.example.org:443"]:
            assert api.http.post("/graphql", json=REVISION, headers={"host": host}).status_code == 200
        for host in ["other.example", "localhost.other.example", "other.example@localhost", "[", ""]:
            assert code(api.http.post("/graphql", json=REVISION, headers={"host": host})) == (400, "BAD_HOST")
        assert api.http.get("/health", headers={"host": "other.example"}).json()["status"] == "ok"


def test_only_the_same_and_named_origins_are_answered(unchanging):
    site = "https://www.example.org"
    with Api(unchanging.workspace, origins=[site + "/"]) as api:

        def post(origin):
            return api.http.post("/graphql", json=REVISION, headers={"origin": origin})

        assert post("http://localhost").status_code == 200
        assert post(site).headers["access-control-allow-origin"] == site
        for origin in ["null", "http://localhost:9", site + ".example"]:
            assert code(post(origin)) == (403, "BAD_ORIGIN")
        asking = {
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,content-type,apollographql-client-name,traceparent",
        }
        assert api.http.options("/graphql", headers={"origin": site, **asking}).status_code == 200
    with pytest.raises(BadInput, match="not an origin"):
        Api(unchanging.workspace, origins=["www.example.org"])


def test_a_form_or_a_link_cannot_send_a_mutation(unchanging):
    mutation = {"query": 'mutation { revokeToken(name: "a") { name } }'}
    assert unchanging.http.get("/graphql", params=mutation).status_code == 405
    assert unchanging.http.post("/graphql", data=mutation).status_code == 415


def test_an_anonymous_get_has_a_tag_that_changes_with_its_answer(museum):
    def get(**headers):
        return museum.http.get(
            "/graphql", params={"query": '{ scheme(id: "subject") { conceptCount } }'}, headers=headers
        )

    unless = {"if-none-match": get().headers["etag"]}
    assert get(**unless).status_code == 304
    signed_in = get(**unless, **museum.headers("viewer"))
    assert (signed_in.status_code, signed_in.headers["cache-control"]) == (200, "no-store")
    museum.workspace.merge_concepts("subject", "slate", into="coal")
    assert get(**unless).json()["data"]["scheme"]["conceptCount"] == 6


def test_the_dashboard_answers_every_path_outside_the_api(unchanging, tmp_path, monkeypatch):
    get = unchanging.http.get
    monkeypatch.setattr(dashboard, "BUILT", built := tmp_path / "static")
    assert "without its dashboard" in get("/").text
    (built / "assets").mkdir(parents=True)
    (built / "index.html").write_text("the page")
    (built / "assets" / "app.js").write_text("the script")
    (tmp_path / "outside").write_text("outside")
    assert get("/assets/app.js").text == "the script"
    for path in ["/", "/schemes/subject", "/%2e%2e/outside", "/a%00b", "/" + "a" * 5000]:
        assert get(path).text == "the page"
    assert code(get("/api/nothing")) == (404, "NOT_FOUND")
    assert code(unchanging.http.put("/graphql")) == (405, "BAD_REQUEST")
    for response in get("/"), get("/api/nothing"), get("/", headers={"host": "other.example"}):
        assert "script-src 'self';" in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"
