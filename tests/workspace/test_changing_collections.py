"""What a later import does to scales, profiles and columns. The records are invented."""

import pytest

from kinpath import Options
from kinpath.access import ANONYMOUS
from kinpath.errors import BadInput, NotFound
from tests.curation.records_support import assert_in_step

HIDING = 'hide_when = { status = "withheld" }'
FIELDS = 'fields.year = { type = "period" }\nfields.spot = { type = "place" }'
SHOWN = "a,1900,51 0,,Parish\nb,1910,51.1 0,,Parish\nc,1940,51.5 0,,Works\n"
HIDDEN = "x,1200,10 10,withheld,Parish\ny,1300,20 20,withheld,Works\n"


def photos(rows, *lines, name="photos"):
    recipe = "\n".join([f"[collections.{name}]", 'file = "photos.csv"', 'id = "id"', "public = true", *lines])
    return {"recipe.toml": recipe, "photos.csv": "id,year,spot,status,donor\n" + rows}


def public_scores(workspace, name):
    matches = workspace.acting_as(ANONYMOUS).similar(name, to="a")
    return [(match.id, [field.similarity for field in match.fields]) for match in matches]


@pytest.mark.parametrize("hidden_from_the_start", [True, False])
def test_hidden_records_have_no_part_in_a_scale(workspace, load, hidden_from_the_start):
    load(photos(SHOWN, FIELDS, name="alone"))
    if not hidden_from_the_start:
        load(photos(SHOWN + HIDDEN, FIELDS))
    load(photos(SHOWN + HIDDEN, FIELDS, HIDING))
    assert public_scores(workspace, "photos") == public_scores(workspace, "alone")
    load(photos(SHOWN + HIDDEN + "z,1500,30 30,,Works\n", FIELDS, HIDING))
    assert public_scores(workspace, "photos")[:1] == public_scores(workspace, "alone")[:1]


@pytest.mark.parametrize("options", [Options(weights={"donor": 1}), Options(vary_by="Donor")])
def test_a_profile_does_not_give_away_a_column_that_is_now_hidden(workspace, load, options):
    load(photos(SHOWN, FIELDS, 'fields.donor = { type = "category" }'))
    workspace.save_profile("photos", "givers", options)
    workspace.save_profile("photos", "years", Options(weights={"year": 1}))
    assert len(workspace.acting_as(ANONYMOUS).profiles("photos")) == 2
    load(photos(SHOWN, FIELDS))

    public = workspace.acting_as(ANONYMOUS)
    assert [profile.id for profile in public.profiles("photos")] == ["years"]
    with pytest.raises(NotFound, match="no profile 'givers'"):
        public.similar("photos", to="a", profile="givers")
    if options.weights:
        with pytest.raises(BadInput, match="The profile 'givers' names 'donor'"):
            workspace.similar("photos", to="a", profile="givers")
        with pytest.raises(BadInput, match="The profile 'givers' names 'donor'"):
            workspace.see_also("photos", ["a"], profile="givers")
    else:
        assert [match.id for match in workspace.similar("photos", to="a", profile="givers")] == ["b", "c"]
    workspace.delete_profile("photos", "givers")


def test_adding_records_reads_only_those_and_each_value_once(workspace, load, monkeypatch):
    text = 'fields.donor = { type = "text" }'
    load(photos(SHOWN, text))
    field = type(workspace._collection("photos").columns["donor"].field)
    read, original = [], field.read
    monkeypatch.setattr(field, "read", lambda self, cells: read.extend(cells) or original(self, cells))
    more = "".join(f"n{number},,,,{'Chapel works' if number % 2 else 'Guild'}\n" for number in range(40))
    load(photos(SHOWN + more, text))
    added = [(match.id, match.score) for match in workspace.similar("photos", to="c", first=50)]
    assert sorted(read) == ["Chapel works", "Guild"]
    assert_in_step(workspace)
    workspace._keeper.forget()
    assert [(match.id, match.score) for match in workspace.similar("photos", to="c", first=50)] == added


def test_a_collection_with_no_fields_says_so(workspace, load):
    load(photos(SHOWN))
    with pytest.raises(BadInput, match="has no fields"):
        workspace.similar("photos", to="a")


def test_control_characters_in_a_term_leave_its_record_editable(workspace, load):
    load(photos(SHOWN, 'fields.donor = { type = "concepts" }'))
    for term in ("Old\0works", "\x01Guild", "Parish"):
        workspace.edit_record("photos", "a", {"donor": term})
        assert workspace.record("photos", "a").cells["donor"] == term
        assert_in_step(workspace)


def test_values_of_the_wrong_shape_are_refused(workspace, load):
    load(photos(SHOWN, FIELDS))
    for call in (
        lambda: workspace.edit_record("photos", "a", ["year"]),
        lambda: workspace.create_record("photos", "n", {1: 2}),
        lambda: workspace.similar("photos", to="a", weights=["year"]),
        lambda: workspace.similar("photos", like={"year": 10**400}),
    ):
        with pytest.raises(BadInput):
            call()


def test_a_profile_that_could_not_be_read_back_is_not_saved(workspace, load):
    load(photos(SHOWN, FIELDS))
    for options in (Options(missing="sometimes"), Options(vary_by="year", at_most=1.5)):
        with pytest.raises(BadInput, match=r"sometimes|1\.5"):
            workspace.save_profile("photos", "odd", options)
    saved = workspace.save_profile("photos", "gower", Options(missing="DISCOUNT"))
    assert workspace.acting_as(ANONYMOUS).profiles("photos") == (saved,)
