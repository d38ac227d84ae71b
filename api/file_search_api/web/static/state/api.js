// The HTTP client. Every failure is an ApiError: the server's own, or `offline` or `bad_reply`.

export class ApiError extends Error {
  constructor(code, message = "", details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export class Api {
  key = "";
  /** Whether cookies go to a server on another origin too. */
  withCredentials = false;
  #onUnauthorized;

  /** `baseUrl` is absolute and ends with a slash. */
  constructor(baseUrl, onUnauthorized) {
    this.baseUrl = baseUrl;
    this.#onUnauthorized = onUnauthorized;
  }

  async json(method, path, body, signal) {
    return parse(await this.text(method, path, body, signal));
  }

  async text(method, path, body, signal) {
    return connected((await this.#send(method, path, body, { signal })).text());
  }

  /** Every item of a paged list, such as `tools`. */
  async all(kind) {
    const items = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await this.json(
        "GET",
        `${kind}?limit=1000${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
      );
      items.push(...page[kind]);
      cursor = page.next_cursor;
    }
    return items;
  }

  async blob(path) {
    return connected((await this.#send("GET", path)).blob());
  }

  /** Free something early, even as the page closes. It would expire anyway, so a failure is dropped. */
  tidy(method, path, body) {
    return this.#send(method, path, body, { keepalive: true }).catch(() => {});
  }

  /** Post, then call `onEvent` with each server-sent event. */
  async stream(path, body, signal, onEvent) {
    const response = await this.#send("POST", path, body, { signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; !(chunk = await connected(reader.read())).done;) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (line.startsWith("data:")) onEvent(parse(line.slice(5)));
    }
  }

  /**
   * Resolves to the record of a temporary file, which expires unless a tool pins it.
   * It uses XMLHttpRequest, because fetch reports no upload progress.
   */
  async upload({ file, name, metadata, encoding }, signal, onProgress) {
    const { key } = this;
    const request = new XMLHttpRequest();
    request.open("POST", `${this.baseUrl}api/v1/files/upload?temporary=true`);
    request.withCredentials = this.withCredentials;
    for (const header of Object.entries(this.#headers())) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    signal.addEventListener("abort", () => request.abort());
    const body = new FormData();
    if (metadata) body.append("metadata", JSON.stringify(metadata));
    if (encoding) body.append("encoding", encoding);
    body.append("file", file, name);
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(body);
    });
    if (!request.status) throw new ApiError("offline");
    if (request.status !== 200) throw this.#failure(request.status, request.responseText, key);
    return parse(request.responseText).files[0];
  }

  #headers() {
    // A header cannot carry such a key, and the browser would report a network failure.
    if (/[^\x20-\x7e]/.test(this.key)) throw this.#failure(401, "", this.key);
    return { "X-Error-Details": "true", ...(this.key && { Authorization: `Bearer ${this.key}` }) };
  }

  async #send(method, path, body, options) {
    const { key } = this;
    const headers = { ...this.#headers(), ...(body && { "Content-Type": "application/json" }) };
    const credentials = this.withCredentials ? "include" : "same-origin";
    const request = { method, headers, credentials, body: body && JSON.stringify(body), ...options };
    const response = await connected(fetch(`${this.baseUrl}api/v1/${path}`, request));
    if (!response.ok) throw this.#failure(response.status, await connected(response.text()), key);
    return response;
  }

  #failure(status, text, key) {
    if (status === 401) {
      // A late refusal of an earlier key says nothing of the present one.
      if (key === this.key) this.#onUnauthorized();
      return new ApiError("unauthorized");
    }
    try {
      const { error, message, details } = JSON.parse(text);
      if (typeof error === "string" && typeof message === "string")
        return new ApiError(error, message, details ?? {});
    } catch {
      // A proxy answered in place of the server: its status is all there is to tell.
    }
    const code = { 413: "limit_exceeded", 502: "offline", 503: "offline", 504: "offline" }[status];
    return new ApiError(code ?? "bad_reply", `HTTP ${status}`);
  }
}

function connected(promise) {
  return promise.catch(() => Promise.reject(new ApiError("offline")));
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new ApiError("bad_reply");
  }
}
