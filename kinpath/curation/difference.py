"""A change in words. It is given only what the reader may see."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from kinpath.curation import facts
from kinpath.curation.facts import CONCEPT_TABLES, EXISTS, LINKS, Facts, Name
from kinpath.curation.pathways.facts import pathway_facts
from kinpath.curation.stored import among, first_keys
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import (
    ACTION,
    CLASSIFIED_AS,
    COLLECTION,
    CONCEPT,
    EDGES,
    EPISODE,
    PATHWAY,
    RECORD,
    SCHEME,
    Table,
    key,
    split_key,
)
from kinpath.queries.snapshot import Snapshot
from kinpath.taxonomies.model import DEFAULT_COSTS, STAND_IN

MOST_LISTED = 100
"""Of concepts, and of records. The counts cover them all."""
Verb = Literal["added", "changed", "removed"]
_LINK_WORDS = {"BROADER": "parent", "RELATED": "related to", "REPLACED_BY": "replaced by"}
_COST_WORDS = {
    "broader": "cost of a step up",
    "narrower": "cost of a step down",
    "related": "cost of a step to a related concept",
    "mapping": "cost of a step to another scheme",
    "shared_child": "cost of turning at a shared child",
    "depth_scaling": "steps cost less deeper in the tree",
    "density": "steps cost more in crowded branches",
    "walk_mappings": "walks may pass through other schemes",
}
_USUAL_COSTS: Facts = {("cost", name): cost for name, cost in DEFAULT_COSTS.given().items()}
_UNCOUNTED = "IN_SCHEME", "IN_COLLECTION", "FOLLOWED", "NEXT"


@dataclass(frozen=True)
class Alteration:
    """One property before and after. None means that it did not hold."""

    property: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.before is not None and self.after is not None:
            return f"{self.property}: {self.before} → {self.after}"
        return f"+ {self.property}: {self.after}" if self.before is None else f"- {self.property}: {self.before}"


@dataclass(frozen=True)
class Item:
    """A scheme, concept, collection or record that a change touched. `within` is its scheme or collection."""

    kind: str
    within: str
    id: str
    label: str
    verb: Verb
    alterations: tuple[Alteration, ...] = ()

    def __str__(self) -> str:
        name = repr(self.label) if self.label == self.id else f"{self.label!r} ({self.id})"
        return "\n  ".join([f"{self.verb.capitalize()} {self.kind} {name}", *map(str, self.alterations)])


@dataclass(frozen=True)
class Tally:
    kind: str
    added: int
    changed: int
    removed: int

    @property
    def total(self) -> int:
        return self.added + self.changed + self.removed

    def __str__(self) -> str:
        counts = [(count, verb) for verb in ("added", "changed", "removed") if (count := getattr(self, verb))]
        return ", ".join(f"{count:,} {self.kind}{'s' * (count != 1)} {verb}" for count, verb in counts)


@dataclass(frozen=True)
class Difference:
    tallies: tuple[Tally, ...] = ()
    items: tuple[Item, ...] = ()

    @property
    def headline(self) -> str:
        return ", ".join(map(str, self.tallies)) or "No difference"

    def __str__(self) -> str:
        return "\n".join([self.headline, *map(str, self.items)])


def without_bookkeeping(changes: ChangeSet) -> ChangeSet:
    """`changes` without the rows that differ only in what the last import said."""

    def bare(rows: Graph) -> Graph:
        blank = pl.lit(None, pl.String).alias("imported")
        return Graph({table: it.with_columns(blank) if "imported" in it.columns else it for table, it in rows})

    return ChangeSet.between(bare(changes.removed), bare(changes.added))


def difference(changes: ChangeSet, *views: Snapshot) -> Difference:
    """`views` give the labels of what the change mentions and does not hold."""
    changes = without_bookkeeping(changes)
    describer, tallies, items = _Describer(changes, views), [], list[Item]()
    for kind, node in _KINDS.items():
        edges = [it for it in EDGES if it.source is node and it.name not in _UNCOUNTED]
        own = changes.only(node, *edges)
        keys = pl.concat([first_keys(own.removed), first_keys(own.added)]).unique()
        keys = keys.filter(~keys.str.ends_with(STAND_IN))
        if not len(keys):
            continue
        was, now = (keys.is_in(side[node]["key"].implode()) for side in (own.removed, own.added))
        added, removed = int((now & ~was).sum()), int((was & ~now).sum())
        tallies.append(Tally(kind, added, len(keys) - added - removed, removed))
        # In a re-import, what is altered or lost matters more than what is new.
        ranked = pl.DataFrame({"new": now & ~was, "gone": ~(was & ~now), "key": keys})
        listed = ranked.bottom_k(MOST_LISTED, by=ranked.columns).sort(ranked.columns)["key"]
        items += describer.items(kind, node, own, listed)
    return Difference(tuple(tallies), tuple(items))


_KINDS = {
    "scheme": SCHEME,
    "concept": CONCEPT,
    "collection": COLLECTION,
    "record": RECORD,
    "episode": EPISODE,
    "pathway": PATHWAY,
    "action": ACTION,
}


class _Describer:
    def __init__(self, changes: ChangeSet, views: tuple[Snapshot, ...]) -> None:
        self._views = views
        self._concepts = pl.concat([changes.removed[CONCEPT], changes.added[CONCEPT]]).select("key", "label")
        self._labels: dict[str, str] = {}

    def items(self, kind: str, node: Table, changes: ChangeSet, keys: pl.Series) -> Iterator[Item]:
        sides = [
            Graph({table: frame.filter(among(table.identity[0], keys)) for table, frame in side})
            for side in (changes.removed, changes.added)
        ]
        mentioned = pl.concat([keys, *(it["target"] for side in sides for _, it in side.only(*EDGES))])
        self._labels |= dict(self._concepts.filter(among("key", mentioned)).drop_nulls().iter_rows())
        before, after = (self._facts(node, side) for side in sides)
        for each in keys:
            was, now = before.get(each, {}), after.get(each, {})
            verb: Verb = "changed" if (EXISTS in was) == (EXISTS in now) else "added" if EXISTS in now else "removed"
            if node is SCHEME and verb == "changed":
                was, now = _USUAL_COSTS | was, _USUAL_COSTS | now
            within, id = split_key(each) if "/" in each else (each, each)
            title = (now | was).get(("title",)) or self._title(within, id) if node is RECORD else None
            label = self._label(each) if node is CONCEPT else title or id
            yield Item(kind, within, id, label, verb, self._alterations(within, was, now, node is RECORD))

    def _facts(self, node: Table, rows: Graph) -> dict[str, Facts]:
        if node is CONCEPT:
            return {key: sheet.facts for key, sheet in facts.concept_sheets(rows.only(*CONCEPT_TABLES)).items()}
        if node is SCHEME:
            return {
                id: facts.scheme_sheet(Graph({SCHEME: rows[SCHEME].filter(key=id)})).facts for id in rows[node]["key"]
            }
        if node is PATHWAY:
            return pathway_facts(rows)
        found: dict[str, Facts] = {}
        for row in rows[node].iter_rows(named=True):
            own = found[row["key"]] = {EXISTS: True, ("title",): row.get("title")}
            own |= {("cell", name): text for name, text in json.loads(row.get("cells") or "{}").items()}
            for field, terms in json.loads(row.get("unmatched") or "{}").items():
                own |= {("unmatched", field, term): True for term in terms}
            for name, value in json.loads(row.get("definition") or "{}").items():
                own["cell", name] = json.dumps(value, ensure_ascii=False)
        for table, frame in rows.only(*EDGES):
            for source, target, field in frame.iter_rows() if table.schema == CLASSIFIED_AS.schema else ():
                found.setdefault(source, {})["classified", field, target] = True
        return found

    def _alterations(self, within: str, was: Facts, now: Facts, of_record: bool) -> tuple[Alteration, ...]:
        """A value that goes and one that comes are shown as one replacing the other, as in a move."""
        values: dict[str, tuple[list[str], list[str]]] = {}
        for name in sorted(was.keys() | now.keys()):
            if name != EXISTS and was.get(name) != now.get(name) and not (of_record and name == ("title",)):
                for side, held in enumerate((was, now)):
                    if held.get(name) is not None:
                        property, text = self._words(within, name, held[name])
                        values.setdefault(property, ([], []))[side].append(text)
        return tuple(
            Alteration(name, "; ".join(old) or None, "; ".join(new) or None) for name, (old, new) in values.items()
        )

    def _words(self, within: str, name: Name, value: Any) -> tuple[str, str]:
        match name:
            case "MAPS_TO", target, kind:
                return f"{kind} match", f"{self._label(target)} in {split_key(target)[0]}"
            case sort, target if sort in LINKS:
                return _LINK_WORDS[sort], self._label(target) + ("" if value[0] is None else f" (cost {value[0]:g})")
            case "preferred", language:
                return _tagged("label", language), "; ".join(value)
            case ("alternative" | "hidden") as kind, language, text:
                return _tagged(f"{kind} label", language), text
            case "note", kind, language:
                return _tagged(kind if kind == "note" else f"{kind} note", language), "; ".join(value)
            case "term", term:
                return f"term {term!r}", self._label(key(within, value.removesuffix(STAND_IN)))
            case "classified", field, target:
                return f"{field} concepts", self._label(target)
            case "unmatched", field, term:
                return f"unmatched in {field}", term
            case "step", action, *_:
                return f"step {action!r}", value
            case ("statements",):
                return "other RDF statements", f"{len(value):,} characters"
            case "cost", which:
                return _COST_WORDS[which], _plain(value).removesuffix(".0")
        return name[-1], _plain(value)

    def _label(self, concept: str) -> str:
        scheme, id = split_key(concept)
        held = (view.schemes[scheme] for view in self._views if id in view.schemes.get(scheme, ()))
        return self._labels.get(concept) or next((it.label(it.position(id)) for it in held), id)

    def _title(self, collection: str, id: str) -> str | None:
        for view in self._views:
            if collection in view.collections and (row := view.collections[collection].find(id)) is not None:
                return str(view.collections[collection].records["title"][row] or id)
        return None


def _tagged(property: str, language: str) -> str:
    return f"{property} ({language})" if language else property


def _plain(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
