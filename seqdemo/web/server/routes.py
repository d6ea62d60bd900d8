"""What we change in Gradio's web app: one address more, many fewer, and a limit on requests."""

from dataclasses import dataclass
from typing import Any

from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from seqdemo.web.limits import MAX_REQUEST_BYTES
from seqdemo.web.views.visitors import Visitors

# Gradio's other addresses store uploads and recordings, hand out files, or fetch from other hosts.
# We list the open ones, so that any address that Gradio adds starts closed.
PAGE = "assets config favicon.ico manifest.json pwa_icon robots.txt static svelte theme.css visitor"
API = "app_id call cancel heartbeat info openapi.json queue reset startup-events"
OPEN = (*(f"/{name}/" for name in PAGE.split()), *(f"/gradio_api/{name}/" for name in API.split()))


@dataclass
class OnlyOpenAddresses:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_open(scope):
            refusal = JSONResponse({"detail": "That address is closed here."}, status_code=403)
            await refusal(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _is_open(scope: Scope) -> bool:
    path, root = scope["path"].rstrip("/") + "/", scope.get("root_path", "").rstrip("/")
    if path.startswith(root + "/"):  # a reverse proxy may or may not have taken its prefix off
        path = path.removeprefix(root)
    return path == "/" or path.startswith(OPEN)


def app_options(visitors: Visitors) -> dict[str, Any]:
    async def heard_from(request: Request) -> Response:
        name = (await request.body()).decode(errors="replace")
        visitors.heard_from(name, leaving=request.path_params["state"] == "leaving")
        return Response(status_code=204)

    return {
        "routes": [Route("/visitor/{state}", heard_from, methods=["POST"])],
        "middleware": [
            Middleware(OnlyOpenAddresses),
            Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES),
        ],
    }
