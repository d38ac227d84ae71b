"""Each Python framework's own agent loop, around a scripted model that makes one call a turn.

`build(nodes, files, **options)` makes the tools once, as a program would, and returns
`converse(context, calls, chat=None)`. `files`, and any option that is a function, get the `context`. `chat`
is given to the framework as its own id for a conversation.
"""

import asyncio
import json
from base64 import b64decode
from itertools import count

from tests.hosts.table import from_blocks


def adapted(adapter, nodes, context_of, **options):
    """What `adapter` makes of each node."""

    def reading(function):
        return lambda theirs: function(context_of(theirs))

    options = {name: reading(value) if callable(value) else value for name, value in options.items()}
    return [adapter(node, **options) for node in (nodes if isinstance(nodes, list) else [nodes])]


def openai_agents(nodes, files, **options):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message, function_call

    from file_search.hosts.openai_agents import file_search_tools

    made = adapted(file_search_tools, nodes, lambda wrapper: wrapper.context["given"], files=files, **options)
    agent = Agent(name="analyst", tools=[tool for tools in made for tool in tools])

    def received(output):
        if isinstance(output, str):
            return output
        text, image = output
        assert (image["type"], image["image_url"][:11]) == ("input_image", "data:image/")
        return text["text"], b64decode(image["image_url"].partition(",")[2])

    def converse(context, calls, chat=None):
        turns = [[function_call(*call, call_id=f"call_{n}")] for n, call in enumerate(calls)]
        model = ScriptedModel([*turns, [assistant_message("Done.")]])
        config = RunConfig(model=model, tracing_disabled=True)
        context = {"given": context, "conversation_id": chat}
        result = asyncio.run(Runner.run(agent, "Go.", context=context, run_config=config, max_turns=50))
        items = result.to_input_list()
        return [received(item["output"]) for item in items if item.get("type") == "function_call_output"]

    return converse


def scripted_chat_model(calls):
    """None among `calls` ends a turn of the chat."""
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    turns = [
        AIMessage("", tool_calls=[{"name": call[0], "args": call[1], "id": f"call_{n}"}])
        if call
        else AIMessage("Noted.")
        for n, call in enumerate(calls)
    ]
    return Scripted(messages=iter([*turns, AIMessage("Done.")]))


def _langchain(invoke, **parts):
    from langchain.agents import create_agent

    def converse(context, calls, chat=None):
        agent = create_agent(scripted_chat_model(calls), **parts)
        config = {"configurable": {"thread_id": chat}} if chat else {}
        state = invoke(agent, {"messages": [("user", "Go.")]}, config, context=context)
        return [from_blocks(message.content) for message in state["messages"] if message.type == "tool"]

    return converse


def _invoke(agent, *given, **options):
    return agent.invoke(*given, **options)


def _ainvoke(agent, *given, **options):
    return asyncio.run(agent.ainvoke(*given, **options))


def langchain_tools(nodes, files, **options):
    from file_search.hosts.langchain import file_search_tools

    made = adapted(file_search_tools, nodes, lambda runtime: runtime.context, files=files, **options)
    return _langchain(_invoke, tools=[tool for tools in made for tool in tools])


def langchain(nodes, files, invoke=_invoke, **options):
    from file_search.hosts.langchain import file_search_middleware

    made = adapted(file_search_middleware, nodes, lambda runtime: runtime.context, files=files, **options)
    return _langchain(invoke, middleware=made)


def langchain_async(nodes, files, **options):
    return langchain(nodes, files, _ainvoke, **options)


def scripted_function_model(calls):
    from pydantic_ai import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    turns = count()

    def respond(messages, info):
        turn = next(turns)
        if turn == len(calls) or not calls[turn]:
            return ModelResponse([TextPart("Done.")])
        return ModelResponse([ToolCallPart(calls[turn][0], json.dumps(calls[turn][1]))])

    return FunctionModel(respond)


def pydantic_ai(nodes, files, **options):
    from pydantic_ai import Agent

    from file_search.hosts.pydantic_ai import file_search_toolset

    made = adapted(file_search_toolset, nodes, lambda context: context.deps, files=files, **options)
    agent = Agent(toolsets=made)

    def received(part):
        text = part.model_response_str()
        return (text, part.files[0].data) if part.files else text

    def converse(context, calls, chat=None):
        model = scripted_function_model(calls)
        result = asyncio.run(agent.run("Go.", deps=context, model=model, conversation_id=chat))
        parts = [part for message in result.all_messages() for part in message.parts]
        return [received(part) for part in parts if part.part_kind == "tool-return"]

    return converse
