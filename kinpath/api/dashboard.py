"""The dashboard's built files."""

import mimetypes
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from kinpath.settings import Settings

BUILT = Path(__file__).with_name("static")
API_PATHS = ("api", "graphql", "health")
HOW_TO_BUILD = (
    "This copy was installed without its dashboard. Install it again where npm's registry can be reached "
    "(pip's --verbose shows what failed), or run npm ci and npm run build in the web folder of a checkout."
)
_ABSENT = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Kinpath</title>
<h1>Kinpath is running</h1>
<p>The API is at <code>/graphql</code>.</p>
<p>{HOW_TO_BUILD}</p>
</html>"""
# Windows's registry often says text/plain, and a browser will not run that.
mimetypes.add_type("text/javascript", ".js")


def built_folder() -> Path:
    return Path(Settings.from_environment().dashboard_folder or BUILT)


def has_dashboard() -> bool:
    return (built_folder() / "index.html").is_file()


async def answer_page(request: Request) -> ASGIApp:
    """A built file or, since the dashboard does its own routing, `index.html`."""
    path = request.path_params["path"]
    if path.partition("/")[0] in API_PATHS:
        raise HTTPException(404)
    if not has_dashboard():
        return HTMLResponse(_ABSENT)
    files = StaticFiles(directory=built_folder())
    try:
        response = await files.get_response(path, request.scope)
    except HTTPException:
        path = "index.html"
        response = await files.get_response(path, request.scope)
    # The build names each file under assets/ by its content.
    response.headers["cache-control"] = "max-age=31536000, immutable" if path.startswith("assets/") else "no-cache"
    return GZipMiddleware(response, compresslevel=4)
