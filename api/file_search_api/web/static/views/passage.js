// A file's text on screen: what matched is marked, and what a viewer would not show is set apart.

import { h, marked } from "./dom.js";

/** `text` from `from` to `to`. `marks` and `hidden` are `[start, end]` ranges of the whole text, in order. */
export function passage({ t }, { text, marks = [], hidden = [] }, from = 0, to = text.length) {
  const within = (ranges, start, end) =>
    ranges
      .filter(([first, last]) => first < end && last > start)
      .map(([first, last]) => [Math.max(first, start), Math.min(last, end)]);
  const stretch = (start, end) =>
    marked(
      text.slice(start, end),
      within(marks, start, end).map((range) => range.map((offset) => offset - start)),
    );
  const parts = [];
  let position = from;
  for (const [start, end] of within(hidden, from, to)) {
    parts.push(
      stretch(position, start),
      h("span.hidden-text", { title: t.hidden.help }, stretch(start, end)),
    );
    position = end;
  }
  return [parts, stretch(position, to)];
}
