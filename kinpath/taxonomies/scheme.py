"""One scheme at one revision, indexed for reading. A concept's position is the index of its id in `Scheme.ids`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from kinpath.errors import NotFound
from kinpath.graph.changes import Graph
from kinpath.graph.schema import BROADER, CONCEPT, MAPS_TO, RELATED, REPLACED_BY, SCHEME, Table, split_key
from kinpath.kernels import Floats, Ints, Mask
from kinpath.taxonomies.adjacency import Adjacency, ints
from kinpath.taxonomies.model import (
    STAND_IN,
    Concept,
    ConceptMapping,
    Link,
    MappingKind,
    SchemeContent,
    SchemeDefinition,
)
from kinpath.taxonomies.naming import Hit, Names, Resolution
from kinpath.taxonomies.ordering import sort_key
from kinpath.words import folded

_SEEN_FROM_TARGET: dict[MappingKind, MappingKind] = {"broad": "narrow", "narrow": "broad"}


class Scheme:
    """An immutable view of one scheme's rows. It knows no other scheme, so it cannot go stale when another changes.

    It is rebuilt after every edit, so each index waits until it is first needed.
    """

    def __init__(self, rows: Graph) -> None:
        self.rows = rows
        self._node = rows[SCHEME].row(0, named=True)
        self._concepts = rows[CONCEPT].sort("id")
        self.id: str = self._node["key"]
        self.title: str = self._node["title"] or ""
        self.definition = SchemeDefinition.from_json(self._node["definition"])
        self.ids: pl.Series = self._concepts["id"]
        self.labels: pl.Series = self._concepts["label"].fill_null(self.ids)
        """What each concept is called in the scheme's own language."""
        self.deprecated: Mask = self._concepts["deprecated"].fill_null(False).to_numpy()
        self.derived: Mask = self._concepts["derived"].fill_null(False).to_numpy()

    def __len__(self) -> int:
        return len(self.deprecated)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, id: str) -> bool:
        return id in self._positions

    def position(self, id: str) -> int:
        if id not in self._positions:
            hits = self.search(id[:200], first=1)
            hint = f"Did you mean {hits[0].id!r} ({hits[0].label})?" if hits else "Search the scheme to find its id."
            raise NotFound(f"The scheme {self.id!r} has no concept {id!r}. {hint}")
        return self._positions[id]

    def positions(self, ids: pl.Series) -> Ints:
        """The position of each of `ids`, or -1."""
        return _lookup(ids, self.ids)

    def concept(self, position: int) -> Concept:
        return Concept.from_row(self._concepts.row(int(position), named=True))

    def label(self, position: int, language: str | None = None) -> str:
        if language is None or language == self.definition.language:
            return str(self.labels[int(position)])
        return self.concept(position).label(language, self.definition.language)

    def content(self, schemes: Mapping[str, Scheme] | None = None) -> SchemeContent:
        """The scheme as plain values. Given the `schemes` that a reader may see, it keeps only mappings into those."""
        return SchemeContent(
            self.id,
            self.title,
            self.definition,
            tuple(map(Concept.from_row, self._concepts.iter_rows(named=True))),
            self._links(BROADER),
            self._links(RELATED),
            self.mappings if schemes is None else tuple(self.visible_mappings(schemes)),
            self._links(REPLACED_BY),
            self._node["statements"],
            self._node["imported"],
        )

    def without(self, hidden: Mask) -> Scheme:
        """The scheme as it would be if the `hidden` concepts, and every mention of them, had never existed."""
        if not hidden.any():
            return self
        gone = self._concepts.filter(hidden)
        ids = set(gone["id"])
        terms = {term: id for term, id in self.definition.terms.items() if id not in ids}
        definition = replace(self.definition, terms=terms).to_json()
        frames: dict[Table, pl.DataFrame] = {
            table: frame.filter(~pl.any_horizontal(pl.col(table.identity[:2]).is_in(gone["key"].implode())))
            for table, frame in self.rows
        }
        frames[SCHEME] = self.rows[SCHEME].with_columns(definition=pl.lit(definition), imported=pl.lit(None, pl.String))
        return Scheme(Graph(frames))

    def without_stand_ins(self) -> Scheme:
        return self.without(self.derived & self.ids.str.ends_with(STAND_IN).to_numpy())

    # The hierarchy

    @cached_property
    def parent_links(self) -> Adjacency:
        return self._adjacency(self.rows[BROADER])

    @cached_property
    def child_links(self) -> Adjacency:
        return self.parent_links.inverse()

    @cached_property
    def related_links(self) -> Adjacency:
        related = self.rows[RELATED]
        return self._adjacency(pl.concat([related, related.with_columns(source="target", target="source")]))

    @cached_property
    def roots(self) -> Ints:
        """The concepts with no parent, deprecated ones included, by id."""
        return ints(np.flatnonzero(self.parent_links.counts == 0))

    @cached_property
    def tops(self) -> Ints:
        """Where browsing starts: the concepts in use that have no ancestor in use, in the scheme's order."""
        links = self.parent_links
        covered = self.descendants(links.sources[~self.deprecated[links.members]])
        return self.ordered(np.flatnonzero(~covered & ~self.deprecated))

    @cached_property
    def depths(self) -> Ints:
        """1 more than the least depth of a concept's parents; 1 if it has none, or hangs only from a cycle."""
        return ints(np.maximum(self.child_links.hops(self.roots) + 1, 1))

    def ordered(self, positions: ArrayLike, language: str | None = None) -> Ints:
        """`positions` in the scheme's order, with ties by id."""
        members = np.sort(ints(positions))
        if len(members) < 2:
            return members
        order = self.definition.order
        labels = [self.label(it, language) for it in members] if language else self.labels.gather(members).to_list()
        codes = self._concepts["notation"].gather(members).fill_null(self.ids.gather(members)).to_list()
        keys = [sort_key(order, label, code) for label, code in zip(labels, codes, strict=True)]
        return members[sorted(range(len(keys)), key=keys.__getitem__)]

    def parents(self, position: int, language: str | None = None) -> Ints:
        return self.ordered(self.parent_links[position], language)

    def children(self, position: int, language: str | None = None) -> Ints:
        return self.ordered(self.child_links[position], language)

    def related(self, position: int, language: str | None = None) -> Ints:
        return self.ordered(self.related_links[position], language)

    def ancestors(self, positions: ArrayLike) -> Mask:
        """`positions` and everything above them."""
        return self.parent_links.hops(positions) >= 0

    def descendants(self, positions: ArrayLike) -> Mask:
        """`positions` and everything below them."""
        return self.child_links.hops(positions) >= 0

    def breadcrumbs(self, position: int, *, first: int = 50) -> list[tuple[int, ...]]:
        """The `first` routes from a top concept down to this one. A route stops short of going round a cycle."""
        routes: list[tuple[int, ...]] = []
        pending: list[tuple[int, ...]] = [(int(position),)]
        while pending and len(routes) < first:
            route = pending.pop()
            above = [parent for parent in self.parents(route[0]).tolist() if parent not in route]
            pending += [(parent, *route) for parent in reversed(above)]
            if not above:
                routes.append(route)
        return routes

    def totals(self, offsets: Ints, members: Ints, counts: Ints) -> Ints:
        """How many records are at or under each concept, each counted once however many routes lead to it.

        `counts[i]` records have the concepts `members[offsets[i]:offsets[i + 1]]`, of which any -1 is skipped.
        """
        return self.parent_links.totals(offsets, members, counts)

    @cached_property
    def branch_sizes(self) -> Floats:
        """The number of concepts at or under each concept."""
        each = np.arange(len(self) + 1, dtype=np.int32)
        return self.totals(each, each[:-1], np.ones(len(self), np.int32)).astype(np.float64)

    # Replacements and mappings

    def replacements(self, position: int) -> Ints:
        """The concepts that directly replace this one."""
        return self.ordered(self._replacement_links[position])

    def current(self, position: int) -> tuple[int, ...]:
        """Where following replacements ends: the concept itself if it has none, and several after a split."""
        links, start = self._replacement_links, int(position)
        seen, pending, ends = {start}, [start], []
        while pending:
            following = links[concept := pending.pop()].tolist()
            if not following:
                ends.append(concept)
            pending += set(following) - seen
            seen.update(following)
        return tuple(sorted(ends)) or (start,)

    @cached_property
    def mappings(self) -> tuple[ConceptMapping, ...]:
        """Every mapping stored as going out of this scheme, whoever may see its target."""
        rows = self.rows[MAPS_TO].iter_rows()
        return tuple(sorted(ConceptMapping(split_key(it[0])[1], *split_key(it[1]), it[2]) for it in rows))

    def visible_mappings(self, schemes: Mapping[str, Scheme]) -> Iterable[ConceptMapping]:
        """The mappings that go out to a concept of one of `schemes`."""
        return (it for it in self.mappings if it.scheme in schemes and it.target in schemes[it.scheme])

    def mappings_out(self, position: int, schemes: Mapping[str, Scheme]) -> list[ConceptMapping]:
        """This concept's mappings to the concepts of `schemes`."""
        outward = self._mappings_by_end.get((True, self.id, self.ids[int(position)]), [])
        return [it for it in outward if it.scheme in schemes and it.target in schemes[it.scheme]]

    def mappings_in(self, position: int, schemes: Mapping[str, Scheme]) -> list[ConceptMapping]:
        """The mappings to this concept from the concepts of `schemes`, turned round to read from this end."""
        id = self.ids[int(position)]
        return sorted(
            ConceptMapping(id, other.id, it.source, _SEEN_FROM_TARGET.get(it.kind, it.kind))
            for other in schemes.values()
            for it in other._mappings_by_end.get((False, self.id, id), [])
        )

    # Finding concepts

    def resolve(self, term: str) -> Resolution:
        """The concept that `term` names, after following replacements. An ambiguous term is never guessed.

        The first of these to fit decides: an exact id; then, whatever the case or language, a term that a curator
        mapped, an id, a notation, a preferred label, any other label. A concept in use wins over a deprecated one.
        """
        named = [self._positions[term]] if term in self._positions else self.names.named(term)
        if REPLACED_BY in self.rows:
            named = [end for position in named for end in self.current(position)]
        found = {position for position in named if not self.deprecated[position]} or set(named)
        ids = tuple(self._id_list[position] for position in sorted(found))
        return Resolution(ids[0]) if len(ids) == 1 else Resolution(None, ids)

    def search(self, text: str, *, language: str | None = None, first: int = 20, deprecated: bool = False) -> list[Hit]:
        """Concepts by the beginning of a label or notation in any language, ignoring case and accents.

        Whole matches come first, then those that begin with `text`, then those with a word that begins with each of
        its words. Ties go to `language`, to preferred labels and to shorter ones.
        """
        skipped = None if deprecated else self.deprecated
        found = self.names.index.search(text, language or self.definition.language, skipped)
        return [
            Hit(position, self.ids[position], self.label(position, language), matched, kind, tag)
            for position, matched, kind, tag in islice(found, max(first, 0))
        ]

    def matching(self, word: str) -> Mask:
        """The concepts with a word in any label that starts with `word`, ignoring case and accents."""
        matching = np.zeros(len(self), np.bool_)
        matching[self.names.index.with_word(folded(word))] = True
        return matching

    @cached_property
    def _id_list(self) -> list[str]:
        return self.ids.to_list()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self._id_list)}

    @cached_property
    def names(self) -> Names:
        terms = {term: self._positions[id] for term, id in self.definition.terms.items() if id in self}
        return Names(self._concepts, terms)

    @cached_property
    def _replacement_links(self) -> Adjacency:
        return self._adjacency(BROADER.frame(self.rows[REPLACED_BY]))

    @cached_property
    def _mappings_by_end(self) -> dict[tuple[bool, str, str], list[ConceptMapping]]:
        """By whether the end is the source, and that end's scheme and id."""
        index: dict[tuple[bool, str, str], list[ConceptMapping]] = {}
        for mapping in self.mappings:
            for end in (True, self.id, mapping.source), (False, mapping.scheme, mapping.target):
                index.setdefault(end, []).append(mapping)
        return index

    def _adjacency(self, links: pl.DataFrame) -> Adjacency:
        sources, targets = _lookup(pl.concat([links["source"], links["target"]]), self._concepts["key"]).reshape(2, -1)
        kept = (sources >= 0) & (targets >= 0) & (sources != targets)
        return Adjacency.of(len(self), sources[kept], targets[kept], links["cost"].to_numpy()[kept])

    def _links(self, table: Table) -> tuple[Link, ...]:
        rows = self.rows[table].sort("source", "target").iter_rows()
        return tuple(Link(split_key(source)[1], split_key(target)[1], *cost) for source, target, *cost in rows)


def _lookup(wanted: pl.Series, known: pl.Series) -> Ints:
    if wanted.is_empty() or known.is_empty():
        return np.full(len(wanted), -1, np.int32)
    positions = pl.int_range(len(known), dtype=pl.Int32, eager=True)
    return ints(wanted.cast(pl.String).replace_strict(known, positions, default=-1, return_dtype=pl.Int32).to_numpy())
