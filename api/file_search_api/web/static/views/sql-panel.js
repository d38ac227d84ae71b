// The SQL tab: `query_tables` on the same run as Test.

import { button, callout, emptyState, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout, replyNotices } from "./messages.js";
import { tablesRemedy } from "./remedies.js";
import { sqlGrid } from "./sql-grid.js";

const quoted = (name) => (/^[a-z_][a-z0-9_]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

/** The database's own words are the only ones that say what is wrong with a query, so they are never folded. */
function failure(ui, error) {
  if (error.code !== "invalid_arguments") return errorCallout(ui, error);
  return callout("error", ui.t.sql.refused, h("code.original", { lang: "en" }, error.message));
}

function catalogue(ui, { tables = [], other_tables: others = [], notices }, tryOut) {
  const { t, sql } = ui;
  const items = tables.map(({ name, file, parts, rows, columns }) =>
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
      parts && h("p.hint", null, t.sql.parts(parts)),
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
    !tables.some(({ file, parts }) => file || parts) && h("p.hint", null, t.sql.noTables),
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
  // Stop is not where Run is, so that a double click stops nothing.
  const stop = button("button.small", t.ask.stop, () => sql.stop());
  const working = h("div.working", null, spinner(), h("span.hint", null, t.sql.running), stop);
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
      sql.stopped && callout("info", t.sql.stopped),
      sql.result && sql.catalogue && sqlGrid(ui, sql.result.reply),
      sql.catalogue && catalogue(ui, sql.catalogue, tryOut),
    ];
  }

  ui.watch([sql, run], () => {
    const remedy = tablesRemedy(ui);
    query.hidden = Boolean(remedy) || !draft.settings.tables;
    if (!query.hidden && choices.tab === "sql") sql.refresh();
    outcome.ariaBusy = sql.busy;
    if (!sql.busy && stop.matches(":focus")) box.focus();
    working.hidden = !sql.busy;
    const state = [query.hidden, sql.stopped, sql.error, sql.result, sql.catalogue];
    if (shown?.every((part, position) => part === state[position])) return;
    if (shown?.[0] && outcome.matches(":focus-within")) box.focus();
    shown = state;
    fill(outcome, content(remedy));
    if (sql.result) ui.announce(t.sql.rows(sql.result.reply.rows.length, sql.result.reply.total_rows));
  });
  return [query, working, outcome];
}
