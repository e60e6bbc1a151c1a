"""Reading the schemes of a SKOS file."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from kinpath.errors import BadFile, BadInput
from kinpath.loaders.memory import uncollected
from kinpath.loaders.schemes.result import Part, SchemeFile
from kinpath.loaders.schemes.skos import vocabulary as v
from kinpath.loaders.schemes.skos.leftovers import leftovers
from kinpath.loaders.schemes.skos.meaning import Meaning, O, P, S, among
from kinpath.loaders.schemes.skos.spelling import frame_of, usual_triples
from kinpath.loaders.schemes.skos.statements import Statements, concept_term, scheme_term
from kinpath.loaders.schemes.skos.syntax import read_triples, with_text
from kinpath.settings import Settings
from kinpath.taxonomies.model import (
    Concept,
    ConceptMapping,
    Costs,
    Label,
    Link,
    Note,
    SchemeContent,
    SchemeDefinition,
    language_distance,
)


def read_skos(path: Path, name: str, settings: Settings, *, encoding: str | None = None) -> SchemeFile:
    notes: list[str] = []
    meaning = Meaning(read_triples(path, settings, encoding, notes))
    if not meaning.concepts and None in meaning.schemes:
        raise BadFile(f"{path.name} has no SKOS concepts. Export the vocabulary as SKOS, or as a table.")
    try:
        with uncollected():
            read = _Reader(meaning, name).read()
    except _Unreadable as error:
        raise BadFile(f"{path.name} has {error}, which Kinpath cannot read. Correct or remove that triple.") from None
    return replace(read, notes=(*notes, *read.notes))


class _Unreadable(Exception):
    """One of Kinpath's own triples has been spoilt."""


