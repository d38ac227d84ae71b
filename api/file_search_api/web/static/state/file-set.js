// A list of files: their uploads, and what the server reads of each under the current cuts.
// An entry is `{key, name, size, status, progress, record, cuts, error}`, where `status` is
// waiting, uploading, reading, ready or failed. An upload that no saved tool holds is deleted when it leaves.

import { ApiError } from "./api.js";
import { Model } from "./model.js";
import { RemoteRun } from "./remote-run.js";

// Browsers open six connections to a server: the other three keep searches going.
const PARALLEL_UPLOADS = 3;
let lastKey = 0;

/** The same for any two settings that read files alike. */
function cutsOf(settings) {
  return settings.whole_files ? "whole" : `${settings.max_text_bytes} ${settings.max_pdf_pages}`;
}

export class FileSet extends Model {
  entries = [];
  /** What the last addition passed over: `{hidden, repeated, excess, failed}`. */
  passedOver = null;
  /** Why the files could not be read under the current cuts. */
  error = null;
  #api;
  #limits;
  #defaults;
  #settings;
  #active = 0;
  #describing = false;

  constructor(api, limits, defaults) {
    super();
    this.#api = api;
    this.#limits = limits;
    this.#settings = this.#defaults = defaults;
  }

  get ids() {
    return this.entries.filter((entry) => entry.record).map((entry) => entry.record.id);
  }

  get uploading() {
    return this.entries.some((entry) => !entry.record && entry.status !== "failed");
  }

  add({ picked, hidden, failed }) {
    const room = Math.max(0, this.#limits.max_run_files - this.entries.length);
    const added = picked.slice(0, room).map(({ file, name }) => {
      const entry = { key: ++lastKey, name, size: file.size, file, status: "waiting" };
      if (file.size <= this.#limits.max_file_bytes) return entry;
      return { ...entry, status: "failed", error: new ApiError("file_too_large") };
    });
    const passedOver = { hidden, failed, repeated: 0, excess: picked.length - added.length };
    this.update({ entries: [...this.entries, ...added], passedOver });
    this.#pump();
  }

  /** Add files that the server holds already. Their records were made under `settings`. */
  addStored(records, settings = this.#defaults) {
    const cuts = cutsOf(settings);
    const added = records.map((record) => {
      return {
        key: ++lastKey,
        name: record.name,
        size: record.size,
        status: "ready",
        record,
        cuts,
        kept: true,
      };
    });
    this.update({ entries: [...this.entries, ...added] });
    this.describe();
  }

  retry(entry) {
    this.#change(entry, { status: "waiting", error: null });
    this.#pump();
  }

  remove(entry) {
    this.#release(entry);
    this.update({ entries: this.entries.filter((other) => other !== entry) });
  }

  clear() {
    for (const entry of this.entries) this.#release(entry);
    this.update({ entries: [], passedOver: null, error: null });
  }

  /** A tool is about to hold these files, so they must outlive the modal. */
  keep() {
    for (const entry of this.entries) entry.kept = Boolean(entry.record);
  }

  readWith(settings) {
    this.#settings = settings;
    this.describe();
  }

  /** Bring up to date each record that was made under other cuts. */
  async describe() {
    const cuts = cutsOf(this.#settings);
    const stored = this.entries.filter((entry) => entry.record);
    for (const entry of stored) entry.status = entry.cuts === cuts ? "ready" : "reading";
    this.update({ error: null });
    const stale = stored.filter((entry) => entry.status === "reading");
    if (this.#describing || !stale.length) return;
    this.#describing = true;
    const run = new RemoteRun(
      this.#api,
      this.#settings,
      stale.map((entry) => entry.record.id),
    );
    try {
      const { files } = await run.use((path) => this.#api.json("GET", path));
      const records = new Map(files.map((record) => [record.id, record]));
      for (const entry of stale)
        Object.assign(entry, { record: records.get(entry.record.id) ?? entry.record, cuts });
    } catch (error) {
      if (stale.every((entry) => !entry.removed)) return this.update({ error });
    } finally {
      this.#describing = false;
      run.close();
    }
    this.describe();
  }

  #change(entry, changes) {
    Object.assign(entry, changes);
    this.update();
  }

  #release(entry) {
    entry.removed = true;
    // Once its last byte has left, the server stores a file whatever we do: wait for its id, then delete it.
    if (entry.status === "uploading") entry.request.abort();
    if (entry.record && !entry.kept) this.#api.discard(`files/${entry.record.id}`);
  }

  #pump() {
    for (const entry of this.entries) {
      if (this.#active >= PARALLEL_UPLOADS) return;
      if (entry.status === "waiting") this.#upload(entry);
    }
  }

  async #upload(entry) {
    this.#active += 1;
    this.#change(entry, { status: "uploading", progress: 0, request: new AbortController() });
    const onProgress = (progress) =>
      this.#change(entry, { progress, status: progress < 1 ? "uploading" : "reading" });
    try {
      this.#accept(entry, await this.#api.upload(entry.file, entry.name, entry.request.signal, onProgress));
    } catch (error) {
      this.#change(entry, { status: "failed", error });
    }
    this.#active -= 1;
    this.#pump();
  }

  #accept(entry, record) {
    const repeated = this.entries.some(
      (other) => other.name === entry.name && other.record?.sha256 === record.sha256,
    );
    this.#change(entry, { record, cuts: cutsOf(this.#defaults), file: null, status: "ready" });
    if (entry.removed || repeated) this.remove(entry);
    else this.describe();
    if (repeated && this.passedOver) this.passedOver.repeated += 1;
  }
}
