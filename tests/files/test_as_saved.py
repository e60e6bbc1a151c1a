"""Invented files as people and their programs save them, followed through to what is read."""

import pytest

from kinpath.errors import BadFile
from kinpath.loaders.inference import infer_collection
from kinpath.loaders.recipes import read_recipe
from kinpath.loaders.schemes import infer_scheme, read_scheme_file
from kinpath.loaders.tables import read_table
from kinpath.queries.similarity.fields.place import PlaceField
from kinpath.settings import Settings

RECIPE = '[collections.works]\nfile = {}\nid = "id"\nfields.kind = {{ type = "category" }}\n'


@pytest.fixture
def saved(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("encoding", "line_end", "path"),
    [
        ("utf-8-sig", "\r\n", r"'données\new.csv'"),
        ("utf-16", "\r\n", r'"données\\new.csv"'),
        ("cp1252", "\r", r"'.\données\new.csv'"),
    ],
)
def test_a_recipe_from_notepad_works(workspace, saved, encoding, line_end, path):
    saved("données/new.csv", "id,kind\na,print\nb,oil\n")
    recipe = saved("recipe.toml", RECIPE.format(path).replace("\n", line_end).encode(encoding))
    assert workspace.import_file(recipe, dry_run=True).collections[0].fields[0].read == 2


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("“works.csv”", "line 2.*curly quotes.*file = “works.csv”"),
        ('"works.csv”', "line 2.*curly quotes"),
        (r'"C:\Users\me\works.csv"', "line 2.*backslash"),
        (r'"data\new.csv"', "data.*new.csv.*backslash"),
        ('\u00a0"works.csv"', "line 2.*no-break"),
        ("works.csv", 'line 2.*"double quotes"'),
        ('"works.csv"\npublic = True', "line 3.*lower case"),
        ('"works.csv"\nfields.a.weight = 0,5', "line 3.*decimal point"),
    ],
)
def test_a_slip_in_a_recipe_is_named(saved, value, cause):
    with pytest.raises(BadFile, match=cause):
        read_recipe(saved("recipe.toml", RECIPE.format(value)), Settings())


def test_braces_may_span_lines(saved):
    text = RECIPE.format('"works.csv"\nfields.a = {\ntype = "text",\n}')
    assert read_recipe(saved("recipe.toml", text), Settings()).collections["works"].fields["a"].type == "text"


def test_a_condition_on_a_column_called_file_is_no_path(saved):
    recipe = read_recipe(saved("recipe.toml", RECIPE.format("'w.csv'") + r"hide_when.file = 'a\b'"), Settings())
    assert recipe.collections["works"].hide_when == {"file": (r"a\b",)}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("export.xml", '<?xml version="1.0"?>\n<lido:lidoWrap xmlns:lido="x"><lido:lido/>', "is LIDO.*CSV"),
        ("export.txt", '<?xml version="1.0"?><ead xmlns="x"><table>'.encode("utf-16"), "is EAD.*CSV"),
        ("export.xml", "<collection><record><leader>", "is MARC.*MarcEdit"),
        ("export.dat", b"00714cam a2200205 a 4500001000900000\x1e\x1d", "is MARC"),
        ("export.txt", "=LDR  00714cam a2200205 a 4500\n=001  1\n", "is MARC"),
        ("export.csv", "<objects>\n <object id='1'/>\n</objects>", "is XML.*CSV"),
        ("export.bak", b"\0\x01\0\0Standard ACE DB\0\x81\x8d", "is an Access database.*Excel"),
        ("survey.SAV", b"$FL2@(#) IBM SPSS\0\x81", "is an SPSS file.*CSV"),
        ("survey.sas7bdat", b"\0" * 50, "is a SAS file.*CSV"),
        ("topics.txt", "<top>\n<num>1</num>", "is a TREC file.*kinpath evaluate"),
        ("recipe.toml.txt", RECIPE, r"Rename it to recipe\.toml\."),
        ("cities.tsp", "NAME : six\nTYPE : TSP\n1 2 3\n", "no columns.*CSV"),
    ],
)
def test_another_format_is_refused_by_name(saved, name, content, cause):
    with pytest.raises(BadFile, match=cause):
        read_table(saved(name, content), Settings())


@pytest.mark.parametrize("text", ["```csv\r\nid,kind\r\na,<table>\r\n```\r\n", "<id>,kind\na,<table>\n"])
def test_a_code_fence_is_no_record_and_a_bracket_is_no_markup(saved, text):
    assert read_table(saved("works.csv", text), Settings()).frame.rows() == [("a", "<table>")]


def links(path):
    return {(link.source, link.target) for link in read_scheme_file(path, Settings()).contents[0].broader}


def test_parents_that_pandas_wrote_as_decimals_are_found(saved):
    path = saved("subjects.csv", "id,label,parent\n1,Animals,\n2,Dogs,1.0\n3,Things,0.0\n4,Hounds,2.0\n")
    assert infer_scheme(read_table(path, Settings()), path.name).parent == "parent"
    assert links(path) == {("2", "1"), ("4", "2")}


@pytest.mark.parametrize(("parent", "noted"), [("1", True), ("Mrs Lee", False)])
def test_a_hierarchy_that_is_read_as_records_is_pointed_out(load, parent, noted):
    report = load({"terms.csv": f"id,label,parent,checked by\n1,Animals,,AB\n2,Dogs,{parent},CD\n"}, dry_run=True)
    assert report.collections
    assert any("no column like 'checked by'" in note for note in report.notes) == noted


def test_a_code_that_ends_in_a_zero_is_kept_apart(saved):
    assert links(saved("codes.csv", "id,label,parent\n1,A,\n1.0,B,1\n2,C,1.0\n")) == {("1.0", "1"), ("2", "1.0")}


def test_a_heading_typed_in_another_case_does_not_split_its_branch(saved):
    rows = "level 1,level 2,level 3\nANIMALS,dogs,Pugs\nAnimals,Dogs,Hounds\nAnimals,Dogs,Collies\n"
    rows += "Words,Polish,\nWords,polish,\n"
    dogs = {(breed, "Dogs") for breed in ("Pugs", "Hounds", "Collies")}
    assert links(saved("levels.csv", rows)) == {("Dogs", "Animals"), *dogs, ("Polish", "Words"), ("polish", "Words")}


def test_the_classification_of_instructional_programs_is_a_scheme(shared_data):
    path = shared_data / "midfield_programmes" / "cip.csv"
    assert infer_scheme(read_table(path, Settings()), path.name).levels
    assert {("010101", "0101"), ("0101", "01")} <= links(path)


def test_dates_that_are_mostly_not_known_are_still_dates(saved):
    cells = ["date not known"] * 7 + ["c.1858", "1812", "1811-20"]
    path = saved("works.csv", "id,date\n" + "".join(f"w{row},{cell}\n" for row, cell in enumerate(cells)))
    assert infer_collection(read_table(path, Settings()), {}).definition.fields["date"].type == "period"


def test_degrees_with_an_exponent_are_read(saved):
    cells = read_table(saved("places.csv", "id,at\na,5.15E+01; -1.2e-1\n"), Settings()).frame["at"]
    assert PlaceField().read(cells).axes[:, 0].tolist() == [51.5, -0.12]


def test_a_count_of_days_is_reported_with_its_cure(load):
    recipe = RECIPE.format("'works.csv'").replace("category", "period")
    report = load({"recipe.toml": recipe, "works.csv": "id,kind\na,43915\nb,1850\nc,1920s\n"}, dry_run=True)
    assert "format the cell as a date" in report.collections[0].unreadable[0].cause
