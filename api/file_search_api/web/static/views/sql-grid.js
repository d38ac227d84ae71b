// The result of a query. A row's `_line` opens it in its file.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { inLanguage, replyNotices } from "./messages.js";
import { entryOf, openViewer } from "./viewer.js";

const [MIN_PADDED_DECIMALS, MAX_PADDED_DECIMALS] = [2, 4];

const decimalsOf = (value) => (typeof value === "number" && /\.(\d+)$/.exec(value)?.[1].length) || 0;

/** A number with all its digits. JSON drops final zeros: in a column with fractions, 410.5 reads 410.50 again. */
function padded(value, most) {
  const decimals = most && Math.max(most, MIN_PADDED_DECIMALS);
  const text = String(value);
  const zeros = decimals <= MAX_PADDED_DECIMALS && !text.includes("e") ? decimals - decimalsOf(value) : 0;
  return text + (zeros && Number.isInteger(value) ? "." : "") + "0".repeat(zeros);
}

export function sqlGrid(ui, reply, label = ui.t.sql.result) {
  const { t } = ui;
  const { columns, rows = [] } = reply;
  const decimals = columns.map((_, position) => Math.max(...rows.map((row) => decimalsOf(row[position]))));

  /** The file whose line is in that column. Where the reply names a file, a column `file` is that file's own data. */
  function fileOf(row, column) {
    const named = (name) => row[columns.indexOf(name)];
    const builtIn =
      !reply.file && typeof named("file") === "string" && entryOf(ui, named("file")) && named("file");
    return column === "_line"
      ? (reply.file ?? named("_file") ?? builtIn)
      : column === "line_number" && builtIn;
  }

  function cell(row, value, position) {
    const target = fileOf(row, columns[position]);
    if (target && Number.isInteger(value)) {
      const open = () => openViewer(ui, { file: target, line_number: value });
      const link = button("link", `${value}`, open, { "aria-label": t.sql.open(target, value) });
      return h("td.number.place", null, link);
    }
    if (value === null) return h("td.hint", null, "NULL");
    if (typeof value === "number") return h("td.number", null, padded(value, decimals[position]));
    return h("td", { dir: "auto" }, typeof value === "object" ? JSON.stringify(value) : String(value));
  }

  const isNumeric = (position) => rows.some((row) => typeof row[position] === "number");
  const names = columns.map((name, position) =>
    h(
      `th${isNumeric(position) ? ".number" : ""}${name === "_line" && reply.file ? ".place" : ""}`,
      { scope: "col" },
      name,
    ),
  );
  const cells = (row) => row.map((value, position) => cell(row, value, position));
  const body = rows.map((row) => h("tr", null, cells(row)));
  const table = h("table", null, h("thead", null, h("tr", null, names)), h("tbody", null, body));
  return [
    h("p.hint", null, h("strong", null, t.sql.rows(rows.length, reply.total_rows))),
    reply.basis && h("p.hint.basis", null, inLanguage(ui, reply.basis, reply.basis_wording) ?? reply.basis),
    replyNotices(ui, reply.notices),
    h("div.grid", { tabindex: 0, role: "region", "aria-label": label }, table),
  ];
}
