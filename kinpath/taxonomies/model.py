"""A scheme as plain values, and the rows of the graph that hold them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import polars as pl

from kinpath.errors import BadInput, unknown
from kinpath.graph.changes import Graph
from kinpath.graph.schema import BROADER, CONCEPT, IN_SCHEME, MAPS_TO, RELATED, REPLACED_BY, SCHEME, Table, key
from kinpath.words import caseless

LabelKind = Literal["preferred", "alternative", "hidden"]
NoteKind = Literal["scope", "definition", "example", "history", "editorial", "change", "note"]
MappingKind = Literal["exact", "close", "broad", "narrow", "related"]
Order = Literal["label", "notation", "shic", "outline"]

LABEL_KINDS: tuple[LabelKind, ...] = get_args(LabelKind)
SCHEME_TABLES = (SCHEME, CONCEPT, IN_SCHEME, BROADER, RELATED, MAPS_TO, REPLACED_BY)
STAND_IN = "#private-terms"
"""A private term is mapped to a derived concept whose id ends so, and which the real concept replaces.

No record is under it, so it is hidden, with its terms, from everyone but an admin.
"""

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode


@dataclass(frozen=True, slots=True, order=True)
class Label:
    text: str
    language: str = ""
    kind: LabelKind = "preferred"


@dataclass(frozen=True, slots=True, order=True)
class Note:
    text: str
    language: str = ""
    kind: NoteKind = "scope"


def language_distance(language: str, wanted: str) -> int:
    """0 for the same language tag, 1 for a variety of the same language (`en-GB` and `en`), otherwise 2."""
    language, wanted = language.lower(), wanted.lower()
    return 0 if language == wanted else 1 if language.partition("-")[0] == wanted.partition("-")[0] else 2


@dataclass(frozen=True, slots=True)
class Concept:
    """Labels and notes are sets: they are kept sorted, each once. `statements` and `imported` are opaque JSON."""

    id: str
    labels: tuple[Label, ...] = ()
    notes: tuple[Note, ...] = ()
    notation: str | None = None
    deprecated: bool = False
    derived: bool = False
    statements: str | None = None
    imported: str | None = None

    def __post_init__(self) -> None:
        if len(self.labels) > 1:
            labels = sorted(set(self.labels), key=lambda it: (LABEL_KINDS.index(it.kind), it.language, it.text))
            object.__setattr__(self, "labels", tuple(labels))
        if len(self.notes) > 1:
            object.__setattr__(self, "notes", tuple(sorted(set(self.notes))))

    def label(self, language: str | None = None, default: str = "en") -> str:
        """The preferred label in `language`, else in `default`, else untagged, else in the first language by tag.

        A concept with no preferred label shows an alternative one, or its notation, or its id; never a hidden label.
        """
        shown = [label for label in self.labels if label.kind == self.labels[0].kind != "hidden"]
        if len(shown) > 1:
            shown.sort(key=lambda it: [language_distance(it.language, tag) for tag in (language or default, default)])
        return shown[0].text if shown else self.notation or self.id

    @staticmethod
    def from_row(row: Mapping[str, Any]) -> Concept:
        return Concept(
            row["id"],
            tuple(Label(**label) for label in json.loads(row["labels"] or "[]")),
            tuple(Note(**note) for note in json.loads(row["notes"] or "[]")),
            row["notation"],
            bool(row["deprecated"]),
            bool(row["derived"]),
            row["statements"],
            row["imported"],
        )


def _check_cost(name: str, cost: float) -> float:
    if isinstance(cost, bool) or not isinstance(cost, int | float) or not cost >= 0:
        raise BadInput(f"The cost of {name} must be a number that is 0 or more, not {cost!r}.")
    return float(cost)


@dataclass(frozen=True, kw_only=True)
class Costs:
    """What the steps of a walk cost. None inherits: a request from its scheme, a scheme from `DEFAULT_COSTS`."""

    broader: float | None = None
    narrower: float | None = None
    related: float | None = None
    mapping: float | None = None
    depth_scaling: bool | None = None
    """Whether a step's cost is divided by the depth of its deeper end."""
    density: bool | None = None
    """Whether steps under a crowded parent are dearer."""
    shared_child: float | None = None
    """What taking `broader` straight after `narrower` adds, unscaled. 1 or more forbids that turn."""
    walk_mappings: bool | None = None

    def __post_init__(self) -> None:
        for name in ("broader", "narrower", "related", "mapping", "shared_child"):
            if (cost := getattr(self, name)) is not None:
                object.__setattr__(self, name, _check_cost(repr(name), cost))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def over(self, base: Costs) -> Costs:
        """These costs, with those of `base` wherever none is given."""
        return replace(base, **given) if (given := self.given()) else base


DEFAULT_COSTS = Costs(
    broader=0.5,
    narrower=0.5,
    related=1.0,
    mapping=0.25,
    depth_scaling=True,
    density=False,
    shared_child=1.0,
    walk_mappings=False,
)


