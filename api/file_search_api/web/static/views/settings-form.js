// The tool's name and settings. Fields, labels and bounds come from the node's manifest; the two
// fields that are always in view get help of ours, which follows the current settings.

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
    oninput: () => draft.update({ name: box.value }),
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
  if (field.name === "mode") ui.watch([draft], () => (help.textContent = t.modes[draft.settings.mode]));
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
  });
  return h("div.check", null, box, label, help);
}

function number(ui, field) {
  const { draft } = ui;
  const { attributes, label, help } = labelled(ui, field);
  const box = h("input.input", {
    ...attributes,
    type: "number",
    required: true,
    value: draft.settings[field.name],
    min: field.minimum,
    max: field.maximum,
    step: field.type === "integer" ? 1 : "any",
    onchange: () => box.reportValidity() && draft.set(field.name, box.valueAsNumber),
  });
  if (CUTS.includes(field.name)) ui.watch([draft], () => (box.disabled = draft.settings.whole_files));
  return h("div.advanced", null, h("div", null, label, help), box);
}

const CONTROLS = { select, boolean: checkbox, integer: number, number };

export function settingsFields(ui) {
  const fields = ui.manifest.fields.filter((field) => CONTROLS[field.type]);
  const controls = (upFront) =>
    fields
      .filter(({ name }) => UP_FRONT.includes(name) === upFront)
      .map((field) => CONTROLS[field.type](ui, field));
  const summary = h("summary", null, icon("chevron"), ui.t.advanced);
  return [controls(true), h("details.disclosure", null, summary, controls(false))];
}
