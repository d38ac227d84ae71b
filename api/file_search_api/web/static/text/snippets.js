// The code of the "Use it" panel. A builder's text enters it only as a quoted literal, never in a comment.
// The Python needs only the standard library, so that it runs wherever the server does.

/** A JSON string is a Python string too. Line separators are escaped, because editors break lines on them. */
function literal(value) {
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, escaped);
}

/** Arguments as JSON on one line, or as Python, whose booleans have a capital. */
function written(value, asPython = false) {
  const write = (item) => written(item, asPython);
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  if (typeof value === "boolean" && asPython) return value ? "True" : "False";
  if (typeof value !== "object") return literal(value);
  const pairs = Object.entries(value).map(([key, item]) => `${literal(key)}: ${write(item)}`);
  return `{${pairs.join(", ")}}`;
}

function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function openApiUrl({ baseUrl, toolId }) {
  return `${baseUrl}api/v1/tools/${encodeURIComponent(toolId)}/openapi.json`;
}

const PYTHON_RUN = `run = post("runs", {"tool_id": TOOL})["id"]
edge = uuid.uuid4().hex
head = f'--{edge}\\r\\nContent-Disposition: form-data; name="file"; filename="{FILE.name}"\\r\\n\\r\\n'
form = head.encode() + FILE.read_bytes() + f"\\r\\n--{edge}--\\r\\n".encode()
post(f"runs/{run}/files", form, f"multipart/form-data; boundary={edge}")
reply = post(f"runs/{run}/calls/file_search", ARGUMENTS)`;

/** With `withTrigger`, the code sends a file of its own into a run, and searches that run. */
export function python({ baseUrl, toolId, needsKey, args, withTrigger }) {
  const imports = [
    "import json",
    needsKey && "import os",
    withTrigger && "import uuid\nfrom pathlib import Path",
  ];
  const key = needsKey ? `, "Authorization": "Bearer " + os.environ["FILE_SEARCH_API_KEY"]` : "";
  return `${imports.filter(Boolean).join("\n")}
from urllib.request import Request, urlopen

API = ${literal(`${baseUrl}api/v1`)}
TOOL = ${literal(toolId)}
ARGUMENTS = ${written(args, true)}${withTrigger ? `\nFILE = Path("report.pdf")` : ""}


def post(path, body, kind="application/json"):
    data = ${withTrigger ? "body if isinstance(body, bytes) else " : ""}json.dumps(body).encode()
    headers = {"Content-Type": kind${key}}
    with urlopen(Request(f"{API}/{path}", data, headers), timeout=120) as response:
        return json.load(response)


${withTrigger ? PYTHON_RUN : `reply = post(f"tools/{TOOL}/calls/file_search", ARGUMENTS)`}
for match in reply["matches"]:
    print(match["file"], match["line_number"], match["snippet"])
for notice in reply.get("notices", []):
    print(notice.get("file", ""), notice["message"])`;
}

export function curl({ baseUrl, toolId, needsKey, args, withTrigger }) {
  const command = (url, ...options) =>
    [`curl ${url}`, needsKey && '-H "Authorization: Bearer $FILE_SEARCH_API_KEY"', ...options]
      .filter(Boolean)
      .join(" \\\n  ");
  const json = (body) => ["-H 'Content-Type: application/json'", `-d ${body}`];
  const search = json(shellWord(written(args)));
  const api = `${baseUrl}api/v1`;
  if (!withTrigger)
    return command(shellWord(`${api}/tools/${encodeURIComponent(toolId)}/calls/file_search`), ...search);
  return [
    `API=${shellWord(api)}\nTOOL=${shellWord(toolId)}\nRUN="run-$(date +%s)-$$"`,
    command('"$API/runs"', ...json('"{\\"id\\": \\"$RUN\\", \\"tool_id\\": \\"$TOOL\\"}"')),
    command('"$API/runs/$RUN/files"', "-F file=@report.pdf"),
    command('"$API/runs/$RUN/calls/file_search"', ...search),
  ].join("\n\n");
}

export function mcp({ baseUrl, toolId, needsKey }) {
  const server = { type: "http", url: `${baseUrl}mcp?tool=${encodeURIComponent(toolId)}` };
  if (needsKey) server.headers = { Authorization: "Bearer YOUR_API_KEY" };
  return JSON.stringify({ mcpServers: { "file-search": server } }, null, 2);
}
