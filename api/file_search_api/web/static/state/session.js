// The modal's whole state for one server: the connection, the tool being edited, and its test.

import { Api } from "./api.js";
import { Draft } from "./draft.js";
import { FileSet } from "./file-set.js";
import { Model } from "./model.js";
import { Question } from "./question.js";
import { Search } from "./search.js";
import { TestRun } from "./test-run.js";

export class Session extends Model {
  /** loading, locked (it needs a key), failed or ready. */
  phase = "loading";
  error = null;
  /** The manifest and the models that the panels show, once connected. */
  parts = null;
  /** Counts the tools opened, so that views know when to start afresh. */
  opened = 0;
  choices = { tab: "test", view: "hits", way: "python" };
  #emit;
  #wantedToolId = null;
  #attempt = 0;

  /** `emit(name, detail)` tells the embedding page what happened. */
  constructor(baseUrl, emit) {
    super();
    this.api = new Api(baseUrl, () => this.update({ phase: "locked" }));
    this.#emit = emit;
  }

  async connect(key, toolId = this.#wantedToolId) {
    const attempt = ++this.#attempt;
    this.api.key = key.trim();
    this.#wantedToolId = toolId;
    this.update({ phase: "loading", error: null });
    try {
      const manifest = await this.api.json("GET", "nodes/file_search");
      if (attempt !== this.#attempt) return;
      if (!this.parts) {
        this.parts = this.#assemble(manifest);
        await this.open(this.#wantedToolId);
      }
      this.update({ phase: "ready" });
    } catch (error) {
      if (attempt === this.#attempt)
        this.update({ phase: error.code === "unauthorized" ? "locked" : "failed", error });
    }
  }

  /** Connect with a key that the user typed. */
  async unlock(key) {
    await this.connect(key);
    if (this.phase === "ready") this.#emit("key", { key: this.api.key });
  }

  /** Show a saved tool, or a new one for null. */
  async open(toolId) {
    this.#wantedToolId = toolId;
    if (!this.parts) return;
    await this.#reporting(async () => {
      const tool = toolId ? await this.api.json("GET", `tools/${encodeURIComponent(toolId)}`) : null;
      if (toolId !== this.#wantedToolId) return;
      this.discard();
      this.parts.draft.show(tool);
      this.update({ opened: this.opened + 1 });
      this.#emit("open", { tool });
    });
  }

  save(fallbackName) {
    return this.#reporting(async () =>
      this.#emit("save", { tool: await this.parts.draft.save(fallbackName) }),
    );
  }

  async deleteTool(id) {
    await this.api.text("DELETE", `tools/${id}`);
    this.#emit("delete", { id });
    if (id === this.parts.draft.id) await this.open(null);
  }

  /** Leave nothing on the server but what was saved. */
  discard() {
    if (!this.parts) return;
    const { search, question, run, triggerFiles, draft } = this.parts;
    for (const part of [search, question, triggerFiles, draft.files]) part.clear();
    run.close();
  }

  async #reporting(action) {
    this.update({ error: null });
    try {
      await action();
    } catch (error) {
      this.update({ error });
    }
  }

  #assemble(manifest) {
    const fields = Object.fromEntries(manifest.fields.map((field) => [field.name, field]));
    const settings = manifest.fields.filter((field) => field.type !== "files");
    const defaults = Object.fromEntries(settings.map((field) => [field.name, field.default]));
    const draft = new Draft(this.api, manifest.limits, defaults);
    const triggerFiles = new FileSet(this.api, manifest.limits, defaults);
    let followed = draft.settings;
    draft.watch(() => draft.settings !== followed && triggerFiles.readWith((followed = draft.settings)));
    const run = new TestRun(this.api, draft, triggerFiles);
    return {
      manifest,
      fields,
      draft,
      triggerFiles,
      run,
      search: new Search(run),
      question: new Question(this.api, run),
    };
  }
}
