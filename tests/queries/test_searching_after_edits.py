"""Search keeps its text from one revision to the next, and must answer as if it had read everything afresh."""

import random

from kinpath import Filter
from kinpath.access import ANONYMOUS

WORDS = ["mill", "canal", "école", "bridge"]
RECIPE = """
[collections.photos]
file = "photos.csv"
id = "id"
title = "title"
public = true
hide_when = { held = ["yes"] }
fields.caption = { type = "text" }
"""


def invented(chance):
    cells = {column: chance.choice([*WORDS, None]) for column in ("title", "caption", "private")}
    return cells | {"held": chance.choice(["yes", "no", "no"])}


def test_search_and_text_filters_match_a_plain_scan_after_each_edit_in_each_view(workspace, load):
    chance = random.Random(3)
    rows = {str(id): invented(chance) for id in range(100, 160)}
    lines = "".join(",".join([id, *(cell or "" for cell in row.values())]) + "\n" for id, row in rows.items())
    load({"recipe.toml": RECIPE, "photos.csv": "id,title,caption,private,held\n" + lines})
    for turn in range(12):
        id, cells = chance.choice(sorted(rows)), invented(chance)
        if turn % 3 == 0:
            workspace.delete_record("photos", id)
            del rows[id]
        elif turn % 3 == 1:
            workspace.edit_record("photos", id, cells)
            rows[id] = cells
        else:
            workspace.create_record("photos", f"{id}a", cells)
            rows[f"{id}a"] = cells
        word, public = chance.choice(WORDS), {id: row for id, row in rows.items() if row["held"] == "no"}
        for reader, seen, columns in (
            (workspace, rows, ("title", "caption", "private")),
            (workspace.acting_as(ANONYMOUS), public, ("title", "caption")),
        ):
            found = {record.id for record in reader.records("photos", search=word.upper(), first=200)}
            assert found == {id for id, row in seen.items() if word in [row[column] for column in columns]}
            filtered = reader.records("photos", where=[Filter(field="caption", text=word)], first=200)
            assert {record.id for record in filtered} == {id for id, row in seen.items() if row["caption"] == word}


def test_the_public_can_search_a_collection_that_shows_them_no_column(workspace, load):
    recipe = '[collections.people]\nfile = "people.csv"\nid = "id"\npublic = true\n'
    load({"recipe.toml": recipe, "people.csv": "id,secret\n1,mill\n2,canal\n"})
    assert not workspace.acting_as(ANONYMOUS).records("people", search="mill")
    assert len(workspace.records("people", search="mill")) == 1


def test_edited_episodes_are_found_by_search_and_in_the_explorer(workspace, load):
    rows = "".join(f"{person},{year},{year + 1},work,Clerk\n" for person in range(20) for year in (2001, 2005))
    load({"people.csv": "person,start,end,category,title\n" + rows})

    def found(word):
        people = [record.id for record in workspace.records("people", search=word)]
        return people, [node.label for node in workspace.find_nodes(word, kinds=["Episode"])]

    assert found("weaver") == ([], [])
    workspace.edit_episode("people", workspace.episodes("people", "7")[0].id, {"title": "Weaver"})
    assert found("weaver") == (["7"], ["Weaver"])
    assert len(found("clerk")[0]) == 20


def test_a_search_and_a_filter_keep_their_texts_apart_whatever_the_columns_are_called(workspace, load):
    recipe = '[collections.farm]\nfile = "farm.csv"\nid = "field"\nfields.crop = { type = "text" }\n'
    load({"recipe.toml": recipe, "farm.csv": "field,crop\nnorth,barley\nsouth,oats\n"})
    assert len(workspace.records("farm", search="north")) == 1
    assert not workspace.records("farm", where=[Filter(field="crop", text="north")])
