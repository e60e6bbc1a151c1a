"""Keywords, search and navigation by topic, and what joins them to schemes and to similarity."""

from collections.abc import Mapping, Sequence

from kinpath.access import Role
from kinpath.curation.documents_classifying import plan_classification
from kinpath.curation.outcome import Change
from kinpath.errors import BadInput
from kinpath.paging import Page, check_page_size
from kinpath.queries.filters import Filter, passing
from kinpath.queries.similarity.options import Options, choice
from kinpath.queries.similarity.profiles import over_profile
from kinpath.queries.similarity.reasons import Keyword
from kinpath.queries.topics import navigation, schemes
from kinpath.queries.topics.index import keywords_of, text_columns
from kinpath.queries.topics.matrix import KeywordRanking
from kinpath.queries.topics.results import DocumentHit, DocumentOrder, Topic, TopicPage
from kinpath.queries.topics.schemes import SuggestedConcept
from kinpath.queries.topics.trail import SeeAlso, see_also
from kinpath.workspace.door import Door


class TopicCalls(Door):
    def topics(
        self,
        collection: str,
        *,
        search: str | None = None,
        selected: Sequence[str] = (),
        where: Sequence[Filter] = (),
        licences: Sequence[str] = (),
        formats: Sequence[str] = (),
        order: DocumentOrder | str | None = None,
        ranking: KeywordRanking | str | None = None,
        feedback: bool = True,
        first: int = 20,
        after: str | None = None,
    ) -> TopicPage:
        """The records with any word of `search` and every `selected` keyword, and the topics to go on by.

        Without `feedback` the ranking is plain BM25. `ranking` says how the records' keywords are chosen.
        """
        check_page_size(first, self.settings)
        asked = navigation.Search(
            text=search or "",
            selected=_listed(selected),
            where=where,
            licences=_listed(licences),
            formats=_listed(formats),
            order=_order(order),
            ranking=_ranking(ranking),
            feedback=feedback,
        )
        return navigation.navigate(self._collection(collection), asked, first=first, after=after)

    def has_topics(self, collection: str) -> bool:
        """Whether the collection has a text or document field."""
        return bool(text_columns(self._collection(collection)))

    def keywords(
        self, collection: str, id: str, *, ranking: KeywordRanking | str | None = None, first: int = 10
    ) -> tuple[Keyword, ...]:
        """A record's keywords, best first."""
        check_page_size(first, self.settings)
        records = self._collection(collection)
        return keywords_of(records, records.row(str(id)), _ranking(ranking))[:first]

    def resources(
        self,
        collection: str,
        *,
        about: str | None = None,
        scheme: str | None = None,
        concept: str | None = None,
        where: Sequence[Filter] = (),
        order: DocumentOrder | str | None = None,
        first: int = 10,
        after: str | None = None,
    ) -> Page[DocumentHit]:
        """The records of `collection` for a concept, or `about` any text, such as an episode's or an action's label."""
        check_page_size(first, self.settings)
        snapshot = self._seen()
        records = snapshot.collection(collection)
        if about is not None and scheme is None and concept is None:
            relevance, stems = navigation.resources(records, [about])
        elif about is None and scheme is not None and concept is not None:
            labels = schemes.labels_of(snapshot.scheme(scheme), snapshot.scheme(scheme).position(concept))
            relevance, stems = navigation.resources(records, labels, schemes.classified_under(records, scheme, concept))
        else:
            raise BadInput("Give either `about`, some text, or both `scheme` and `concept`.")
        found = (relevance > 0) & passing(records, where)
        return navigation.hits(records, relevance, found, stems, order=_order(order), first=first, after=after)

    def suggest_concepts(
        self, collection: str, id: str, scheme: str, *, first: int = 10
    ) -> tuple[SuggestedConcept, ...]:
        """Concepts of `scheme` for a record, from their labels and from similar classified records."""
        check_page_size(first, self.settings)
        return schemes.suggest_concepts(self._seen(), collection, str(id), scheme, first)

    def accept_concepts(
        self,
        collection: str,
        id: str,
        scheme: str,
        concepts: Sequence[str],
        *,
        expected_revision: int | None = None,
        preview: bool = False,
        comment: str = "",
    ) -> Change:
        """Classify a record under these concepts too. A collection with no field for the scheme gains one."""
        self.principal.require(Role.EDITOR, "classify a record")
        fields = self._collection(collection).definition.concept_fields.values()
        role = Role.EDITOR if any(field.scheme == scheme for field in fields) else Role.CURATOR
        self.principal.require(role, "classify a record under this scheme", collection=collection)
        for concept in _listed(concepts):
            self._seen().scheme(scheme).position(concept)
        if not concepts:
            raise BadInput("Give at least one concept to accept.")
        return self._write(
            lambda snapshot: plan_classification(snapshot, collection, str(id), scheme, _listed(concepts)),
            expected_revision=expected_revision,
            preview=preview,
            comment=comment,
        )

    def missing_keywords(self, collection: str, scheme: str, *, first: int = 20) -> tuple[Topic, ...]:
        """Frequent keywords of the collection that `scheme` has no label for."""
        check_page_size(first, self.settings)
        snapshot = self._seen()
        return schemes.missing_keywords(snapshot.collection(collection), snapshot.scheme(scheme), first)

    def see_also(
        self,
        collection: str,
        trail: Sequence[str],
        *,
        decay: float = 0.6,
        profile: str | None = None,
        weights: Mapping[str, float] | None = None,
        where: Sequence[Filter] = (),
        first: int = 10,
    ) -> tuple[SeeAlso, ...]:
        """What to view next, after the records in `trail`, the latest last. It works in any collection."""
        check_page_size(first, self.settings)
        snapshot = self._seen()
        records = snapshot.collection(collection)
        options = over_profile(Options(weights=weights), snapshot.graph, records, profile)
        return see_also(records, trail, options, decay=decay, where=where, first=first)


def _listed(given: Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _order(order: str | None) -> DocumentOrder:
    return choice(DocumentOrder, order, "order") or DocumentOrder.RELEVANCE


def _ranking(ranking: str | None) -> KeywordRanking:
    return choice(KeywordRanking, ranking, "keyword ranking") or KeywordRanking.LEARNED
