// The saved tools: open one, delete one, or start a new one.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { showList } from "./list-dialog.js";

export function openToolList(ui) {
  const { t, api, session, draft } = ui;

  async function open(id) {
    if (!(await ui.mayLeave())) return;
    dialog.close();
    session.open(id);
  }

  const choice = (tool) =>
    h(
      "button",
      { type: "button", "aria-current": tool.id === draft.id, onclick: () => open(tool.id) },
      h("span.kind.prose", null, icon("logo")),
      h(
        "span.title",
        null,
        h("strong.clip", { dir: "auto" }, tool.name),
        h("span.hint", null, t.tools.facts(tool.file_ids.length, tool.updated_at)),
      ),
      tool.id === draft.id && h("span.badge.accent", null, t.tools.current),
    );

  const dialog = showList(ui, {
    words: t.tools,
    picture: "folder",
    load: () => api.all("tools"),
    choice,
    warning: ({ id }) => (id === draft.id && draft.dirty ? t.tools.deleteEditedText : t.tools.deleteText),
    remove: (tool) => session.deleteTool(tool.id),
    actions: button("button.small", [icon("plus"), t.tools.new], () => open(null)),
  });
}
