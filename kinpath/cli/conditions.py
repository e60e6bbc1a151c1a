"""Reading the `NAME=VALUE` options and the conditions that several commands take."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from kinpath.errors import BadInput, unknown
from kinpath.words import NO, YES
lazy from kinpath.queries.filters import Filter
lazy from kinpath.taxonomies.model import DEFAULT_COSTS, Costs

Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CONDITION",
        help="Keep only FIELD=VALUE, FIELD!=VALUE, FIELD>=LEAST, FIELD<=MOST, FIELD~WORDS, FIELD^CONCEPT (it or any "
        "under it) or FIELD? (has a value). Repeat for more.",
    ),
]
Weights = Annotated[
    list[str] | None, typer.Option("--weight", "-w", metavar="FIELD=W", help="Weigh these fields, and no others.")
]
CostOptions = Annotated[
    list[str] | None,
    typer.Option("--cost", metavar="NAME=VALUE", help="Override a traversal cost, such as related=0.4 or density=yes."),
]

_CONDITION = re.compile(r"(.*?)\s*(!=|>=|<=|=|~|\^|\?$)\s*(.*)", re.DOTALL)
_ARGUMENT = {"=": "equals", "!=": "equals", ">=": "min", "<=": "max", "~": "text", "^": "concept"}


def pairs(given: Sequence[str] | None, option: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for text in given or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise BadInput(f"{option} takes NAME=VALUE, not {text!r}.")
        if values.setdefault(name := name.strip(), value) != value:
            raise BadInput(f"{option} is given two values for {name!r}. Name each only once.")
    return values


def number(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadInput(f"{what} must be a number, not {text!r}.") from None


def weights_from(given: Sequence[str] | None) -> dict[str, float] | None:
    return {name: number(text, f"The weight of {name!r}") for name, text in pairs(given, "--weight").items()} or None


def costs_from(given: Sequence[str] | None) -> Costs | None:
    defaults = DEFAULT_COSTS.given()
    costs: dict[str, Any] = {}
    for name, text in pairs(given, "--cost").items():
        if name not in defaults:
            raise BadInput(unknown("cost", name, defaults))
        if isinstance(defaults[name], bool) and text.lower() not in (*YES, *NO):
            raise BadInput(f"{name} must be yes or no, not {text!r}.")
        costs[name] = text.lower() in YES if isinstance(defaults[name], bool) else number(text, name)
    return Costs(**costs) if costs else None


def filters_from(given: Sequence[str] | None) -> list[Filter]:
    filters = []
    for text in given or ():
        if not (found := _CONDITION.fullmatch(text)):
            raise BadInput(f"--where takes a condition such as artist=Turner or width>=500, not {text!r}.")
        field, operator, value = found.groups()
        condition: dict[str, Any] = {"has": True} if operator == "?" else {_ARGUMENT[operator]: value}
        filters.append(Filter(field or None, negate=operator == "!=", **condition))
    return filters
