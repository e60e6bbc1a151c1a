"""Invented tables, kept as people keep them."""

import tomllib

REGISTER = """
Acc No,Object,Condition,Height
1985.1,Jug,good,12
Ceramics,,,
1985.2,Bowl,ditto,#DIV/0!
1985.3,Plate,#REF!,3
1985.4,Cup,poor,8
1985.5,,,
1985.6,Vase,fair,30
Checked by the registrar in March 2020,,,
"""


def fields(report):
    return next(iter(tomllib.loads(report.recipe)["collections"].values()))["fields"]


def test_headings_and_footers_are_no_records_but_a_bare_id_is(workspace, load):
    report = load({"register.csv": REGISTER})
    assert report.collections[0].added == 6
    assert any("Skipped rows 3, 9" in note for note in report.notes)
    assert workspace.import_file(report.recipe_path).change.revision is None
    named = load({"towns.csv": "id,size,county\nYork,4,a\nLeeds,,\nHull,5,b\nB2,6,c\n"})
    assert named.collections[0].added == 4


def test_dittos_and_formula_errors_match_nothing(load):
    report = load({"register.csv": REGISTER})
    assert fields(report)["Condition"]["type"] == "ordinal"
    assert any("ditto marks in 'Condition'" in note for note in report.notes)
    assert {cell.text for cell in report.collections[0].unreadable} == {"#DIV/0!", "#REF!"}
    kinds = load({"kinds.csv": "id,kind\n1,pen\n2,#REF!\n3,ink\n4,#REF!\n"})
    assert fields(kinds)["kind"]["missing_values"] == ["#REF!"]


def test_lists_may_be_parted_by_lines_or_slashes(workspace, load):
    table = 'id,keywords,materials,medium\n1,"pit\ncoal",wood/iron,b/w print\n2,coal,wood,ink\n3,rail,iron,b/w film\n'
    report = load({"t.csv": table})
    assert [field.get("separator") for field in fields(report).values()] == ["\n", "/", None]
    assert {it.id: it.score > 0 for it in workspace.similar("t", to="1", weights={"keywords": 1})}["2"]
    assert workspace.import_file(report.recipe_path).change.revision is None


def test_a_clients_name_and_address_are_not_fields_but_a_buildings_address_is(load):
    rows = "".join(f"{it},Given{it},Family{it},{it} Mill Lane,{it % 2}\n" for it in range(4))
    assert list(fields(load({"a.csv": "id,First name,Last name,Address,Working\n" + rows}))) == ["Working"]
    assert "Address" in fields(load({"b.csv": "id,Title,Style,Address,Listed\n" + rows}))


def test_rounded_ids_and_a_list_spread_over_columns_are_pointed_out(load):
    notes = load({"t.csv": "barcode,Subject 1,Subject 2\n9.78011E+12,Pit,Rail\n9.78012E+12,Rail,Pit\n"}).notes
    assert "'9.78011E+12' were rounded" in notes[0]
    assert "'Subject 1' does not match the same one in 'Subject 2'" in notes[1]


def test_a_name_among_names_is_no_heading(load):
    report = load({"users.csv": "username,age,town\namy1,30,York\nbob2,41,Hull\ncarol,,\ndan77,52,York\n"})
    assert report.collections[0].added == 4


def test_a_stored_record_whose_cells_are_emptied_is_no_heading(workspace, load):
    table = "id,size,kind\nP1,3,jug\nP2,4,cup\nP3,5,jug\nLoan,{}\n"
    load({"t.csv": table.format("6,cup")})
    [report] = load({"t.csv": table.format(",") + "Checked in March,,\n"}, delete_missing=True).collections
    assert (report.added, report.updated, report.deleted) == (0, 1, 0)


def test_a_stray_line_break_does_not_outvote_commas(load):
    report = load({"t.csv": 'id,keywords\n1,"coal, pit"\n2,"coal, rail,\nsteam"\n3,"rail, pit"\n4,"steam, coal"\n'})
    assert fields(report)["keywords"]["separator"] == ","


def test_an_address_beside_an_email_is_a_contact_detail(load):
    rows = "".join(f"{it},Client {it},c{it}@example.org,{it} Mill Lane,{it % 2}\n" for it in range(4))
    assert list(fields(load({"a.csv": "id,Name,Email,Address,Working\n" + rows}))) == ["Working"]
