"""What needs no account: the styles, the scripts, and the list of the API's routes."""

from __future__ import annotations

from pathlib import Path

from fastapi import APIRouter, Response

from hardcase._server.pages import assets, assets_address
from hardcase._server.refusals import RefusedError
from hardcase._server.visit import Anyone

router = APIRouter(include_in_schema=False)


@router.get("/assets/{version}/{name:path}")
def asset(version: str, name: str) -> Response:
    if (found := assets().get(name)) is None:
        raise RefusedError(404, "there is no such file")
    is_current = assets_address().endswith(f"/{version}")
    return Response(
        found.read_bytes() if isinstance(found, Path) else found,
        headers={"cache-control": "max-age=31536000, immutable"} if is_current else None,
        media_type="text/css" if name.endswith(".css") else "text/javascript",
    )


@router.get("/docs")
def api_page(visit: Anyone) -> Response:
    """The usual viewers load their code from the internet, so this one is rendered here."""
    app = visit.request.app
    return visit.page("api", document=app.openapi(), needs_token=app.state.token is not None)
