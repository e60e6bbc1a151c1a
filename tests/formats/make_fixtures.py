"""Writes a backup and an embedded workspace in the current format, for later releases to open. The data is invented.

    python -m tests.formats.make_fixtures

Run it for each new format, and for each new layout of Ladybug's file. It leaves the files that are there as they are.
"""

import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import ladybug

import kinpath
from kinpath.graph.schema import FORMAT

HERE = Path(__file__).parent
BACKUP = HERE / f"backup-{FORMAT}.zip"
WORKSPACE = HERE / f"workspace-{FORMAT}-ladybug-{ladybug.storage_version}.tar.xz"
SECRET = "kp_invented-for-the-format-tests"
FILES = {
    "recipe.toml": """
[schemes.subject]
file = "subjects.csv"
id = "id"
label = "label"
parent = "parent"

[collections.photos]
file = "photos.csv"
id = "ref"
title = "caption"
public = true
hide_when = { status = "withheld" }
fields.subject = { type = "concepts" }
fields.date = { type = "period", scale = 50 }
fields.width = { type = "number", range = [0, 10] }

[collections.clients]
file = "people.csv"
id = "person"
fields.age = { type = "number" }

[collections.clients.episodes]
file = "episodes.csv"
record = "person"
classifications = [{ column = "subject" }]

[collections.clients.steps]
file = "steps.csv"
record = "person"
""",
    "subjects.csv": "id,label,parent\nwork,Work,\npit,Pit,work\ncolliery,Colliery,work\nmill,Mill,work\n",
    "photos.csv": """ref,caption,subject,date,width,status
p1,Winding gear,Pit,1900,2,
p2,Tŷ injan,Colliery,1910,4,
p3,Looms,Mill,1925,6,
p4,Pay day,Pit,1900,2,withheld
p5,Yard,Mill,1950,9,
""",
    "people.csv": "person,age\na,30\nb,40\n",
    "episodes.csv": """person,category,start,end,subject,title
a,college,2010-09-01,2012-06-30,pit,Surveying
a,work,2012-07-01,2015-01-31,mill,Spinner
b,college,2001-09-01,2003-06-30,pit,Geology
""",
    "steps.csv": """person,action,start,end
a,welcome,2020-01-01,2020-01-02
a,course,2020-01-05,2020-01-15
b,welcome,2020-02-01,2020-02-02
b,course,2020-02-07,2020-02-27
""",
}


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "recipe.toml"


def fill(workspace, recipe):
    workspace.import_file(recipe)
    workspace.edit_record("photos", "p3", {"caption": "Power looms", "width": 7}, comment="Measured again")
    workspace.merge_concepts("subject", "colliery", into="pit")
    workspace.delete_record("photos", "p5")
    workspace.save_profile("photos", "by-date", kinpath.Options(weights={"date": 1}))
    workspace.judge("photos", [kinpath.Grade("p1", "p2", 3)])
    workspace.save_view("Machines", [workspace.find_nodes("Winding gear")[0].id])
    with mock.patch("kinpath.workspace.tokens.new_secret", return_value=SECRET):
        workspace.create_token("front-desk", "viewer", ["clients"])


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with kinpath.open(folder / "workspace", settings=kinpath.Settings()) as workspace:
            fill(workspace, write_files(folder))
            if not BACKUP.exists():
                workspace.backup(BACKUP)
        with tarfile.open(WORKSPACE, "x:xz") as archive:
            archive.add(folder / "workspace", "workspace", filter=without_owner)


if __name__ == "__main__":
    main()
