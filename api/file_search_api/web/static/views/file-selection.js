// The files ticked in a list, and the bar that tags or removes them. It acts only on those that the filter shows.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { editMetadata } from "./metadata-dialog.js";

/** `shown()` gives the entries that pass the filter. */
export function fileSelection(ui, files, shown) {
  const words = ui.t.selection;
  const ticked = new WeakSet();
  const selectable = () => shown().filter(({ status }) => status === "ready");
  const selected = () => selectable().filter((entry) => ticked.has(entry));
  const all = h("input", { type: "checkbox", onchange: () => tick(selectable(), all.checked) });
  const label = h("span");
  const tag = button("link", words.tag, () => editMetadata(ui, files, selected()));
  const remove = button("link", words.remove, () => {
    const entries = selected();
    tick(entries, false);
    all.focus();
    files.remove(entries);
  });
  const bar = h("div.selection.hint", null, h("label", null, all, label), tag, remove);
  let last;

  function tick(entries, isTicked) {
    for (const entry of entries) ticked[isTicked ? "add" : "delete"](entry);
    files.update();
  }

  /** A row's box. With Shift, a click covers the rows from the one before. */
  function boxOf(entry) {
    const onclick = ({ target, shiftKey }) => {
      const entries = selectable();
      const ends = [entry, shiftKey && entries.includes(last) ? last : entry].map((one) =>
        entries.indexOf(one),
      );
      last = entry;
      tick(entries.slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
    };
    const attributes = { type: "checkbox", "aria-label": words.select(entry.name), onclick };
    return h("input.select", { ...attributes, disabled: entry.status !== "ready" });
  }

  function render() {
    const [count, total] = [selected().length, selectable().length];
    bar.hidden = files.entries.length < 2;
    all.checked = count > 0 && count === total;
    all.indeterminate = count > 0 && count < total;
    tag.hidden = remove.hidden = !count;
    fill(label, count ? words.count(count) : words.all);
  }

  return { bar, boxOf, render, has: (entry) => ticked.has(entry) };
}
