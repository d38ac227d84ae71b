// A tab list that follows the ARIA pattern: one stop for Tab, and arrows between tabs.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** `tabs` is a list of `{id, label, picture, panel}`. */
export function tabbed(label, tabs, chosen, choose) {
  const buttons = tabs.map(({ id, label, picture }, position) =>
    h(
      "button",
      {
        type: "button",
        role: "tab",
        id: `tab-${id}`,
        "aria-controls": `panel-${id}`,
        onclick: () => show(position),
      },
      icon(picture),
      label,
    ),
  );
  const panels = tabs.map(({ id, panel }) =>
    h("div.panel", { role: "tabpanel", id: `panel-${id}`, "aria-labelledby": `tab-${id}` }, panel),
  );

  function show(shown) {
    buttons.forEach((button, position) => {
      button.setAttribute("aria-selected", position === shown);
      button.tabIndex = position === shown ? 0 : -1;
      panels[position].hidden = position !== shown;
    });
    choose(tabs[shown].id);
  }

  function onkeydown(event) {
    const current = buttons.indexOf(event.target);
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const position = (target + tabs.length) % tabs.length;
    show(position);
    buttons[position].focus();
  }

  show(tabs.findIndex(({ id }) => id === chosen));
  return [h("div.tabs", { role: "tablist", "aria-label": label, onkeydown }, buttons), panels];
}
