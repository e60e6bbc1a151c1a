"""Collections, and looking through them."""

from collections.abc import Sequence

from kinpath.api.declare import COSTLY, HEAVY, ID, JSON, accept, expose, field, or_none, query
from kinpath.dates import Period
from kinpath.paging import Page, check_page_size
from kinpath.queries.browsing import Branch, Facet
from kinpath.queries.concepts import ConceptView
from kinpath.queries.filters import Filter
from kinpath.queries.overview import CollectionOutline, FieldOutline
from kinpath.queries.records import Record
from kinpath.queries.similarity.reasons import FacetValue, FieldValue, Keyword, Term
from kinpath.workspace import Workspace

_TYPE = "The field's type, such as `concepts`, `period`, `number`, `category` or `text`."

accept(
    Filter,
    "Keeps the records that meet every condition given. All but `text` and `ids` need a `field`.",
    field="A field, or any other column that the caller may see.",
    equals=(JSON | None, "This value, or any of a list of values, as typed in a file."),
    min="The least value, inclusive. A period is kept if it overlaps the range.",
    max="The greatest value, inclusive.",
    near="A value to be `within` a distance of.",
    within="How far from `near`: kilometres for a place, years for a period.",
    has="Whether the record has a value.",
    concept=(ID | None, "This concept or any under it."),
    text="Words to find in the field or, with no field, anywhere in the record.",
    ids=(list[ID] | None, "These records, such as the results of an earlier query."),
    negate="Keep the other records instead.",
)
expose(
    CollectionOutline,
    "Records that share their fields.",
    named="Collection",
    id="Its name.",
    description="What it holds.",
    public="Whether it can be read without a token.",
    record_count="How many records the caller may see.",
    fields="What its records are compared on.",
    columns="The columns that the caller may see, in the file's order.",
    id_column="The column that holds each record's id.",
    title_column="The column that holds each record's title.",
    has_steps="Whether it was imported with past pathways. A timeline's episodes can serve without.",
)
expose(
    FieldOutline,
    "Something that records are compared on.",
    named="Field",
    name="Its name.",
    type=_TYPE,
    weight="Its weight when a request gives none.",
    columns="The columns that it is read from.",
    scheme=(ID | None, "The scheme that a `concepts` field draws on."),
)
expose(
    Record,
    "One photograph, person, document or other item.",
    id="Its id within its collection.",
    collection=(ID, "Its collection's id."),
    title="Its title, or else its id.",
    image="The http or https address of its image.",
    link="The http or https address of its own page.",
    cells="An object with the text of each column that has any and that the caller may see.",
)
expose(
    FieldValue,
    "One field of one record: its text as written, and what was read from that.",
    field="The field's name.",
    type=_TYPE,
    text="As written.",
    known="False if it is empty, a placeholder or unreadable, so that it counts as missing.",
    scheme=(ID | None, "The scheme of its concepts."),
    terms="Its concepts, keywords or category.",
    number="For a number.",
    boolean="For a yes or no.",
    period="For a period.",
    latitude="For a place, in degrees.",
    longitude="For a place, in degrees.",
)
expose(
    Term,
    "A keyword, a category or a concept.",
    label="What it is called.",
    concept=(ID | None, "The concept's id. Null for anything else, including a term that matched no concept."),
)
expose(
    Period,
    "When something happened. 49 BC is -49, and there is no year 0.",
    text="As written.",
    start_year="Its first year. Null if it is open at that end.",
    end_year="Its last year. Null if it is open at that end.",
    approximate="Whether it was marked as uncertain, as with `c.` or `?`.",
)
expose(Keyword, "A word that sets a record apart.", text="The word.", weight="How far it does so.")
expose(
    Facet,
    "How records are spread over a field's values.",
    field="The field's name.",
    type=_TYPE,
    values="The commonest values or, for numbers and periods, bands of values in order.",
    missing="How many of the records lack the field.",
)
expose(
    FacetValue,
    "A value, or a band of values.",
    label="What to show.",
    count="How many records filtering on it would leave.",
    value="What to give a filter as `equals`.",
    min="What to give a filter as `min`.",
    max="What to give a filter as `max`.",
)
expose(
    Branch,
    "A concept, with the records under it.",
    scheme=(ID, "Its scheme's id."),
    id="Its id.",
    label="Its label.",
    count="How many records are classified as it or as anything under it, each counted once.",
    has_narrower="Whether anything is listed under it.",
)


@query()
def collections(workspace: Workspace) -> Sequence[CollectionOutline]:
    """Every collection that the caller may see, by id."""
    return workspace.collections()


@query(id="The collection's id.")
def collection(workspace: Workspace, id: ID) -> CollectionOutline | None:
    """One collection. Null if the caller may see none with this id."""
    return or_none(workspace.collection, id)


@field(CollectionOutline, id="The record's id.")
def record(collection: CollectionOutline, workspace: Workspace, id: ID) -> Record | None:
    """One record. Null if the caller may see none with this id."""
    return or_none(workspace.record, collection.id, id)


@field(CollectionOutline, cost=HEAVY, search="Words that a record must all have. Matches in the title come first.")
def records(
    collection: CollectionOutline,
    workspace: Workspace,
    search: str | None = None,
    where: Sequence[Filter] | None = None,
    first: int = 20,
    after: str | None = None,
) -> Page[Record]:
    """Its records, by id. A number at the end of an id is read as a number, so 2 comes before 10."""
    return workspace.records(collection.id, search=search, where=where or (), first=first, after=after)


@field(CollectionOutline, cost=HEAVY, field="A field, or any other column that the caller may see.")
def facet(
    collection: CollectionOutline,
    workspace: Workspace,
    field: str,
    where: Sequence[Filter] | None = None,
    first: int = 20,
) -> Facet:
    """The counts of a field's values."""
    return workspace.facet(collection.id, field, where=where or (), first=first)


@field(
    CollectionOutline,
    cost=HEAVY,
    under="The concept whose children to list. Leave it out for the top concepts.",
    empty="Whether to list concepts that have no records.",
)
def hierarchy(
    collection: CollectionOutline,
    workspace: Workspace,
    field: str,
    under: ID | None = None,
    where: Sequence[Filter] | None = None,
    empty: bool = False,
    language: str | None = None,
    first: int = 100,
    after: str | None = None,
) -> Page[Branch]:
    """One level of a `concepts` field's scheme, with the count of records under each concept."""
    return workspace.hierarchy(
        collection.id, field, under=under, where=where or (), empty=empty, language=language, first=first, after=after
    )


@field(Branch)
def concept(branch: Branch, workspace: Workspace) -> ConceptView:
    """The concept itself."""
    return workspace.concept(branch.scheme, branch.id, follow=False)


@field(Record, cost=COSTLY, types="Only the fields of these types.")
def values(record: Record, types: list[str] | None = None) -> Sequence[FieldValue]:
    """What was read for each field, or only for those of some `types`, such as `category` and `period`."""
    return [value for value in record.values if types is None or value.type in types]


@field(Record, cost=COSTLY)
def value(record: Record, field: str) -> FieldValue:
    """What was read for one field."""
    return record.value(field)


@field(Record, cost=COSTLY)
def period(record: Record, field: str) -> Period | None:
    """A `period` field's years. Null if it is missing."""
    return record.period(field)


@field(Record, cost=COSTLY)
def keywords(record: Record, workspace: Workspace, first: int = 10) -> Sequence[Keyword]:
    """The words of its text fields that most set it apart from the rest of the collection."""
    check_page_size(first, workspace.settings)
    return record.keywords(first)
