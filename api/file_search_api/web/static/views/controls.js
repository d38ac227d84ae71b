// The small parts that several panels share.

import { fill, h, marked } from "./dom.js";
import { icon } from "./icons.js";

const MAX_NAMES = 5;

export function iconButton(name, label, onclick, attributes) {
  return h(
    "button.icon-button",
    { type: "button", "aria-label": label, title: label, onclick, ...attributes },
    icon(name),
  );
}

export function button(kind, label, onclick, attributes) {
  return h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);
}

export function spinner() {
  return h("span.spinner", { "aria-hidden": true });
}

/** A boxed message. `tone` is info, warning or error; an error is announced at once. */
export function callout(tone, ...children) {
  const picture = icon(tone === "warning" ? "alert" : tone);
  return h(`div.callout.${tone}`, { role: tone === "error" && "alert" }, picture, h("div", null, children));
}

export function emptyState(name, title, ...children) {
  return h("div.empty", null, h("span.empty-icon", null, icon(name)), h("h3", null, title), children);
}

/** Radio buttons drawn as one control. `options` maps each value to its label. */
export function segmented(name, label, options, chosen, choose) {
  const radios = Object.entries(options).map(([value, text]) => {
    const attributes = {
      type: "radio",
      name,
      value,
      checked: value === chosen,
      "data-focus": `${name}-${value}`,
    };
    return h(
      "label",
      null,
      h("input", { ...attributes, onchange: () => choose(value) }),
      h("span", null, text),
    );
  });
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, radios);
}

/** A drop-down list. `options` maps each value to its label. */
export function choiceBox(label, options, chosen) {
  const items = Object.entries(options).map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select.input", { "aria-label": label }, items);
}

/** The names of the first few of `items`. */
export function nameList({ t }, items) {
  const shown = items.length > MAX_NAMES + 1 ? items.slice(0, MAX_NAMES) : items;
  return h(
    "ul.names",
    null,
    shown.map(({ name }) => h("li.clip", { dir: "auto" }, name)),
    shown.length < items.length && h("li.hint", null, t.andMore(items.length - shown.length)),
  );
}

/** Show a native dialog beside the card, until it closes. The browser keeps focus inside, then gives it back. */
export function showDialog(ui, selector, label, ...children) {
  // Left to itself, a browser may close the page's own dialog with the same Escape.
  const onkeydown = (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    dialog.close();
  };
  const attributes = { "aria-label": label, closedby: "any", onclose: () => dialog.remove(), onkeydown };
  const dialog = h(`dialog${selector}`, attributes, children);
  ui.layer.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to the value of the `[value, label, style]` that the user chose, or to "". A primary one has the focus. */
export function decide(ui, title, content, answers) {
  const buttons = answers.filter(Boolean).map(([value, label, style]) =>
    button(style ? `button.${style}` : "button", label, () => dialog.close(value), {
      autofocus: style === "primary",
    }),
  );
  const actions = h(
    "div.actions",
    null,
    button("button", ui.t.cancel, () => dialog.close()),
    buttons,
  );
  const selector = buttons.length > 1 ? ".confirm.wide" : ".confirm";
  const dialog = showDialog(ui, selector, title, h("h2", null, title), content, actions);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export async function confirm(ui, title, text, action) {
  const content = typeof text === "string" ? h("p", null, text) : text;
  return (await decide(ui, title, content, [["yes", action, "danger"]])) === "yes";
}

const TOKEN =
  /(?<key>"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*"|'[^']*')|(?<comment>^ *#.*)|(?<literal>\b(?:\d+(?:\.\d+)?|true|false|def|return|else|import|from|with|as|for|in|if)\b)/gm;

/** Coloured code under a caption, with a button that copies `copied`. */
export function codeBlock({ t, announce }, caption, code, copied = code) {
  const ranges = Array.from(code.matchAll(TOKEN), ({ 0: token, index, groups }) => [
    index,
    index + token.length,
    Object.keys(groups).find((kind) => groups[kind]),
  ]);
  const text = h("code", null, marked(code, ranges, "span"));
  const copy = button("button.quiet.small", [icon("copy"), t.copy], async () => {
    try {
      await navigator.clipboard.writeText(copied);
    } catch {
      // Browsers have no clipboard for a page served over plain HTTP.
      getSelection().selectAllChildren(text);
      fill(copy, t.copyByHand);
      return;
    }
    announce(t.copied);
    fill(copy, icon("check"), t.copied);
    setTimeout(() => fill(copy, icon("copy"), t.copy), 2000);
  });
  return h(
    "div.code",
    null,
    h("div.code-head", null, h("span", null, caption), copy),
    h("pre", { tabindex: 0 }, text),
  );
}
