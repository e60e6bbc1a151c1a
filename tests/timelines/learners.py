"""Invented learners."""

from kinpath.queries.snapshot import Snapshot

SUBJECTS = """id,label,parent
science,Science,
physics,Physics,science
biology,Biology,science
optics,Optics,physics
art,Art,
"""
RECIPE = """
[schemes.subject]
file = "subjects.csv"
id = "id"
label = "label"
parent = "parent"

[collections.learners]
file = "people.csv"
id = "person"

[collections.learners.fields]
age = { type = "number" }
town = { type = "category" }

[collections.learners.episodes]
file = "episodes.csv"
record = "person"
classifications = [{ column = "subject" }, { column = "level" }]
"""
PEOPLE = "person,age,town\na,30,Leeds\nb,34,leeds\nc,41,York\nNA,29,York\ne,50,Hull\n"
HEADER = "person,category,start,end,subject,level,title,description\n"
EPISODES = """a,college,2015,2017,physics,low,Evening class,Learnt soldering
a,University,2017,2020,physics,high,,
b,Cl,2010,2012,physics,low,,
b,university,2012,2015,physics,high,,
b,work,2015-01-11,,,,,
c,college,2001,2003,biology,low,,
c,university,2003,2006,physics,high,,
c,work,2006-01-31,2010,,,,
c,business,2010,present,,,,
NA,university,2016,2019,physics,high,,
NA,sabbatical,2019,2020,art,,,
"""


def files(episodes=EPISODES, *, people=PEOPLE, recipe=RECIPE, header=HEADER):
    return {"recipe.toml": recipe, "subjects.csv": SUBJECTS, "people.csv": people, "episodes.csv": header + episodes}


def labels(workspace, record, collection="learners"):
    return [episode.label for episode in workspace.episodes(collection, record)]


def scores(matches):
    return {match.id: match.score for match in matches}


def assert_in_step(workspace):
    """The snapshot holds just what the store does, and answers as one built afresh."""
    now, stored = workspace._whole(), workspace._keeper.store.load()[1]
    held = sum((collection.graph() for collection in now.collections.values()), now.graph)
    assert not held.differing(stored)
    assert not stored.differing(held)
    for id, fresh in Snapshot.of(workspace._keeper.store.outline()).collections.items():
        assert fresh.episodes().equals(now.collections[id].episodes())
