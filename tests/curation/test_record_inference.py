import tomllib
from itertools import cycle, islice
from pathlib import Path

import polars as pl
import pytest

from kinpath.access import Principal, Role
from kinpath.errors import BadInput, Forbidden
from kinpath.loaders.inference import infer_collection
from kinpath.loaders.tables import Table, read_table
from kinpath.loaders.tables.table import blanks_to_null
from kinpath.settings import Settings
from tests.curation.records_support import PHOTOS, RECIPE, SUBJECTS, archive, edges

FINDS = """
Find No,Title,Date,Tags,Lat,Long,Mass,On show,Sex,Topic,Museum,Photo
F1,Bronze brooch with pin,c.1850,metal|dress,53.1,-1.2,2.5,yes,F,Pit,Town,https://example.org/1.jpg
F2,Untitled,1920s,clay,53.4,-1.5,40,no,M,Mill,Town,https://example.org/2.jpg
F3,Iron key to a chest,1901,metal|home,52.9,-1.1,7,no,unknown,Land,Town,https://example.org/3.jpg
"""


def test_a_table_needs_no_recipe_and_the_saved_one_gives_the_same(workspace, load):
    load(archive())
    report = load({"finds.csv": FINDS})
    recipe = tomllib.loads(report.recipe)["collections"]["finds"]
    assert (recipe["id"], recipe["title"], recipe["image"], recipe["public"]) == ("Find No", "Title", "Photo", False)
    assert {name: field["type"] for name, field in recipe["fields"].items()} == {
        "place": "place",
        "Title": "text",
        "Date": "period",
        "Tags": "keywords",
        "Mass": "number",
        "On show": "boolean",
        "Sex": "category",
        "Topic": "concepts",
    }
    assert recipe["fields"]["Sex"] == {"type": "category", "missing_values": ["unknown"], "diagnosis": False}
    assert edges(workspace, "F2", "finds") == ["subject/mill"]
    assert workspace.import_file(report.recipe_path).change.revision is None


def test_a_dry_run_saves_no_recipe_and_an_edited_one_is_never_overwritten(load, tmp_path):
    folder = tmp_path / "workspace" / "recipes"
    assert load({"finds.csv": FINDS}, dry_run=True).recipe_path is None
    assert not folder.exists()
    folder.mkdir()
    (folder / "finds.toml").write_text("# mine")
    assert Path(load({"finds.csv": FINDS}).recipe_path).name == "finds-2.toml"
    assert (folder / "finds.toml").read_text() == "# mine"


def test_row_numbers_are_a_last_resort_and_survive_an_export(workspace, load, tmp_path):
    report = load({"pairs.csv": "colour,mass\nred,1.5\nred,2.5\nblue,2.5\nred,1.5\n"})
    assert (report.collections[0].id_column, report.collections[0].added) == ("(row)", 4)
    assert any("numbered" in note for note in report.notes)
    workspace.delete_record("pairs", "1")
    workspace.export("pairs", tmp_path / "out.csv")
    assert workspace.import_file(tmp_path / "out.csv", name="pairs").change.revision is None


def test_a_column_called_id_is_not_passed_over_for_a_repeat(load):
    with pytest.raises(BadInput, match="rows 2 and 4"):
        load({"t.csv": "id,name,size\n1,a,4\n2,b,5\n1,c,6\n"})


def test_dates_that_read_two_ways_are_not_guessed(load):
    report = load({"t.csv": "id,date,size\n1,03/04/2020,1\n2,05/06/2020,2\n"})
    assert [field.name for field in report.collections[0].fields] == ["size"]
    assert any("day_first" in note for note in report.notes)


def test_a_taxonomy_table_becomes_a_scheme(workspace, load):
    report = load({"subjects.csv": SUBJECTS}, name="subject")
    assert (report.collections, report.schemes[0].added) == ((), 7)
    assert workspace.import_file(report.recipe_path).change.revision is None


@pytest.mark.parametrize(
    ("file", "id", "types"),
    [
        ("museums/idaho-cities-photographs.csv.gz", "objectid", {"subject": "keywords", "place": "place"}),
        ("museums/carnegie-cmoa.jsonl.gz", "id", {"creation_date": "period", "item_width": "number"}),
        ("uk_ministers/people.csv", "person", {"first_year": "period", "years_in_parliament": "number"}),
        ("midfield_courses/people.csv", "person", {"entry_cip2": "category", "sat_math": "number"}),
    ],
)
def test_guesses_on_public_tables(shared_data, file, id, types):
    definition = infer_collection(read_table(shared_data / file, Settings()), {}).definition
    assert definition.id == id
    assert {name: definition.fields[name].type for name in types} == types


