// The connected modal: the tool's form on one side, the tabs that try it on the other, and the way to save it.

import { askPanel } from "./ask-panel.js";
import { button, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { acceptDrops, pinnedFiles } from "./files-panel.js";
import { icon } from "./icons.js";
import { errorCallout } from "./messages.js";
import { nameField, settingsFields } from "./settings-form.js";
import { tabbed } from "./tabs.js";
import { testPanel } from "./test-panel.js";
import { usePanel } from "./use-panel.js";

function saveState({ t, draft }) {
  if (draft.saving) return ["", spinner(), t.save.saving];
  if (draft.files.uploading) return ["", spinner(), t.save.uploading];
  if (draft.dirty) return ["unsaved", t.save.unsaved];
  return draft.id ? ["saved", icon("check"), t.save.saved] : ["", t.save.new];
}

function footer(ui) {
  const { t, draft, session } = ui;
  const banner = h("div.banner");
  const state = h("p", { role: "status" });
  const save = button("button.primary", t.save.action, ui.save);
  const left = h("span", { "aria-hidden": true });
  let shown;
  ui.watch([session], () => fill(banner, session.error && errorCallout(ui, session.error)));
  ui.watch([draft], () => {
    const [tone, ...content] = saveState(ui);
    save.setAttribute("aria-disabled", draft.saving || draft.files.uploading);
    const { ids, entries, uploading } = draft.files;
    fill(left, uploading && `${t.format.number(ids.length)} / ${t.format.number(entries.length)}`);
    // A live region is read out again whenever it is written.
    if (content.at(-1) === shown) return;
    shown = content.at(-1);
    fill(state, content, left).className = `save-state ${tone}`;
  });
  return [banner, h("div.bottom", null, state, save)];
}

export function editor(base) {
  const { t, draft, session, choices } = base;
  const ui = { ...base, save };

  function save() {
    const invalid = setup.querySelector("input:invalid");
    if (invalid) {
      invalid.closest("details")?.setAttribute("open", "");
      invalid.reportValidity();
    } else if (!draft.saving && !draft.files.uploading) session.save(t.name.fallback);
  }

  function choose(tab) {
    choices.tab = tab;
    if (tab === "ask") ui.question.probe();
  }

  const setup = h("div.setup", null, nameField(ui), pinnedFiles(ui), settingsFields(ui));
  const tabs = [
    { id: "test", label: t.test.tab, picture: "search", panel: testPanel(ui) },
    { id: "ask", label: t.ask.tab, picture: "ask", panel: askPanel(ui) },
    { id: "use", label: t.use.tab, picture: "code", panel: usePanel(ui) },
  ];
  const bench = h("div.bench", null, tabbed(t.tabs, tabs, choices.tab, choose));
  const columns = h("div.columns", null, setup, bench);
  // In one column, the outcome of a query would be out of sight, below the form.
  bench.addEventListener("submit", () => columns.scrollTo(0, bench.offsetTop));
  return [acceptDrops(columns, draft.files), footer(ui)];
}
