"""A model server on loopback that plays a script, one entry for each request.

It speaks OpenAI's Chat Completions and Responses, Anthropic's Messages and Gemini's generateContent,
choosing by the request's path, so that the providers' real clients are what is tested.
"""

import json
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

POLICIES = Path(__file__).parents[2] / "examples" / "policies"
QUESTION = "How much can I spend on a hotel night in Paris?"
INPUT_TOKENS, OUTPUT_TOKENS = 1_000, 50


@dataclass
class Turn:
    """One reply: tool calls as (name, arguments), words, an HTTP error, silence, or a dropped connection."""

    calls: list = field(default_factory=list)
    text: str | None = None
    status: int = 200
    error: dict | None = None
    headers: dict = field(default_factory=dict)
    tokens: tuple = (INPUT_TOKENS, OUTPUT_TOKENS)
    hangs: bool = False
    drops: bool = False
    finish_reason: str | None = None


def call(tool, /, **arguments):
    return Turn([(tool, arguments)])


def cite(file, line_number, quote, claim="It says so."):
    return {"claim": claim, "file": file, "line_number": line_number, "quote": quote}


def answer(text, *evidence, found=True):
    return call("answer", answer=text, found=found, evidence=list(evidence))


def http_error(status, message="Scripted failure.", code=None, retry_after="0"):
    error = {"message": message, "code": code or status, "type": code or "error"}
    return Turn(status=status, error={"error": error}, headers={"Retry-After": retry_after})


FAILURES = {
    "token cap": ([Turn(finish_reason="length")] * 2, "reply_too_long", "token cap"),
    "token cap in a call": (
        [Turn([("answer", '{"answer": "Up t')], finish_reason="length")] * 2,
        "reply_too_long",
        "token cap",
    ),
    "filtered reply": ([Turn(finish_reason="content_filter")], "content_filter", "content filter"),
    "filtered request": ([http_error(400, "Filtered", "content_filter")], "content_filter", "400: Filtered"),
    "region": ([http_error(403, "Region not supported")], "access_denied", "403: Region not supported"),
    "echoed key": ([http_error(403, f"Key {'a1' * 16} is paused")], "access_denied", "Key … is paused"),
    "status 200": ([replace(http_error(402, "No credit"), status=200)], "out_of_credit", "402: No credit"),
    "status 200 with no code": ([Turn(error={"error": "No such route"})], "server_error", "No such route"),
    "failure midway": ([Turn(finish_reason="error")], "server_error", "in the middle"),
    "no calls": ([Turn()] * 3, "no_tool_calls", "may not support tool calls"),
}
"""A script, the `cause` that it must be given, and words of its message."""

OLD_CAP = cite("travel.md", 22, "reimbursed up to €140 a night", "The Travel Policy set a cap of €140.")
REPLACED = cite(
    "update-2026-03.md", 7, "replaces Section 3.2 of the Travel Policy", "A later update replaces that rule."
)
NEW_CAP = cite(
    "update-2026-03.md", 9, "the nightly cap is €175, or €220 in London, Paris", "The cap in Paris is €220."
)
ANSWER = "Up to €220 a night, for stays from 1 March 2026."


def kinds(steps):
    return [step.kind for step in steps]


def policy_script():
    """QUESTION on POLICIES, through a 429, a malformed call, a backtrack and a rejected citation."""
    return [
        Turn([("list_files", {})], text="I will preview the files first."),
        http_error(429, "Rate limit reached."),
        call("read_file", file="update-2026-03.md"),
        Turn([("read_file", '{"file": "travel.md", "section": ')]),
        call("read_file", file="travel.md", start_line=18, end_line=24),
        answer(ANSWER, OLD_CAP, REPLACED, NEW_CAP | {"quote": "the nightly cap is €220 everywhere"}),
        answer(ANSWER, OLD_CAP, REPLACED, NEW_CAP),
    ]


