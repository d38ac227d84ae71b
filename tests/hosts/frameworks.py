"""Each Python framework's own agent loop, around a scripted model that makes one call a turn.

`build(node, files)` makes the tools once, as a program would, and returns `converse(context, calls)`.
`files` gets the conversation's context.
"""

import asyncio
import json
from itertools import count


def openai_agents(node, files):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message, function_call

    from file_search.hosts.openai_agents import file_search_tools

    agent = Agent(name="analyst", tools=file_search_tools(node, files=lambda wrapper: files(wrapper.context)))

    def converse(context, calls):
        turns = [[function_call(*call, call_id=f"call_{n}")] for n, call in enumerate(calls)]
        model = ScriptedModel([*turns, [assistant_message("Done.")]])
        config = RunConfig(model=model, tracing_disabled=True)
        result = asyncio.run(Runner.run(agent, "Go.", context=context, run_config=config, max_turns=50))
        return [
            item["output"] for item in result.to_input_list() if item.get("type") == "function_call_output"
        ]

    return converse


def scripted_chat_model(calls):
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    turns = [
        AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": f"call_{n}"}])
        for n, (name, arguments) in enumerate(calls)
    ]
    return Scripted(messages=iter([*turns, AIMessage("Done.")]))


def langchain(node, files, invoke=lambda agent, *given, **options: agent.invoke(*given, **options)):
    from langchain.agents import create_agent

    from file_search.hosts.langchain import file_search_tools

    tools = file_search_tools(node, files=lambda runtime: files(runtime.context))

    def converse(context, calls):
        agent = create_agent(scripted_chat_model(calls), tools)
        state = invoke(agent, {"messages": [("user", "Go.")]}, context=context)
        return [message.content for message in state["messages"] if message.type == "tool"]

    return converse


def langchain_async(node, files):
    return langchain(
        node, files, lambda agent, *given, **options: asyncio.run(agent.ainvoke(*given, **options))
    )


def scripted_function_model(calls):
    from pydantic_ai import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    turns = count()

    def respond(messages, info):
        turn = next(turns)
        if turn == len(calls):
            return ModelResponse([TextPart("Done.")])
        return ModelResponse([ToolCallPart(calls[turn][0], json.dumps(calls[turn][1]))])

    return FunctionModel(respond)


def pydantic_ai(node, files):
    from pydantic_ai import Agent

    from file_search.hosts.pydantic_ai import file_search_toolset

    agent = Agent(toolsets=[file_search_toolset(node, files=lambda context: files(context.deps))])

    def converse(context, calls):
        result = asyncio.run(agent.run("Go.", deps=context, model=scripted_function_model(calls)))
        parts = [part for message in result.all_messages() for part in message.parts]
        return [part.content for part in parts if part.part_kind == "tool-return"]

    return converse
