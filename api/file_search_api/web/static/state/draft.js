// The tool being edited. Nothing reaches the saved tool, which agents may be using, until `save`.

import { canRetry, FileSet } from "./file-set.js";
import { Model } from "./model.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Draft extends Model {
  id = null;
  name = "";
  saving = false;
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
    return !same(this.#definition(), this.#base.definition);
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
    this.update({ name: tool?.name ?? "", settings: this.#settingsOf(tool) });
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

  /** Take in what was saved elsewhere. Where both changed one thing, this draft's choice stands. */
  async combine() {
    const base = this.#base;
    const tool = await this.#api.json("GET", `tools/${this.id}`);
    if (base !== this.#base) return;
    const [before, mine, theirs] = [base.definition, this.#definition(), this.#settingsOf(tool)];
    for (const [name, value] of Object.entries(theirs))
      if (same(mine[name], before[name])) this.set(name, value);
    if (mine.name === before.name) this.name = tool.name;
    const { files } = this;
    const isUnpinned = ({ record: { id } }) => before.file_ids.includes(id) && !tool.file_ids.includes(id);
    const isNew = ({ id }) => !before.file_ids.includes(id) && !mine.file_ids.includes(id);
    files.remove(files.stored.filter(isUnpinned));
    files.addStored(tool.files.filter(isNew), theirs);
    this.#rebase(tool);
  }

  /** Resolves to the tool's record. A tool without a name takes `fallbackName`. */
  async save(fallbackName) {
    this.update({ name: this.name.trim() || fallbackName, saving: true });
    const base = this.#base;
    const definition = this.#definition();
    try {
      const tool = await (this.id
        ? this.#api.json("PATCH", `tools/${this.id}`, { ...definition, if_version: base.version })
        : this.#api.json("POST", "tools", { ...definition, idempotency_key: base.key }));
      // Another tool may have been opened meanwhile.
      if (base === this.#base) {
        this.#rebase(tool);
        this.files.forgetRemoved();
      }
      return tool;
    } finally {
      this.update({ saving: false });
    }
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
    this.update({ id: tool?.id ?? null });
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
