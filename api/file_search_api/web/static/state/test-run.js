// The run behind the tabs. A run's files and settings are fixed, so each change gets a new one.

import { Model } from "./model.js";
import { givenName } from "./namesakes.js";
import { RemoteRun } from "./remote-run.js";

export class TestRun extends Model {
  #api;
  #draft;
  #sets;
  #defaults;
  #runs = new Map();
  #runsSignature;
  #namedIds;

  constructor(api, draft, triggerFiles, defaults) {
    super();
    this.#api = api;
    this.#draft = draft;
    this.#sets = [draft.files, triggerFiles];
    this.#defaults = defaults;
    for (const source of [draft, triggerFiles]) source.watch(() => this.update());
    this.watch(() => this.#name());
  }

  /** The entries of the files that it searches. */
  get entries() {
    return this.#sets.flatMap((files) => files.stored);
  }

  /** The entries that are listed, and that it does not search. */
  get absent() {
    return this.#sets.flatMap((files) => files.absent);
  }

  /** Differs whenever a reply could. */
  get signature() {
    return JSON.stringify([
      this.#draft.settings,
      this.entries.map(({ record }) => [record.id, record.metadata]),
    ]);
  }

  /** Whether no upload is under way. */
  get settled() {
    return !this.#sets.some((files) => files.uploading);
  }

  /** A call as the model would make it. Resolves to the reply's text. */
  call(name, args, signal) {
    return this.#use(this.#draft.settings, (run) => run.call(name, args, signal));
  }

  /** A call for the viewer, which a model's small budget must not slow down. Resolves to the parsed reply. */
  async read(name, args) {
    const settings = { ...this.#draft.settings, max_reply_characters: this.#defaults.max_reply_characters };
    return JSON.parse(await this.#use(settings, (run) => run.call(name, args)));
  }

  ask(question, signal, onEvent) {
    const stream = (path) => this.#api.stream(`${path}/ask`, { question }, signal, onEvent);
    return this.#use(this.#draft.settings, (run) => run.use(stream));
  }

  close() {
    for (const run of this.#runs.values()) run.close();
    this.#runs.clear();
  }

  async #use(settings, action) {
    const { signature } = this;
    if (signature !== this.#runsSignature) this.close();
    this.#runsSignature = signature;
    const key = JSON.stringify(settings);
    const ids = this.entries.map(({ record }) => record.id);
    if (!this.#runs.has(key)) this.#runs.set(key, new RemoteRun(this.#api, settings, ids));
    try {
      return await action(this.#runs.get(key));
    } catch (error) {
      if (error.details?.kind === "file") for (const files of this.#sets) files.lose(error.details.ids);
      throw error;
    }
  }

  /** The server tells namesakes apart by their order, so it is asked what the agent will call each. */
  async #name() {
    if (!this.settled) return;
    const { entries } = this;
    const ids = entries.map(({ record }) => record.id).join();
    if (ids === this.#namedIds) return;
    this.#namedIds = ids;
    const names = entries.map(({ name }) => name);
    if (new Set(names).size === names.length && entries.every((one) => one.name === givenName(one))) return;
    // If this fails, so will the next search, which says why.
    const records = await this.#use(this.#draft.settings, (run) => run.files()).catch(() => []);
    if (ids !== this.#namedIds) return;
    const named = new Map(records.map((record) => [record.id, record.name]));
    for (const entry of entries) entry.name = named.get(entry.record?.id) ?? entry.name;
    for (const files of this.#sets) files.update();
  }
}
