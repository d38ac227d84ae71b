"""A tool's parameters, in the dialect of JSON Schema that OpenAI's strict mode takes."""

import json
from typing import Any


def strict(parameters: dict[str, Any]) -> dict[str, Any]:
    """Every property required, and an optional one nullable instead: the tools read null as the default."""
    properties = {
        name: schema if name in parameters["required"] else _nullable(schema)
        for name, schema in parameters["properties"].items()
    }
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _nullable(schema: dict[str, Any]) -> dict[str, Any]:
    value = {key: part for key, part in schema.items() if key not in ("default", "description")}
    default = f" null means {json.dumps(schema['default'])}." if "default" in schema else ""
    return {"anyOf": [value, {"type": "null"}], "description": schema["description"] + default}
