"""From the text of a GraphQL request to its answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeGuard

from graphql import DocumentNode, ExecutionResult, GraphQLError, OperationType, parse, validate

from kinpath.access import ANONYMOUS
from kinpath.api.executor import MeteredExecutor, OutOfBudget
from kinpath.api.failures import described
from kinpath.api.limits import check_size, estimated_cost
from kinpath.api.schema import schema
from kinpath.errors import OverLimit
from kinpath.settings import Settings, variable
from kinpath.workspace import Workspace

LONGEST_CACHED = 10_000
MOST_ERRORS = 20


class Rejected(Exception):
    """The request cannot be run at all."""

    def __init__(self, code: str, *errors: Exception) -> None:
        self.answer = {"errors": [described(error, code) for error in errors[:MOST_ERRORS]]}


@dataclass(frozen=True)
class Operation:
    """A request that is valid and within the limits."""

    executor: MeteredExecutor
    cost: int
    settings: Settings

    @property
    def writes(self) -> bool:
        return self.executor.operation.operation is OperationType.MUTATION

    def run(self, workspace: Workspace) -> dict[str, Any]:
        self.executor.context_value = workspace
        try:
            result = self.executor.execute_operation()
        except OutOfBudget:
            made = " Any change that it had already made stands." if self.writes else ""
            over = _over("This answer", "max_query_cost", self.settings, f" Ask for less at a time.{made}")
            return {"data": None, "errors": [described(over)]}
        finally:
            # The executor is in reference cycles, and would keep a whole snapshot alive until the next collection.
            self.executor.context_value = None
        assert isinstance(result, ExecutionResult)
        if not result.errors:
            return {"data": result.data}
        errors = [described(error) for error in result.errors[:MOST_ERRORS]]
        for error in errors:
            # Said of every unknown name, so it does not tell which are private.
            if workspace.principal is ANONYMOUS and error["message"].startswith("There is no collection "):
                error["message"] += " A private collection needs a token."
        return {"data": result.data, "errors": errors}


def prepare(query: str, variables: Mapping[str, Any], name: str | None, settings: Settings) -> Operation:
    try:
        executor = MeteredExecutor.build(
            schema()._schema,
            (_cached_document if len(query) <= LONGEST_CACHED else _document)(query, settings),
            raw_variable_values=dict(variables),
            operation_name=name,
            is_awaitable=_never,
            is_async_iterable=_never,
            budget=settings.max_query_cost,
        )
        if isinstance(executor, list):
            raise Rejected("BAD_INPUT", *executor)
        cost = estimated_cost(executor, settings)
        settings.enforce("max_query_cost", cost, f"A query that costs {cost:,}")
    except (OverLimit, GraphQLError) as error:
        raise Rejected("BAD_INPUT", error) from None
    except RecursionError:
        raise Rejected("OVER_LIMIT", _over("This query's nesting", "max_query_depth", settings)) from None
    assert isinstance(executor, MeteredExecutor)
    return Operation(executor, cost, settings)


def _document(query: str, settings: Settings) -> DocumentNode:
    try:
        document = parse(query, max_tokens=settings.max_query_tokens, allow_empty_selection_sets=False)
    except GraphQLError as error:
        if f"more than {settings.max_query_tokens} tokens" in error.message:
            raise _over("This query's length", "max_query_tokens", settings, " Send long lists as variables.") from None
        if "nested too deeply" in error.message:
            raise RecursionError from None
        raise Rejected("GRAPHQL_PARSE_FAILED", error) from None
    check_size(document, settings)
    if errors := validate(schema()._schema, document, max_errors=MOST_ERRORS):
        raise Rejected("GRAPHQL_VALIDATION_FAILED", *errors)
    return document


_cached_document = lru_cache(maxsize=128)(_document)


def _never(value: object) -> TypeGuard[Any]:
    return False


def _over(what: str, limit: str, settings: Settings, remedy: str = "") -> OverLimit:
    return OverLimit(f"{what} is over the limit of {getattr(settings, limit):,} that {variable(limit)} sets.{remedy}")
