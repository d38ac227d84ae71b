// A dialog on one of the account's lists, with its loading, empty and failed states, a filter, and deletion.

import { button, callout, confirm, emptyState, iconButton, showDialog, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { errorCallout } from "./messages.js";

const MAX_ROWS = 200;
const FILTER_FROM = 8;

/**
 * `words` is the list's strings; `load()` resolves to items with a `name`; `choice(item)` gives a row's main
 * control; `remove(item)` deletes one, after `warning(item)`, and may resolve to a remark. `actions` go in the
 * header, and what `footer(found, attempt)` gives goes under the list.
 */
export function showList(ui, { words, picture, load, choice, warning, remove, actions, footer }) {
  const { t } = ui;
  const rows = h("div.stack", null, h("p.waiting", null, spinner(), t.loading));
  const filter = h("input.input", {
    type: "search",
    hidden: true,
    placeholder: t.filter,
    "aria-label": t.filter,
    oninput: () => render(),
  });
  const close = iconButton("close", t.close, () => dialog.close());
  const head = h(
    "div.dialog-head",
    null,
    h("div.title", null, h("h2", null, words.title), words.help && h("p.hint", null, words.help)),
    actions,
    close,
  );
  const foot = h("div.dialog-foot");
  const dialog = showDialog(
    ui,
    ".sheet",
    words.title,
    head,
    h("div.dialog-body.stack", null, filter, rows),
    foot,
  );
  let items = [];

  async function attempt(change) {
    try {
      const remark = await change();
      items = await load();
      render(typeof remark === "string" && callout("error", remark));
    } catch (error) {
      render(errorCallout(ui, error));
    }
    rows.querySelector(".callout")?.scrollIntoView({ block: "nearest" });
    close.focus();
  }

  async function confirmAndRemove(item) {
    if (await confirm(ui, words.deleteTitle(item.name), warning(item), t.delete)) attempt(() => remove(item));
  }

  function render(problem) {
    const wanted = filter.value.toLowerCase();
    const found = items.filter((item) => item.name.toLowerCase().includes(wanted));
    const shown = found.slice(0, MAX_ROWS).map((item) =>
      h(
        "li.choice",
        null,
        choice(item),
        iconButton("trash", t.deleteNamed(item.name), () => confirmAndRemove(item)),
      ),
    );
    fill(
      rows,
      problem,
      items.length
        ? h("ul", null, shown)
        : emptyState(picture, words.emptyTitle, h("p", null, words.emptyText)),
      shown.length < items.length && h("p.hint", null, t.shownOf(shown.length, items.length)),
    );
    fill(foot, footer?.(found, attempt));
  }

  async function start() {
    try {
      items = await load();
      filter.hidden = items.length < FILTER_FROM;
      render();
    } catch (error) {
      fill(rows, errorCallout(ui, error, button("link", t.retry, start)));
    }
  }

  start();
  return dialog;
}
