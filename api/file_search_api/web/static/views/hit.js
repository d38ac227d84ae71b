// One quoted passage, as a search hit or as an answer's evidence. A click opens the file at its line.

import { h, marked } from "./dom.js";
import { icon } from "./icons.js";
import { openViewer } from "./viewer.js";

function place({ t }, hit) {
  const parts = [t.lineRange(hit.line_number, hit.end_line_number), hit.page && t.page(hit.page)];
  return [...parts, hit.sheet, hit.row && t.row(hit.row), hit.section].filter(Boolean).join(" · ");
}

function references(ui, hit) {
  const resolved = (hit.references ?? []).filter((reference) => reference.file);
  const links = resolved.map((reference) => {
    const target = [reference.file !== hit.file && reference.file, ui.t.lineRange(reference.line_number)];
    return h(
      "button",
      { type: "button", onclick: () => openViewer(ui, reference) },
      icon("link"),
      h("span.clip", null, reference.text, h("span.hint", null, ` · ${target.filter(Boolean).join(", ")}`)),
    );
  });
  return links.length > 0 && h("div.references", null, links);
}

/** `find` gives the ranges to mark in a text; `badges` go beside the file's name, and `note` under the passage. */
export function hitCard(ui, hit, { find, badges, note, plain = false }) {
  const context = (lines) => lines?.map((line) => h("p.context", { dir: "auto" }, line));
  const opener = h(
    "button.hit-open",
    { type: "button", "aria-haspopup": "dialog", onclick: () => openViewer(ui, hit, find) },
    h("strong.clip", null, hit.file),
    " ",
    h("span.clip.hint", null, place(ui, hit)),
  );
  const openUnlessSelecting = () => {
    if (getSelection().type === "Range") return;
    opener.focus({ preventScroll: true });
    opener.click();
  };
  return h(
    "div.hit",
    null,
    h("div.hit-head", null, opener, badges),
    h(
      "div.hit-text",
      { onclick: openUnlessSelecting },
      context(hit.header ? [hit.header] : hit.before),
      h(
        "blockquote",
        { dir: "auto", class: hit.column > 1 && "windowed" },
        plain ? hit.snippet : marked(hit.snippet, find(hit.snippet)),
      ),
      !hit.header && context(hit.after),
    ),
    note,
    references(ui, hit),
  );
}
