// The run behind the Test and Ask tabs. A run's files and settings are fixed, so each change gets a new one.

import { Model } from "./model.js";
import { RemoteRun } from "./remote-run.js";

export class TestRun extends Model {
  #api;
  #draft;
  #triggerFiles;
  #current = null;

  constructor(api, draft, triggerFiles) {
    super();
    this.#api = api;
    this.#draft = draft;
    this.#triggerFiles = triggerFiles;
    for (const source of [draft, triggerFiles]) source.watch(() => this.update());
  }

  get fileIds() {
    return [...this.#draft.files.ids, ...this.#triggerFiles.ids];
  }

  /** Differs whenever a reply could. */
  get signature() {
    return JSON.stringify([this.#draft.settings, this.fileIds]);
  }

  /** Whether every upload has ended. */
  get settled() {
    return !this.#draft.files.uploading && !this.#triggerFiles.uploading;
  }

  call(name, args, signal) {
    return this.#remote().call(name, args, signal);
  }

  ask(question, signal, onEvent) {
    return this.#remote().use((path) => this.#api.stream(`${path}/ask`, { question }, signal, onEvent));
  }

  close() {
    this.#current?.run.close();
    this.#current = null;
  }

  #remote() {
    const { signature } = this;
    if (this.#current?.signature !== signature) {
      this.close();
      this.#current = { signature, run: new RemoteRun(this.#api, this.#draft.settings, this.fileIds) };
    }
    return this.#current.run;
  }
}
