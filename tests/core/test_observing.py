"""`on_call` and the span of each call, in Python and on the server."""

import json

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from file_search import Attachment, FileSearch, FileSearchError
from file_search_api import ServerSettings, create_app
from tests.server.helpers import App

FILE = Attachment("merger.txt", "The walrus buys Acme.")


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", made := TracerProvider())
    return made


@pytest.fixture
def spans(provider):
    provider.add_span_processor(SimpleSpanProcessor(exporter := InMemorySpanExporter()))
    return lambda: [one for one in exporter.get_finished_spans() if one.name.startswith("execute_tool")]


@pytest.fixture(params=["python", "server"])
def caller(request, tmp_path):
    """`caller(on_call)` gives `call(name, JSON text)`, on the run `job-7`."""

    def caller(on_call=None):
        if request.param == "python":
            return FileSearch(FILE, on_call=on_call).run("job-7").call
        api = App(create_app(ServerSettings(data_dir=tmp_path), on_call=on_call))
        api.run({FILE.name: FILE.data}, id="job-7")
        return lambda name, text: api.client.post(f"/api/v1/runs/job-7/calls/{name}", content=text).text

    return caller


def test_on_call_gets_each_call_with_its_mistakes(caller):
    calls = []
    call = caller(calls.append)
    replies = [call("file_search", '{"query": "walrus"}'), call("file_search", "{oops"), call("fly", "{}")]
    assert [one.reply.model_dump_json() for one in calls] == replies
    assert [one.tool for one in calls] == ["file_search", "file_search", "fly"]
    assert (calls[0].arguments, calls[0].run_id, calls[0].seconds > 0) == ({"query": "walrus"}, "job-7", True)


def test_on_call_gets_a_method_s_call():
    calls = []
    reply = FileSearch(FILE, on_call=calls.append).run().grep_files("Acme")
    assert [(one.tool, one.arguments["pattern"], one.reply) for one in calls] == [
        ("grep_files", "Acme", reply)
    ]


@pytest.mark.parametrize("step", ["on_start", "on_end"])
def test_no_observer_s_failure_fails_a_call(caller, provider, caplog, step):
    def fail(*arguments, **keywords):
        if getattr(arguments[-1], "name", "execute_tool").startswith("execute_tool"):
            raise RuntimeError("The log is full.")

    provider.add_span_processor(type("Failing", (SpanProcessor,), {step: fail})())
    assert json.loads(caller(fail)("file_search", '{"query": "walrus"}'))["total_keyword_matches"] == 1
    assert "on_call failed, and the call went on." in caplog.messages


def test_an_async_on_call_is_refused_rather_than_never_awaited():
    async def on_call(call):
        pass

    with pytest.raises(FileSearchError, match="not async"):
        FileSearch(on_call=on_call)


def test_a_span_holds_no_query_name_or_text_unless_asked(caller, spans, monkeypatch):
    call = caller()
    call("file_search", '{"query": "walrus"}')
    call("read_file", '{"file": "walrus.txt"}')
    call("walrus", "{}")
    found, failed, unknown = spans()
    assert (found.name, found.attributes["file_search.matches"]) == ("execute_tool file_search", 1)
    assert (failed.status.is_ok, failed.attributes["error.type"]) == (False, "unknown_file")
    assert not [
        word for word in ("walrus", "merger") for one in (found, failed, unknown) if word in one.to_json()
    ]
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    reply = call("file_search", '{"query": "walrus"}')
    attributes = spans()[-1].attributes
    assert json.loads(attributes["gen_ai.tool.call.arguments"]) == {"query": "walrus"}
    assert attributes["gen_ai.tool.call.result"] == reply


def test_a_span_is_a_child_of_the_caller_s(spans):
    with trace.get_tracer("agent").start_as_current_span("turn") as turn:
        FileSearch(FILE).run().file_search("walrus")
    assert spans()[0].parent.span_id == turn.context.span_id
