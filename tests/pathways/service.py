"""An invented employment service. People who need childcare go to the creche; the others learn to drive."""

import csv
import io
import random
from datetime import date, timedelta

from kinpath.graph.schema import NEXT
from kinpath.queries.pathways.evidence import evidence_of

RECIPE = """
[collections.clients]
file = "people.csv"
id = "id"
{more}
[collections.clients.fields]
childcare = {{ type = "boolean" }}
age = {{ type = "number" }}
sex = {{ type = "category", diagnosis = false }}

[collections.clients.steps]
file = "steps.csv"
record = "id"
good_outcomes = ["hired"]

[collections.clients.actions]
file = "actions.csv"
classifications = [{{ column = "kind", scheme = "kinds" }}]
"""
ACTIONS = """id,label,price,places,requires,evidence_only,kind
welcome,Welcome meeting,0,50,,,advice
cv,CV workshop,20,10,,,advice
creche,Creche place,300,0,,,care
theory,Theory test,30,5,,,transport
driving,Driving lessons,900,5,theory,,transport
placement,Work placement,100,8,,,work
sanction,Sanction,0,,,yes,
language,Language course,200,12,,,training
mentor,Mentoring,50,3,,,advice
"""
DAYS = {"welcome": 1, "cv": 5, "creche": 90, "theory": 20, "driving": 60, "placement": 40}
DAYS |= {"sanction": 30, "language": 70, "mentor": 25}


def invented(count=120, seed=1):
    """Rows of people, and rows of steps. `cv` always starts on the day of `welcome`."""
    chance, people, steps = random.Random(seed), [], []
    for number in range(count):
        id, childcare = f"p{number:03}", number % 2 == 0
        people.append([id, "yes" if childcare else "no", chance.randint(18, 60), chance.choice("FM"), f"note {number}"])
        plan = ["welcome", "cv", *(["creche"] if childcare else ["theory", "driving"])]
        plan += [it for it in ("language", "sanction", "mentor") if chance.random() < 0.3] + ["placement"]
        day = date(2020, 1, 1) + timedelta(number)
        for action in plan:
            outcome = "" if action != "placement" else "hired" if "mentor" in plan else "not hired"
            steps.append([id, action, day, day + timedelta(DAYS[action]), outcome])
            day += timedelta(0 if action == "welcome" else DAYS[action] + 3)
    return people, steps


def table(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return text.getvalue()


def imported(workspace, folder, people, steps, *, actions=ACTIONS, more="", **options):
    files = {"recipe.toml": RECIPE.format(more=more), "actions.csv": actions}
    files["people.csv"] = table("id,childcare,age,sex,note", people)
    files["steps.csv"] = table("id,action,start,end,outcome", steps)
    for name, text in files.items():
        (folder / name).write_text(text)
    return workspace.import_file(folder / "recipe.toml", **options)


def ids(pathway):
    return [step.action.id for step in pathway.steps]


def stored_next(workspace):
    """The NEXT edges, read back from the database."""
    rows = workspace._keeper.store.load()[1][NEXT].iter_rows()
    return {(a.partition("/")[2], b.partition("/")[2]): (count, days) for a, b, count, days in rows}


def fits_of(workspace, id=None):
    """The models that serve this record, or a typed-in client."""
    evidence = evidence_of(workspace._seen(), "clients")
    return evidence.fits().apart_from(id and evidence.collection.row(id)).models
