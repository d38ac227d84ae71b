// The connected modal: the tool's form on one side, the tabs that try it on the other, and the way to save it.

import { askPanel } from "./ask-panel.js";
import { h } from "./dom.js";
import { acceptDrops, pinnedFiles } from "./files-panel.js";
import { saveBar, saveIfAgreed } from "./save-bar.js";
import { nameField, settingsFields } from "./settings-form.js";
import { sqlPanel } from "./sql-panel.js";
import { tabbed } from "./tabs.js";
import { testPanel } from "./test-panel.js";
import { usePanel } from "./use-panel.js";

export function editor(base) {
  const { t, draft, choices } = base;
  const ui = { ...base, save };

  function save() {
    const invalid = setup.querySelector("input:invalid");
    if (!invalid) return saveIfAgreed(ui);
    invalid.closest("details")?.setAttribute("open", "");
    invalid.reportValidity();
  }

  function choose(tab) {
    choices.tab = tab;
    if (tab === "ask") ui.question.probe();
    if (tab === "sql") ui.sql.update();
  }

  const setup = h("div.setup", null, nameField(ui), pinnedFiles(ui), settingsFields(ui));
  const checkFields = () => draft.update({ invalid: Boolean(setup.querySelector("input:invalid")) });
  for (const type of ["input", "change"]) setup.addEventListener(type, () => setTimeout(checkFields));
  checkFields();
  const tabs = [
    { id: "test", label: t.test.tab, picture: "search", panel: testPanel(ui) },
    { id: "sql", label: "SQL", picture: "table", panel: sqlPanel(ui) },
    { id: "ask", label: t.ask.tab, picture: "ask", panel: askPanel(ui) },
    { id: "use", label: t.use.tab, picture: "code", panel: usePanel(ui) },
  ];
  const bench = h("div.bench", null, tabbed(t.tabs, tabs, choices.tab, choose));
  const columns = h("div.columns", null, setup, bench);
  // In one column, the outcome of a query would be out of sight, below the form.
  bench.addEventListener("submit", () => columns.scrollTo(0, bench.offsetTop));
  return [acceptDrops(ui, columns, draft.files), saveBar(ui)];
}
