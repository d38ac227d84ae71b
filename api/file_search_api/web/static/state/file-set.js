// A list of files: their uploads, and what the server reads of each under the current cuts.
//
// An entry is `{key, name, size, status, progress, record, cuts, error}`. Its `status` is waiting, uploading,
// reading, ready, failed, missing (deleted elsewhere) or removed. A removed entry keeps its place, and can be
// brought back, until the next addition or save. An entry that `replaces` another does so only once it is stored.

import { ApiError } from "./api.js";
import { Model } from "./model.js";
import { namesakes, plainName } from "./namesakes.js";
import { RemoteRun } from "./remote-run.js";
import { Uploader } from "./uploader.js";

let lastKey = 0;

/** The same for any two settings that read files alike. */
function cutsOf(settings) {
  return settings.whole_files ? "whole" : `${settings.max_text_bytes} ${settings.max_pdf_pages}`;
}

export const canRetry = (entry) => Boolean(entry.file) && entry.error?.code !== "file_too_large";

export class FileSet extends Model {
  entries = [];
  /** What became of the last addition: `{hidden, repeated, replaced, excess, failed}`. */
  passedOver = null;
  /** Why the files could not be read under the current cuts. */
  error = null;
  #api;
  #limits;
  #defaults;
  #settings;
  #uploader;
  #describing = false;

  constructor(api, limits, defaults) {
    super();
    this.#api = api;
    this.#limits = limits;
    this.#settings = this.#defaults = defaults;
    this.#uploader = new Uploader(api, this, (entry, record) => this.#accept(entry, record));
  }

  /** The entries that were not removed. */
  get listed() {
    return this.entries.filter((entry) => entry.status !== "removed");
  }

  /** Those that the server holds. */
  get stored() {
    return this.listed.filter((entry) => entry.record);
  }

  /** Those that it does not: on their way, held by an outage, refused or deleted. */
  get absent() {
    return this.listed.filter((entry) => !entry.record);
  }

  get ids() {
    return this.stored.map((entry) => entry.record.id);
  }

  get outage() {
    return this.#uploader.outage;
  }

  get uploading() {
    const underWay = this.outage ? ["uploading", "reading"] : ["waiting", "uploading", "reading"];
    return this.absent.some((entry) => underWay.includes(entry.status));
  }

  /** The listed entries that picked files would replace. */
  namesakesOf(picked) {
    return [...namesakes(picked, this.listed).values()];
  }

  add({ picked, hidden, failed }, { replace }) {
    this.forgetRemoved();
    const earlier = replace ? namesakes(picked, this.entries) : new Map();
    const passedOver = { hidden, failed, repeated: 0, replaced: 0, excess: 0 };
    let room = this.#limits.max_run_files - this.entries.length;
    for (const item of picked) {
      const old = earlier.get(item);
      if (old || room-- > 0) this.#insert(item, old);
      else passedOver.excess += 1;
    }
    this.update({ passedOver });
    this.#uploader.resume();
  }

  /** Add files that the server holds already. Their records were made under `settings`. */
  addStored(records, settings = this.#defaults) {
    const cuts = cutsOf(settings);
    const ids = new Set(records.map((record) => record.id));
    const added = records.map((record) => ({
      key: ++lastKey,
      name: record.name,
      size: record.size,
      record,
      cuts,
    }));
    this.entries = [...this.entries.filter((entry) => !ids.has(entry.record?.id)), ...added];
    this.describe();
  }

  change(entry, changes) {
    Object.assign(entry, changes);
    this.update();
  }

  /** Send again those of `entries` that can be, and end a pause. */
  retry(entries = this.absent) {
    for (const entry of entries.filter(canRetry))
      if (entry.status === "failed" || entry.status === "missing") entry.status = "waiting";
    this.#uploader.resume();
  }

  remove(entries) {
    for (const entry of entries) {
      entry.request?.abort();
      entry.before = entry.status;
      entry.status = "removed";
    }
    this.#uploader.pump();
  }

