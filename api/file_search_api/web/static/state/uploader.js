// Sends a FileSet's waiting entries, a few at a time. A failure that every file would meet pauses the rest.

import { ApiError } from "./api.js";

// Browsers open six connections to a server: the other three keep searches going.
const PARALLEL_UPLOADS = 3;
const OUTAGES = [
  "offline",
  "bad_reply",
  "unauthorized",
  "forbidden",
  "busy",
  "too_many_requests",
  "storage_full",
  "storage_unavailable",
];

export class Uploader {
  /** The error that paused it. */
  outage = null;
  #api;
  #files;
  #accept;
  #active = 0;

  /** `accept(entry, record)` gets each file that the server has stored. */
  constructor(api, files, accept) {
    this.#api = api;
    this.#files = files;
    this.#accept = accept;
  }

  resume() {
    this.outage = null;
    this.pump();
  }

  pump() {
    const waiting = this.#files.entries.filter((entry) => entry.status === "waiting");
    if (!waiting.length && !this.#active) this.outage = null;
    // A file that breaks the connection by itself, as under a proxy's size limit, must not hold up the others.
    waiting.sort((one, other) => (one.attempts ?? 0) - (other.attempts ?? 0));
    if (!this.outage)
      for (const entry of waiting.slice(0, PARALLEL_UPLOADS - this.#active)) this.#send(entry);
    this.#files.update();
  }

  async #send(entry) {
    const request = new AbortController();
    const change = (changes) => request.signal.aborted || this.#files.change(entry, changes);
    this.#active += 1;
    change({ status: "uploading", progress: 0, error: null, request, attempts: (entry.attempts ?? 0) + 1 });
    const onProgress = (progress) => change({ progress, status: progress < 1 ? "uploading" : "reading" });
    try {
      this.#accept(entry, await this.#api.upload(entry, request.signal, onProgress));
    } catch (failure) {
      const error = failure.code === "offline" ? await diagnose(entry.file, failure) : failure;
      const pauses = OUTAGES.includes(error.code) && !request.signal.aborted;
      if (pauses) this.outage ??= error;
      change(pauses ? { status: "waiting" } : { status: "failed", error });
    }
    this.#active -= 1;
    this.pump();
  }
}

/** A browser reports a file that was moved or changed on disk as it reports a network failure. */
function diagnose(file, failure) {
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => failure,
      () => new ApiError("file_changed"),
    );
}
