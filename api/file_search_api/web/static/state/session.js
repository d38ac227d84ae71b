// The modal's whole state for one server: the connection, the tool being edited, and its test.

import { Api, ApiError } from "./api.js";
import { Draft } from "./draft.js";
import { FileSet } from "./file-set.js";
import { Model } from "./model.js";
import { Question } from "./question.js";
import { Search } from "./search.js";
import { Sql } from "./sql.js";
import { TestRun } from "./test-run.js";

export class Session extends Model {
  /** loading, locked (it needs a key), failed or ready. */
  phase = "loading";
  error = null;
  /** The manifest and the models that the panels show, once connected. */
  parts = null;
  /** The tool that is shown or on its way; null for a new one. */
  toolId;
  /** Counts the tools opened, so that views know when to start afresh. */
  opened = 0;
  choices = { tab: "test", view: "hits", way: "python", side: "page", options: false, withTrigger: false };
  #emit;
  #connection = null;
  #opening = null;

  /** `emit(name, detail)` tells the embedding page what happened. */
  constructor(baseUrl, toolId, emit) {
    super();
    this.api = new Api(baseUrl, () => this.update({ phase: "locked" }));
    this.toolId = toolId;
    this.#emit = emit;
  }

  /** A form in use stays in use, under its old key, until the new one is known to be of the same account. */
  connect(key) {
    if (this.phase !== "ready") this.update({ phase: "loading", error: null });
    const probe = new Api(this.api.baseUrl, () => {});
    Object.assign(probe, { key: key.trim(), withCredentials: this.api.withCredentials });
    const settle = (action) => (outcome) => {
      if (connection !== this.#connection) return;
      this.#connection = null;
      return action(outcome, probe.key);
    };
    const connection = probe.json("GET", "nodes/file_search").then(
      settle((manifest, accepted) => this.#enter(manifest, accepted)),
      settle((error, refused) => {
        this.api.key = refused;
        this.#fail(error);
      }),
    );
    return (this.#connection = connection);
  }

  /** Connect with a key that the user typed. */
  async unlock(key) {
    await this.connect(key);
    if (this.phase === "ready") this.#emit("key", { key: this.api.key });
  }

  /** Show a saved tool, or a new one for null. The form is emptied first: it never stands for another tool. */
  async open(toolId) {
    const opening = (this.#opening = {});
    this.toolId = toolId;
    this.discard();
    this.parts?.draft.show(null);
    if (this.phase === "ready" && (toolId || this.#connection)) this.update({ phase: "loading" });
    // Whatever connects next goes on from here.
    if (!this.parts || this.#connection || this.phase === "locked") return;
    const outcome = await this.#fetchTool(toolId);
    if (opening !== this.#opening || this.#connection) return;
    const { tool = null, error = null } = outcome;
    if (error && error.code !== "not_found") return this.#fail(error);
    this.#opening = null;
    this.parts.draft.show(tool);
    this.update({ phase: "ready", toolId: this.parts.draft.id, opened: this.opened + 1, error });
    this.#emit("open", { tool });
  }

  save(fallbackName) {
    return this.#reporting(async ({ draft }) => {
      const tool = await draft.save(fallbackName);
      if (tool.id === draft.id) this.toolId = tool.id;
      this.#emit("save", { tool });
    });
  }

  /** Tags are stored at once. If the tool has meanwhile lost one of these files, its agents will not see them. */
  async tag(files, entries, changes) {
    const { draft } = this.parts;
    const records = await files.tag(entries, changes);
    if (!records.some((record) => draft.wasUnpinned(record))) return;
    draft.update({ failed: true });
    this.update({ error: new ApiError("conflict") });
  }

  combine() {
    return this.#reporting(({ draft }) => draft.combine());
  }

  /** Unsaved work on the tool outlives it, as a new tool. */
  async deleteTool(id) {
    const { draft, triggerFiles } = this.parts;
    await this.api.text("DELETE", `tools/${id}`);
    this.#emit("delete", { id });
    if (id !== draft.id) return;
    if (!draft.dirty && !triggerFiles.listed.length) return this.open(null);
    draft.detach();
    this.update({ toolId: null, error: null });
    this.#emit("open", { tool: null });
  }

  /** Tell the server that the draft's files are still wanted. The next beat makes up for one that fails. */
  heartbeat() {
    if (this.phase !== "ready") return;
    for (const files of [this.parts.draft.files, this.parts.triggerFiles]) files.keep().catch(() => {});
  }

  /** Leave nothing on the server but what was saved. */
  discard() {
    if (!this.parts) return;
    const { search, sql, question, run, triggerFiles, draft } = this.parts;
    for (const part of [search, sql, question, triggerFiles, draft.files]) part.clear();
    run.close();
  }

  #enter(manifest, key) {
    if (this.parts && this.parts.manifest.account !== manifest.account) {
      if (this.toolId === this.parts.draft.id) this.toolId = null;
      this.discard();
      this.parts = null;
    }
    this.api.key = key;
    if (this.phase === "locked") this.phase = "loading";
    if (!this.parts || this.#opening) {
      this.parts ??= assemble(this.api, manifest);
      return this.open(this.toolId);
    }
    if (this.error?.code === "unauthorized") this.error = null;
    this.update({ phase: "ready" });
    for (const files of [this.parts.draft.files, this.parts.triggerFiles]) if (files.outage) files.retry([]);
  }

  #fail(error) {
    this.update({ phase: error.code === "unauthorized" ? "locked" : "failed", error });
  }

  async #fetchTool(id) {
    try {
      return id ? { tool: await this.api.json("GET", `tools/${encodeURIComponent(id)}`) } : {};
    } catch (error) {
      return { error };
    }
  }

  async #reporting(action) {
    const { parts, opened } = this;
    this.update({ error: null });
    try {
      await action(parts);
    } catch (error) {
      if (error.details.kind === "file") parts.draft.files.lose(error.details.ids);
      if (opened === this.opened) this.update({ error });
    }
  }
}

function assemble(api, manifest) {
  const fields = Object.fromEntries(manifest.fields.map((field) => [field.name, field]));
  const settings = manifest.fields.filter((field) => field.type !== "files");
  const defaults = Object.fromEntries(settings.map((field) => [field.name, field.default]));
  const draft = new Draft(api, manifest.limits, defaults);
  const triggerFiles = new FileSet(api, manifest.limits, defaults);
  let followed = draft.settings;
  draft.watch(() => draft.settings !== followed && triggerFiles.readWith((followed = draft.settings)));
  const run = new TestRun(api, draft, triggerFiles, defaults);
  const [search, sql, question] = [new Search(run), new Sql(run), new Question(api, run)];
  return { manifest, fields, draft, triggerFiles, run, search, sql, question };
}
