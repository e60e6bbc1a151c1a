"""The web application: its routes, and what wraps them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from kinpath.api.dashboard import answer_page
from kinpath.api.downloads import answer_matches, answer_scheme
from kinpath.api.endpoint import answer_graphql
from kinpath.api.failures import Refusal
from kinpath.api.guard import Guard, checked_origin, error_response
from kinpath.api.reconciliation import Reconciliation
from kinpath.api.schema import schema
from kinpath.api.service import Service
from kinpath.api.uploads import answer_upload
from kinpath.errors import KinpathError, StoreError
from kinpath.workspace import Workspace

_CLIENTS_HEADERS = (
    *("Apollo-Require-Preflight", "Apollographql-Client-Name", "Apollographql-Client-Version", "X-Requested-With"),
    *("Traceparent", "Tracestate", "Baggage", "Sentry-Trace"),
)
"""Headers that clients and tracing libraries add. They are ignored, but a browser must be told that they may come."""


def create_app(
    workspace: Workspace,
    *,
    public_only: bool = False,
    origins: Sequence[str] = (),
    allowed_hosts: Sequence[str] = (),
    sign_in_secret: str | None = None,
) -> Starlette:
    """An ASGI application that serves `workspace`, which the caller closes.

    It answers to loopback names and `allowed_hosts`, and to pages from itself and from `origins`. `sign_in_secret`
    works as an admin's token. With `public_only`, no token works.
    """
    schema()
    origins = [checked_origin(origin) for origin in origins]
    service = Service(workspace, public_only=public_only, sign_in_secret=sign_in_secret)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        service.close()

    return Starlette(
        routes=[
            Route("/graphql", partial(answer_graphql, service), methods=["GET", "POST"]),
            Route("/health", partial(_health, service)),
            Route("/api/import", partial(answer_upload, service), methods=["POST"]),
            Route("/api/matches/{field}.csv", partial(answer_matches, service), methods=["POST"]),
            Route("/api/schemes/{id}.{format}", partial(answer_scheme, service)),
            Route("/{path:path}", answer_page),
        ],
        middleware=[
            Middleware(Reconciliation, service=service, hosts=allowed_hosts),
            Middleware(Guard, hosts=allowed_hosts, origins=origins),
            Middleware(
                CORSMiddleware,
                allow_origins=origins,
                allow_methods=["GET", "POST"],
                allow_headers=["Authorization", "If-None-Match", *_CLIENTS_HEADERS],
                expose_headers=["ETag", "Content-Disposition"],
            ),
        ],
        exception_handlers={KinpathError: _refused, HTTPException: _refused},
        lifespan=lifespan,
    )


async def _health(service: Service, request: Request) -> Response:
    try:
        revision = await service.quick.run(lambda: service.workspace.revision)
    except StoreError:
        return JSONResponse({"status": "store unavailable"}, 503)
    return JSONResponse({"status": "ok", "revision": revision})


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = "NOT_FOUND" if error.status_code == 404 else "BAD_REQUEST"
        error = Refusal(error.status_code, code, f"{error.detail}. The API is at /graphql.", **error.headers or {})
    return error_response(error)
