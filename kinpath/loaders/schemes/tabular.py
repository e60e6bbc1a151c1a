"""Reading a scheme from a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import cast

import polars as pl

from kinpath.errors import BadFile, unknown
from kinpath.loaders.schemes.cells import as_whole, split, without_cost, without_language
from kinpath.loaders.schemes.layouts import Route, Sheet, find_layout
from kinpath.loaders.schemes.result import PARTS, Part, SchemeFile
from kinpath.loaders.schemes.skos.statements import is_uri, with_uri
from kinpath.loaders.schemes.stamps import STAMP, untouched
from kinpath.loaders.tables.table import listed
from kinpath.numerals import read_ungrouped
from kinpath.taxonomies.model import Concept, ConceptMapping, Label, LabelKind, Link, Note, SchemeContent
from kinpath.taxonomies.notation import Codes
from kinpath.words import NO, YES, caseless

_NO_PARENT = {"0", "-1", "-", "null", "none", "na", "n/a", "root", "\\n"}
_DEPRECATED = (*YES, "deprecated")


@dataclass(slots=True)
class _Draft:
    labels: list[Label] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    notation: str | None = None
    deprecated: bool = False
    statements: str | None = None


def read_sheet(sheet: Sheet, base: SchemeContent) -> SchemeFile:
    """`base`, which is empty or a starter, with the concepts of the table."""
    return _Reader(sheet, base).read()


@lru_cache(maxsize=1024)
def _number(text: str) -> float | None:
    return cast("float | None", read_ungrouped(pl.Series([text.strip()])).item())


class _Reader:
    def __init__(self, sheet: Sheet, base: SchemeContent) -> None:
        self.sheet, self.recipe, self.base = sheet, sheet.recipe, base
        self.layout = find_layout(sheet)
        self.drafts = {id: _Draft() for id in (*(name[1] for name in self.layout.names), *self.layout.ids) if id}
        self.named: dict[tuple[str, str], tuple[int, str]] = {}
        self.varied: set[str] = set()

    def read(self) -> SchemeFile:
        recipe, table = self.recipe, self.sheet.table
        if not self.drafts:
            raise BadFile(f"{table.name} has no concepts. It needs a row for each, under the column names.")
        self._read_labels()
        self._read_details()
        content = replace(
            self.base,
            concepts=tuple(self.concepts.values()),
            broader=self._broader(),
            related=(*self.base.related, *self._links(recipe.related)),
            replacements=tuple(self._links(recipe.replaced_by)),
            mappings=tuple(self._mappings()),
        )
        notes = list(table.notes)
        if skipped := [table.rows[row] for row, id in enumerate(self.layout.ids) if id is None]:
            notes.append(f"Skipped {listed(skipped)}, with no id or label.")
        if self.varied:
            notes.append(
                f"Some ids have more than one label ({len(self.varied):,}, such as {min(self.varied)!r}). "
                "The commonest is preferred, and the others are alternatives."
            )
        stated: dict[Part, object] = {
            "notation": recipe.notation or recipe.codes,
            "notes": recipe.notes,
            "deprecated": recipe.deprecated or recipe.replaced_by,
            "broader": recipe.parent or recipe.children or recipe.levels or recipe.indent or recipe.codes,
            "related": recipe.related,
            "link_costs": recipe.is_export or any(it.cost is not None for it in (*content.broader, *content.related)),
            "mappings": recipe.mappings,
            "replacements": recipe.replaced_by,
        }
        unstated = PARTS - {part for part, given in stated.items() if given}
        stamps = {id: cell for _, id, cell in self._filled(STAMP if table.has(STAMP) else None)}
        return SchemeFile((content,), tuple(notes), unstated, untouched(content, stamps) if stamps else {})

    def _filled(self, column: str | None) -> Iterator[tuple[int, str, str]]:
        if column is not None:
            for row, (id, cell) in enumerate(zip(self.layout.ids, self.sheet.cells(column), strict=True)):
                if id and cell:
                    yield row, id, cell

    def _language(self, column: str) -> str:
        return without_language(self.sheet.table.column(column))[1] or self.recipe.language or ""

    def _name(self, row: int, id: str, texts: list[str], language: str) -> None:
        fresh = (id, language) not in self.named
        first, text = self.named.setdefault((id, language), (row, texts[0]))
        if fresh:
            self.drafts[id].labels += [Label(text, language) for text in texts]
        elif text != texts[0] and caseless(text) != caseless(texts[0]):
            earlier = f"{text!r} in row {self.sheet.table.rows[first]}"
            raise self.sheet.error(row, f"the id {id!r} is {texts[0]!r} here, but {earlier}. Give each its own id.")

    def _read_level_labels(self) -> None:
        """A heading is repeated on every row under it, and publishers do not always repeat it alike."""
        language = self.recipe.language or ""
        uses: dict[str, dict[tuple[Route, str], list[int]]] = {}
        for row, id, label, place in self.layout.names:
            if label:
                uses.setdefault(id, {}).setdefault((place, label), []).append(row)
        for id, rows in uses.items():
            (home, usual), *others = sorted(rows, key=lambda use: (-len(rows[use]), use[1]))
            self._name(rows[home, usual][0], id, [usual], language)
            for place, label in others:
                if place != home:
                    self._name(rows[place, label][0], id, [label], language)
                elif caseless(label) != caseless(usual):
                    self.drafts[id].labels.append(Label(label, language, "alternative"))
                    self.varied.add(id)

    def _read_labels(self) -> None:
        recipe = self.recipe
        if not (recipe.indent and recipe.label):
            self._read_level_labels()
        for language, column in [*((self._language(it), it) for it in recipe.label), *recipe.languages.items()]:
            for row, id, cell in self._filled(column):
                self._name(row, id, split(cell), language)
        others: dict[LabelKind, tuple[str, ...]] = {
            "alternative": recipe.alternative_labels,
            "hidden": recipe.hidden_labels,
        }
        for kind, columns in others.items():
            for column in columns:
                language = self._language(column)
                for _, id, cell in self._filled(column):
                    self.drafts[id].labels += [Label(text, language, kind) for text in split(cell, recipe.separator)]

    def _read_details(self) -> None:
        recipe, drafts = self.recipe, self.drafts
        for kind, columns in recipe.notes.items():
            for column in columns:
                language = self._language(column)
                for _, id, cell in self._filled(column):
                    drafts[id].notes += [Note(text, language, kind) for text in split(cell)]
        if recipe.codes and not recipe.notation:
            for id, draft in drafts.items():
                draft.notation = id
        for _, id, cell in self._filled(recipe.notation):
            drafts[id].notation = split(cell)[0]
        for row, id, cell in self._filled(recipe.uri):
            if not is_uri(cell):
                raise self.sheet.error(row, f"{cell!r} is not a URI. Correct it, or empty the cell.")
            drafts[id].statements = with_uri(cell) if cell != id else None
        for row, id, cell in self._filled(recipe.deprecated):
            if cell.lower() not in (*_DEPRECATED, *NO):
                raise self.sheet.error(row, f"{recipe.deprecated!r} must be yes or no, not {cell!r}.")
            drafts[id].deprecated = cell.lower() in _DEPRECATED
        if not recipe.deprecated:
            for _, id, _ in self._filled(recipe.replaced_by):
                drafts[id].deprecated = True

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        concepts = {concept.id: concept for concept in self.base.concepts}
        for id, it in self.drafts.items():
            known = concepts.get(id)
            labels = tuple(it.labels) or (known.labels if known else ())
            notation = it.notation or (known.notation if known else None)
            concepts[id] = Concept(id, labels, tuple(it.notes), notation, it.deprecated, statements=it.statements)
        return concepts

    def _broader(self) -> tuple[Link, ...]:
        """A column of parents outranks the codes, which refine a column for each level."""
        stated = list(self._links(self.recipe.parent, parents=True))
        stated += [Link(it.target, it.source, it.cost) for it in self._links(self.recipe.children)]
        placed = {link.source for link in stated}
        if self.recipe.codes:
            ids = {concept.notation: id for id, concept in sorted(self.concepts.items()) if concept.notation}
            codes = Codes(ids, self.recipe.codes)
            for id, concept in self.concepts.items():
                if id not in placed and concept.notation and (above := codes.parent(concept.notation)):
                    stated.append(Link(id, ids[above]))
                    placed.add(id)
        shown = [*(Link(*pair) for pair in sorted(self.layout.broader)), *self.base.broader]
        return (*stated, *(link for link in shown if link.source not in placed))

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        index: dict[str, set[str]] = {}
        for id, concept in self.concepts.items():
            for name in (id, concept.notation, *(it.text for it in concept.labels if it.kind == "preferred")):
                if name:
                    index.setdefault(caseless(name), set()).add(id)
        return index

    def _links(self, column: str | None, *, parents: bool = False) -> Iterator[Link]:
        """A cell names concepts by id, or else by notation or label."""
        for row, id, cell in self._filled(column):
            for value in [cell] if cell in self.concepts else split(cell, self.recipe.separator):
                name, cost = (value, None) if value in self.concepts else without_cost(value)
                name = name if name in self.concepts or caseless(name) in self._by_name else as_whole(name)
                found = {name} if name in self.concepts else self._by_name.get(caseless(name), set())
                if not found and parents and name.lower() in _NO_PARENT:
                    continue
                if not found:
                    problem = unknown("concept", name, list(self.concepts)[:5000])
                    raise self.sheet.error(row, f"{problem} Correct {column!r}, or add a row for that concept.")
                if len(found := found - {id} or found) > 1:
                    choices = " or ".join(map(repr, sorted(found)[:5]))
                    raise self.sheet.error(row, f"{name!r} under {column!r} could be {choices}. Write the id.")
                # Many systems mark a top concept by making it its own parent. A table of ours states a real loop.
                if found != {id} or not parents or self.recipe.is_export:
                    yield Link(id, min(found), self._cost(row, cost))

    def _cost(self, row: int, text: str | None) -> float | None:
        if text is None:
            return None
        if (cost := _number(text)) is not None and cost >= 0:
            return cost
        raise self.sheet.error(row, f"a cost must be a number that is 0 or more, not {text!r}.")

    def _mappings(self) -> Iterator[ConceptMapping]:
        for kind, column in self.recipe.mappings.items():
            for row, id, cell in self._filled(column):
                for value in split(cell, self.recipe.separator):
                    scheme, _, target = value.partition("/")
                    if not (scheme and target) or target.startswith("/"):
                        raise self.sheet.error(row, f"write {value!r} under {column!r} as scheme/id, like shic/4.")
                    yield ConceptMapping(id, scheme, target, kind)
