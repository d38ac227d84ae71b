"""Flows as the canvas saves them, made from a palette's templates."""

import copy
import json

FILE_SEARCH = "ext:file_search:FileSearchComponent@official"

# A model for the Agent component. It makes the scripted calls, one a turn, then answers with their results.
SCRIPTED_MODEL = """
import json

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from lfx.custom.custom_component.component import Component
from lfx.field_typing import LanguageModel
from lfx.io import NestedDictInput, Output


class Scripted(BaseChatModel):
    calls: list

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        results = [message.content for message in messages if message.type == "tool"]
        message = AIMessage(json.dumps(results))
        if len(results) < len(self.calls):
            name, arguments = self.calls[len(results)]
            message = AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": f"c{len(results)}"}])
        return ChatResult(generations=[ChatGeneration(message=message)])


class ScriptedModel(Component):
    display_name = "Scripted Model"
    inputs = [NestedDictInput(name="script")]
    outputs = [Output(name="model", display_name="Model", method="make", types=["LanguageModel"])]

    def make(self) -> LanguageModel:
        return Scripted(calls=json.loads(self.script["calls"]))
"""


class Flow:
    def __init__(self, palette):
        self._templates = {name: one for category in palette.values() for name, one in category.items()}
        self.data = {"nodes": [], "edges": []}

    def add(self, kind, template=None, **values):
        template = copy.deepcopy(template or self._templates[kind])
        for name, value in values.items():
            field = template["template"][name]
            field["file_path" if field["type"] == "file" else "value"] = value
        count = len(self.data["nodes"])
        node_id = f"{'FileSearch' if kind == FILE_SEARCH else kind}-{count}"
        node = {"id": node_id, "type": kind, "node": template}
        position = {"x": 400 * count, "y": 0}
        self.data["nodes"].append({"id": node_id, "type": "genericNode", "position": position, "data": node})
        return node

    def connect(self, source, output, target, field):
        types = next(one["types"] for one in source["node"]["outputs"] if one["name"] == output)
        into = target["node"]["template"][field]
        handles = {
            "sourceHandle": {
                "dataType": source["type"],
                "id": source["id"],
                "name": output,
                "output_types": types,
            },
            "targetHandle": {
                "fieldName": field,
                "id": target["id"],
                "inputTypes": into["input_types"],
                "type": into["type"],
            },
        }
        edge = {
            "id": f"{source['id']}-{target['id']}-{field}",
            "source": source["id"],
            "target": target["id"],
        }
        as_text = {key: json.dumps(handle).replace('"', "œ") for key, handle in handles.items()}
        self.data["edges"].append(edge | as_text | {"data": handles})


def agent_flow(palette, tool_template, model_template, pinned, files, calls, **fields):
    """Chat Input, File Search in tool mode, Langflow's Agent, Chat Output."""
    flow = Flow(palette)
    chat = flow.add("ChatInput", files=files)
    search = flow.add(FILE_SEARCH, tool_template, files=pinned, **fields)
    model = flow.add("ScriptedModel", model_template, script={"calls": json.dumps(calls)})
    agent = flow.add("Agent", max_iterations=50)
    output = flow.add("ChatOutput")
    flow.connect(chat, "message", search, "attachments")
    flow.connect(chat, "message", agent, "input_value")
    flow.connect(search, "component_as_tool", agent, "tools")
    flow.connect(model, "model", agent, "model")
    flow.connect(agent, "response", output, "input_value")
    return flow.data
