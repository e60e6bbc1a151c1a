import csv

import pytest

LISTED = ["2", "007", "7", "10", "100", "P", "P1", "P9", "P10", "P10a", "Q2"]


@pytest.fixture
def things(workspace, load):
    rows = "".join(f"{id},{'Boat' if '0' in id else 'Thing'} {id},boat\n" for id in reversed(LISTED))
    recipe = '[collections.things]\nfile = "things.csv"\nid = "id"\ntitle = "name"\nfields.kind.type = "category"\n'
    load({"recipe.toml": recipe, "things.csv": "id,name,kind\n" + rows})
    return workspace


def paged(workspace, **options):
    page = workspace.records("things", first=3, **options)
    ids = [record.id for record in page]
    while page.has_next_page:
        page = workspace.records("things", first=3, after=page.end_cursor, **options)
        ids += [record.id for record in page]
    return ids


def test_a_number_at_the_end_of_an_id_is_read_as_a_number(things, tmp_path):
    assert paged(things) == LISTED
    assert paged(things, search="boat") == sorted(LISTED, key=lambda id: "0" not in id)
    things.export("things", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["id"] for row in csv.DictReader(file)] == LISTED


@pytest.mark.parametrize("first", [1, 4, len(LISTED)])
def test_a_listing_goes_on_after_its_last_record_is_deleted(things, first):
    page = things.records("things", first=first)
    things.delete_record("things", page[-1].id)
    assert [record.id for record in things.records("things", after=page.end_cursor)] == LISTED[first:]
