// The result of a query. A row's `_line` opens it in its file.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { replyNotices } from "./messages.js";
import { openViewer } from "./viewer.js";

export function sqlGrid(ui, reply, label = ui.t.sql.result) {
  const { t, draft } = ui;
  const { columns, rows = [] } = reply;
  // Tables are read whole where that is allowed, and so are lines.
  const whole_files = draft.settings.allow_whole_files || undefined;
  const files = { _line: () => reply.file, line_number: (row) => row[columns.indexOf("file")] };

  function cell(row, value, position) {
    const target = Object.hasOwn(files, columns[position]) && files[columns[position]](row);
    if (target && Number.isInteger(value)) {
      const open = () => openViewer(ui, { file: target, line_number: value, whole_files });
      return h(
        "td.number.place",
        null,
        button("link", `${value}`, open, { "aria-label": t.sql.open(target, value) }),
      );
    }
    if (value === null) return h("td.hint", null, "NULL");
    const shown = typeof value === "object" ? JSON.stringify(value) : String(value);
    return h(typeof value === "number" ? "td.number" : "td", { dir: "auto" }, shown);
  }

  const isNumeric = (position) => rows.some((row) => typeof row[position] === "number");
  const names = columns.map((name, position) =>
    h(
      `th${isNumeric(position) ? ".number" : ""}${name === "_line" && reply.file ? ".place" : ""}`,
      { scope: "col" },
      name,
    ),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      null,
      row.map((value, position) => cell(row, value, position)),
    ),
  );
  const table = h("table", null, h("thead", null, h("tr", null, names)), h("tbody", null, body));
  return [
    h("p.hint", null, h("strong", null, t.sql.rows(rows.length, reply.total_rows))),
    replyNotices(ui, reply.notices),
    h("div.grid", { tabindex: 0, role: "region", "aria-label": label }, table),
  ];
}
