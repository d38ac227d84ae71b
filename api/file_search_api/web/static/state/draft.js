// The tool being edited. Nothing reaches the saved tool, which agents may be using, until `save`.

import { changesBetween, changesToTake, mergedList, same } from "./changes.js";
import { canRetry, FileSet } from "./file-set.js";
import { Model } from "./model.js";
import { givenName } from "./namesakes.js";

export class Draft extends Model {
  id = null;
  name = "";
  saving = false;
  /** Whether the last save failed. It may have reached the server all the same, so nothing is known to be saved. */
  failed = false;
  /** Whether a field of the form holds a value that cannot be saved. */
  invalid = false;
  /** The names of the files that were changed both here and elsewhere, as of the last `combine`. */
  contested = [];
  #api;
  #defaults;
  /** `{definition, version}` of the tool as this draft last saw it, and a `key` that makes its creation safe to repeat. */
  #base;

  constructor(api, limits, defaults) {
    super();
    this.#api = api;
    this.#defaults = defaults;
    this.files = new FileSet(api, limits, defaults);
    this.files.watch(() => this.update());
    this.show(null);
  }

  /** Whether a save would change the tool. */
  get changed() {
    return this.failed || this.invalid || !same(this.#definition(), this.#base.definition);
  }

  /** Whether leaving would lose something. */
  get dirty() {
    return this.changed || this.files.absent.some(canRetry);
  }

  set(name, value) {
    this.update({ settings: { ...this.settings, [name]: value } });
    this.files.readWith(this.settings);
  }

  /** Start from a tool's record, or from nothing. */
  show(tool) {
    this.#rebase(tool);
    this.update({ name: tool?.name ?? "", settings: this.#settingsOf(tool), invalid: false });
    this.files.clear();
    this.files.readWith(this.settings);
    this.files.addStored(tool?.files ?? [], this.settings);
  }

  /** Keep the form as it stands, for a tool that does not exist yet. */
  detach() {
    this.#rebase(null);
  }

  /** These files were deleted from here, which has unpinned them from the saved tool too. */
  forget(ids) {
    const gone = new Set(ids);
    const { definition } = this.#base;
    definition.file_ids = definition.file_ids.filter((id) => !gone.has(id));
    this.files.remove(this.files.stored.filter(({ record }) => gone.has(record.id)));
    this.files.forgetRemoved();
  }

  /** Whether the server says, in a file's record, that this tool has lost a file since it was last seen. */
  wasUnpinned({ id, tools }) {
    return this.#base.definition.file_ids.includes(id) && !tools.some((tool) => tool.id === this.id);
  }

  /** Take in what was saved elsewhere. Where both changed one thing, this draft's choice stands. */
  async combine() {
    const base = this.#base;
    const tool = await this.#api.json("GET", `tools/${this.id}`);
    if (base !== this.#base) return;
    const [before, mine, theirs] = [base.definition, this.#definition(), this.#settingsOf(tool)];
    for (const [name, value] of Object.entries(theirs))
      if (Array.isArray(value)) this.set(name, mergedList(before[name], mine[name], value));
      else if (same(mine[name], before[name])) this.set(name, value);
    if (mine.name === before.name) this.name = tool.name;
    const { files } = this;
    files.forgetRemoved();
    const wasPinned = ({ record }) => before.file_ids.includes(record.id);
    const isPinned = ({ record }) => tool.file_ids.includes(record.id);
    const [unpinned, ours] = [true, false].map((was) =>
      files.stored.filter((entry) => wasPinned(entry) === was && !isPinned(entry)),
    );
    const isNew = ({ id }) => !before.file_ids.includes(id) && !mine.file_ids.includes(id);
    const added = Map.groupBy(files.addStored(tool.files.filter(isNew), theirs), givenName);
    files.remove(unpinned);
    this.#rebase(tool);
    for (const entry of ours.filter((one) => added.has(givenName(one)))) {
      const rivals = added.get(givenName(entry));
      files.prefer(entry, rivals);
      entry.origin = { id: rivals[0].record.id, metadata: entry.origin?.metadata ?? {} };
      if (rivals.some(({ record }) => record.sha256 !== entry.record.sha256)) this.contested.push(entry.name);
    }
    await this.#takeTags(tool);
    // Tags set here on a file that was replaced elsewhere go to its new version.
    for (const entry of unpinned.filter((one) => one.origin && added.has(givenName(one))))
      await this.#tag(
        added.get(givenName(entry)),
        changesBetween(entry.origin.metadata, entry.record.metadata),
      );
  }

  /** Resolves to the tool's record. A tool without a name takes `fallbackName`. */
  async save(fallbackName) {
    this.update({ name: this.name.trim() || fallbackName, saving: true });
    const base = this.#base;
    const definition = this.#definition();
    try {
      const isReplacement = ({ origin, record }) => origin && origin.id !== record.id;
      const { id } = this;
      if (id && this.files.stored.some(isReplacement))
        await this.#takeTags(await this.#api.json("GET", `tools/${id}`));
      const tool = await (id
        ? this.#api.json("PATCH", `tools/${id}`, { ...definition, if_version: base.version })
        : this.#api.json("POST", "tools", { ...definition, idempotency_key: base.key }));
      // Another tool may have been opened meanwhile.
      if (base === this.#base) {
        this.#rebase(tool);
        this.files.forgetRemoved();
        for (const entry of this.files.stored)
          if (tool.file_ids.includes(entry.record.id)) entry.origin = entry.record;
      }
      return tool;
    } catch (error) {
      if (base === this.#base) this.failed = true;
      throw error;
    } finally {
      this.update({ saving: false });
    }
  }

  /** Bring in the tags that the tool's files were given elsewhere: onto their replacements too. */
  async #takeTags(tool) {
    const pinned = new Map(tool.files.map((record) => [record.id, record]));
    for (const entry of this.files.stored.filter(({ origin }) => pinned.has(origin?.id))) {
      const { origin, record } = entry;
      const current = pinned.get(origin.id);
      if (current.id === record.id) this.files.setMetadata(entry, current.metadata);
      else await this.#tag([entry], changesToTake(origin.metadata, record.metadata, current.metadata));
      entry.origin = current;
    }
  }

  async #tag(entries, changes) {
    if (Object.keys(changes).length) await this.files.tag(entries, changes);
  }

  #rebase(tool) {
    const definition = {
      name: tool?.name.trim() ?? "",
      file_ids: tool?.file_ids ?? [],
      ...this.#settingsOf(tool),
    };
    // crypto.randomUUID is missing from pages served over plain HTTP.
    this.#base = {
      definition,
      version: tool?.version,
      key: crypto.getRandomValues(new Uint32Array(4)).join("-"),
    };
    this.update({ id: tool?.id ?? null, failed: false, contested: [] });
  }

  #settingsOf(tool) {
    return Object.fromEntries(
      Object.entries(this.#defaults).map(([name, value]) => [name, tool?.[name] ?? value]),
    );
  }

  #definition() {
    return { name: this.name.trim(), file_ids: this.files.ids, ...this.settings };
  }
}
