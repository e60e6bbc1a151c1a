import pytest

from kinpath.access import ANONYMOUS
from kinpath.errors import BadInput
from tests.curation.records_support import PHOTOS, RECIPE, SUBJECTS, archive

TABLE = {"photos.csv": PHOTOS}


def shown(workspace):
    return [it.id for it in workspace.acting_as(ANONYMOUS).collections()]


def test_a_table_is_private_until_asked_and_a_later_file_changes_nothing(workspace, load):
    load(TABLE)
    preview = load(TABLE, public=True, dry_run=True)
    assert any("Anyone can see its records' ref, caption" in note for note in preview.notes)
    assert shown(workspace) == []
    load(TABLE, public=True)
    load({"photos.csv": "ref,caption,valuation\np9,Quay,900\n"})
    assert dict(workspace.acting_as(ANONYMOUS).record("photos", "p9").cells) == {"ref": "p9", "caption": "Quay"}
    load(TABLE, public=False)
    load(TABLE)
    assert shown(workspace) == []


def test_the_recipe_saved_under_a_flag_undoes_no_choice(workspace, load):
    recipe = load(TABLE, public=True).recipe_path
    assert workspace.import_file(recipe).change.revision is None
    assert shown(workspace) == ["photos"]
    workspace.import_file(recipe, name="copy")
    load(TABLE, public=False)
    workspace.import_file(recipe)
    assert shown(workspace) == []


def test_a_flag_outranks_a_recipe_once(workspace, load):
    load(archive(), public=True)
    assert shown(workspace) == ["photos"]
    assert any("makes it private. To keep it public" in note for note in load(archive()).notes)
    assert shown(workspace) == []


def test_nothing_is_published_that_was_not_named(workspace, load):
    with pytest.raises(BadInput, match="2 collections: photos, donors"):
        load(archive(recipe=RECIPE + '[collections.donors]\nfile = "photos.csv"\nid = "ref"'), public=True)
    load({"clients.csv": "person,size\np1,4\np2,5\n"})
    steps = {"visits.csv": "person,action,start\np1,a,2020-01-01\np1,b,2020-02-01\n"}
    with pytest.raises(BadInput, match="added to the collection 'clients'"):
        load(steps, public=True)
    with pytest.raises(BadInput, match="anyone can read"):
        load({"subjects.csv": SUBJECTS}, public=False)
    assert shown(workspace) == []
    load(steps, name="clients", public=True)
    assert shown(workspace) == ["clients"]


def test_the_command_takes_the_flags(run, tmp_path):
    (tmp_path / "photos.csv").write_text(PHOTOS)
    assert "--public" in run("import", "photos.csv").out
    for flags, public in (["--public"], True), ([], True), (["--private"], False):
        assert run("import", "photos.csv", "--json", *flags).json["collections"][0]["public"] is public


@pytest.mark.parametrize(
    ("private", "later"),
    [
        ("ref,debt\nc1,40\nc2,90\n", "ref,debt\nx1,0\n"),
        ("ref,debt\nc1,40\nc2,90\n", "ref,colour\nc1,red\nc2,blue\n"),
        ("age,debt\n30,40\n30,90\n41,40\n", "age,debt\n20,0\n"),
    ],
)
def test_a_file_that_shares_a_private_collections_name_does_not_publish_the_rest(workspace, load, private, later):
    load({"data.csv": private})
    with pytest.raises(BadInput, match="added to the collection 'data'"):
        load({"data.csv": later}, public=True)
    assert shown(workspace) == []
    load({"data.csv": private}, public=True)
    load({"data.csv": later}, public=True)
    assert shown(workspace) == ["data"]
