// <file-search-modal>: the element that a page embeds. It turns attributes into a Session, and shows it.

import { Session } from "./state/session.js";
import { languageOf } from "./text/language.js";
import { showFrame } from "./views/frame.js";
import { h } from "./views/dom.js";

const STYLES = ["base", "controls", "messages", "frame", "dialogs", "files", "results", "trials", "viewer"];
const HEARTBEAT_MILLISECONDS = 5 * 60_000;

class FileSearchModal extends HTMLElement {
  static observedAttributes = ["base-url", "api-key", "tool-id", "lang", "closable", "with-credentials"];
  #root = h("div.root", { hidden: true });
  #session = null;
  #view = new AbortController();
  #listeners = new AbortController();
  #key = "";
  #requestClose = null;

  constructor() {
    super();
    const links = STYLES.map((name) =>
      h("link", { rel: "stylesheet", href: new URL(`styles/${name}.css`, import.meta.url) }),
    );
    const loaded = links.map((link) => new Promise((resolve) => (link.onload = link.onerror = resolve)));
    Promise.all(loaded).then(() => (this.#root.hidden = false));
    this.attachShadow({ mode: "open" }).append(...links, this.#root);
    // A key set before this module had loaded would hide the accessor.
    if (Object.hasOwn(this, "apiKey")) {
      this.#key = this.apiKey ?? "";
      delete this.apiKey;
    }
  }

  get apiKey() {
    return this.#key;
  }

  set apiKey(key) {
    this.#key = key ?? "";
    this.#session?.connect(this.#key);
  }

  /** Whether closing now would lose changes. */
  get dirty() {
    return this.#session?.parts?.draft.dirty ?? false;
  }

  connectedCallback() {
    // Frameworks set attributes just after inserting an element.
    queueMicrotask(() => this.isConnected && !this.#session && this.#start());
  }

  disconnectedCallback() {
    // An element that is only being moved is back before this runs.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name, before, value) {
    if (before === value) return;
    if (name === "api-key") this.apiKey = value;
    else if (!this.#session) return;
    else if (name === "base-url" || name === "with-credentials") this.#start();
    else if (name !== "tool-id") this.#show();
    else if ((value || null) !== this.#session.toolId) this.#session.open(value || null);
  }

  #start() {
    this.#stop();
    const given = this.getAttribute("base-url");
    const baseUrl = given
      ? new URL(given.replace(/\/*$/, "/"), document.baseURI)
      : new URL("..", import.meta.url);
    const session = new Session(
      baseUrl.href,
      this.getAttribute("tool-id") || null,
      (name, detail) => session === this.#session && this.#emit(name, detail),
    );
    this.#session = session;
    this.#session.api.withCredentials = this.hasAttribute("with-credentials");
    this.#session.connect(this.#key);
    this.#listen(session);
    this.#show();
  }

  #listen(session) {
    const { signal } = (this.#listeners = new AbortController());
    addEventListener("pagehide", (event) => event.persisted || session.discard(), { signal });
    addEventListener("focus", () => session.heartbeat(), { signal });
    addEventListener("keydown", (event) => this.#onEscape(event), { signal });
    const timer = setInterval(() => session.heartbeat(), HEARTBEAT_MILLISECONDS);
    // However the page hides the element, a model must not go on spending tokens behind it.
    const observer = new ResizeObserver(() => this.checkVisibility() || session.parts?.question.stop());
    observer.observe(this);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      observer.disconnect();
    });
  }

  /** Escape would close the page's dialog around us without a word. It does what our close button does. */
  #onEscape(event) {
    if (event.key !== "Escape" || event.isComposing || event.defaultPrevented || !this.#requestClose) return;
    const dialog = this.closest("dialog:modal");
    if (!dialog || (event.target.closest("dialog") ?? dialog) !== dialog) return;
    event.preventDefault();
    this.#requestClose();
  }

  #stop() {
    this.#listeners.abort();
    this.#view.abort();
    this.#session?.discard();
    this.#session = null;
  }

  #show() {
    this.#view.abort();
    this.#view = new AbortController();
    const language = languageOf(
      this.closest("[lang]")?.lang || document.documentElement.lang || navigator.language,
    );
    const close = this.hasAttribute("closable") && (() => this.#emit("close", {}));
    this.#requestClose = showFrame(this.#root, this.#session, { language, close, signal: this.#view.signal });
  }

  #emit(name, detail) {
    if (name === "key") this.#key = detail.key;
    if (name === "open" || name === "save") {
      const id = this.#session.toolId;
      if (id) this.setAttribute("tool-id", id);
      else this.removeAttribute("tool-id");
    }
    this.dispatchEvent(new CustomEvent(`file-search-${name}`, { detail, bubbles: true, composed: true }));
  }
}

if (!customElements.get("file-search-modal")) customElements.define("file-search-modal", FileSearchModal);