@dataclass(frozen=True, kw_only=True)
class SchemeDefinition:
    language: str = "en"
    costs: Costs = Costs()
    order: Order = "label"
    description: str = ""
    credit: str = ""
    terms: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The id of the concept that a curator chose for each term, whatever its case."""

    def __post_init__(self) -> None:
        if self.order not in get_args(Order):
            raise BadInput(unknown("order", self.order, get_args(Order)))
        object.__setattr__(self, "terms", {caseless(term): id for term, id in sorted(self.terms.items())})

    def to_json(self) -> str:
        return _json(vars(self) | {"costs": self.costs.given()})

    @staticmethod
    def from_json(text: str | None) -> SchemeDefinition:
        stored = json.loads(text or "{}")
        return SchemeDefinition(**stored | {"costs": Costs(**stored.get("costs", {}))})


@dataclass(frozen=True, slots=True)
class Link:
    """From a concept to its parent, a related concept or its replacement, by id. `cost` replaces the step's own."""

    source: str
    target: str
    cost: float | None = None

    def __post_init__(self) -> None:
        if self.cost is not None:
            object.__setattr__(self, "cost", _check_cost(f"the link {self.source!r} to {self.target!r}", self.cost))


@dataclass(frozen=True, slots=True, order=True)
class ConceptMapping:
    """From the concept `source` to the concept `target` of `scheme`. `broad` means that the target is the broader."""

    source: str
    scheme: str
    target: str
    kind: MappingKind = "exact"

    def __post_init__(self) -> None:
        if self.kind not in get_args(MappingKind):
            raise BadInput(unknown("kind of mapping", self.kind, get_args(MappingKind)))


@dataclass(frozen=True)
class SchemeContent:
    """All that a scheme holds: the value that a loader produces."""

    id: str
    title: str = ""
    definition: SchemeDefinition = field(default_factory=SchemeDefinition)
    concepts: Sequence[Concept] = ()
    broader: Sequence[Link] = ()
    related: Sequence[Link] = ()
    mappings: Sequence[ConceptMapping] = ()
    replacements: Sequence[Link] = ()
    statements: str | None = None
    imported: str | None = None

    def rows(self) -> Graph:
        """The scheme's part of the graph, the same in whatever order things are given.

        A link given twice is stored once, at its least cost. A repeated id, or a link to a missing one, is refused.
        """
        self._check()
        concepts = self._concept_rows()
        ends = pl.col("source"), pl.col("target")
        related = self._link_rows(self.related).with_columns(
            source=pl.min_horizontal(*ends), target=pl.max_horizontal(*ends)
        )
        mappings: list[dict[str, object]] = [
            {"source": key(self.id, it.source), "target": key(it.scheme, it.target), "kind": it.kind}
            for it in sorted(set(self.mappings))
        ]
        scheme: dict[str, object] = {
            "key": self.id,
            "title": self.title,
            "definition": self.definition.to_json(),
            "statements": self.statements,
            "imported": self.imported,
        }
        frames: dict[Table, pl.DataFrame] = {
            SCHEME: SCHEME.frame([scheme]),
            CONCEPT: concepts,
            IN_SCHEME: concepts.select(source="key").with_columns(target=pl.lit(self.id)),
            BROADER: _distinct(self._link_rows(self.broader)),
            RELATED: _distinct(related),
            MAPS_TO: MAPS_TO.frame(mappings),
            REPLACED_BY: _distinct(self._link_rows(self.replacements)),
        }
        return Graph({table: table.frame(frame) for table, frame in frames.items()})

    def _check(self) -> None:
        if not self.id or "/" in self.id:
            raise BadInput(f"A scheme cannot be named {self.id!r}. Give it a name with no slash.")
        ids: set[str] = set()
        for concept in self.concepts:
            if concept.id in ids:
                raise BadInput(f"The scheme {self.id!r} has two concepts with the id {concept.id!r}. Rename one.")
            ids.add(concept.id)
        links = (*self.broader, *self.related, *self.replacements)
        ends = {it.source for it in links} | {it.target for it in links} | {it.source for it in self.mappings}
        if missing := ends - ids:
            raise BadInput(
                f"The scheme {self.id!r} links to {min(missing)!r}, which is not one of its concepts. "
                "Add the concept or remove the link."
            )

    def _concept_rows(self) -> pl.DataFrame:
        columns = {
            name: [getattr(concept, name) for concept in self.concepts]
            for name in ("id", "notation", "deprecated", "derived", "statements", "imported")
        }
        columns["label"] = [concept.label(None, self.definition.language) for concept in self.concepts]
        columns["labels"] = [_texts(concept.labels) for concept in self.concepts]
        columns["notes"] = [_texts(concept.notes) for concept in self.concepts]
        frame = pl.DataFrame(columns, schema={name: CONCEPT.schema[name] for name in columns})
        return frame.with_columns(key=key(self.id, "") + pl.col("id"), scheme=pl.lit(self.id)).sort("id")

    def _link_rows(self, links: Sequence[Link]) -> pl.DataFrame:
        columns = {name: [getattr(link, name) for link in links] for name in BROADER.schema}
        frame = pl.DataFrame(columns, schema=BROADER.schema)
        return frame.with_columns((key(self.id, "") + pl.col(end)).alias(end) for end in ("source", "target"))


def _texts(texts: Iterable[Label | Note]) -> str | None:
    return _json([{"text": it.text, "language": it.language, "kind": it.kind} for it in texts]) if texts else None


def _distinct(links: pl.DataFrame) -> pl.DataFrame:
    return links.group_by("source", "target").agg(pl.col("cost").min()).sort("source", "target")
