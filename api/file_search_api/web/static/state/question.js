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
  stopped = false;
  #signature;
  #request;
  #api;
  #run;

  constructor(api, run) {
    super();
    this.#api = api;
    this.#run = run;
    run.watch(() => this.answer && this.update());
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

  async submit() {
    if (this.busy || !this.text.trim()) return;
    const { signal } = (this.#request = new AbortController());
    this.#signature = this.#run.signature;
    this.update({ steps: [], answer: null, error: null, busy: true, stopped: false });
    try {
      await this.#run.ask(this.text.trim(), signal, (event) => {
        if (event.type === "step") this.update({ steps: [...this.steps, event] });
        else if (event.type === "answer") this.update({ answer: event });
        else if (event.type === "error")
          this.update({ error: { code: event.error, message: event.message } });
      });
      if (!this.answer && !this.error) this.update({ error: { code: "offline" } });
    } catch (error) {
      if (!signal.aborted) this.update({ error });
    }
    if (!signal.aborted) this.update({ busy: false });
  }

  stop() {
    this.#request?.abort();
    this.update({ busy: false, stopped: this.busy });
  }

  clear() {
    this.#request?.abort();
    this.update({ steps: [], answer: null, error: null, busy: false, stopped: false });
  }
}
