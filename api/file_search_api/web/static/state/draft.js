// The tool being edited. Nothing reaches the saved tool, which agents may be using, until `save`.

import { FileSet } from "./file-set.js";
import { Model } from "./model.js";

export class Draft extends Model {
  id = null;
  name = "";
  saving = false;
  #api;
  #defaults;
  #saved;
  #shown = 0;

  constructor(api, limits, defaults) {
    super();
    this.#api = api;
    this.#defaults = defaults;
    this.files = new FileSet(api, limits, defaults);
    this.files.watch(() => this.update());
    this.show(null);
  }

  get dirty() {
    return this.files.uploading || JSON.stringify(this.#definition()) !== this.#saved;
  }

  set(name, value) {
    this.update({ settings: { ...this.settings, [name]: value } });
    this.files.readWith(this.settings);
  }

  /** Start from a tool's record, or from nothing. */
  show(tool) {
    const settings = Object.fromEntries(
      Object.entries(this.#defaults).map(([name, value]) => [name, tool?.[name] ?? value]),
    );
    this.update({ id: tool?.id ?? null, name: tool?.name ?? "", settings });
    this.#shown += 1;
    this.files.clear();
    this.files.readWith(settings);
    this.files.addStored(tool?.files ?? [], settings);
    this.#saved = JSON.stringify(this.#definition());
  }

  /** Resolves to the tool's record. A tool without a name takes `fallbackName`. */
  async save(fallbackName) {
    this.update({ name: this.name.trim() || fallbackName, saving: true });
    const definition = this.#definition();
    const shown = this.#shown;
    this.files.keep();
    try {
      const tool = await this.#api.json(
        this.id ? "PATCH" : "POST",
        this.id ? `tools/${this.id}` : "tools",
        definition,
      );
      // Another tool may have been opened meanwhile.
      if (shown === this.#shown) {
        this.id = tool.id;
        this.#saved = JSON.stringify(definition);
      }
      return tool;
    } finally {
      this.update({ saving: false });
    }
  }

  #definition() {
    return { name: this.name.trim(), file_ids: this.files.ids, ...this.settings };
  }
}
