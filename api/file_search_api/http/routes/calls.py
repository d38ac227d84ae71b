"""Tool calls, on a run or on a tool's pinned files. There is a route for each tool that the node has.

The body goes to the tool as it came, so a call is forgiven and refused exactly as it is in Python.
"""

from typing import Annotated, Any

from fastapi import Query, Request, Response
from pydantic import Base64Bytes
from pydantic.json_schema import models_json_schema

from file_search import ViewReply
from file_search.tools import TOOLS, offered_tools
from file_search.tools.replies import ErrorReply, Reply
from file_search_api.http.disconnects import unless_abandoned
from file_search_api.http.manifest import VERSION
from file_search_api.http.routes.base import PREFIX, SECURITY_SCHEMES, Account, Services, api_router, errors
from file_search_api.store import tools

router = api_router("calls")


Highlights = Annotated[bool, Query(description="Adds to each hit the spans of its snippet that matched.")]
Preview = Annotated[
    bool, Query(description="For a builder's screen: view_page answers even where it is off.")
]


class PagePicture(ViewReply):
    """A page's picture. In JSON, `image` is in base64."""

    image: Base64Bytes


async def _call(
    request: Request,
    account: Account,
    service: Services,
    highlights: Highlights = False,
    preview: Preview = False,
) -> Response:
    name, where = request.scope["path"].rpartition("/")[2], request.path_params
    subject = where.get("tool_id"), where.get("run_id")
    call = service.call(account, name, await request.body(), *subject, highlights=highlights, preview=preview)
    reply = await unless_abandoned(request, call)
    if isinstance(reply, ViewReply):
        reply = PagePicture.model_construct(**dict(reply))
    return Response(reply.model_dump_json(), media_type="application/json")


def _request_body(schema: dict[str, Any]) -> dict[str, Any]:
    parameters = schema["parameters"]
    return {"required": bool(parameters["required"]), "content": {"application/json": {"schema": parameters}}}


def _add_routes(kind: str) -> None:
    calls = f"/{kind}s/{{{kind}_id}}/calls"
    its_id = {"name": f"{kind}_id", "in": "path", "required": True, "schema": {"type": "string"}}
    for tool in TOOLS.values():
        router.post(
            f"{calls}/{tool.name}",
            name=f"{tool.name}_on_{kind}",
            description=tool.description,
            response_model=PagePicture if tool.reply is ViewReply else tool.reply,
            responses=errors(410) if kind == "run" else None,
            openapi_extra={"parameters": [its_id], "requestBody": _request_body(tool.schema())},
        )(_call)
    # Any other name gets the node's own `unknown_tool`, which lists the valid ones.
    router.post(f"{calls}/{{name}}", include_in_schema=False)(_call)


_add_routes("run")
_add_routes("tool")


@router.get("/tools/{tool_id}/openapi.json")
async def describe_tool(
    tool_id: str, request: Request, account: Account, service: Services
) -> dict[str, Any]:
    """An OpenAPI description of only the calls that this tool offers, for a host to hand to a model."""
    stored = await service.read(account, tools.find, tool_id)
    settings = service.offered(stored.settings)
    # Such a host hands the JSON to its model as text, in which a picture is of no use.
    offered = offered_tools(settings.model_copy(update={"page_images": False}))
    models: list[type[Reply]] = [ErrorReply, *(tool.reply for tool in offered)]
    references, definitions = models_json_schema(
        [(model, "serialization") for model in models],
        ref_template="#/components/schemas/{model}",
    )

    def response(model: type[Reply], description: str) -> dict[str, Any]:
        schema = references[model, "serialization"]
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    paths = {
        f"/calls/{tool.name}": {
            "post": {
                "operationId": tool.name,
                "description": tool.schema(settings)["description"],
                "requestBody": _request_body(tool.schema(settings)),
                "responses": {
                    "200": response(tool.reply, "The tool's reply."),
                    "default": response(ErrorReply, "What failed, and what is valid."),
                },
            }
        }
        for tool in offered
    }
    base = f"{request.url.scheme}://{request.url.netloc}{request.scope.get('root_path', '')}"
    return {
        "openapi": "3.1.0",
        "info": {"title": stored.name, "version": VERSION},
        "servers": [{"url": f"{base}{PREFIX}/tools/{stored.id}"}],
        "security": [{name: []} for name in SECURITY_SCHEMES],
        "paths": paths,
        "components": {"schemas": definitions["$defs"], "securitySchemes": SECURITY_SCHEMES},
    }
