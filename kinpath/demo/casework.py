"""Invented beneficiaries and their past pathways, in the numbers of the lifelong pathways study: 2,812, 56 and 14."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from kinpath.demo.casework_lore import NEEDS, REQUIRES, STRANDS

EDUCATION = ("none", "school", "college", "degree")
RECIPE = f"""\
# These beneficiaries, their service and its results are all invented.
[collections.beneficiaries]
description = "Invented clients of a back-to-work service, each with a diagnosis and the pathway that they followed."
file = "beneficiaries.csv"
id = "case"
title = "title"
public = true
public_columns = ["outcome"]

[collections.beneficiaries.fields]
age = {{ type = "number" }}
months_out_of_work = {{ type = "number" }}
education = {{ type = "ordinal", order = {list(EDUCATION)} }}
{"".join(f'{need} = {{ type = "boolean" }}{chr(10)}' for need in NEEDS)}
[collections.beneficiaries.steps]
file = "steps.csv"
record = "case"
record_outcome = "outcome"
good_outcomes = ["in work", "in training"]

[collections.beneficiaries.actions]
file = "actions.csv"
id = "action"
"""


@dataclass(frozen=True)
class _Action:
    name: str
    days: int
    price: int


_ACTIONS = {
    need: [
        _Action(name, int(days), int(price)) for name, days, price in (it.rsplit(" ", 2) for it in listed.split("; "))
    ]
    for need, listed in STRANDS.items()
}


def write_casework(folder: Path, *, people: int = 2_812, seed: int = 1) -> Path:
    """Write the service's files into `folder`, and return the path of their recipe."""
    rng, cases, steps = random.Random(seed), [], []
    for number in range(1, people + 1):
        age, education = rng.randint(18, 62), rng.choices(range(4), [2, 5, 3, 1])[0]
        likelier = {
            "needs_childcare": 2.0 if 22 < age < 42 else 0.3,
            "health_problem": age / 40,
            "digital_gap": age / 40,
        }
        likelier["basic_skills_gap"] = (2.5, 1.0, 0.3, 0.1)[education]
        needs = [need for need, share in NEEDS.items() if rng.random() < share * likelier.get(need, 1)]
        months = round(rng.expovariate(1 / (5 + 3 * len(needs))))
        pathway = _pathway(needs, age, months, rng)
        steps += [(f"B{number:04}", *step) for step in _dated(pathway, rng)]
        diagnosis = {"age": age, "months_out_of_work": months, "education": EDUCATION[education]}
        answers = {need: "yes" if need in needs else "no" for need in NEEDS}
        names = {"case": f"B{number:04}", "title": f"Case {number}"}
        cases.append(names | diagnosis | answers | {"outcome": _outcome(needs, pathway, rng)})
    pl.DataFrame(cases).write_csv(folder / "beneficiaries.csv")
    pl.DataFrame(steps, ["case", "action", "start", "end"], orient="row").write_csv(folder / "steps.csv")
    catalogue = [(it.name, it.price, REQUIRES.get(it.name)) for actions in _ACTIONS.values() for it in actions]
    pl.DataFrame(catalogue, ["action", "price", "requires"], orient="row").write_csv(folder / "actions.csv")
    (folder / "casework.toml").write_text(RECIPE)
    return folder / "casework.toml"


def _pathway(needs: list[str], age: int, months: int, rng: random.Random) -> list[_Action]:
    """Advisers see to living conditions first, then skills, then work, and overlook or add a need now and then."""
    interview, benefits, review, closing = _ACTIONS[None]
    taken = [interview, *[benefits] * (rng.random() < 0.25 + 0.5 * ("in_debt" in needs))]
    for need, actions in _ACTIONS.items():
        if need and rng.random() < (0.85 if need in needs else 0.03):
            keenness = 0.75 if (age < 30 or months > 18) else 0.55
            for place, action in enumerate(actions):
                ready = action.name not in REQUIRES or any(it.name == REQUIRES[action.name] for it in taken)
                if ready and rng.random() < 0.9 * keenness**place:
                    taken.append(action)
    if len(taken) > 7:
        taken.insert(len(taken) // 2, review)
    return [*taken, *[closing] * (rng.random() < 0.5)]


def _dated(pathway: list[_Action], rng: random.Random) -> list[tuple[str, date, date]]:
    today, steps = date(2018, 1, 8) + timedelta(rng.randrange(1_800)), []
    for action in pathway:
        end = today + timedelta(max(1, round(action.days * rng.lognormvariate(0, 0.35))))
        steps.append((action.name, today, end))
        today = end + timedelta(rng.randrange(15))
    return steps


def _outcome(needs: list[str], pathway: list[_Action], rng: random.Random) -> str:
    unmet = sum(not set(_ACTIONS[need]) & set(pathway) for need in needs)
    if rng.random() > 0.78 - 0.2 * unmet - 0.03 * len(needs):
        return rng.choice(["still looking", "left the service"])
    return "in training" if "wants_to_retrain" in needs and rng.random() < 0.5 else "in work"
