// The test query and its replies. When the files or settings change, it is asked again on a new run.

import { Model } from "./model.js";

export class Search extends Model {
  /** What is in the box. */
  text = "";
  /** One `{reply, json}` for each page of hits. `json` is the text that a model would get. */
  pages = [];
  milliseconds = 0;
  busy = false;
  error = null;
  #query = "";
  #signature;
  #request = new AbortController();
  #run;

  constructor(run) {
    super();
    this.#run = run;
    run.watch(() => {
      if (this.#query && run.settled && run.signature !== this.#signature) this.#ask(0);
    });
  }

  get matches() {
    return this.pages.flatMap(({ reply }) => reply.matches);
  }

  submit() {
    this.#query = this.text.trim();
    if (this.#query) this.#ask(0);
    else this.clear();
  }

  more() {
    if (!this.busy) this.#ask(this.pages.at(-1).reply.next_offset);
  }

  clear() {
    this.#request.abort();
    this.#query = "";
    this.update({ pages: [], busy: false, error: null });
  }

  async #ask(offset) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    this.#signature = this.#run.signature;
    this.update({ busy: true, error: null });
    const start = performance.now();
    try {
      const json = await this.#run.call(
        "file_search",
        { query: this.#query, offset: offset || undefined },
        signal,
      );
      if (signal.aborted) return;
      const pages = [...(offset ? this.pages : []), { reply: JSON.parse(json), json }];
      this.update({ pages, busy: false, milliseconds: performance.now() - start });
    } catch (error) {
      if (!signal.aborted) this.update({ error, busy: false, pages: offset ? this.pages : [] });
    }
  }
}
