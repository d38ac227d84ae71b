// A question put to the server's model: its steps as they come, then its answer.

import { Model } from "./model.js";

export class Question extends Model {
  /** What is in the box. */
  text = "";
  /** The server's word on its model, `{available, model}` or `{error, message}`, once `probe` has it. */
  explorer = null;
  steps = [];
  answer = null;
  error = null;
  busy = false;
  /** Whether it is held back until uploads end. */
  waiting = false;
  /** The names of the listed files that the server did not have when it was asked. */
  leftOut = [];
  stopped = false;
  #asked;
  #signature;
  #request;
  #api;
  #run;

  constructor(api, run) {
    super();
    this.#api = api;
    this.#run = run;
    run.watch(() => {
      if (this.waiting && run.settled) this.#ask();
      else if (this.answer) this.update();
    });
  }

  /** Whether the files or settings have changed since it was asked. */
  get outdated() {
    return this.#signature !== this.#run.signature;
  }

  /** Not done at the start, because the server loads its model's client to answer. */
  async probe() {
    if (this.explorer?.available) return;
    const explorer = await this.#api
      .json("GET", "ask")
      .catch(({ code, message }) => ({ error: code, message }));
    this.update({ explorer });
  }

  submit() {
    if (this.busy || !this.text.trim()) return;
    this.clear();
    this.#asked = this.text.trim();
    this.update({ busy: true, waiting: true });
    if (this.#run.settled) this.#ask();
  }

  stop() {
    this.#request?.abort();
    if (this.busy) this.update({ busy: false, waiting: false, stopped: true });
  }

  clear() {
    this.stop();
    this.update({ steps: [], answer: null, error: null, leftOut: [], stopped: false });
  }

  async #ask() {
    if (!this.#run.entries.length)
      return this.update({ busy: false, waiting: false, error: { code: "no_files" } });
    const { signal } = (this.#request = new AbortController());
    this.#signature = this.#run.signature;
    this.update({ waiting: false, leftOut: this.#run.absent.map((entry) => entry.name) });
    try {
      await this.#run.ask(this.#asked, signal, (event) => {
        if (event.type === "step") this.update({ steps: [...this.steps, event] });
        else if (event.type === "answer") this.update({ answer: event });
        else if (event.type === "error") this.update({ error: { ...event, code: event.error } });
      });
      if (!this.answer && !this.error) this.update({ error: { code: "offline" } });
    } catch (error) {
      if (!signal.aborted) this.update({ error });
    }
    if (!signal.aborted) this.update({ busy: false });
  }
}
