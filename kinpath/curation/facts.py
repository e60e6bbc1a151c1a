"""A concept or a scheme as separate facts: the unit that is edited, merged and described.

A fact's name starts with its sort, and its value is plain JSON. One that does not hold is absent.

    ("preferred", language): [text]          ("alternative" | "hidden", language, text): True
    ("note", kind, language): [text]         ("BROADER" | "RELATED" | "REPLACED_BY", key): [cost]
    ("MAPS_TO", key, kind): [None]           ("cost", name) and ("term", term), of a scheme

The `imported` property holds, for just the facts that curators have edited since, what the last import said.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from kinpath.curation.stored import among
from kinpath.graph.changes import Graph
from kinpath.graph.schema import (
    BROADER,
    CONCEPT,
    IN_SCHEME,
    MAPS_TO,
    RELATED,
    REPLACED_BY,
    SCHEME,
    Table,
    split_key,
)
from kinpath.taxonomies.model import Concept, Costs, Label, Note, SchemeContent, SchemeDefinition

Name = tuple[str, ...]
Facts = dict[Name, Any]

LINKS = {table.name: table for table in (BROADER, RELATED, MAPS_TO, REPLACED_BY)}
CONCEPT_TABLES = (CONCEPT, IN_SCHEME, *LINKS.values())
EXISTS, DEPRECATED, DERIVED = ("exists",), ("deprecated",), ("derived",)
NOTATION, STATEMENTS = ("notation",), ("statements",)
SETTINGS = ("language", "order", "description", "credit")


class Base(NamedTuple):
    """What the last import said of a fact that a curator has edited."""

    value: Any
    agreed: bool = False
    """Whether a file has since said what the curator did."""
    former: bool = False
    """Whether no curator made the fact: it is a label that a file has replaced, kept so that it still resolves."""


DEFINED: dict[Name, Base] = {("defined",): Base(True)}
"""Among the bases of a scheme that a file or a curator defined. One that grows from records' values has none."""


@dataclass
class Sheet:
    """The facts about one node, with no `EXISTS` if there is no such node."""

    facts: Facts = field(default_factory=dict)
    bases: dict[Name, Base] = field(default_factory=dict)

    def copy(self) -> Sheet:
        return Sheet(dict(self.facts), dict(self.bases))

    def edit(self, name: Name, value: Any) -> None:
        """Set a fact, or with None remove it, as a curator's edit that later imports must respect."""
        if value == self.facts.get(name):
            return
        base = self.bases.pop(name, Base(self.facts.get(name))).value
        if value != base:
            self.bases[name] = Base(base)
        self.put(name, value)

    def put(self, name: Name, value: Any) -> None:
        if value is None:
            self.facts.pop(name, None)
        else:
            self.facts[name] = value

    @property
    def edited(self) -> list[Name]:
        return [name for name, base in self.bases.items() if not base.former]

    def named(self, *sorts: str) -> Facts:
        return {name: value for name, value in self.facts.items() if name[0] in sorts}

    def targets(self, table: Table) -> list[str]:
        return sorted(name[1] for name in self.facts if name[0] == table.name)

    def as_imported(self) -> Facts:
        facts = self.facts | {name: base.value for name, base in self.bases.items()}
        return {name: value for name, value in facts.items() if value is not None}


def digest(facts: Facts) -> str:
    """Enough to notice that a file has changed the wording of a concept that a curator deleted."""
    wording = sorted(item for item in facts.items() if item[0][0] in ("preferred", "note", "notation"))
    return hashlib.sha256(json.dumps(wording).encode()).hexdigest()[:12]


def read_bases(text: str | None) -> dict[Name, Base]:
    return {tuple(name): Base(*base) for name, base in json.loads(text)} if text else {}


def write_bases(bases: Mapping[Name, Base]) -> str | None:
    return json.dumps(sorted(bases.items()), ensure_ascii=False, separators=(",", ":")) if bases else None


def rows_about(rows: Graph, keys: Iterable[str]) -> Graph:
    """These concepts, and the links that start from them."""
    wanted = pl.Series(list(keys), dtype=pl.String)
    return Graph({table: frame.filter(among(table.identity[0], wanted)) for table, frame in rows.only(*CONCEPT_TABLES)})


