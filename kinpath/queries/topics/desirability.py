"""`desirability = openness * access * relevance`, as OERScout proposes. The tables are Kinpath's own."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kinpath.errors import BadInput, unknown
from kinpath.kernels import Floats, Ints, Mask
from kinpath.queries.collection import Collection
from kinpath.queries.similarity.fields.values import encode
from kinpath.words import words

UNKNOWN = "unknown"
OPENNESS = {
    "CC0": 1.0,
    "Public domain": 1.0,
    "CC BY": 1.0,
    "MIT": 1.0,
    "Apache": 1.0,
    "BSD": 1.0,
    "OGL": 1.0,
    "CC BY-SA": 0.9,
    "GFDL": 0.9,
    "GPL": 0.9,
    "CC BY-NC": 0.75,
    "CC BY-NC-SA": 0.65,
    "CC BY-ND": 0.4,
    "CC BY-NC-ND": 0.25,
    "All rights reserved": 0.05,
}
ACCESS = {"HTML": 1.0, "Markdown": 1.0, "Text": 1.0, "ODT": 0.9, "EPUB": 0.9, "DOCX": 0.8, "Slides": 0.7}
ACCESS |= {"PDF": 0.5, "Image": 0.4, "Audio": 0.3, "Video": 0.3}
IF_UNKNOWN = {"licence": 0.1, "format": 0.3}
"""What stands in for ranking. Nobody may assume a right to reuse, so an unknown licence ranks below every open one."""

_FORMATS = {
    "Video": "video mp4 webm mov avi mkv mpg film youtube",
    "Audio": "audio mp3 wav ogg m4a flac podcast sound",
    "Image": "image jpg jpeg png gif tiff svg",
    "HTML": "html htm xhtml web webpage",
    "Markdown": "markdown md",
    "PDF": "pdf",
    "DOCX": "docx doc word msword wordprocessingml",
    "Slides": "slides ppt pptx odp powerpoint presentation presentationml",
    "ODT": "odt opendocument",
    "EPUB": "epub",
    "Text": "text txt plain",
}
_OTHER_LICENCES = {
    "CC0": r"\bcc ?(0|zero)\b|publicdomain zero",
    "Public domain": r"(?<!not in the )(?<!not in )(?<!\bnot )\bpublic ?domain\b",
    "GFDL": r"\bgfdl\b|gnu free documentation",
    "GPL": r"\b[al]?gpl|general public licen",
    "OGL": r"\bogl\b|open government licen",
    "Apache": r"\bapache\b",
    "BSD": r"\bbsd\b",
    "MIT": r"^mit$|\bmit licen|licenses mit\b",
    "All rights reserved": r"all rights reserved|(?<!\bnot )\bin copyright",
}
_COLUMNS = {"licence": ("licence", "license", "rights"), "format": ("format", "fileformat", "mediatype", "type")}


def licence_named(text: str) -> str | None:
    """The entry of `OPENNESS` that a name, an abbreviation or a licence's address means."""
    said = " ".join(words(text.replace("_", " ")))
    if re.search(r"\bcc ?by\d?\b|creative ?commons (org licenses |licen[cs]e )?(by\b|attribution)", said):
        terms = {"-NC": r"\bnc\d?\b|non ?commercial", "-ND": r"\bnd\d?\b|no ?deriv", "-SA": r"\bsa\d?\b|share ?alike"}
        return ("CC BY" + "".join(term for term, sign in terms.items() if re.search(sign, said))).replace("ND-SA", "ND")
    return next((name for name, sign in _OTHER_LICENCES.items() if re.search(sign, said)), None)


def format_named(text: str) -> str | None:
    """The entry of `ACCESS` that a name, an extension or a media type means."""
    said = set(words(text))
    return next((name for name, signs in _FORMATS.items() if said.intersection(signs.split())), None)


def _written(collection: Collection, column: str) -> pl.Series:
    """One cell of each record as JSON. It is picked out, since parsing the records would read every long text too."""
    key = pl.escape_regex(json.dumps(column, ensure_ascii=False))
    return collection.records["cells"].str.extract(rf'[{{,] ?{key}: ?("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True, eq=False)
class Graded:
    """Each record's licence, or each record's format."""

    what: str
    named: Callable[[str], str | None]
    names: list[str]
    codes: Ints
    grades: Floats
    """For each record, with a stand-in where it is unknown."""

    @staticmethod
    def of(collection: Collection, what: str, named: Callable[[str], str | None], table: dict[str, float]) -> Graded:
        shown = {"".join(words(column.replace("_", ""))): column for column in collection.shown_columns}
        column = next((shown[name] for name in _COLUMNS[what] if name in shown), None)
        distinct, places = encode(
            _written(collection, column) if column else pl.repeat("", len(collection), eager=True)
        )
        names, cells = [*table, UNKNOWN], (json.loads(each) if each else "" for each in distinct)
        codes = np.array([names.index(named(cell) or UNKNOWN) for cell in cells], np.int32)[places]
        return Graded(what, named, names, codes, np.array([*table.values(), IF_UNKNOWN[what]])[codes])

    def at(self, row: int) -> tuple[str, float | None]:
        name = self.names[self.codes[row]]
        return name, None if name == UNKNOWN else float(self.grades[row])

    def among(self, wanted: Sequence[str]) -> Mask:
        chosen = np.full(len(self.names), not wanted)
        for text in wanted:
            if (name := UNKNOWN if text.lower() == UNKNOWN else self.named(text)) is None:
                raise BadInput(unknown(self.what, text, self.names))
            chosen[self.names.index(name)] = True
        return chosen[self.codes]


@dataclass(frozen=True, eq=False)
class Usability:
    licences: Graded
    formats: Graded

    @staticmethod
    def of(collection: Collection) -> Usability:
        return Usability(
            Graded.of(collection, "licence", licence_named, OPENNESS),
            Graded.of(collection, "format", format_named, ACCESS),
        )
