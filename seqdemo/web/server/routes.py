"""What we change in Gradio's web app: one address more, many fewer, a limit, and no sessions."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import gradio as gr
from gradio.state_holder import SessionState, StateHolder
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


class NoSessions(StateHolder):
    """For each caller, Gradio would copy every component's settings, and keep their last input.

    The copy costs ten times as much as a sum, and the input may be somebody's document. Our
    components hold no state on the server, so every caller can get the same blank one.
    """

    def __init__(self, blocks: gr.Blocks) -> None:
        super().__init__()
        self.set_blocks(blocks)
        self.blank = SessionState(blocks)

    def __getitem__(self, session_id: str) -> SessionState:
        state = copy(self.blank)
        state.config_values = {}  # where inputs and outputs are noted
        return state
