"""Looking through collections."""

from collections.abc import Sequence

from kinpath.paging import Page, check_page_size
from kinpath.queries import browsing
from kinpath.queries.browsing import Branch, Facet
from kinpath.queries.filters import Filter
from kinpath.queries.overview import CollectionOutline, outline
from kinpath.queries.records import Record, record_at
from kinpath.workspace.door import Door


class BrowsingCalls(Door):
    def collections(self) -> tuple[CollectionOutline, ...]:
        return tuple(map(outline, self._seen().collections.values()))

    def collection(self, id: str) -> CollectionOutline:
        return outline(self._collection(id))

    def record(self, collection: str, id: str) -> Record:
        records = self._collection(collection)
        return record_at(records, records.row(str(id)))

    def records(
        self,
        collection: str,
        *,
        search: str | None = None,
        where: Sequence[Filter] = (),
        first: int = 20,
        after: str | None = None,
    ) -> Page[Record]:
        """Records by id, 2 before 10. With `search`, those that have all its words, matches in the title first."""
        check_page_size(first, self.settings)
        return browsing.list_records(self._collection(collection), where=where, search=search, first=first, after=after)

    def facet(self, collection: str, field: str, *, where: Sequence[Filter] = (), first: int = 20) -> Facet:
        """A field's commonest values with their counts; for numbers and periods, bands of values in order."""
        check_page_size(first, self.settings)
        return browsing.facet(self._collection(collection), field, where=where, first=first)

    def hierarchy(
        self,
        collection: str,
        field: str,
        *,
        under: str | None = None,
        where: Sequence[Filter] = (),
        empty: bool = False,
        language: str | None = None,
        first: int = 100,
        after: str | None = None,
    ) -> Page[Branch]:
        """The top concepts of a field, or those directly `under` one, with the count of records under each.

        Concepts with no records are left out unless `empty` is true.
        """
        check_page_size(first, self.settings)
        records = self._collection(collection)
        return browsing.branches(
            records, field, under=under, where=where, empty=empty, language=language, first=first, after=after
        )