class ScriptedModel:
    """A context manager. `requests` holds each request's JSON body, `paths` and `headers` the rest of it."""

    def __init__(self, script):
        self.context_tokens = None
        """If set, the server counts each prompt, and cuts it to this in silence."""
        self.script = list(script)
        self.requests, self.paths, self.headers = [], [], []
        self.hanging, self.abandoned = threading.Event(), threading.Event()
        """Set when a turn starts to hang, and when the client then closes its connection."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.base_url = f"{self.origin}/v1"

    def results(self, request=-1):
        """The tool results in a Chat Completions request, parsed."""
        messages = self.requests[request]["messages"]
        return [json.loads(message["content"]) for message in messages if message["role"] == "tool"]

    def offered(self, request=-1):
        return [tool["function"]["name"] for tool in self.requests[request]["tools"]]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(request)
        model.paths.append(self.path)
        model.headers.append(self.headers)
        turn = model.script.pop(0) if model.script else http_error(400, "The script has ended.")
        if turn.drops:
            return
        if turn.hangs:
            model.hanging.set()
            self.rfile.read(1)
            model.abandoned.set()
            return
        if model.context_tokens:
            counted = len(json.dumps([request["messages"], request["tools"]])) // 4
            turn = replace(turn, tokens=(min(counted, model.context_tokens), OUTPUT_TOKENS))
        dialect = next(write for ending, write in _DIALECTS.items() if ending in self.path)
        calls = [(f"call_{len(model.requests)}_{n}", *one) for n, one in enumerate(turn.calls)]
        reply = turn.error or dialect(turn, calls)
        body, media_type = json.dumps(reply).encode(), "application/json"
        if request.get("stream") and not turn.error:
            body, media_type = _anthropic_events(reply), "text/event-stream"
        self.send_response(turn.status)
        for name, value in {"Content-Type": media_type, "Content-Length": len(body), **turn.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _chat(turn, calls):
    tool_calls = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": _as_text(arguments)}}
        for id, name, arguments in calls
    ]
    message = {"role": "assistant", "content": turn.text, "tool_calls": tool_calls or None}
    reason = turn.finish_reason or ("tool_calls" if calls else "stop")
    read, written = turn.tokens
    return {
        "id": "chat",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }


def _responses(turn, calls):
    output = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name, "arguments": _as_text(given)}
        for id, name, given in calls
    ]
    read, written = turn.tokens
    return {
        "id": "resp",
        "object": "response",
        "created_at": 1,
        "model": "scripted",
        "status": "incomplete" if turn.finish_reason else "completed",
        "incomplete_details": turn.finish_reason and {"reason": turn.finish_reason},
        "output": output,
        "usage": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    }


def _anthropic(turn, calls):
    return {
        "id": "msg",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [
            {"type": "tool_use", "id": id, "name": name, "input": given} for id, name, given in calls
        ],
        "stop_reason": turn.finish_reason or "tool_use",
        "usage": {"input_tokens": turn.tokens[0], "output_tokens": turn.tokens[1]},
    }


def _anthropic_events(message):
    """Anthropic's client streams any request that allows a long reply."""
    events = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(message["content"]):
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | {"input": {}}},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [
        {
            "type": "message_delta",
            "delta": {"stop_reason": message["stop_reason"]},
            "usage": message["usage"],
        },
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


def _gemini(turn, calls):
    parts = [{"functionCall": {"id": id, "name": name, "args": given}} for id, name, given in calls]
    read, written = turn.tokens
    return {
        "candidates": [
            {"content": {"role": "model", "parts": parts}, "finishReason": turn.finish_reason or "STOP"}
        ],
        "modelVersion": "scripted",
        "usageMetadata": {
            "promptTokenCount": read,
            "candidatesTokenCount": written,
            "totalTokenCount": read + written,
        },
    }


_DIALECTS = {
    "/chat/completions": _chat,
    "/responses": _responses,
    "/messages": _anthropic,
    ":generateContent": _gemini,
}
