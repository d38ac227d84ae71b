// The test query and its replies. When the files or settings change, it is asked again on a new run.

import { Model } from "./model.js";

export class Search extends Model {
  /** What is in the box. */
  text = "";
  /** The other arguments of `file_search`, as the options' form has them. */
  options = {};
  /** One `{args, reply}` for each page of hits. `json`, once `loadJson` has it, is the text that a model gets. */
  pages = [];
  milliseconds = 0;
  busy = false;
  error = null;
  #args = null;
  #signature;
  #request = new AbortController();
  #run;

  constructor(run) {
    super();
    this.#run = run;
    run.watch(() => {
      if (this.#args && run.settled && run.signature !== this.#signature) this.#ask(0);
    });
  }

  get matches() {
    return this.pages.flatMap(({ reply }) => reply.matches);
  }

  submit() {
    if (!this.text.trim()) return this.clear();
    this.#args = { query: this.text.trim(), ...this.options };
    this.#ask(0);
  }

  more() {
    if (!this.busy) this.#ask(this.pages.at(-1).reply.next_offset);
  }

  clear() {
    this.#request.abort();
    this.#args = null;
    this.update({ pages: [], busy: false, error: null });
  }

  /** The replies on show carry highlights, which a model never gets: its own are asked for apart. */
  async loadJson() {
    const page = this.pages.find(({ json }) => !json);
    if (!page || this.busy || this.error) return;
    await this.#attempt(async (signal) => {
      page.json = await this.#run.call("file_search", page.args, signal);
    });
  }

  #ask(offset) {
    this.#signature = this.#run.signature;
    const args = { ...this.#args, offset: offset || undefined };
    const start = performance.now();
    const kept = offset ? this.pages : [];
    const ask = async (signal) => {
      const reply = JSON.parse(await this.#run.call("file_search?highlights=true", args, signal));
      return { pages: [...kept, { args, reply }], milliseconds: performance.now() - start };
    };
    return this.#attempt(ask, kept);
  }

  async #attempt(action, pagesOnFailure = this.pages) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    this.update({ busy: true, error: null });
    const changes = await action(signal).catch((error) => ({ error, pages: pagesOnFailure }));
    if (!signal.aborted) this.update({ ...changes, busy: false });
  }
}
