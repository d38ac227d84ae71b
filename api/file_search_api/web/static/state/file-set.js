// A list of files: their uploads, and what the server reads of each under the current cuts.
//
// An entry is `{key, name, size, status, progress, record, cuts, error}`. Its `status` is waiting, uploading,
// reading, ready, failed, missing (deleted elsewhere) or removed. A removed entry keeps its place, and can be
// brought back, until the next addition or save. An entry that `replaces` others does so only once it is stored.
// They are then `rivals`: bringing one back removes the others. `origin` is the `{id, metadata}` of the pinned file
// that an entry is or replaces, as it was when last seen, to tell the tags changed here from those changed elsewhere.

import { ApiError } from "./api.js";
import { Model } from "./model.js";
import { givenName } from "./namesakes.js";
import { RemoteRun } from "./remote-run.js";
import { Uploader } from "./uploader.js";

let lastKey = 0;

/** The same for any two settings that read files alike. */
function cutsOf(settings) {
  return settings.whole_files ? "whole" : `${settings.max_text_bytes} ${settings.max_pdf_pages}`;
}

export const canRetry = (entry) => Boolean(entry.file) && entry.error?.code !== "file_too_large";

export const hasText = ({ record }) => record.lines > 0 || record.members.some(({ lines }) => lines > 0);

export class FileSet extends Model {
  entries = [];
  /** What became of the last addition: `{leftOut, failed, repeated, replaced, unreadable, excess}`. */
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

  /** `replacements` are pairs from `namesakes`. */
  add({ picked, leftOut = [], failed = [] }, replacements) {
    this.forgetRemoved();
    const pairsOf = Map.groupBy(replacements, ({ item }) => item);
    const passedOver = { leftOut, failed, repeated: 0, replaced: 0, unreadable: [], excess: 0 };
    let room = this.#limits.max_run_files - this.entries.length;
    for (const item of picked) {
      const pairs = pairsOf.get(item) ?? [];
      // A loose file that replaces one of a folder takes its place in that folder.
      const name = pairs.length === 1 && pairs[0].name.length > item.name.length ? pairs[0].name : item.name;
      const earlier = pairs.flatMap(({ versions }) => versions).filter((old) => this.entries.includes(old));
      if (earlier.length || room-- > 0) this.#insert({ ...item, name }, earlier);
      else passedOver.excess += 1;
    }
    this.update({ passedOver });
    this.#uploader.resume();
  }

  /** Send a stored file again, to be read in that encoding. With none, the server tells it by itself. */
  async readAs(entry, encoding) {
    const item = { file: await this.#api.blob(`files/${entry.record.id}/content`), name: givenName(entry) };
    item.encoding = encoding;
    this.add({ picked: [item] }, [{ item, name: item.name, versions: [entry] }]);
  }

  /** Set or remove (with null) some keys of these entries' metadata. Resolves to their records. */
  async tag(entries, changes) {
    const file_ids = entries.map(({ record }) => record.id);
    const { files } = await this.#api.json("POST", "files/metadata", { file_ids, changes });
    entries.forEach((entry, at) => this.setMetadata(entry, files[at].metadata));
    return files;
  }

  setMetadata(entry, metadata) {
    if (entry.record) this.change(entry, { record: { ...entry.record, metadata } });
  }

  /** Keep `winner` in place of `losers`, which can be brought back in its place. */
  prefer(winner, losers) {
    winner.rivals = losers;
    for (const loser of losers) loser.rivals = [winner];
    this.remove(losers);
  }

  /** Add files that the server holds already. Their records were made under `settings`. Gives their entries. */
  addStored(records, settings = this.#defaults) {
    const cuts = cutsOf(settings);
    const ids = new Set(records.map((record) => record.id));
    const added = records.map((record) => ({
      key: ++lastKey,
      name: record.name,
      size: record.size,
      record,
      cuts,
      origin: record,
    }));
    this.entries = [...this.entries.filter((entry) => !ids.has(entry.record?.id)), ...added];
    this.describe();
    return added;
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
    for (const entry of entries.filter(({ status }) => status !== "removed")) {
      entry.request?.abort();
      entry.before = entry.status;
      entry.status = "removed";
    }
    this.#uploader.pump();
  }

  restore(entries) {
    this.remove(entries.flatMap(({ rivals = [] }) => rivals).filter((rival) => !entries.includes(rival)));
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

  #insert(item, earlier) {
    const entry = { ...item, key: ++lastKey, size: item.file.size, status: "waiting", isOurs: true };
    if (entry.size > this.#limits.max_file_bytes)
      Object.assign(entry, { status: "failed", error: new ApiError("file_too_large") });
    entry.replaces = earlier.flatMap((old) => (old.record ? old : (old.replaces ?? [])));
    if (!earlier.length) return this.entries.push(entry);
    entry.metadata = Object.assign({}, ...earlier.map((old) => old.record?.metadata ?? old.metadata));
    entry.origin = earlier.find((old) => old.origin)?.origin;
    this.entries.splice(this.entries.indexOf(earlier.at(-1)) + 1, 0, entry);
    this.#drop(earlier.filter((old) => !old.record));
  }

  #accept(entry, record) {
    const isTwin = (other) =>
      other.record.sha256 === record.sha256 &&
      other.record.encoding === record.encoding &&
      (givenName(other) === record.name || entry.replaces.includes(other));
    const twin = this.stored.find(isTwin);
    const earlier = this.stored.filter((old) => old !== twin && entry.replaces.includes(old));
    Object.assign(entry, { record, name: record.name, cuts: cutsOf(this.#defaults), replaces: [] });
    if (!this.entries.includes(entry)) return this.#drop([entry]);
    if (twin) this.#drop([entry]);
    const winner = twin ?? entry;
    if (entry.status === "removed") entry.rivals = earlier;
    else if (!hasText(winner) && earlier.some(hasText)) {
      // An unreadable file does not push out a readable one, unless the user brings it back.
      winner.rivals = earlier;
      this.remove([winner]);
      this.passedOver.unreadable.push(record);
    } else if (earlier.length) {
      this.prefer(winner, earlier);
      this.passedOver.replaced += earlier.length;
    } else if (twin) this.passedOver.repeated += 1;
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
