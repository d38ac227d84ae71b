// A trial of `query_tables`: the run's tables, and the result of a query on them.

import { Model } from "./model.js";

export class Sql extends Model {
  /** What is in the box. */
  text = "";
  /** The reply to a call without `sql`, once there is one. */
  catalogue = null;
  /** `{sql, reply}` of the last query. */
  result = null;
  busy = false;
  stopped = false;
  error = null;
  #signature;
  #request = new AbortController();
  #run;

  constructor(run) {
    super();
    this.#run = run;
  }

  /** List the tables and repeat the query, if the files or settings have changed. */
  refresh() {
    if (this.#run.settled && this.#signature !== this.#run.signature) this.#ask(this.result?.sql);
  }

  submit() {
    this.#ask(this.text.trim());
  }

  /** The server ends a query whose connection is closed. */
  stop() {
    this.#request.abort();
    this.update({ result: null, busy: false, stopped: true });
  }

  clear() {
    this.#request.abort();
    this.#signature = undefined;
    this.update({ catalogue: null, result: null, busy: false, stopped: false, error: null });
  }

  async #ask(sql) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const call = async (args) =>
      JSON.parse(await this.#run.call("query_tables?highlights=true", args, signal));
    if (this.#signature !== this.#run.signature) this.catalogue = null;
    this.#signature = this.#run.signature;
    this.update({ busy: true, stopped: false, error: null });
    try {
      this.catalogue ??= await call({});
      const result = sql ? { sql, reply: await call({ sql }) } : null;
      if (!signal.aborted) this.update({ result, busy: false });
    } catch (error) {
      if (!signal.aborted) this.update({ error, result: null, busy: false });
    }
  }
}
