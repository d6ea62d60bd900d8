"""What we add to Gradio's web app: two addresses ahead of its own, and a limit on requests."""

from typing import Any

from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from seqdemo.views.limits import MAX_REQUEST_BYTES
from seqdemo.views.visitors import Visitors


def app_options(visitors: Visitors) -> dict[str, Any]:
    async def heard_from(request: Request) -> Response:
        name = (await request.body()).decode(errors="replace")
        visitors.heard_from(name, leaving=request.path_params["state"] == "leaving")
        return Response(status_code=204)

    async def refuse_upload(request: Request) -> Response:
        """The page sends a file inside its request, so nothing need ever write one to the disk."""
        return Response("This server stores no files.", status_code=403)

    return {
        "routes": [
            Route("/visitor/{state}", heard_from, methods=["POST"]),
            Route("/gradio_api/upload", refuse_upload, methods=["POST"]),
        ],
        "middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)],
    }
