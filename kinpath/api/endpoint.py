"""`/graphql`, as the GraphQL over HTTP specification describes it."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import pydantic
from pydantic_core import from_json, to_json
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kinpath.access import ANONYMOUS, Principal, Role
from kinpath.api.dashboard import has_dashboard
from kinpath.api.declare import SLOW
from kinpath.api.failures import Refusal
from kinpath.api.operations import Operation, Rejected, prepare
from kinpath.api.service import Service

JSON = "application/json"
GRAPHQL_RESPONSE = "application/graphql-response+json"


class _Parameters(pydantic.BaseModel, strict=True):
    query: str
    variables: dict[str, Any] | None = None
    operation_name: str | None = pydantic.Field(None, alias="operationName")
    extensions: dict[str, Any] | None = None


async def answer_graphql(service: Service, request: Request) -> Response:
    body = None
    if request.method == "POST":
        # A page on another site cannot send this type without the browser asking first.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != JSON:
            raise Refusal(415, "BAD_REQUEST", f"Send the request with `Content-Type: {JSON}`.")
        body = await service.whole_body(request)
    elif not request.query_params and "text/html" in request.headers.get("accept", "") and has_dashboard():
        return RedirectResponse("/api-explorer")  # a person has opened the address that the server printed
    outcome = await service.quick.run(partial(_begin, service, request, body))
    return outcome if isinstance(outcome, Response) else await service.slow.run(outcome)


def _begin(service: Service, request: Request, body: bytes | None) -> Response | Callable[[], Response]:
    """The response or, if it may take long, the work that gives it."""
    service.writes_first.give_way()
    caller = service.caller(request)
    asked = _parameters(request, body)
    try:
        operation = prepare(asked.query, asked.variables or {}, asked.operation_name, service.settings)
    except Rejected as rejected:
        media_type = _media_type(request)
        return _response(rejected.answer, 200 if media_type == JSON else 400, media_type)
    if operation.writes and body is None:
        raise Refusal(405, "BAD_REQUEST", "Send a mutation with POST.", allow="POST")
    if operation.writes or operation.cost >= SLOW:
        # The token is checked again, since it may be revoked while the request waits.
        return lambda: _finish(service, request, service.caller(request), operation)
    return _finish(service, request, caller, operation)


def _finish(service: Service, request: Request, caller: Principal, operation: Operation) -> Response:
    with service.writes_first.taken() if operation.writes and caller.role.includes(Role.EDITOR) else nullcontext():
        answer = operation.run(service.workspace.acting_as(caller))
    response = _response(answer, 200, _media_type(request))
    if request.method == "POST" or caller is not ANONYMOUS or "errors" in answer:
        return response
    # The tag comes from the answer and not the revision, so it says nothing about changes to private collections.
    tag = f'"{hashlib.sha256(response.body).hexdigest()[:32]}"'
    headers = {"etag": tag, "cache-control": "public, no-cache", "vary": "Accept, Authorization"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    response.headers.update(headers)
    return response


def _parameters(request: Request, body: bytes | None) -> _Parameters:
    try:
        if body is not None:
            return _Parameters.model_validate(from_json(body, allow_inf_nan=False))
        given: dict[str, Any] = dict(request.query_params)
        objects = {name: given[name] or "null" for name in ("variables", "extensions") if name in given}
        return _Parameters.model_validate(
            given | {name: from_json(text, allow_inf_nan=False) for name, text in objects.items()}
        )
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        reason = f"`{problem['loc'][0]}`: {problem['msg'].lower()}" if problem["loc"] else "it is not a JSON object"
    except ValueError as error:
        reason = f"it is not JSON in UTF-8 ({error})"
    raise Refusal(400, "BAD_REQUEST", f'This is not a GraphQL request: {reason}. Send {{"query": "{{ revision }}"}}.')


def _media_type(request: Request) -> str:
    return GRAPHQL_RESPONSE if GRAPHQL_RESPONSE in request.headers.get("accept", "") else JSON


def _response(answer: object, status: int, media_type: str) -> Response:
    return Response(to_json(answer, inf_nan_mode="null"), status, media_type=f"{media_type}; charset=utf-8")
