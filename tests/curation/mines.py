"""A small invented workspace: a scheme, public photos with one hidden, and private miners."""

import json
import textwrap

from kinpath.access import ANONYMOUS, Principal, Role
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import BROADER, CLASSIFIED_AS, RECORD, VERSIONED
from kinpath.queries.snapshot import Snapshot

CURATOR = Principal("cerys", Role.CURATOR)
READERS = (ANONYMOUS, CURATOR, Principal("vera", Role.VIEWER))
SUBJECTS = """\
id,label,parent
mining,Mining,
places,Places,
pit,Pit,mining
cage,Cage,pit
colliery,Colliery,mining
coal,Coal,
chapel,Chapel,places
lamp,Lamp,mining
"""
FILES = {
    "recipe.toml": """
        [schemes.subject]
        file = "subjects.csv"
        id = "id"
        label = "label"
        parent = "parent"

        [collections.photos]
        file = "photos.csv"
        id = "id"
        title = "title"
        public = true
        hide_when = { status = ["closed"] }
        fields.subject = { type = "concepts" }

        [collections.miners]
        file = "miners.csv"
        id = "id"
        fields.work = { type = "concepts", scheme = "subject" }
        fields.illness = { type = "concepts" }
    """,
    "subjects.csv": SUBJECTS,
    "photos.csv": """
        id,title,subject,status,donor
        p1,Winding gear,Pit,,secret donor
        p2,The yard,Colliery,,
        p3,Both,Colliery;Pit,,
        p4,Going down,Cage,,
        p5,Sunday,Chapel;Chaple,,
        p6,Outing,chaple;Pitt,,
        p7,Anniversary,Chaple;Coal,,
        secret-photo,Secret title,Colliery;Secret hidden term,closed,
    """,
    "miners.csv": """
        id,work,illness
        secret-m1,Colliery;Lamp,Secret lung
        secret-m2,Secret trade,Secret eye
    """,
}


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder / "recipe.toml"


def rows(snapshot):
    graph = snapshot.graph.only(*VERSIONED)
    return sum((collection.graph() for collection in snapshot.collections.values()), graph)


def held(workspace):
    return rows(workspace._whole())


def same(one: Graph, other: Graph):
    return not ChangeSet.between(one, other)


def afresh(workspace):
    snapshot = Snapshot.of(workspace._keeper.store.outline())
    snapshot.read_whole()
    return snapshot


def scheme(workspace, id="subject"):
    return workspace._seen().scheme(id)


def concept(workspace, id):
    return scheme(workspace).concept(scheme(workspace).position(id))


def parents(workspace, id):
    return {key.removeprefix("subject/") for key in held(workspace)[BROADER].filter(source=f"subject/{id}")["target"]}


def concepts_of(workspace, record):
    targets = held(workspace)[CLASSIFIED_AS].filter(source=record)["target"]
    return {key.removeprefix("subject/") for key in targets if key.startswith("subject/")}


def unmatched_of(workspace, record):
    return json.loads(held(workspace)[RECORD].filter(key=record)["unmatched"][0] or "{}")
