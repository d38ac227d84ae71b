// One quoted passage, as a search hit or as an answer's evidence. A click opens the file at its line.

import { rangesIn } from "../text/spans.js";
import { breakable, h, marked } from "./dom.js";
import { icon } from "./icons.js";
import { ocrBadge } from "./messages.js";
import { openViewer } from "./viewer.js";

function place({ t }, hit) {
  const parts = [t.lineRange(hit.line_number, hit.end_line_number), hit.page && t.page(hit.page)];
  const section = hit.section !== hit.sheet && hit.section;
  return [...parts, hit.sheet, hit.row && t.row(hit.row), section].filter(Boolean).join(" · ");
}

function references(ui, hit) {
  const resolved = (hit.references ?? []).filter((reference) => reference.file);
  const links = resolved.map(({ text, file, line_number }) => {
    const target = [file !== hit.file && file, ui.t.lineRange(line_number)];
    return h(
      "button",
      { type: "button", onclick: () => openViewer(ui, { file, line_number, whole_files: hit.whole_files }) },
      icon("link"),
      h("span.clip", null, text, h("span.hint", null, ` · ${target.filter(Boolean).join(", ")}`)),
    );
  });
  return links.length > 0 && h("div.references", null, links);
}

/** `badges` go beside the file's name, and `note` under the passage. A `plain` one is marked in the viewer only. */
export function hitCard(ui, hit, { badges, note, plain = false }) {
  const context = (lines) => lines?.map((line) => h("p.context", { dir: "auto" }, line));
  const opener = h(
    "button.hit-open",
    { type: "button", "aria-haspopup": "dialog", onclick: () => openViewer(ui, hit) },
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
    h("div.hit-head", null, opener, hit.ocr && ocrBadge(ui), badges),
    h(
      "div.hit-text",
      { onclick: openUnlessSelecting },
      hit.header && h("p.context.header", { dir: "auto" }, breakable(hit.header)),
      context(hit.before),
      h(
        "blockquote",
        { dir: "auto", class: !plain && hit.column > 1 && "windowed" },
        plain ? hit.snippet : marked(hit.snippet, rangesIn(hit.snippet, hit.highlights)),
      ),
      context(hit.after),
    ),
    note,
    references(ui, hit),
  );
}
