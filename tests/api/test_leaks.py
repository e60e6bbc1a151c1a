"""The whole schema is walked, so that a field added later cannot leak or write unnoticed."""

import json
import re

import pytest
from graphql import is_input_object_type, is_object_type

import kinpath
from kinpath.access import ANONYMOUS, Role
from kinpath.api.operations import prepare
from kinpath.curation.edits import Annotate, ConfigureScheme
from tests.api.client import Api
from tests.api.museum import CANARY, fill
from tests.api.walking import Unfillable, introspected, values_for, walk

LEAST_ROLE = {
    "saveView": Role.VIEWER,
    "deleteView": Role.VIEWER,
    "createRecord": Role.EDITOR,
    "editRecord": Role.EDITOR,
    "deleteRecord": Role.EDITOR,
    "addEpisode": Role.EDITOR,
    "editEpisode": Role.EDITOR,
    "removeEpisode": Role.EDITOR,
    "editSteps": Role.EDITOR,
    "acceptConcepts": Role.EDITOR,
    "leaveOut": Role.EDITOR,
    "saveProfile": Role.EDITOR,
    "deleteProfile": Role.EDITOR,
    "judge": Role.EDITOR,
    "importJudgements": Role.EDITOR,
    "learnRanking": Role.VIEWER,
    "undo": Role.EDITOR,
    "deleteCollection": Role.ADMIN,
    "eraseRecord": Role.ADMIN,
    "createToken": Role.ADMIN,
    "revokeToken": Role.ADMIN,
}
"""A mutation that is not listed needs a curator."""
LESSER_ROLES = [Role.PUBLIC, Role.VIEWER, Role.EDITOR, Role.CURATOR]


def asking(api, role, grants=("notes",)):
    """Thousands of queries are asked, so they skip HTTP once the token has said who is asking."""
    workspace, header = api.workspace, api.headers(role, grants).get("Authorization")
    caller = workspace.authenticate(header.removeprefix("Bearer ")) if header else ANONYMOUS

    def ask(query):
        answer = prepare(query, {}, None, workspace.settings).run(workspace.acting_as(caller))
        assert all(error["extensions"]["code"] != "INTERNAL" for error in answer.get("errors", ())), query
        return answer

    return ask


def sings(answer):
    return CANARY in json.dumps(answer).lower()


@pytest.fixture(scope="module")
def schema(unchanging):
    return introspected(unchanging)


def test_the_walk_can_fill_every_argument(schema):
    arguments = []
    for kind in schema.type_map.values():
        if is_input_object_type(kind):
            arguments += [(kind.name, name, field.type) for name, field in kind.fields.items()]
        elif is_object_type(kind) and not kind.name.startswith("__"):
            for name, field in kind.fields.items():
                arguments += [(f"{kind.name}.{name}", key, each.type) for key, each in field.args.items()]
    unfilled = set()
    for argument in arguments:
        try:
            values_for(*argument)
        except Unfillable as error:
            unfilled.add(str(error))
    assert not unfilled, f"Add values to PLAUSIBLE in tests/api/walking.py for: {', '.join(sorted(unfilled))}"


def test_the_walk_finds_canaries_for_an_admin(unchanging, schema):
    silent = {"Pathway.steps", "Collection.actions"}
    silent |= {"Record.episodes", "Match.record", "Collection.record", "Collection.facet", "Scheme.search"}
    silent |= {"Query.judgements", "Query.agreement", "Query.judgingPools", "Query.evaluate"}
    silent |= {"Collection.episodeCategories"}
    for field, _, answer in walk(schema, schema.query_type, asking(unchanging, Role.ADMIN)):
        if sings(answer) and not (silent := silent - {field}):
            break
    assert not silent


def test_no_query_shows_any_role_what_it_was_not_granted(unchanging, schema, tmp_path):
    """Counts and scores hold no canary, so the public's answers are also compared with those over other secrets."""

    def timeless(answer):
        return re.sub(r"\d{4}-\d\d-\d\dT[\d:+]+", "", json.dumps(answer))

    *others, curator = (asking(unchanging, role) for role in LESSER_ROLES)
    with kinpath.open(tmp_path / "workspace") as other, Api(fill(other, tmp_path, more_secrets=True)) as twin:
        twins_public = asking(twin, Role.PUBLIC)
        for _, query, curators in walk(schema, schema.query_type, curator):
            answers = [ask(query) for ask in others]
            assert not sings([curators, answers]), query
            assert timeless(answers[0]) == timeless(twins_public(query)), query


@pytest.mark.parametrize("role", LESSER_ROLES)
def test_no_mutation_succeeds_without_its_role_or_shows_what_was_not_granted(museum, schema, role):
    workspace = museum.workspace
    workspace.create_token("spare", "viewer")

    def private():
        records = [record.cells for id in ("photos", "clients") for record in workspace.records(id)]
        records += [workspace.past_pathway("photos", "p1"), workspace.actions("photos"), workspace.actions("clients")]
        records += [*workspace.judgements("photos"), *workspace.judgements("clients")]
        return records, workspace.episodes("photos", "p1"), workspace.profiles("photos"), workspace.profiles("clients")

    before, succeeded = private(), set()
    for field, query, answer in walk(schema, schema.mutation_type, asking(museum, role)):
        assert not sings(answer), (query, answer)
        if field.startswith("Mutation.") and "errors" not in answer:
            succeeded.add(name := field.removeprefix("Mutation."))
            assert role.includes(LEAST_ROLE.get(name, Role.CURATOR)), query
    assert ("saveProfile" in succeeded) == role.includes(Role.EDITOR)
    assert role is Role.CURATOR or private() == before


def test_a_deleted_collection_stays_as_private_as_it_was_when_its_names_are_used_again(museum, schema, load):
    workspace = museum.workspace
    holder = asking(museum, Role.CURATOR, ["clients"])
    workspace.create_record("clients", "c3", {"name": "Canary Person Three", "need": "food"}, comment="A canary")
    workspace.edit_scheme("needs", [Annotate("food", "Seed for a canary"), ConfigureScheme(title="Canary needs")])
    looks = """{ schemes { id title concepts { nodes { label } } }
        history(first: 50) { nodes { summary comment difference { text } } } }"""
    assert sings(holder(looks))

    museum.data('mutation { deleteCollection(collection: "clients") { revision } }', role="admin")
    for ask in holder, asking(museum, Role.PUBLIC):
        assert not sings(answer := ask(looks))
        assert "needs" not in json.dumps(answer["data"])

    recipe = """
        [collections.clients]
        file = "again.csv"
        id = "id"
        title = "name"
        public = true
        fields.need = { type = "concepts", scheme = "needs" }
    """
    load({"again.toml": recipe, "again.csv": "id,name,need\nc1,Ann,food\nc3,Bea,food\n"})
    holder = asking(museum, Role.CURATOR, ["clients"])  # the same token, presented again
    assert holder("{ viewer { collections } }")["data"] == {"viewer": {"collections": []}}
    newcomer = asking(museum, Role.CURATOR, ["clients", "notes"])
    for ask in newcomer, holder, asking(museum, Role.PUBLIC):
        assert not sings(answer := ask(looks))
        assert "Ann" in json.dumps(answer["data"])
    for _, query, answer in walk(schema, schema.query_type, newcomer):
        assert not sings(answer), query