def concept_sheets(rows: Graph) -> dict[str, Sheet]:
    """A sheet for each concept of `rows`, and for each that a link in them starts from."""
    sheets = {}
    for row in rows[CONCEPT].iter_rows(named=True):
        facts: Facts = {(name,): row[name] for name in ("notation", "deprecated", "derived", "statements") if row[name]}
        for label in json.loads(row["labels"] or "[]"):
            if label["kind"] == "preferred":
                facts.setdefault(("preferred", label["language"]), []).append(label["text"])
            else:
                facts[label["kind"], label["language"], label["text"]] = True
        for note in json.loads(row["notes"] or "[]"):
            facts.setdefault(("note", note["kind"], note["language"]), []).append(note["text"])
        sheets[row["key"]] = Sheet(facts | {EXISTS: True}, read_bases(row["imported"]))
    for table, frame in rows.only(*LINKS.values()):
        for row in frame.iter_rows(named=True):
            name = (table.name, *(row[column] for column in table.identity[1:]))
            sheets.setdefault(row["source"], Sheet()).facts[name] = [row.get("cost")]
    return sheets


def concept_of(key: str, sheet: Sheet) -> Concept:
    facts: Any = sheet.facts
    labels = [Label(text, name[1]) for name in facts if name[0] == "preferred" for text in facts[name]]
    labels += [Label(name[2], name[1], name[0]) for name in facts if name[0] in ("alternative", "hidden")]
    notes = [Note(text, name[2], name[1]) for name in facts if name[0] == "note" for text in facts[name]]
    return Concept(
        split_key(key)[1],
        tuple(labels),
        tuple(notes),
        facts.get(NOTATION),
        DEPRECATED in facts,
        DERIVED in facts,
        facts.get(STATEMENTS),
        write_bases(sheet.bases),
    )


def concept_rows(scheme: str, language: str, sheets: Mapping[str, Sheet]) -> Graph:
    sheets = {key: sheet for key, sheet in sheets.items() if EXISTS in sheet.facts}
    concepts = [concept_of(key, sheet) for key, sheet in sheets.items()]
    nodes = SchemeContent(scheme, "", SchemeDefinition(language=language), concepts).rows().only(CONCEPT, IN_SCHEME)
    links: dict[Table, list[dict[str, object]]] = {}
    for key, sheet in sheets.items():
        for name, (cost,) in sheet.named(*LINKS).items():
            row = {"source": key, "target": name[1], "kind": name[-1], "cost": cost}
            links.setdefault(LINKS[name[0]], []).append(row)
    return nodes + Graph({table: table.frame(rows) for table, rows in links.items()})


def scheme_sheet(rows: Graph) -> Sheet:
    """The sheet of the one scheme in `rows`."""
    if SCHEME not in rows:
        return Sheet()
    row = rows[SCHEME].row(0, named=True)
    facts = definition_facts(SchemeDefinition.from_json(row["definition"]))
    facts |= {(name,): row[name] for name in ("title", "statements") if row[name]}
    return Sheet(facts | {EXISTS: True}, read_bases(row["imported"]))


def definition_facts(definition: SchemeDefinition) -> Facts:
    facts: Facts = {(name,): value for name in SETTINGS if (value := getattr(definition, name))}
    facts |= {("cost", name): cost for name, cost in definition.costs.given().items()}
    return facts | {("term", term): id for term, id in definition.terms.items()}


def definition_of(sheet: Sheet) -> SchemeDefinition:
    return SchemeDefinition(
        **{name: sheet.facts.get((name,), "") for name in SETTINGS},
        costs=Costs(**{name[1]: cost for name, cost in sheet.named("cost").items()}),
        terms={name[1]: id for name, id in sheet.named("term").items()},
    )


def scheme_row(scheme: str, sheet: Sheet) -> Graph:
    if EXISTS not in sheet.facts:
        return Graph()
    row = {
        "key": scheme,
        "title": sheet.facts.get(("title",), ""),
        "definition": definition_of(sheet).to_json(),
        "statements": sheet.facts.get(STATEMENTS),
        "imported": write_bases(sheet.bases),
    }
    return Graph({SCHEME: SCHEME.frame([row])})
