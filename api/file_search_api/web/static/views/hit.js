// One quoted passage, as a search hit or as an answer's evidence. A click opens the file at its line.

import { hiddenIn, rangesIn, unmarked } from "../text/spans.js";
import { breakable, h } from "./dom.js";
import { icon } from "./icons.js";
import { hiddenBadge, ocrBadge, pageOf } from "./messages.js";
import { passage } from "./passage.js";
import { openViewer } from "./viewer.js";

function place(ui, hit) {
  const { t } = ui;
  const parts = [t.lineRange(hit.line_number, hit.end_line_number), pageOf(ui, hit)];
  const section = hit.section !== hit.sheet && hit.section;
  return [...parts, hit.sheet, hit.row && t.row(hit.row), section].filter(Boolean).join(" · ");
}

function references(ui, hit) {
  const resolved = (hit.references ?? []).filter((reference) => reference.file);
  const links = resolved.map(({ text, file, line_number }) => {
    const target = [file !== hit.file && file, ui.t.lineRange(line_number)];
    return h(
      "button",
      { type: "button", onclick: () => openViewer(ui, { file, line_number }) },
      icon("link"),
      h("span.clip", null, text, h("span.hint", null, ` · ${target.filter(Boolean).join(", ")}`)),
    );
  });
  return links.length > 0 && h("div.references", null, links);
}

/** `badges` go beside the file's name, and `note` under the passage. A `plain` one is marked in the viewer only. */
export function hitCard(ui, hit, { badges, note, plain = false }) {
  const context = (lines) =>
    lines?.map((line) => h("p.context", { dir: "auto" }, passage(ui, unmarked(line))));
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
  const { t } = ui;
  const marks = [
    (hit.hidden || hit.hidden_text) && hiddenBadge(ui),
    hit.superseded_by &&
      h("span.badge.warning", { title: t.test.supersededBy(hit.superseded_by) }, t.test.superseded),
    hit.ocr && ocrBadge(ui),
  ];
  return h(
    "div.hit",
    null,
    h("div.hit-head", null, opener, marks, badges),
    h(
      "div.hit-text",
      { onclick: openUnlessSelecting },
      hit.record && h("p.context.header.record", { dir: "auto" }, hit.record),
      hit.header && h("p.context.header", { dir: "auto" }, breakable(hit.header)),
      context(hit.before),
      h(
        "blockquote",
        { dir: "auto", class: !plain && hit.column > 1 && "windowed" },
        passage(ui, {
          text: hit.snippet,
          hidden: hiddenIn(hit),
          marks: plain ? [] : rangesIn(hit.snippet, hit.highlights),
        }),
      ),
      context(hit.after),
      hit.similar && h("p.hint.similar", null, t.test.similar(hit.similar)),
    ),
    note,
    references(ui, hit),
  );
}
