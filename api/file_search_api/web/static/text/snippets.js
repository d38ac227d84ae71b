// The code of the "Use it" panel. A builder's text enters it only as a quoted literal, never in a comment.

/** A JSON string is a Python string too. Line separators are escaped, because editors break lines on them. */
function literal(value) {
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, escaped);
}

function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function callUrl({ baseUrl, toolId }) {
  return `${baseUrl}api/v1/tools/${encodeURIComponent(toolId)}/calls/file_search`;
}

export function openApiUrl({ baseUrl, toolId }) {
  return `${baseUrl}api/v1/tools/${encodeURIComponent(toolId)}/openapi.json`;
}

export function python(tool) {
  const headers = tool.needsKey
    ? `\n    headers={"Authorization": "Bearer " + os.environ["FILE_SEARCH_API_KEY"]},`
    : "";
  return `${tool.needsKey ? "import os\n\n" : ""}import httpx

API = ${literal(`${tool.baseUrl}api/v1`)}
TOOL = ${literal(tool.toolId)}

response = httpx.post(
    f"{API}/tools/{TOOL}/calls/file_search",${headers}
    json={"query": ${literal(tool.query)}, "top_k": 5},
    timeout=120,
)
response.raise_for_status()
reply = response.json()
for match in reply["matches"]:
    print(match["file"], match["line_number"], match["snippet"])
for notice in reply.get("notices", []):
    print(notice.get("file", ""), notice["message"])`;
}

export function curl(tool) {
  return [
    `curl ${shellWord(callUrl(tool))}`,
    tool.needsKey && '-H "Authorization: Bearer $FILE_SEARCH_API_KEY"',
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(`{"query": ${literal(tool.query)}, "top_k": 5}`)}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

export function mcp({ baseUrl, toolId, needsKey }) {
  const server = { type: "http", url: `${baseUrl}mcp?tool=${encodeURIComponent(toolId)}` };
  if (needsKey) server.headers = { Authorization: "Bearer YOUR_API_KEY" };
  return JSON.stringify({ mcpServers: { "file-search": server } }, null, 2);
}
