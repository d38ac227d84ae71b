"""A tool's parameters, in the dialect of JSON Schema that the strict mode of OpenAI and of Azure takes."""

import json
from typing import Any

# Azure refuses bounds and defaults in a strict schema. The tools check the bounds, and words say the rest.
_KEPT = ("type", "enum", "items")
_IN_WORDS = {"maximum": "At most {}.", "default": "null means {}."}


def strict(parameters: dict[str, Any]) -> dict[str, Any]:
    """Every property required, and an optional one nullable instead: the tools read null as the default."""
    properties = {
        name: _property(schema, is_required=name in parameters["required"])
        for name, schema in parameters["properties"].items()
    }
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _property(schema: dict[str, Any], *, is_required: bool) -> dict[str, Any]:
    value = {key: schema[key] for key in _KEPT if key in schema}
    words = [schema["description"]]
    words += (text.format(json.dumps(schema[key])) for key, text in _IN_WORDS.items() if key in schema)
    return (value if is_required else {"anyOf": [value, {"type": "null"}]}) | {"description": " ".join(words)}
