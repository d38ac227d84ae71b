// The SQL tab: `query_tables` on the same run as Test. A row's `_line` opens it in its file.

import { button, callout, emptyState, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout, replyNotices } from "./messages.js";
import { tablesRemedy } from "./remedies.js";
import { openViewer } from "./viewer.js";

const quoted = (name) => (/^[a-z_][a-z0-9_]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

/** The database's own words are the only ones that say what is wrong with a query, so they are never folded. */
function failure(ui, error) {
  if (error.code !== "invalid_arguments") return errorCallout(ui, error);
  return callout("error", ui.t.sql.refused, h("code.original", { lang: "en" }, error.message));
}

function grid(ui, reply) {
  const { t, draft } = ui;
  const { columns, rows } = reply;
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
    h("div.grid", { tabindex: 0, role: "region", "aria-label": t.sql.result }, table),
  ];
}

function catalogue(ui, { tables = [], other_tables: others = [], notices }, tryOut) {
  const { t, sql } = ui;
  const items = tables.map(({ name, file, rows, columns }) =>
    h(
      "li.table-card",
      null,
      h(
        "div.spread",
        null,
        button("link.clip", name, () => tryOut(`SELECT * FROM ${quoted(name)} LIMIT 20`), {
          "data-focus": `table-${name}`,
        }),
        h("span.hint.clip", null, [file, t.sql.rows(rows, rows)].filter(Boolean).join(" · ")),
      ),
      h(
        "p.hint",
        null,
        columns.map((column) =>
          h("span.column", null, h("code", null, column.name), ` ${column.type.toLowerCase()}`),
        ),
      ),
    ),
  );
  return [
    !sql.result && replyNotices(ui, notices, true),
    h("h3", null, t.sql.tables),
    !tables.some(({ file }) => file) && h("p.hint", null, t.sql.noTables),
    h("ul.stack", null, items),
    others.length > 0 && h("p.hint.claim", null, t.sql.others(others)),
  ];
}

export function sqlPanel(ui) {
  const { t, sql, run, draft, choices } = ui;
  const outcome = h("div.outcome");
  const box = h(
    "textarea.input",
    {
      rows: 3,
      spellcheck: "false",
      placeholder: "SELECT file, count(*) FROM lines GROUP BY file",
      "aria-label": t.sql.query,
      oninput: () => (sql.text = box.value),
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && sql.submit(),
    },
    sql.text,
  );
  const query = form(
    ".query.sql",
    () => sql.submit(),
    icon("table"),
    box,
    h("button.button.primary", null, t.sql.submit),
  );
  let shown;

  function tryOut(text) {
    sql.text = box.value = text;
    sql.submit();
  }

  function content(remedy) {
    if (remedy) return emptyState("table", t.sql.offTitle, h("p", null, t.sql.pitch), remedy);
    if (!draft.settings.tables) {
      const turnOn = button("button", t.sql.turnOn, () => draft.set("tables", true));
      return emptyState("table", t.sql.title, h("p", null, t.sql.pitch), turnOn);
    }
    return [
      sql.error && failure(ui, sql.error),
      sql.result && sql.catalogue && grid(ui, sql.result.reply),
      sql.catalogue
        ? catalogue(ui, sql.catalogue, tryOut)
        : !sql.error && h("p.waiting", null, spinner(), t.loading),
    ];
  }

  ui.watch([sql, run], () => {
    const remedy = tablesRemedy(ui);
    query.hidden = Boolean(remedy) || !draft.settings.tables;
    if (!query.hidden && choices.tab === "sql") sql.refresh();
    outcome.ariaBusy = sql.busy;
    const state = [query.hidden, sql.error, sql.result, sql.catalogue];
    if (shown?.every((part, position) => part === state[position])) return;
    if (shown?.[0] && outcome.matches(":focus-within")) box.focus();
    shown = state;
    fill(outcome, content(remedy));
    if (sql.result) ui.announce(t.sql.rows(sql.result.reply.rows.length, sql.result.reply.total_rows));
  });
  return [query, outcome];
}
