// A file opened at a place: its text as the tools number it and, for a PDF or a picture, its page beside it.
//
// A place is a hit, a reference or a citation: `{file}`, and perhaps `line_number`, `end_line_number`, `column`,
// `snippet` and `highlights`.

import { button, iconButton, segmented, showDialog } from "./controls.js";
import { breakable, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout, ocrBadge, pageOf } from "./messages.js";
import { pagePane } from "./viewer-page.js";
import { textPane } from "./viewer-text.js";

const PICTURED_NAME = /\.(pdf|png|jpe?g|tiff?|webp|gif|bmp)$/i;
const PICTURED_FORMATS = ["pdf", "image"];

/** The listed file that is `name`, or the archive that holds it. */
export function entryOf({ run }, name) {
  return (
    run.entries.find((entry) => entry.name === name) ??
    run.entries.find((entry) => entry.record.members?.length && name.startsWith(`${entry.name}/`))
  );
}

function hasPages(ui, name) {
  const entry = entryOf(ui, name);
  return entry?.name === name ? PICTURED_FORMATS.includes(entry.record.format) : PICTURED_NAME.test(name);
}

/** A plain link could not carry the API key. */
async function download({ api }, { record, name }) {
  const href = URL.createObjectURL(await api.blob(`files/${record.id}/content`));
  h("a", { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function openViewer(ui, first) {
  const { t, choices } = ui;
  const trail = [];
  const title = h("h2.clip", { dir: "auto" });
  const facts = h("p.facts.hint");
  const notes = h("div.viewer-notes");
  const header = h("div.table-header", { tabindex: 0, role: "note", "aria-label": t.viewer.header });
  const text = textPane(ui, { onRead: describe, onPick: pick, onFollow: follow });
  const page = pagePane(ui, { onTurn: turn });
  const panes = h(
    "div.panes",
    { "data-side": choices.side },
    page.element,
    h("div.text-pane", null, header, text.element),
  );
  const sides = segmented("side", t.viewer.side, t.viewer.sides, choices.side, (side) => {
    panes.dataset.side = choices.side = side;
    (side === "page" ? page : text).reveal();
  });
  const back = iconButton("back", t.viewer.back, () => go(trail.pop()));
  const original = button(
    "button.small",
    [icon("download"), h("span.wide-only", null, t.viewer.original)],
    save,
  );
  const close = iconButton("close", t.close, () => dialog.close());
  const head = h("div.dialog-head", null, back, h("div.title", null, title, facts), original, close);
  const dialog = showDialog(ui, ".sheet.viewer", first.file, head, notes, sides, panes);
  let place;

  function go(next) {
    place = next;
    const pictured = hasPages(ui, place.file);
    dialog.classList.toggle("pictured", pictured);
    dialog.ariaLabel = title.title = title.textContent = place.file;
    original.hidden = !entryOf(ui, place.file);
    original.title = t.viewer.download(entryOf(ui, place.file)?.name ?? "");
    back.hidden = !trail.length;
    for (const part of [facts, notes, header]) fill(part);
    text.show(place);
    if (pictured) page.show(place);
    (text.element.checkVisibility() ? text.element : close).focus();
  }

  function follow({ file, line_number }) {
    trail.push(place);
    go({ file, line_number });
  }

  /** A line was clicked in the text. */
  function pick(line_number) {
    if (!hasPages(ui, place.file)) return;
    place = { file: place.file, line_number };
    text.choose(place);
    page.show(place);
  }

  /** Back on the place's own page, its mark is shown again. */
  function turn(number, isMarked) {
    const turned = isMarked ? place : { file: place.file, page: number };
    text.show(turned);
    page.show(turned, { turning: true });
  }

  function describe(shown, reply) {
    const { line_number: line } = shown;
    const row = shown.row ?? reply.row;
    const parts = line
      ? [t.viewer.lineOf(line, reply.total_lines), pageOf(ui, reply)]
      : [t.files.lines(reply.total_lines), shown.page && t.page(shown.page)];
    if (line)
      parts.push(
        reply.sheet && t.sheet(reply.sheet),
        row && t.row(row),
        reply.section !== reply.sheet && reply.section,
      );
    const isOcr = reply.ocr_lines?.some(([from, to]) => from <= line && line <= to);
    fill(facts, h("span.clip", null, parts.filter(Boolean).join(" · ")), isOcr && ocrBadge(ui));
    fill(
      header,
      reply.header && [
        h("span.hint", null, t.viewer.header),
        h("span", { dir: "auto" }, breakable(reply.header)),
      ],
    );
  }

  function save() {
    fill(notes);
    download(ui, entryOf(ui, place.file)).catch((error) => fill(notes, errorCallout(ui, error)));
  }

  go(first);
}
