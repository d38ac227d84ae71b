"""Tool calls, on a run or on a tool's pinned files. There is a route for each tool that the node has.

The body goes to the tool as it came, so a call is forgiven and refused exactly as it is in Python.
"""

from typing import Any

from fastapi import Request, Response
from pydantic.json_schema import models_json_schema

from file_search.tools import TOOLS, offered_tools
from file_search.tools.base import Tool
from file_search.tools.replies import ErrorReply, Reply
from file_search_api.http.manifest import VERSION
from file_search_api.http.routes.base import PREFIX, SECURITY_SCHEMES, Account, Services, api_router, errors
from file_search_api.service.service import service_of
from file_search_api.store import tools

router = api_router("calls")


async def _call(request: Request, name: str, **subject: str) -> Response:
    service = service_of(request)
    reply = await service.call(await service.authenticate(request), name, await request.body(), **subject)
    return Response(reply.model_dump_json(), media_type="application/json")


def _request_body(tool: Tool[Any, Any]) -> dict[str, Any]:
    parameters = tool.schema()["parameters"]
    return {"required": bool(parameters["required"]), "content": {"application/json": {"schema": parameters}}}


def _add_routes(tool: Tool[Any, Any]) -> None:
    async def on_run(run_id: str, request: Request) -> Response:
        return await _call(request, tool.name, run_id=run_id)

    async def on_tool(tool_id: str, request: Request) -> Response:
        return await _call(request, tool.name, tool_id=tool_id)

    for kind, endpoint in (("run", on_run), ("tool", on_tool)):
        router.add_api_route(
            f"/{kind}s/{{{kind}_id}}/calls/{tool.name}",
            endpoint,
            methods=["POST"],
            name=f"{tool.name}_on_{kind}",
            description=tool.description,
            response_model=tool.reply,
            responses=errors(410) if kind == "run" else None,
            openapi_extra={"requestBody": _request_body(tool)},
        )


for _tool in TOOLS.values():
    _add_routes(_tool)


@router.post("/runs/{run_id}/calls/{name}", include_in_schema=False)
@router.post("/tools/{tool_id}/calls/{name}", include_in_schema=False)
async def call_unknown_tool(name: str, request: Request) -> Response:
    """Any other name gets the node's own `unknown_tool`, which lists the valid ones."""
    subject = {key: value for key, value in request.path_params.items() if key != "name"}
    return await _call(request, name, **subject)


@router.get("/tools/{tool_id}/openapi.json")
async def describe_tool(
    tool_id: str, request: Request, account: Account, service: Services
) -> dict[str, Any]:
    """An OpenAPI description of only the calls that this tool offers, for a host to hand to a model."""
    stored = await service.query(account, tools.get_tool, account, tool_id)
    offered = offered_tools(stored.settings)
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
                "description": tool.description,
                "requestBody": _request_body(tool),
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
