"""Invented learners, whose careers climb, stall and change direction over the starter schemes."""

import random
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kinpath.demo.careers_lore import INTERLUDES, LADDERS, LOWER_LEVELS, Rung

LAST_YEAR = 2025
_LABELS = {name: dict(entry.split(" ", 1) for entry in listed.split("; ")) for name, listed in LOWER_LEVELS.items()}
_EPISODE = ("learner", "category", "start", "end", "title", "subject", "level", "sector", "occupation")
_Row = dict[str, object]

RECIPE = """\
# These learners are invented, and so are the lower levels of the schemes.
{schemes}
[schemes.qualification]
starter = "qualification"

[collections.learners]
description = "Invented learners, each with a profile and a timeline of study, work and life."
file = "learners.csv"
id = "learner"
title = "title"
public = true

[collections.learners.fields]
age = {{ type = "number", weight = 0.25 }}
area = {{ type = "category", weight = 0.25 }}
qualification = {{ type = "concepts", weight = 0.25 }}
goal = {{ type = "category", weight = 0.25 }}
study = {{ type = "category", weight = 0.1 }}

[collections.learners.episodes]
file = "episodes.csv"
record = "learner"
weight = 3
classifications = [
  {{ column = "subject", scheme = "subject", categories = ["educational"] }},
  {{ column = "level", scheme = "qualification", categories = ["educational"] }},
  {{ column = "sector", scheme = "sector", categories = ["occupational"] }},
  {{ column = "occupation", scheme = "occupation", categories = ["occupational"] }},
]
"""
_SCHEME = """
[schemes.{name}]
starter = "{name}"
file = "{name}.csv"
id = "code"
label = "label"
parent = "parent"
notes = {{ scope = "note" }}
"""


def write_careers(folder: Path, *, people: int = 1_500, seed: int = 1) -> Path:
    """Write the learners' files into `folder`, and return the path of their recipe."""
    for name, labels in _LABELS.items():
        rows = [(code, label, code[0], "Invented; not part of the standard.") for code, label in labels.items()]
        pl.DataFrame(rows, ["code", "label", "parent", "note"], orient="row").write_csv(folder / f"{name}.csv")
    rng = random.Random(seed)
    lives = [_Life(str(number), rng) for number in range(1, people + 1)]
    pl.DataFrame([life.profile() for life in lives]).write_csv(folder / "learners.csv")
    episodes = [episode for life in lives for episode in life.episodes]
    pl.DataFrame(episodes, schema=dict.fromkeys(_EPISODE, pl.String)).write_csv(folder / "episodes.csv")
    schemes = "".join(_SCHEME.format(name=name) for name in _LABELS)
    (folder / "careers.toml").write_text(RECIPE.format(schemes=schemes))
    return folder / "careers.toml"


class _Life:
    """Time is counted in months since the year 0."""

    def __init__(self, id: str, rng: random.Random) -> None:
        self.id, self.rng = id, rng
        self.age, self.line, self.level = rng.randint(19, 52), rng.choice(list(LADDERS)), 2
        self.now = (LAST_YEAR - self.age + 11) * 12 + 8
        self.episodes: list[_Row] = []
        for episode in self._unfolding():
            self.episodes.append(episode)
            if episode["end"] is None:
                break

    def profile(self) -> _Row:
        return {
            "learner": self.id,
            "title": f"Learner {self.id}",
            "age": self.age,
            "area": self.rng.choice(["Kelderwick", "Kelderwick", "Upper valley", "The coast", "The city"]),
            "qualification": self.level,
            "goal": self.line if self.rng.random() < 0.8 else self.rng.choice(list(LADDERS)),
            "study": self.rng.choice(["full-time", "part-time", "part-time", "online"]),
        }

    def _unfolding(self) -> Iterator[_Row]:
        rng = self.rng
        yield self._episode("school", 58, "Secondary school", level=2)
        place = rng.choices([0, 1, 2], [5, 3, 2])[0]  # some study first, and start higher up
        while True:
            rung = LADDERS[self.line][place]
            studied = {(episode.get("subject"), episode.get("level")) for episode in self.episodes}
            if rung.subject and (rung.subject, str(rung.level)) not in studied:
                yield self._study(rung)
            settled = place == 3 or rng.random() < 0.12
            title = _LABELS["occupation"][rung.occupation]
            months = 600 if settled else rng.randint(14, 84)
            yield self._episode("work", months, title, sector=rung.sector, occupation=rung.occupation)
            if (turn := rng.random()) < 0.14:
                yield self._episode("unemployed", rng.randint(2, 12), "Looking for work")
            elif turn < 0.4:
                yield self._episode(*rng.choice(INTERLUDES))
            if rng.random() < (0.5 if turn < 0.14 else 0.12):
                self.line, place = rng.choice(list(LADDERS)), rng.randint(0, 1)
            else:
                place += 1

    def _study(self, rung: Rung) -> _Row:
        assert rung.subject is not None
        category, months = ("university", 34 if rung.level == 6 else 12) if rung.level >= 6 else ("college", 22)
        if rung.level <= self.level:
            category, months = "course", 9
        self.level = max(self.level, rung.level)
        title = _LABELS["subject"][rung.subject]
        return self._episode(category, months, title, subject=rung.subject, level=rung.level)

    def _episode(self, category: str, months: int, title: str, **classified: object) -> _Row:
        start, self.now = self.now, self.now + months
        end = None if self.now >= (LAST_YEAR + 1) * 12 else _day(self.now)
        row: _Row = {"learner": self.id, "category": category, "start": _day(start), "end": end, "title": title}
        return row | {column: str(value) for column, value in classified.items()}


def _day(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}-01"
