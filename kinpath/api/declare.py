'''How a subject module adds to the schema, in the workspace's own types and with no wrapper classes.

    expose(Keyword, "A word that sets a record apart.", text="The word.", weight="How far it does.")

    @field(Record)
    def keywords(record: Record, first: int = 10) -> Sequence[Keyword]:
        """This docstring is the field's description."""
        return record.keywords(first)

    @query(cost=HEAVY, to="The record's id.")
    def similar(workspace: Workspace, collection: ID, to: ID, first: int = 20) -> Page[Match]: ...

Any module may add a `field` to any exposed class. A parameter named `workspace` gets the workspace as the caller may
see it, and one named `given` gets the names of the arguments that the caller really passed. Every other parameter is an
argument, described by a keyword of the decorator or by `COMMON_ARGUMENTS`. Names become camelCase; `from_` is `from`.

A sequence is a list, `Page[X]` is an `XConnection`, a mapping is `JSON` and a `Literal` is a string. An error's
`extensions` dict, if it has one, is sent along with its code.
'''

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from operator import attrgetter
from typing import Annotated, Any

from kinpath.errors import BadInput, NotFound

ID = Annotated[str, "ID"]
JSON = Annotated[Any, "JSON"]

COSTLY = 20
"""The cost of a field that does real work for one item, such as a search of a scheme. A plain field costs 1."""
HEAVY = 2_000
"""The cost of a field that reads a whole collection or scheme."""
SLOW = 40_000
"""The cost of a field that may run for seconds. A request that costs this much waits apart from the quick ones."""

COMMON_ARGUMENTS = {
    "after": "The `endCursor` of the previous page.",
    "collection": "The collection's id.",
    "comment": "Why, for the history.",
    "concept": "The concept's id.",
    "costs": "What the steps of a walk cost, in place of the scheme's own costs.",
    "expected_revision": "Refuse with `CONFLICT` unless the workspace is still at this revision.",
    "field": "The field's name.",
    "first": "The most to return.",
    "language": "A language tag for labels, such as `cy`. The scheme's own language is the fallback.",
    "preview": "Say what would change, and store nothing.",
    "scheme": "The scheme's id.",
    "where": "Keep only the records that pass every one of these filters.",
}

Described = str | tuple[object, str]
"""A description, or a type to use in place of the annotated one and a description."""


@dataclass(frozen=True)
class Shape:
    name: str
    description: str
    members: Mapping[str, Described]
    cursor_id: Callable[[Any], object] = attrgetter("id")


@dataclass(frozen=True)
class Resolver:
    function: Callable[..., object]
    name: str
    cost: int
    arguments: Mapping[str, str]


class Query:
    """Everything that can be read. One request sees one revision from start to end."""


class Mutation:
    """Everything that can be changed. Each change is made whole or not at all, and needs a token."""


OUTPUTS: dict[type, Shape] = {}
INPUTS: dict[type, Shape] = {}
ENUMS: dict[type[Enum], Shape] = {}
RESOLVERS: defaultdict[type, list[Resolver]] = defaultdict(list)


def expose(
    kind: type,
    description: str,
    /,
    *,
    named: str = "",
    cursor_id: Callable[[Any], object] = attrgetter("id"),
    **attributes: Described,
) -> None:
    """Show `kind` as an object type with these attributes or properties, and no others. `id` is an `ID`.

    `cursor_id` gives what a `Page` of them would have as its `last_id`.
    """
    OUTPUTS[kind] = Shape(named or kind.__name__, description, attributes, cursor_id)


def accept(kind: type, description: str, /, *, named: str = "", **attributes: Described) -> None:
    """Take the dataclass `kind` as an input type with these of its fields. Resolvers get instances of `kind`."""
    INPUTS[kind] = Shape(named or kind.__name__, description, attributes)


def expose_enum(kind: type[Enum], description: str, /, *, named: str = "", **members: str) -> None:
    ENUMS[kind] = Shape(named or kind.__name__, description, members)


def field[Given: Callable[..., object]](
    parent: type, /, *, named: str = "", cost: int = 1, **arguments: str
) -> Callable[[Given], Given]:
    """Add a field to the type that shows `parent`. The function's first parameter gets the instance."""

    def add(function: Given) -> Given:
        RESOLVERS[parent].append(Resolver(function, named or function.__name__, cost, arguments))
        return function

    return add


def query[Given: Callable[..., object]](
    *, named: str = "", cost: int = 1, **arguments: str
) -> Callable[[Given], Given]:
    return field(Query, named=named, cost=cost, **arguments)


def mutation[Given: Callable[..., object]](
    *, named: str = "", cost: int = HEAVY, **arguments: str
) -> Callable[[Given], Given]:
    return field(Mutation, named=named, cost=cost, **arguments)


def or_none[**Arguments, Found](
    find: Callable[Arguments, Found], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Found | None:
    """What `find` finds, for a field that is null when there is no such thing."""
    try:
        return find(*args, **kwargs)
    except NotFound:
        return None


def json_object(value: object, argument: str) -> dict[str, Any] | None:
    """A `JSON` argument that must be an object, if it is given at all."""
    if value is None or isinstance(value, dict):
        return value
    raise BadInput(f"`{argument}` must be a JSON object of names and values, not {str(value)[:80]!r}.")


expose(Query, Query.__doc__ or "")
expose(Mutation, Mutation.__doc__ or "")
