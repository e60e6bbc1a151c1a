"""The schemes part-way through a change. Only the concepts that the change comes near are read."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from kinpath.curation import facts
from kinpath.curation.classifications import Classifications
from kinpath.curation.facts import EXISTS, LINKS, Name, Sheet
from kinpath.curation.stored import among
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.schema import CONCEPT, RELATED, SCHEME, Table, key, split_key
from kinpath.queries.snapshot import Snapshot


def route(start: str, end: str, following: Callable[[str], Iterable[str]]) -> list[str]:
    """A shortest route, with both its ends, or an empty list."""
    previous, pending = {start: start}, deque([start])
    while pending and end not in previous:
        for reached in following(here := pending.popleft()):
            if reached not in previous:
                previous[reached] = here
                pending.append(reached)
    steps = [end] if end in previous else []
    while steps and steps[-1] != start:
        steps.append(previous[steps[-1]])
    return steps[::-1]


class Draft:
    """Concepts are named by key. Nothing here checks access or sense."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.classifications = Classifications(snapshot)
        self._was: dict[str, Sheet] = {}
        self._now: dict[str, Sheet] = {}
        self._schemes: dict[str, Sheet] = {}
        self._linked_from: dict[str, set[str]] = {}

    def rows(self, scheme: str) -> Graph:
        """The scheme as it was before the change."""
        return self.snapshot.schemes[scheme].rows if scheme in self.snapshot.schemes else Graph()

    def scheme(self, id: str) -> Sheet:
        if id not in self._schemes:
            self._schemes[id] = facts.scheme_sheet(self.rows(id))
        return self._schemes[id]

    def language(self, scheme: str) -> str:
        return str(self.scheme(scheme).facts.get(("language",), ""))

    def load(self, keys: Iterable[str]) -> None:
        """Read many concepts in one pass."""
        wanted = {it for it in keys if it not in self._now}
        stored: dict[str, Sheet] = {}
        for scheme in {split_key(it)[0] for it in wanted}:
            stored |= facts.concept_sheets(facts.rows_about(self.rows(scheme), wanted))
        for it in wanted:
            self._was[it] = stored.get(it) or Sheet()
            self._now[it] = self._was[it].copy()

    def __getitem__(self, concept: str) -> Sheet:
        if concept not in self._now:
            self.load([concept])
        return self._now[concept]

    def __contains__(self, concept: str) -> bool:
        if concept in self._now:
            return EXISTS in self._now[concept].facts
        scheme, id = split_key(concept)
        return scheme in self.snapshot.schemes and id in self.snapshot.schemes[scheme]

    def was(self, concept: str) -> Sheet:
        self.load([concept])
        return self._was[concept]

    def concepts(self, scheme: str) -> list[str]:
        self.load(self.rows(scheme)[CONCEPT]["key"])
        return sorted(it for it in self._now if it.startswith(key(scheme, "")) and it in self)

    def label(self, concept: str) -> str:
        return facts.concept_of(concept, self[concept]).label(None, self.language(split_key(concept)[0]))

    def link(self, source: str, name: Name, value: Any) -> None:
        """Set or, with None, remove a link as a curator's edit."""
        if name[0] == RELATED.name and name[1] < source:
            source, name = name[1], (name[0], source)
        self[source].edit(name, value)
        self.note_links(source, [name])

    def note_links(self, source: str, names: Iterable[Name]) -> None:
        """Let `links_to` find links that were written straight on a sheet."""
        for name in names:
            self._linked_from.setdefault(name[1], set()).add(source)

    def links_to(self, targets: Iterable[str], *tables: Table) -> list[tuple[str, Name, Any]]:
        """The source, name and value of each link that ends at one of `targets`, from any scheme."""
        ends = set(targets)
        wanted = among("target", ends)
        tables = tables or tuple(LINKS.values())
        sources = {it for _, frame in self.snapshot.graph.only(*tables) for it in frame.filter(wanted)["source"]}
        sources.update(it for end in ends for it in self._linked_from.get(end, ()))
        self.load(sources)
        sorts = [table.name for table in tables]
        return [
            (source, name, value)
            for source in sorted(sources)
            for name, value in self[source].named(*sorts).items()
            if name[1] in ends
        ]

    def route(self, table: Table, start: str, end: str) -> list[str]:
        return route(start, end, lambda concept: self[concept].targets(table))

    def delete(self, concepts: Iterable[str], *, by_curator: bool) -> None:
        """Remove concepts and every link to them. What they classified keeps them as unmatched terms."""
        gone = set(concepts)
        self.load(gone)
        self.classifications.unmatch({it: self.label(it) for it in gone})
        for source, name, _ in self.links_to(gone):
            (self[source].edit if by_curator else self[source].put)(name, None)
        for scheme in {split_key(it)[0] for it in gone}:
            for name, id in self.scheme(scheme).named("term").items():
                if key(scheme, id) in gone:
                    self.scheme(scheme).edit(name, None)
        for concept in gone:
            scheme, id = split_key(concept)
            if by_curator and EXISTS in (imported := self[concept].as_imported()):
                self.scheme(scheme).bases["deleted", id] = facts.Base(facts.digest(imported))
            self._now[concept] = Sheet()

    def changed(self, scheme: str) -> dict[str, Sheet]:
        prefix = key(scheme, "")
        return {it: sheet for it, sheet in self._now.items() if it.startswith(prefix) and sheet != self._was[it]}

    def changes(self) -> ChangeSet:
        before, after = Graph(), Graph()
        for scheme in sorted({split_key(it)[0] for it in self._now} | set(self._schemes)):
            rows, sheet = self.rows(scheme), self.scheme(scheme)
            was = facts.scheme_sheet(rows)
            held = self.snapshot.schemes.get(scheme)
            if held is not None and held.derived.any() and not facts.DEFINED.keys() & sheet.bases.keys():
                sheet.bases.clear()
            if sheet != was:
                before, after = before + rows.only(SCHEME), after + facts.scheme_row(scheme, sheet)
            changed = self.changed(scheme)
            if sheet.facts.get(("language",)) != was.facts.get(("language",)):
                changed |= {it: self[it] for it in self.concepts(scheme)}
            if changed:
                before += facts.rows_about(rows, changed)
                after += facts.concept_rows(scheme, self.language(scheme), changed)
        own, following = ChangeSet.between(before, after), self.classifications.changes()
        return own + following
