"""The two addresses that we serve ahead of Gradio's own."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from seqdemo.views.visitors import Visitors


def routes(visitors: Visitors) -> list[Route]:
    async def heard_from(request: Request) -> Response:
        name = (await request.body()).decode(errors="replace")
        visitors.heard_from(name, leaving=request.path_params["state"] == "leaving")
        return Response(status_code=204)

    async def refuse_upload(request: Request) -> Response:
        """The page sends a file inside its request, so nothing need ever write one to the disk."""
        return Response("This server stores no files.", status_code=403)

    return [
        Route("/visitor/{state}", heard_from, methods=["POST"]),
        Route("/gradio_api/upload", refuse_upload, methods=["POST"]),
    ]
