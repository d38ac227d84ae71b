// The other arguments of `file_search`, folded away under the query. Each change is searched at once.

import { kindOf, listOf, textOf, valueOf } from "../text/values.js";
import { button, choiceBox, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const MAX_ALTERNATIVES = 4;
const NUMBERS = {
  top_k: { min: 1, max: 25, placeholder: 5 },
  per_file: { min: 1, max: 25 },
  context_lines: { min: 0, max: 40, placeholder: 1 },
};

/** For each metadata key of the run's files, the kind of its values. */
function kindsOf({ run }) {
  const pairs = run.entries.flatMap(({ record }) => Object.entries(record.metadata));
  return new Map(pairs.map(([key, value]) => [key, Array.isArray(value) ? "string" : typeof value]));
}

function filterRow(ui, { key, op, value = "" }, onRemove) {
  const words = ui.t.options;
  const keys = new Set([...kindsOf(ui).keys(), ...(key ? [key] : [])]);
  const row = h(
    "li.pair",
    null,
    choiceBox(words.key, Object.fromEntries([...keys].map((one) => [one, one])), key),
    choiceBox(words.operator, words.operators, op),
    h("input.input", {
      value: textOf(value),
      "aria-label": words.value,
      placeholder: words.value,
    }),
    iconButton("close", words.removeFilter, () => onRemove(row)),
  );
  return row;
}

function filterOf(ui, row) {
  const [key, op, text] = [...row.children].map((control) => control.value?.trim());
  const typed = (item) => valueOf(item, kindsOf(ui).get(key) ?? kindOf(item)) ?? item;
  return text ? { key, op, value: op === "in" ? listOf(text).map(typed) : typed(text) } : [];
}

/** The button that unfolds them, and the form. */
export function searchOptions(ui) {
  const { t, search, run, draft, choices } = ui;
  const words = t.options;
  const given = search.options;
  const field = (name, control) =>
    h(
      "div.field",
      { "data-option": name },
      h("label", { for: (control.id = `option-${name}`) }, words[name]),
      control,
    );
  const alternatives = h(
    "textarea.input",
    { rows: 2, placeholder: words.alternativesHelp },
    given.alternatives?.join("\n"),
  );
  const file = h("input.input", { value: given.file, placeholder: "*.pdf", autocomplete: "off" });
  const numbers = Object.entries(NUMBERS).map(([name, bounds]) => [
    name,
    h("input.input", { type: "number", value: given[name], ...bounds }),
  ]);
  const whole = h("input", { type: "checkbox", id: "option-whole", checked: given.whole_files });
  const wholeField = h("div.check", null, whole, h("label", { for: whole.id }, words.whole_files));
  const filters = h(
    "ul.stack.pairs",
    null,
    given.filters?.map((filter) => filterRow(ui, filter, removeFilter)),
  );
  const addFilter = button("button.quiet.small.add", [icon("plus"), words.addFilter], () =>
    filters.appendChild(filterRow(ui, {}, removeFilter)).firstChild.focus(),
  );
  const noMetadata = h("p.hint", null, words.noMetadata);
  const count = h("span.badge.accent");
  const toggle = button("button.quiet.small.options-toggle", [icon("sliders"), words.title, count], () => {
    choices.options = !choices.options;
    render();
  });
  const panel = h(
    "div.options",
    { role: "group", "aria-label": words.title, onchange: apply },
    field("alternatives", alternatives),
    field("file", file),
    numbers.map(([name, box]) => field(name, box)),
    wholeField,
    h("div.stack.filters", null, filters, addFilter, noMetadata),
  );

  function removeFilter(row) {
    toggle.focus();
    row.remove();
    apply();
  }

  function apply() {
    const wordings = alternatives.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    alternatives.setCustomValidity(wordings.length > MAX_ALTERNATIVES ? words.tooMany(MAX_ALTERNATIVES) : "");
    if (![alternatives, ...numbers.map(([, box]) => box)].every((box) => box.reportValidity())) return;
    const all = {
      alternatives: wordings,
      file: file.value.trim(),
      ...Object.fromEntries(numbers.map(([name, box]) => [name, box.value && box.valueAsNumber])),
      whole_files: !wholeField.hidden && whole.checked,
      filters: [...filters.children].flatMap((row) => filterOf(ui, row)),
    };
    search.options = Object.fromEntries(
      Object.entries(all).filter(([, value]) => value !== false && value.length !== 0),
    );
    search.submit();
    render();
  }

  function render() {
    const set = Object.keys(search.options).length;
    toggle.ariaExpanded = choices.options;
    panel.hidden = !choices.options;
    fill(count, `${set}`).hidden = !set;
    noMetadata.hidden = kindsOf(ui).size > 0;
    addFilter.hidden = !noMetadata.hidden;
    wholeField.hidden = draft.settings.whole_files || !draft.settings.allow_whole_files;
    if (wholeField.hidden && search.options.whole_files) apply();
  }

  ui.watch([run], render);
  return [toggle, panel];
}
