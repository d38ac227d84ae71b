"""An OpenAI-compatible model on loopback: it makes the calls that it is given, then quotes their best hits.

Its answer holds only what the host handed back, so a test that finds a line there has seen it go all the way.
"""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = "scripted"


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.will_call()

    def will_call(self, *calls):
        """Forget earlier requests, and make these calls, each `(tool, arguments)`, one for each turn."""
        self.calls, self.requests = list(calls), []

    @property
    def offered(self):
        """The tools of the first request, by name."""
        return {tool["function"]["name"]: tool["function"] for tool in self.requests[0]["tools"]}

    @property
    def results(self):
        """What the host gave for each call, as text. A chat's memory may hold older ones."""
        messages = self.requests[-1]["messages"]
        asked = max(position for position, message in enumerate(messages) if message["role"] == "user")
        return [message["content"] for message in messages[asked:] if message["role"] == "tool"]

    def reply(self, request):
        self.requests.append(request)
        if not self.calls:
            return {"role": "assistant", "content": "\n\n".join(_quotes(self.results)) or "Nothing found."}
        tool, arguments = self.calls.pop(0)
        function = {"name": tool, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{len(self.requests)}", "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [call]}


def reply_in(result):
    """Our reply, out of the list in which n8n wraps an MCP result."""
    parsed = json.loads(result)
    return json.loads(parsed[0]["response"][0]["text"]) if isinstance(parsed, list) else parsed


def _quotes(results):
    for result in results:
        with suppress(ValueError, LookupError, TypeError):
            hit = reply_in(result)["matches"][0]
            yield f"“{hit['snippet']}” ({hit['file']}, line {hit['line_number']})"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(json.dumps({"object": "list", "data": [{"id": NAME, "object": "model"}]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = self.server.reply(request)
        finish = {"finish_reason": "tool_calls" if "tool_calls" in message else "stop"}

        def completion(**choice):
            return json.dumps({"id": "chat", "model": NAME, "choices": [{"index": 0, **choice}]})

        if request.get("stream"):
            events = [completion(delta=message), completion(delta={}, **finish), "[DONE]"]
            self.send("".join(f"data: {event}\n\n" for event in events), "text/event-stream")
        else:
            self.send(completion(message=message, **finish))

    def send(self, text, media_type="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_model():
    with Model() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
