// State that views watch. It outlives them, so that a change of language loses nothing.

export class Model {
  #watchers = new Set();
  #pending = false;

  /** Call `watcher` now, and after each burst of changes, until `signal` aborts. */
  watch(watcher, signal) {
    this.#watchers.add(watcher);
    signal?.addEventListener("abort", () => this.#watchers.delete(watcher));
    watcher();
  }

  update(changes) {
    Object.assign(this, changes);
    if (this.#pending) return;
    this.#pending = true;
    queueMicrotask(() => {
      this.#pending = false;
      for (const watcher of [...this.#watchers]) watcher();
    });
  }
}