class _Reader:
    def __init__(self, meaning: Meaning, name: str) -> None:
        self.meaning = meaning
        self.members = {term or scheme_term(name, None): members for term, members in meaning.schemes.items()}
        self.names = _names(list(self.members), name)
        self.homes = {term: scheme for scheme, members in self.members.items() for term in (scheme, *members)}
        self.stated_ids = dict(self._texts("kinpath:id").select("s", "text").iter_rows())
        self.ids = {term: self.stated_ids.get(term) or term.removeprefix("<").removesuffix(">") for term in self.homes}
        self.about: list[tuple[str, str, str, str]] = []
        self.configured: set[str] = set()

    def read(self) -> SchemeFile:
        concepts, links = self._concepts(), self._links()
        contents = {scheme: self._content(scheme, concepts, links[scheme]) for scheme in self.members}
        terms = {self.names[it]: {self.ids[term]: term for term in members} for it, members in self.members.items()}
        if any(len(terms[self.names[scheme]]) < len(members) for scheme, members in self.members.items()):
            raise _Unreadable("the same kinpath:id on two concepts")
        usual = pl.concat(
            usual_triples(content, scheme, terms[content.id], lambda it: terms[it.scheme][it.target])
            for scheme, content in contents.items()
        )
        parts = leftovers(self.meaning, usual, self.homes, frame_of(self.about, "line", "s", "p", "text"))

        def statements(term: str, usual_term: str, ours: bool) -> str | None:
            text = Statements(None if term == usual_term else term, **parts.get(term, {})).to_json()
            return None if ours and text == "{}" else text

        for scheme, content in contents.items():
            for it in content.concepts:
                term = terms[content.id][it.id]
                kept = statements(term, concept_term(it.id, None, scheme), term in self.stated_ids)
                # Nobody else has seen this concept yet, and making it afresh would sort its labels again.
                object.__setattr__(it, "statements", kept)
            kept = statements(scheme, scheme_term(content.id, None), scheme in self.configured)
            contents[scheme] = replace(content, concepts=tuple(content.concepts), statements=kept)
        unstated: set[Part] = {"terms"} if self.configured else {"terms", "costs", "order", "link_costs"}
        return SchemeFile(tuple(contents.values()), tuple(self._notes(concepts)), frozenset(unstated))

    def _texts(self, *properties: str) -> pl.DataFrame:
        return self.meaning.texts.filter(among(P, properties)).sort("text", descending=True)

    def _concepts(self) -> dict[str, Concept]:
        labels: dict[str, list[Label]] = defaultdict(list)
        notes: dict[str, list[Note]] = defaultdict(list)
        for term, name, text, language in self.meaning.texts.select("s", "p", "text", "language").iter_rows():
            if name in v.LABELS:
                labels[term].append(Label(text, language, v.LABELS[name]))
            elif name in v.NOTES:
                notes[term].append(Note(text, language, v.NOTES[name]))
        notations = dict(self._texts("skos:notation").select("s", "text").iter_rows())
        flags = self._texts("owl:deprecated").filter(among(pl.col("text").str.to_lowercase(), ("true", "1")))
        stated = set(self._texts("owl:deprecated")["s"])
        deprecated = {*flags["s"], *(set(self.meaning.links("dct:isReplacedBy")["s"]) - stated)}
        return {
            term: Concept(
                self.ids[term], tuple(labels[term]), tuple(notes[term]), notations.get(term), term in deprecated
            )
            for term in self.meaning.concepts
        }

    def _links(self) -> dict[str, dict[str, Any]]:
        """Each scheme's links and mappings, as `SchemeContent` names them."""
        ids, homes, concepts, costs = self.ids, self.homes, self.meaning.concepts, self._costs()
        found: dict[str, dict[str, set[Any]]] = {scheme: defaultdict(set) for scheme in self.members}
        kinds = {name: kind for kind, name in v.LINKS.items()}
        for source, name, target in self.meaning.links(*kinds, *v.MAPPINGS).select("s", "p", "o").unique().rows():
            if source not in concepts or target not in concepts:
                continue
            if name in v.MAPPINGS:
                mapping = ConceptMapping(ids[source], self.names[homes[target]], ids[target], v.MAPPINGS[name])
                found[homes[source]]["mappings"].add(mapping)
            elif homes[source] == homes[target]:
                if name == "skos:related" and ids[target] < ids[source]:
                    source, target = target, source
                cost = costs.get((source, kinds[name], ids[target]))
                found[homes[source]][kinds[name]].add((ids[source], ids[target], cost))
        return {
            scheme: {
                kind: tuple(it if kind == "mappings" else Link(*it) for it in sorted(links))
                for kind, links in by_kind.items()
            }
            for scheme, by_kind in found.items()
        }

    def _costs(self) -> dict[tuple[str, str, str], float | None]:
        costs = {}
        for term, text in self._texts("kinpath:cost").select("s", "text").iter_rows():
            try:
                kind, target, cost = json.loads(text)
                costs[term, kind, target] = Link(term, target, cost).cost
            except ValueError, TypeError, RecursionError, BadInput:
                raise _Unreadable(f"the kinpath:cost {text[:100]!r}") from None
        return costs

    def _content(self, scheme: str, concepts: dict[str, Concept], links: dict[str, Any]) -> SchemeContent:
        members = sorted((concepts[term] for term in self.members[scheme]), key=lambda it: it.id)
        facts = with_text(self.meaning.facts.filter(S.eq(scheme))).select("p", "language", "text", "line").rows()
        coded = members and all(it.notation for it in members)
        definition = SchemeDefinition(language=_main_language(members), order="outline" if coded else "label")
        for text in sorted(text for name, _, text, _ in facts if name == "kinpath:settings")[:1]:
            self.configured.add(scheme)
            try:
                given = json.loads(text)
                costs = Costs(**given["costs"])
                definition = SchemeDefinition(language=given["language"].strip(), order=given["order"], costs=costs)
            except ValueError, TypeError, LookupError, AttributeError, RecursionError, BadInput:
                raise _Unreadable(f"the kinpath:settings {text[:100]!r}") from None

        about = dict.fromkeys(v.ABOUT_SCHEME, "")
        for part, names in v.ABOUT_SCHEME.items():
            choices = [
                (names.index(name), language_distance(language, definition.language) if language else -1, text, line)
                for name, language, text, line in facts
                if name in names
            ]
            if choices:
                *_, about[part], line = min(choices)
                self.about.append((line, scheme, names[0], about[part]))
        definition = replace(definition, description=about["description"], credit=about["credit"])
        return SchemeContent(self.names[scheme], about["title"], definition, members, **links)

    def _notes(self, concepts: dict[str, Concept]) -> list[str]:
        notes = []
        if len(self.members) > 1:
            notes.append(f"The file has {len(self.members)} separate schemes: {', '.join(self.names.values())}.")
        used = self.meaning.links("skos:inScheme", "skos:topConceptOf").filter(among(S, self.meaning.concepts))
        if joined := set(used["o"]) - set(self.homes):
            notes.append(
                f"Schemes that share concepts or a hierarchy are read as one. That joined {len(joined):,} to another, "
                f"such as {min(joined)}."
            )
        if retired := sum(concept.deprecated for concept in concepts.values()):
            notes.append(f"{len(concepts) - retired:,} concepts are in use, and {retired:,} more are deprecated.")
        outward = self.meaning.links("skos:broader", "skos:related").select("s", "o").unique()
        if count := outward.filter(S.replace(self.homes) != O.replace(self.homes)).height:
            notes.append(f"Broader or related links that leave their scheme ({count:,}) are kept only for export.")
        implied = self.meaning.links("skos:broaderTransitive").filter(among(S, self.meaning.concepts))
        if unplaced := set(implied["s"]) - set(self.meaning.links("skos:broader")["s"]):
            notes.append(
                f"Some concepts have skos:broaderTransitive but no skos:broader ({len(unplaced):,}, such as "
                f"{min(unplaced)}). That does not say which ancestor is the parent, so they have none."
            )
        if bare := self.meaning.concepts - self.meaning.described:
            notes.append(
                f"The file links to concepts that it does not describe ({len(bare):,}, such as {min(bare)}). "
                "They are imported with no label."
            )
        return notes


def _names(schemes: list[str], name: str) -> dict[str, str]:
    """A lone scheme takes `name`. Each of several adds the end of its URI."""
    if len(schemes) == 1:
        return {schemes[0]: name}
    ends = {it: (re.findall(r"[\w.-]+", it) or ["scheme"])[-1] for it in sorted(schemes)}
    uses = Counter(ends.values())
    whole = {it: "-".join(re.findall(r"\w+", it)[1:]) for it in ends}
    repeats = Counter(whole.values())
    return {
        it: f"{name}-{end if uses[end] == 1 else whole[it] if repeats[whole[it]] == 1 else f'{whole[it]}-{number}'}"
        for number, (it, end) in enumerate(ends.items(), start=1)
    }


def _main_language(concepts: list[Concept]) -> str:
    """English if it labels at least half as many concepts as any other language, otherwise the commonest."""
    uses = Counter(it.language for concept in concepts for it in concept.labels if it.kind == "preferred")
    weight = {tag: count * (1 if language_distance(tag, "en") == 2 else 2.01) for tag, count in uses.items() if tag}
    return max(sorted(weight), key=weight.__getitem__, default="en")
