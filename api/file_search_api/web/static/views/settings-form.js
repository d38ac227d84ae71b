// The tool's name and settings. Fields, labels and bounds come from the node's manifest; the two
// fields that are always in view get help of ours, which follows the current settings.

import { listOf } from "../text/values.js";
import { segmented } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const UP_FRONT = ["mode", "whole_files"];
const CUTS = ["max_text_bytes", "max_pdf_pages"];

export function nameField(ui) {
  const { t, draft } = ui;
  const box = h("input.input", {
    id: "name",
    maxlength: 200,
    autocomplete: "off",
    placeholder: t.name.placeholder,
    // A tab comes along with a name pasted from a spreadsheet, and the server takes no control character.
    oninput: () => draft.update({ name: box.value.replace(/\p{Cc}/gu, " ") }),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && ui.save(),
  });
  ui.watch([draft], () => box.value !== draft.name && (box.value = draft.name));
  return h("div.field", null, h("label.label", { for: "name" }, t.name.label), box);
}

function labelled({ language }, field) {
  return {
    attributes: { id: field.name, "aria-describedby": `${field.name}-help` },
    label: h("label", { for: field.name }, field.label[language]),
    help: h("p.hint", { id: `${field.name}-help` }, field.help[language]),
  };
}

function select(ui, field) {
  const { t, language, draft } = ui;
  const options = Object.fromEntries(field.options.map(({ value, label }) => [value, label[language]]));
  const choose = (value) => draft.set(field.name, value);
  const control = segmented(field.name, field.label[language], options, draft.settings[field.name], choose);
  const { help } = labelled(ui, field);
  control.setAttribute("aria-describedby", help.id);
  ui.watch([draft], () => {
    for (const radio of control.querySelectorAll("input"))
      radio.checked = radio.value === draft.settings[field.name];
    if (field.name === "mode") help.textContent = t.modes[draft.settings.mode];
  });
  return h("div.field", null, h("span.label", null, field.label[language]), control, help);
}

function checkbox(ui, field) {
  const { attributes, label, help } = labelled(ui, field);
  const box = h("input", {
    ...attributes,
    type: "checkbox",
    onchange: () => ui.draft.set(field.name, box.checked),
  });
  ui.watch([ui.draft], () => {
    const { settings } = ui.draft;
    box.checked = settings[field.name];
    if (field.name === "whole_files")
      help.textContent = ui.t.cuts(settings.max_text_bytes, settings.max_pdf_pages);
    if (field.name === "allow_whole_files") box.disabled = settings.whole_files;
    if (field.name === "tables" && (!ui.manifest.tables || ui.manifest.missing_extras.tables)) {
      box.disabled = !box.checked;
      help.textContent = ui.t.sql.offHint;
    }
  });
  return h("div.check", null, box, label, help);
}

/** Show the setting in `box` whenever it changes, which a keystroke elsewhere in the form does not do. */
function follow({ draft, watch }, { name }, box, write = String) {
  let shown;
  watch([draft], () => draft.settings[name] === shown || (box.value = write((shown = draft.settings[name]))));
}

function names(ui, field) {
  const { attributes, label, help } = labelled(ui, field);
  const onchange = () => ui.draft.set(field.name, listOf(box.value));
  const box = h("input.input", {
    ...attributes,
    autocomplete: "off",
    placeholder: ui.t.metadata.keysExample,
    onchange,
  });
  follow(ui, field, box, (list) => list.join(", "));
  return h("div.advanced.long", null, h("div", null, label, help), box);
}

function number(ui, field) {
  const { draft } = ui;
  const { attributes, label, help } = labelled(ui, field);
  const box = h("input.input", {
    ...attributes,
    type: "number",
    required: true,
    min: field.minimum,
    max: field.maximum,
    step: field.type === "integer" ? 1 : "any",
    onchange: () => box.reportValidity() && draft.set(field.name, box.valueAsNumber),
  });
  follow(ui, field, box);
  if (CUTS.includes(field.name)) ui.watch([draft], () => (box.disabled = draft.settings.whole_files));
  return h("div.advanced", null, h("div", null, label, help), box);
}

const CONTROLS = { select, boolean: checkbox, integer: number, number, array: names };

export function settingsFields(ui) {
  const fields = ui.manifest.fields.filter((field) => CONTROLS[field.type]);
  const controls = (upFront) =>
    fields
      .filter(({ name }) => UP_FRONT.includes(name) === upFront)
      .map((field) => CONTROLS[field.type](ui, field));
  const isSwitch = (control) => control.matches(".check");
  const advanced = controls(false).sort((one, other) => isSwitch(other) - isSwitch(one));
  const summary = h("summary", null, icon("chevron"), ui.t.advanced);
  return [controls(true), h("details.disclosure", null, summary, h("div.stack", null, advanced))];
}
