// Edits the metadata of one file or of several. It belongs to the files and not to the tool, so it is stored at
// once. Only the keys that were changed are sent, so that those set elsewhere meanwhile stay.

import { changesBetween, same } from "../state/changes.js";
import { kindOf, kindOfValue, textOf, valueOf } from "../text/values.js";
import { button, choiceBox, iconButton, showDialog } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout } from "./messages.js";

/** Stands for the value of a key on which the files differ. */
const SEVERAL = {};

/** Each key of the files, with the value that they share. */
function sharedMetadata(entries) {
  const all = entries.map(({ record }) => record.metadata);
  const pairs = new Map(all.flatMap(Object.entries));
  const shared = ([key, value]) => [key, all.every((one) => same(one[key], value)) ? value : SEVERAL];
  return Object.fromEntries([...pairs].map(shared));
}

/** A row of the form. `read()` gives its name, its text, and its value, which is undefined if invalid. */
function pairRow({ t }, name = "", given = undefined) {
  const words = t.metadata;
  const shown = given === SEVERAL ? undefined : given;
  const key = h("input.input", {
    value: name,
    maxlength: 64,
    placeholder: words.keyExample,
    readonly: given === SEVERAL,
    "aria-label": words.key,
  });
  const value = h("input.input", {
    value: textOf(shown ?? ""),
    placeholder: given === SEVERAL ? words.several : "2024",
    "aria-label": words.value,
  });
  const kind = choiceBox(words.kind, words.kinds, kindOfValue(shown ?? ""));
  let isChosen = shown !== undefined;
  kind.addEventListener("change", () => (isChosen = true));
  value.addEventListener("input", () => isChosen || (kind.value = kindOf(value.value.trim())));
  const remove = iconButton("close", words.remove, () => {
    element.closest("form").querySelector(".add").focus();
    element.remove();
  });
  const element = h("li.pair", null, key, value, kind, remove);
  element.read = () => {
    const isUntouched = value.value === value.defaultValue && kind.value === kindOfValue(shown ?? "");
    const text = value.value.trim();
    return [key.value.trim(), text, isUntouched && given !== undefined ? given : valueOf(text, kind.value)];
  };
  return element;
}

/** The pairs of the form, once each field has been told whether it is valid. */
function pairsOf({ t }, list) {
  const pairs = new Map();
  for (const row of list.children) {
    const [key, value, kind] = row.children;
    const [name, text, parsed] = row.read();
    key.setCustomValidity(pairs.has(name) ? t.metadata.repeated : !name && text ? t.metadata.needsKey : "");
    value.setCustomValidity(name && parsed === undefined ? t.metadata.expected[kind.value] : "");
    if (name) pairs.set(name, parsed);
  }
  return Object.fromEntries(pairs);
}

export function editMetadata(ui, files, entries) {
  const { t, draft, session } = ui;
  const before = sharedMetadata(entries);
  const given = Object.entries(before);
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
      await session.tag(files, entries, changesBetween(before, metadata));
      if (declare.checked) draft.set("metadata_keys", [...new Set([...known, ...Object.keys(metadata)])]);
      dialog.close();
    } catch (error) {
      fill(failure, errorCallout(ui, error));
    }
  }

  const title = entries.length > 1 ? t.metadata.editMany(entries.length) : t.metadata.edit(entries[0].name);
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
  const isLive = entries.some(({ record }) => !record.temporary);
  const help = h("p", null, t.metadata.help, isLive && ` ${t.metadata.live(entries.length)}`);
  const dialog = showDialog(ui, ".confirm.wide", title, h("h2", null, title), help, content);
}
