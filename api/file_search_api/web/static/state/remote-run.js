// A run on the server, made at its first use and made again if it has expired.

const GONE = ["run_expired", "not_found"];

export class RemoteRun {
  #api;
  #definition;
  #path = null;
  #users = 0;
  #closed = false;

  constructor(api, settings, fileIds) {
    this.#api = api;
    this.#definition = { settings, file_ids: fileIds };
  }

  /** Resolves to the reply as text. `name` may have a query string; without one, it is what a model gets. */
  call(name, args, signal) {
    return this.use((path) => this.#api.text("POST", `${path}/calls/${name}`, args, signal));
  }

  /** Resolves to the records of its files, as it reads and names them. */
  async files() {
    return (await this.use((path) => this.#api.json("GET", path))).files;
  }

  /** Resolves to what `action` gives for the run's path. */
  async use(action) {
    this.#users += 1;
    try {
      return await action(await this.#open());
    } catch (error) {
      if (!GONE.includes(error.code)) throw error;
      this.#path = null;
      return await action(await this.#open());
    } finally {
      this.#users -= 1;
      if (this.#closed) this.close();
    }
  }

  /** End the run, once the calls under way have finished. */
  close() {
    this.#closed = true;
    if (this.#users) return;
    this.#path?.then(
      (path) => this.#api.tidy("DELETE", path),
      () => {},
    );
    this.#path = null;
  }

  #open() {
    this.#path ??= this.#api.json("POST", "runs", this.#definition).then(
      ({ id }) => `runs/${id}`,
      (error) => {
        this.#path = null;
        throw error;
      },
    );
    return this.#path;
  }
}
