"""The demo's teaching texts, as a table of documents with a scheme of subjects."""

import re
from pathlib import Path

import polars as pl

from kinpath.demo.teaching_texts import LESSONS

_LICENCES = ("CC BY 4.0", "CC BY-SA 4.0", "CC0", "CC BY-NC 4.0", "CC BY 4.0", None, "CC BY-NC-ND 4.0")
_FORMATS = ("HTML", "PDF", "HTML", "DOCX", "Video")
_SUBJECTS = {
    "History": ("Primary sources", "Archives", "Photographs", "Railways", "Canals", "Census"),
    "Science": ("Energy", "Photosynthesis", "Rivers", "Light", "Bridges"),
    "Data": ("Samples", "Charts", "Databases", "Median"),
}
_RECIPE = """
[schemes.teaching-subjects]
file = "subjects.csv"
title = "Teaching subjects"
description = "Invented: a few school subjects for the demo's lessons."

[collections.teaching]
file = "lessons.csv"
description = "Invented: short lessons written for this demo, with made-up licences and formats."
id = "id"
title = "title"
public = true
fields.text = { type = "document", title_column = "title", weight = 3 }
fields.subject = { type = "concepts", scheme = "teaching-subjects" }
fields.licence = { type = "category", weight = 0 }
fields.format = { type = "category", weight = 0 }
"""


def write_teaching(folder: Path) -> Path:
    """Every third lesson is left unclassified, so that there are concepts to suggest."""
    rows: list[tuple[str | None, ...]] = []
    for subject, lessons in LESSONS.items():
        for lesson in lessons.split("\n# ")[1:]:
            title, _, text = lesson.partition("\n")
            id, place = re.sub(r"\W+", "-", title.lower()), len(rows)
            terms = _LICENCES[place % len(_LICENCES)], _FORMATS[place % len(_FORMATS)]
            rows.append((id, title, " ".join(text.split()), subject if place % 3 else None, *terms))
    columns = dict.fromkeys(["id", "title", "text", "subject", "licence", "format"], pl.String)
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "lessons.csv")
    concepts: list[tuple[str, str, str | None]] = [(top.lower(), top, None) for top in _SUBJECTS]
    concepts += [(it.lower().replace(" ", "-"), it, top.lower()) for top, under in _SUBJECTS.items() for it in under]
    pl.DataFrame(concepts, ["id", "label", "parent"], orient="row").write_csv(folder / "subjects.csv")
    (recipe := folder / "teaching.toml").write_text(_RECIPE)
    return recipe
