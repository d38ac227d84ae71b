// A file's text as the tools number it, opened at a line. What is not loaded yet stands as a button in its place.

import { END, excerpt, LINES_AT_A_TIME, precedes, START } from "../state/excerpts.js";
import { RemoteRun } from "../state/remote-run.js";
import { button, callout, iconButton, showDialog, spinner } from "./controls.js";
import { fill, h, marked } from "./dom.js";
import { errorCallout } from "./messages.js";

const LINES_ABOVE = 40;
const CHARACTERS_BEFORE = 2000;

/** Show a file of the list from its start. A run of its own spares the indexing of the others. */
export function openStoredFile(ui, record) {
  const run = new RemoteRun(ui.api, ui.draft.settings, [record.id]);
  const dialog = openViewer({ ...ui, run }, { file: "*", title: record.name });
  dialog.addEventListener("close", () => run.close());
}

/** `hit` has a `file`, and perhaps `line_number`, `end_line_number` and `column`. `find` gives ranges to mark. */
export function openViewer(ui, hit, find = () => []) {
  const { t, run } = ui;
  const title = hit.title ?? hit.file;
  const first = hit.line_number ?? 0;
  const last = hit.end_line_number ?? first;
  const target = { line: first || 1, column: Math.max(1, (hit.column ?? 1) - CHARACTERS_BEFORE) };
  const facts = h("p.hint.clip");
  const text = h("div.dialog-body", {
    tabindex: 0,
    role: "region",
    "aria-label": t.viewer.text,
    autofocus: true,
  });
  const close = iconButton("close", t.close, () => dialog.close());
  const head = h(
    "div.dialog-head",
    null,
    h("div.title", null, h("h2.clip", { dir: "auto", title }, title), facts),
    close,
  );
  const dialog = showDialog(ui, ".sheet.viewer", title, head, text);

  function row({ number, column, text: line }) {
    const current = number >= first && number <= last;
    return h(
      current ? "div.line.current" : "div.line",
      { "aria-current": current ? "location" : null },
      h("span", null, column > 1 ? `${number}…` : `${number}`),
      h("span", { dir: "auto" }, current ? marked(line, find(line)) : line),
    );
  }

  /** A button that gives way to what `load` resolves to. With `upward`, the text below it stays where it is. */
  function gap(label, load, upward) {
    const element = h("div.gap", null, button("button.small", label, open));
    async function open() {
      text.focus();
      fill(element, h("p.waiting", null, spinner(), t.loading));
      try {
        const rows = await load();
        const fromBottom = text.scrollHeight - text.scrollTop;
        element.replaceWith(...rows);
        if (upward) text.scrollTop = text.scrollHeight - fromBottom;
      } catch (error) {
        fill(element, errorCallout(ui, error, button("link", t.retry, open)));
      }
    }
    return element;
  }

  function rowsOf({ lines, next }, until) {
    return [...lines.map(row), ...(next ? [gap(t.viewer.later, () => forward(next, until))] : [])];
  }

  async function forward(from, until) {
    return rowsOf(await excerpt(run, hit.file, from, until), until);
  }

  async function backward(until, count) {
    if (!precedes(START, until)) return [];
    const from = { line: Math.max(1, until.line - count), column: 1 };
    const earlier = from.line > 1 ? [gap(t.viewer.earlier, () => backward(from, LINES_AT_A_TIME), true)] : [];
    return [...earlier, ...(await forward(from, until))];
  }

  function reveal(rows) {
    const marks = [...rows[0].querySelectorAll("mark")];
    const place =
      marks.find((mark) => mark.offsetTop - rows[0].offsetTop > text.clientHeight / 2 && hit.column > 1) ??
      rows[0];
    text.scrollTop = first ? place.offsetTop - text.clientHeight / 3 : 0;
  }

  async function start() {
    fill(text, h("p.waiting", null, spinner(), t.loading));
    try {
      const [above, found] = await Promise.all([
        backward(target, LINES_ABOVE),
        excerpt(run, hit.file, target, END),
      ]);
      const { total_lines: total, page, notices = [] } = found.reply;
      const rows = rowsOf(found, END);
      const cut = notices.some(({ code }) => code === "truncated");
      fill(
        facts,
        first ? [t.viewer.lineOf(first, total), page && ` · ${t.page(page)}`] : t.files.lines(total),
      );
      text.style.setProperty("--gutter", `${String(total).length + 2}ch`);
      fill(text, above, rows, cut && callout("warning", t.viewer.cut));
      if (rows.length) reveal(rows);
    } catch (error) {
      fill(text, errorCallout(ui, error, button("link", t.retry, start)));
    }
  }

  start();
  return dialog;
}