def test_an_upload_takes_reviewed_fields(workspace):
    admin = workspace.acting_as(Principal("admin", Role.ADMIN))
    fields = {"width": None, "donor": {"type": "keywords", "weight": 4}}
    report = admin.import_upload("../photos.csv", PHOTOS.encode(), fields=fields, title="donor", public=True)
    (collection,) = report.collections
    assert (collection.collection, collection.public, collection.title_column) == ("photos", True, "donor")
    assert {it.name: (it.type, it.weight) for it in collection.fields}["donor"] == ("keywords", 4)
    assert "width" not in [it.name for it in collection.fields]
    assert admin.import_upload("photos.csv", PHOTOS.encode()).change.revision is None
    with pytest.raises(BadInput, match="Did you mean 'weight'"):
        admin.import_upload("photos.csv", PHOTOS.encode(), fields={"donor": {"wieght": 1}})


def test_only_the_owner_names_paths(workspace, tmp_path):
    admin = workspace.acting_as(Principal("admin", Role.ADMIN))
    with pytest.raises(BadInput, match="recipe cannot be uploaded"):
        admin.import_upload("recipe.TOML.gz", RECIPE.encode())
    for refused in (
        lambda: admin.import_file(tmp_path / "photos.csv"),
        lambda: admin.export("photos", tmp_path / "photos.csv"),
        lambda: workspace.acting_as(Principal("c", Role.CURATOR)).import_upload("photos.csv", PHOTOS.encode()),
    ):
        with pytest.raises(Forbidden):
            refused()


def guessed(**columns):
    """The inference for columns of 60 rows, each of which goes round its values."""
    frame = pl.DataFrame({name: list(map(str, islice(cycle(it), 60))) for name, it in columns.items()})
    return infer_collection(Table("t.csv", blanks_to_null(frame), pl.int_range(2, 62, eager=True)), {})


@pytest.mark.parametrize(
    "order",
    [
        ("0-10%", "10-20", "20-30%", "90-100%"),
        ("0-35", "35-55", "55<="),
        ("Under 18", "18 to 24 years", "25–64", "65 and over"),
        ("< £10,000", "£10,000 - £19,999", "20-30k", "£30k+"),
        ("0", "1-2", "3-5", "6+"),
    ],
)
def test_bands_are_put_in_order(order):
    assert guessed(band=sorted(order, reverse=True)).definition.fields["band"].order == order


@pytest.mark.parametrize(
    ("values", "type"),
    [
        (["1900-1909", "1910-1919", "1920-1929"], "period"),
        (["5-101", "5-115", "6-120"], "category"),
        (["1-2", "14-20", "31-40"], "category"),
        (["0-10", "10-20", "20-30", "varies"], "category"),
        (["1", "2", "3"], "number"),
    ],
)
def test_what_only_looks_like_bands_is_not_ordered(values, type):
    assert guessed(x=values).definition.fields["x"].type == type


def test_the_weights_of_a_survey_are_no_trait_but_those_of_things_are():
    assert "survey" in guessed(weight=[0.4, 0.9, 1.7]).left_out["weight"]
    assert "survey" in guessed(sampling_weight=[410, 920]).left_out["sampling_weight"]
    assert set(guessed(weight=[0.4, 0.9, 2.1], weight_kg=[0.5, 1.5]).definition.fields) == {"weight", "weight_kg"}


def test_two_columns_say_the_same_only_where_both_are_filled():
    same = guessed(fonds=["Town", "Mine"], fondsid=["t", "m"], kind=["a", "a", "b"])
    assert same.left_out == {"fondsid": "it says the same as 'fonds'"}
    assert not guessed(glaze=["tin", "salt", "lead", *[""] * 57], clay=["", "", "", *"abc" * 19]).left_out
    assert "fonds" in guessed(rights=["open", "shut"], fonds=["Town", "Mine"]).definition.fields


def test_a_former_number_or_a_telephone_is_not_preferred_as_the_id():
    assert guessed(query=range(60), original_number=range(0, 120, 2)).definition.id == "query"
    assert guessed(kind="ab", original_number=range(0, 120, 2)).definition.id == "original_number"
    client = guessed(kind="ab", phone_number=(f"07700900{it:03}" for it in range(60)))
    assert (client.definition.id, list(client.definition.fields)) == ("(row)", ["kind"])


def test_life_dates_give_way_to_the_year_of_birth_and_are_no_diagnosis():
    lives = ["born 1930", "1852–1911", "c.1760–1803"]
    both = guessed(dates=lives, birth_year=[1930, 1852, 1760])
    assert (list(both.left_out), both.definition.fields["birth_year"].weight) == (["dates"], 1)
    assert guessed(dates=lives).definition.fields["dates"].diagnosis is False


def test_each_of_many_columns_is_judged_by_its_own_cells():
    kinds = {"number": range(7), "boolean": ["yes", "no"], "period": ["1900-05-06", "1911-02-03"], "category": "abc"}
    columns = {f"{type} x{it}": [*values] * (it + 1) + ["n/a"] for it in range(4) for type, values in kinds.items()}
    together = guessed(**{name.replace("period", "p"): values for name, values in columns.items()}).definition.fields
    assert [field.type for field in together.values()] == [*kinds] * 4
    titles = [*(f"View of the pit number {it}" for it in range(59)), "Untitled"]
    assert guessed(title=titles).definition.fields["title"].missing_values == ("Untitled",)
