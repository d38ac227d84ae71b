// Edits a file's metadata. It belongs to the file and not to the tool, so it is stored at once.

import { kindOf, valueOf } from "../text/values.js";
import { button, choiceBox, iconButton, showDialog } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout } from "./messages.js";

function pairRow({ t }, name = "", given = undefined) {
  const words = t.metadata;
  const key = h("input.input", {
    value: name,
    maxlength: 64,
    placeholder: words.keyExample,
    "aria-label": words.key,
  });
  const value = h("input.input", {
    value: String(given ?? ""),
    maxlength: 512,
    placeholder: "2024",
    "aria-label": words.value,
  });
  const kind = choiceBox(words.kind, words.kinds, typeof (given ?? ""));
  let isChosen = given !== undefined;
  kind.addEventListener("change", () => (isChosen = true));
  value.addEventListener("input", () => isChosen || (kind.value = kindOf(value.value.trim())));
  const remove = iconButton("close", words.remove, () => {
    element.closest("form").querySelector(".add").focus();
    element.remove();
  });
  const element = h("li.pair", null, key, value, kind, remove);
  return element;
}

/** The pairs of the form, once each field has been told whether it is valid. */
function pairsOf({ t }, list) {
  const pairs = new Map();
  for (const row of list.children) {
    const [key, value, kind] = row.children;
    const [name, text] = [key.value.trim(), value.value.trim()];
    const parsed = valueOf(text, kind.value);
    key.setCustomValidity(pairs.has(name) ? t.metadata.repeated : !name && text ? t.metadata.needsKey : "");
    value.setCustomValidity(name && parsed === undefined ? t.metadata.expected[kind.value] : "");
    if (name) pairs.set(name, parsed);
  }
  return Object.fromEntries(pairs);
}

export function editMetadata(ui, files, entry) {
  const { t, api, draft } = ui;
  const given = Object.entries(entry.record.metadata);
  const rows = given.length ? given.map((pair) => pairRow(ui, ...pair)) : [pairRow(ui)];
  const list = h("ul.stack.pairs", { oninput: () => pairsOf(ui, list) }, rows);
  const add = button("button.quiet.small.add", [icon("plus"), t.metadata.add], () => {
    pairsOf(ui, list);
    list.appendChild(pairRow(ui)).firstChild.focus();
  });
  const known = draft.settings.metadata_keys;
  const declare = h("input", {
    type: "checkbox",
    id: "declare",
    checked: given.every(([key]) => known.includes(key)),
  });
  const failure = h("div.stack");

  async function apply() {
    const metadata = pairsOf(ui, list);
    try {
      const saved = await api.json("PATCH", `files/${entry.record.id}`, { metadata });
      files.change(entry, { record: { ...entry.record, metadata: saved.metadata } });
      if (declare.checked) draft.set("metadata_keys", [...new Set([...known, ...Object.keys(metadata)])]);
      dialog.close();
    } catch (error) {
      fill(failure, errorCallout(ui, error));
    }
  }

  const title = t.metadata.edit(entry.name);
  const cancel = button("button", t.cancel, () => dialog.close());
  const content = form(
    ".stack",
    apply,
    list,
    add,
    h("div.check", null, declare, h("label", { for: "declare" }, t.metadata.declare)),
    failure,
    h("div.actions", null, cancel, h("button.button.primary", null, t.metadata.apply)),
  );
  const help = h("p", null, t.metadata.help, !entry.record.temporary && ` ${t.metadata.live}`);
  const dialog = showDialog(ui, ".confirm.wide", title, h("h2", null, title), help, content);
}