  restore(entries) {
    for (const entry of entries) {
      const isSettled = entry.record || entry.before === "failed" || entry.before === "missing";
      entry.status = isSettled ? entry.before : "waiting";
    }
    this.describe();
    this.#uploader.pump();
  }

  forgetRemoved() {
    this.#drop(this.entries.filter((entry) => entry.status === "removed"));
  }

  clear() {
    this.#drop(this.entries);
    this.update({ passedOver: null, error: null });
    this.#uploader.resume();
  }

  /** Mark the files that the server no longer has. */
  lose(ids) {
    const lost = new Set(ids);
    for (const entry of this.entries.filter(({ record }) => lost.has(record?.id))) {
      const field = entry.status === "removed" ? "before" : "status";
      this.change(entry, { [field]: "missing", metadata: entry.record.metadata, record: null });
    }
  }

  /** Put off the expiry of these files, and learn of those that are gone. */
  async keep() {
    const ids = this.entries.flatMap((entry) => entry.record?.id ?? []);
    if (ids.length) this.lose((await this.#api.json("POST", "files/keep", { file_ids: ids })).missing);
  }

  readWith(settings) {
    this.#settings = settings;
    this.describe();
  }

  /** Bring up to date each record that was made under other cuts. */
  async describe() {
    const cuts = cutsOf(this.#settings);
    for (const entry of this.stored) entry.status = entry.cuts === cuts ? "ready" : "reading";
    this.update({ error: null });
    const stale = this.stored.filter((entry) => entry.status === "reading");
    if (this.#describing || !stale.length) return;
    this.#describing = true;
    const ids = stale.map((entry) => entry.record.id);
    const run = new RemoteRun(this.#api, this.#settings, ids);
    try {
      const records = new Map((await run.files()).map((record) => [record.id, record]));
      for (const entry of stale.filter(({ record }) => record))
        Object.assign(entry, { record: records.get(entry.record.id) ?? entry.record, cuts });
    } catch (error) {
      if (error.details.kind === "file") this.lose(error.details.ids);
      else if (stale.every((entry) => this.stored.includes(entry))) return this.update({ error });
    } finally {
      this.#describing = false;
      run.close();
    }
    this.describe();
  }

  #insert({ file, name }, old) {
    const entry = { key: ++lastKey, name, size: file.size, file, status: "waiting", isOurs: true };
    if (file.size > this.#limits.max_file_bytes)
      Object.assign(entry, { status: "failed", error: new ApiError("file_too_large") });
    if (!old) return this.entries.push(entry);
    Object.assign(entry, { replaces: old, metadata: old.record?.metadata ?? old.metadata });
    this.entries.splice(this.entries.indexOf(old) + 1, 0, entry);
    if (old.record) return;
    entry.replaces = old.replaces;
    this.#drop([old]);
  }

  #accept(entry, record) {
    const isTwin = ({ name, record: { sha256 } }) =>
      sha256 === record.sha256 && (name === record.name || plainName(name) === record.name);
    const repeated = this.stored.some(isTwin);
    const replaced = !repeated && this.entries.includes(entry.replaces) && entry.replaces;
    Object.assign(entry, { record, name: record.name, cuts: cutsOf(this.#defaults), replaces: null });
    if (!this.entries.includes(entry)) return this.#drop([entry]);
    this.#drop(repeated ? [entry] : replaced ? [replaced] : []);
    if (repeated) this.passedOver.repeated += 1;
    if (replaced) this.passedOver.replaced += 1;
    this.describe();
  }

  /** Our uploads are freed at once, for the quota's sake. The server spares any that a tool has pinned since. */
  #drop(entries) {
    const dropped = new Set(entries);
    for (const entry of dropped) entry.request?.abort();
    const ids = entries.filter((entry) => entry.isOurs && entry.record).map((entry) => entry.record.id);
    if (ids.length) this.#api.tidy("POST", "files/delete", { file_ids: ids, only_temporary: true });
    this.update({ entries: this.entries.filter((entry) => !dropped.has(entry)) });
  }
}
