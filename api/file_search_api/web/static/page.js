// The page at `/`. It embeds the modal as any product would, and adds what a product has of its own:
// the choice of language and theme, a remembered key, and the open tool in the address.

import "./file-search-modal.js";
import { languageOf, STRINGS } from "./text/language.js";
import { fill, h } from "./views/dom.js";
import { icon } from "./views/icons.js";

const KEY = `file-search-key:${location.pathname}`;
const address = new URL(location.href);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const actions = h("div", { slot: "actions" });
const heading = h("h1");
const modal = h("file-search-modal", { "tool-id": address.searchParams.get("tool") }, actions);
let language = languageOf(
  address.searchParams.get("lang") ?? recall("localStorage", "file-search-lang") ?? navigator.language,
);
let theme = recall("localStorage", "file-search-theme");

// Even naming a store throws where the user has blocked site data. The page then works without memory.
function recall(store, name) {
  try {
    return window[store].getItem(name);
  } catch {
    return null;
  }
}

function remember(store, name, value) {
  try {
    window[store].setItem(name, value);
  } catch {
    // As above.
  }
}

function setParameter(name, value) {
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
}

function action(name, label, content, onclick, lang) {
  return h(
    "button",
    { type: "button", "data-focus": name, "aria-label": label, title: label, lang, onclick },
    content,
  );
}

function render() {
  const t = STRINGS[language].site;
  const other = language === "fr" ? "en" : "fr";
  const nextTheme = (theme ? theme === "dark" : prefersDark.matches) ? "light" : "dark";
  document.title = heading.textContent = t.title;
  document.documentElement.lang = modal.lang = language;
  if (theme) modal.setAttribute("theme", (document.documentElement.dataset.theme = theme));

  const switchLanguage = () => {
    remember("localStorage", "file-search-lang", (language = other));
    setParameter("lang", null);
    render();
  };
  const switchTheme = () => {
    remember("localStorage", "file-search-theme", (theme = nextTheme));
    render();
  };
  const forgetKey = () => {
    remember("sessionStorage", KEY, "");
    setParameter("tool", null);
    location.reload();
  };
  fill(
    actions,
    action("language", STRINGS[other].site.language, other.toUpperCase(), switchLanguage, other),
    action("theme", t[nextTheme], icon(nextTheme === "dark" ? "moon" : "sun"), switchTheme),
    modal.apiKey && action("key", t.forgetKey, icon("key"), forgetKey),
  );
}

modal.apiKey = recall("sessionStorage", KEY);
modal.addEventListener("file-search-key", ({ detail }) => {
  remember("sessionStorage", KEY, detail.key);
  render();
});
for (const name of ["file-search-open", "file-search-save"]) {
  modal.addEventListener(name, () => setParameter("tool", modal.getAttribute("tool-id")));
}
addEventListener("beforeunload", (event) => modal.dirty && event.preventDefault());
// A file dropped beside the modal would replace the page, and the draft with it.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
prefersDark.addEventListener("change", render);
render();
document.querySelector("main").append(heading, modal);
