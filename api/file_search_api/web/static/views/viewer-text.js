// The viewer's text. What is not loaded yet stands as a button in its place.

import { END, excerpt, LINES_AT_A_TIME, precedes, START } from "../state/excerpts.js";
import { rangesOnLine } from "../text/spans.js";
import { button, callout, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { errorCallout, hiddenBadge } from "./messages.js";
import { passage } from "./passage.js";

const LINES_ABOVE = 40;
const CHARACTERS_BEFORE = 2000;

/** Where a reference is in `text`, from `position` on: all of it, or its first words if it runs on to the next line. */
function rangeOf(reference, text, position) {
  const words = reference.text.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const rest = words.slice(1).reduceRight((after, word) => `(?:\\s+${word}${after}|\\s*$)`, "");
  const found = new RegExp(words[0] + rest).exec(text.slice(position));
  return found && [position + found.index, position + found.index + found[0].length];
}

/** A line's text, with its marks, and its references as links. */
function decorated(ui, line, marks, onFollow) {
  const { t } = ui;
  const stretch = (from, to) => passage(ui, { ...line, marks }, from, to);
  const link = (reference, content) =>
    button("link", content, () => onFollow(reference), {
      title: `${reference.file}, ${t.lineRange(reference.line_number)}`,
    });
  const parts = [];
  let position = 0;
  for (const reference of line.references) {
    const range = rangeOf(reference, line.text, position);
    if (!range) continue;
    parts.push(stretch(position, range[0]), link(reference, stretch(...range)));
    position = range[1];
  }
  return [parts, stretch(position, line.text.length)];
}

/** `onRead(place, reply)` gets what is known of a place, `onPick(line)` a click, `onFollow(reference)` a link. */
export function textPane(ui, { onRead, onPick, onFollow }) {
  const { t, run } = ui;
  const onclick = ({ target }) => {
    const row = target.closest(".line");
    if (row && !target.closest("button") && getSelection().type !== "Range") onPick(Number(row.dataset.line));
  };
  const element = h("div.dialog-body.lines", {
    tabindex: 0,
    role: "region",
    "aria-label": t.viewer.text,
    onclick,
  });
  const waiting = () => h("p.waiting", null, spinner(), t.loading);
  let place;
  let anchor;

  const read = (args, { file } = place) => run.read("read_file?highlights=true", { file, ...args });

  function setCurrent(row) {
    const number = Number(row.dataset.line);
    const current = number >= place.line_number && number <= (place.end_line_number ?? place.line_number);
    row.classList.toggle("current", current);
    row.ariaCurrent = current ? "location" : null;
    return row;
  }

  function rowOf(line) {
    const row = h(
      line.ocr ? "div.line.ocr" : "div.line",
      { "data-line": line.number, title: line.ocr && t.ocr.help },
      h("span", null, line.column > 1 ? `${line.number}…` : `${line.number}`),
      h(
        "span",
        { dir: "auto" },
        decorated(ui, line, rangesOnLine(place, line), onFollow),
        line.hidden.length > 0 && hiddenBadge(ui),
      ),
    );
    const labels = [line.page && t.page(line.page), line.startsOcr && t.ocr.label].filter(Boolean);
    return [
      labels.length > 0 && h(line.page ? "p.break" : "p.break.ocr", null, labels.join(" · ")),
      setCurrent(row),
    ].filter(Boolean);
  }

  /** A button that gives way to what `load` resolves to. With `upward`, the text below it stays where it is. */
  function gap(label, load, upward) {
    const holder = h("div.gap", null, button("button.small", label, open));
    async function open() {
      element.focus();
      fill(holder, waiting());
      try {
        const rows = await load();
        const fromBottom = element.scrollHeight - element.scrollTop;
        holder.replaceWith(...rows);
        if (upward) element.scrollTop = element.scrollHeight - fromBottom;
      } catch (error) {
        fill(holder, errorCallout(ui, error, button("link", t.retry, open)));
      }
    }
    return holder;
  }

  function rowsOf({ lines, next }, until) {
    return [...lines.flatMap(rowOf), ...(next ? [gap(t.viewer.later, () => forward(next, until))] : [])];
  }

  async function forward(from, until) {
    return rowsOf(await excerpt(read, from, until), until);
  }

  async function backward(until, count) {
    if (!precedes(START, until)) return [];
    const from = { line: Math.max(1, until.line - count), column: 1 };
    const earlier = from.line > 1 ? [gap(t.viewer.earlier, () => backward(from, LINES_AT_A_TIME), true)] : [];
    return [...earlier, ...(await forward(from, until))];
  }

  /** Scroll to the place: to its first mark, since a paragraph may be taller than the screen. */
  function reveal() {
    if (!anchor) return;
    const target = element.querySelector(".current mark") ?? anchor;
    const offset = target.getBoundingClientRect().top - element.getBoundingClientRect().top;
    element.scrollTop += offset - (place.line_number ? element.clientHeight / 3 : 8);
  }

  /** Where a place starts, or why the tool has no text there. */
  async function locate({ line_number, column = 1, page }) {
    if (line_number || !page)
      return { line: line_number ?? 1, column: Math.max(1, column - CHARACTERS_BEFORE) };
    try {
      const { start_line } = await read({ page });
      return start_line ? { line: start_line, column: 1 } : { why: t.viewer.blankPage };
    } catch (error) {
      if (error.code !== "invalid_arguments") throw error;
      return { why: t.viewer.cutPage };
    }
  }

  async function show(wanted) {
    place = wanted;
    anchor = null;
    fill(element, waiting());
    try {
      const target = await locate(wanted);
      if (wanted !== place) return;
      if (target.why) return fill(element, callout("warning", target.why));
      const [above, found] = await Promise.all([backward(target, LINES_ABOVE), excerpt(read, target, END)]);
      if (wanted !== place) return;
      const { total_lines: total, notices = [] } = found.reply;
      const rows = rowsOf(found, END);
      const cut = notices.some(({ code }) => code === "truncated");
      onRead(wanted, found.reply);
      element.style.setProperty("--gutter", `${String(total).length + 2}ch`);
      fill(
        element,
        above,
        rows,
        !total && callout("warning", t.viewer.noText),
        cut && callout("warning", t.viewer.cut),
      );
      anchor = rows[0];
      reveal();
    } catch (error) {
      if (wanted === place)
        fill(
          element,
          errorCallout(
            ui,
            error,
            button("link", t.retry, () => show(wanted)),
          ),
        );
    }
  }

  /** Make a line that is on show the current one. */
  async function choose(chosen) {
    place = chosen;
    for (const row of element.querySelectorAll(".line")) setCurrent(row);
    anchor = element.querySelector(".current");
    // The page's pane asks the same server, and reports a failure.
    const reply = await read({ start_line: chosen.line_number, end_line: chosen.line_number }).catch(
      () => null,
    );
    if (reply && chosen === place) onRead(chosen, reply);
  }

  return { element, show, choose, reveal };
}
