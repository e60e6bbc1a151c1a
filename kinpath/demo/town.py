"""An invented town's photograph archive, indexed on the six dimensions of Tudhope and Taylor's demonstrator."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from kinpath.demo.town_lore import SCENES, STREETS, SUBJECTS, Scene

RECIPE = """\
# Kelderwick, its photographs and the lower levels of its subjects are all invented.
[schemes.shic]
starter = "shic"
file = "subjects.csv"
id = "code"
label = "heading"
parent = "parent"
notes = { scope = "note" }

[schemes.streets]
title = "Streets of Kelderwick (invented)"
file = "streets.csv"
id = "street"
label = "street"
related = "meets"
costs = { related = 0.25, depth_scaling = false }

[collections.photographs]
description = "The photograph archive of Kelderwick, an invented mill and colliery town."
file = "photographs.csv"
id = "number"
title = "title"
public = true

[collections.photographs.fields]
subject = { type = "concepts", scheme = "shic", weight = 3 }
date = { type = "period", scale = 40, weight = 1.5 }
street = { type = "concepts", scheme = "streets" }
keywords = { type = "keywords", weight = 1.5 }
people = { type = "number", range = [0, 10], weight = 0.5 }
exhibited = { type = "flag", weight = 0.25 }
"""

_ALL_STREETS = sorted({*STREETS, *(street for met in STREETS.values() for street in met)})
_ASIDES = (
    "old print",
    "postcard",
    "winter",
    "rain",
    "summer",
    "bicycle",
    "dog",
    "onlookers",
    "policeman",
    "early morning",
)


def write_town(folder: Path, *, records: int = 2_400, seed: int = 1) -> Path:
    """Write the archive's files into `folder`, and return the path of their recipe."""
    subjects = [
        (code, heading, code[:-1].rstrip("."), "Invented; not part of SHIC.") for code, heading in SUBJECTS.items()
    ]
    pl.DataFrame(subjects, ["code", "heading", "parent", "note"], orient="row").write_csv(folder / "subjects.csv")
    streets = [(street, "|".join(STREETS.get(street, ())) or None) for street in _ALL_STREETS]
    pl.DataFrame(streets, ["street", "meets"], orient="row").write_csv(folder / "streets.csv")
    photographs(records, seed).write_csv(folder / "photographs.csv")
    (folder / "town.toml").write_text(RECIPE)
    return folder / "town.toml"


def photographs(records: int, seed: int) -> pl.DataFrame:
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(records, rng.dirichlet(np.full(len(SCENES), 6.0)))
    taken = pl.concat(_shots(scene, count, rng) for scene, count in zip(SCENES, counts, strict=True))
    numbers = "K" + pl.int_range(1, records + 1).cast(pl.String).str.zfill(len(str(records)))
    return taken[rng.permutation(records)].select(numbers.alias("number"), pl.all())


def _shots(scene: Scene, count: int, rng: np.random.Generator) -> pl.DataFrame:
    def sometimes(chance: float, value: pl.Expr | pl.Series) -> pl.Expr:
        return pl.when(pl.Series(rng.random(count) < chance)).then(value)

    def one_of(choices: Sequence[str]) -> pl.Series:
        return pl.Series(choices).gather(rng.integers(len(choices), size=count))

    def some_of(listed: str, chance: float, strays: Sequence[str]) -> pl.Expr:
        first, *rest = choices = listed.split(";")
        stray = one_of([stray for stray in strays if stray not in choices])
        chosen = (sometimes(chance, pl.lit(choice)) for choice in rest)
        return pl.concat_str(pl.lit(first), *chosen, sometimes(0.2, stray), separator="; ", ignore_nulls=True)

    possible = scene.years if len(scene.years) > 2 else range(scene.years[0], scene.years[1] + 1)
    years = rng.choice(possible, count)
    year, decade = pl.Series(years).cast(pl.String), pl.Series(years // 10 * 10).cast(pl.String)
    exact = len(scene.years) > 2 or scene.years[1] - scene.years[0] < 10
    date = pl.coalesce(
        sometimes(0.05, pl.lit("undated")),
        sometimes(0.0 if exact else 0.3, "c." + year),
        sometimes(0.0 if exact else 0.2, decade + "s"),
        year,
    )
    street = sometimes(0.93, pl.coalesce(sometimes(0.08, one_of(_ALL_STREETS)), one_of(scene.streets.split(";"))))
    return pl.DataFrame({"title": one_of(scene.titles.split(";"))}).with_columns(
        title=pl.concat_str("title", street, separator=", ", ignore_nulls=True),
        subject=some_of(
            scene.subjects, 0.35, [code for code in SUBJECTS if code.startswith(("2.21", "3.31", "3.32", "4.72"))]
        ),
        date=date,
        street=street,
        keywords=sometimes(0.94, some_of(scene.keywords, 0.45, _ASIDES)),
        people=sometimes(0.96, pl.Series(rng.poisson(rng.gamma(4, scene.people / 4, count)))),
        exhibited=pl.coalesce(sometimes(0.08, pl.lit("yes")), pl.lit("no")),
    )
