// The list of a FileSet. A long one is dense, is filtered by name or tag, and shows its worst files first.
// Tab passes one row of it; the arrow keys reach the others.

import { same } from "../state/changes.js";
import { hasText } from "../state/file-set.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { listNotes } from "./file-notes.js";
import { details, fileRow, tagsOf } from "./file-row.js";
import { fileSelection } from "./file-selection.js";

const ROWS_AT_A_TIME = 100;
const LONG_FROM = 9;
const UNSEARCHABLE = 1;
const FINE = 4;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** From 0 to FINE. Up to UNSEARCHABLE, the agent gets nothing from the file. */
function health({ status, before, record }) {
  if (["failed", "missing"].includes(status === "removed" ? before : status)) return 0;
  const codes = record?.notices.map(({ code }) => code) ?? [];
  if (!codes.length) return FINE;
  if (!hasText({ record })) return UNSEARCHABLE;
  return codes.every((code) => code === "truncated" || code === "encoding_guessed") ? 3 : 2;
}

/** `fallback` takes the focus when the row that had it is gone. */
export function fileList(ui, files, fallback) {
  const { t } = ui;
  const onfocusin = ({ target }) => activate(target.closest(".file-list > li"));
  const list = h("ul.file-list", { "aria-description": t.files.arrows, onkeydown, onfocusin });
  // Rows are kept while their state holds, so that one upload's progress never swallows a click on another row.
  const rows = new WeakMap();
  const entryOf = new WeakMap();
  const more = h("li.more", { tabindex: -1 }, button("button.quiet.small", t.files.more, showMore));
  const filter = h("input.input", {
    type: "search",
    placeholder: t.filter,
    "aria-label": t.filter,
    oninput: render,
  });
  const tagFilter = h("select.input", { "aria-label": t.files.byTag, onchange: render });
  const selection = fileSelection(ui, files, () => shown);
  const attention = button("link.hint", "", () => render((onlyAttention = !onlyAttention)));
  const bulk = h("p.hint");
  const tools = h("div.list-tools", null, filter, tagFilter, attention);
  let limit = ROWS_AT_A_TIME;
  let onlyAttention = false;
  let wasUploading = false;
  let newest = files.entries.at(-1)?.key ?? 0;
  let active;
  let shown = [];

  function showMore() {
    const position = limit;
    limit += ROWS_AT_A_TIME;
    render();
    list.children[position].focus();
  }

  function activate(row) {
    active = row;
    for (const one of list.children)
      for (const control of one.querySelectorAll("button, summary, input"))
        control.tabIndex = one === row ? 0 : -1;
  }

  function onkeydown(event) {
    const all = [...list.children];
    const at = all.indexOf(active);
    const steps = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - 10,
      PageDown: at + 10,
      Home: 0,
      End: Infinity,
    };
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    const row = all[Math.min(Math.max(steps[event.key], 0), all.length - 1)];
    (row.querySelector("button.file-name") ?? row).focus();
  }

  function rowOf(entry, dense) {
    const state = [entry.status, entry.record, entry.name, dense];
    if (!rows.get(entry)?.state.every((part, position) => part === state[position]))
      rows.set(entry, { state, element: fileRow(ui, files, entry, dense, selection.boxOf(entry)) });
    const { element } = rows.get(entry);
    entryOf.set(element, entry);
    element.querySelector(".about > .hint").textContent = details(ui, entry, { dense, paused: files.outage });
    element.querySelector(".select").checked = entry.status === "ready" && selection.has(entry);
    element.querySelector("progress")?.setAttribute("value", entry.progress);
    return element;
  }

  /** A row that is redrawn takes the focus itself, so that a second Enter presses nothing that destroys. */
  function place(wanted) {
    const focused = list.contains(list.getRootNode().activeElement);
    const successor = rows.get(entryOf.get(active))?.element;
    const kept = new Set(wanted);
    for (const child of [...list.children]) if (!kept.has(child)) child.remove();
    wanted.forEach(
      (element, position) =>
        list.children[position] === element || list.insertBefore(element, list.children[position]),
    );
    activate([active, successor].find((row) => kept.has(row)) ?? wanted[0]);
    if (focused && !list.contains(list.getRootNode().activeElement))
      (active?.querySelector(".undo") ?? active ?? fallback).focus({ preventScroll: true });
  }

  function reveal(entry) {
    if (entry) list.scrollTop = rows.get(entry).element.offsetTop;
  }

  /** Offer the tags that the files have. The chosen one stays while some file has it. */
  function renderTags(long) {
    const tags = long ? [...new Set(files.listed.flatMap((entry) => tagsOf(ui, entry, true)))].sort() : [];
    const values = ["", ...tags];
    const chosen = tags.includes(tagFilter.value) ? tagFilter.value : "";
    const offered = Array.from(tagFilter.options, ({ value }) => value);
    const option = (value) => h("option", { value }, value || t.files.anyTag);
    if (!same(values, offered)) fill(tagFilter, values.map(option));
    tagFilter.value = chosen;
    tagFilter.hidden = !tags.length;
  }

  function renderBulk() {
    // A file that is cut, or has an unread picture, needs attention but is still of use.
    const concerned = onlyAttention ? shown.filter((entry) => health(entry) <= UNSEARCHABLE) : shown;
    const [gone, present] = [true, false].map((is) =>
      concerned.filter(({ status }) => (status === "removed") === is),
    );
    const narrowed = onlyAttention ? concerned.length > 0 : filter.value && shown.length !== 1;
    const removal = t.files[onlyAttention ? "removeUnsearchable" : "removeShown"];
    const action = present.length
      ? [removal(present.length), (event) => event.detail < 2 && files.remove(present)]
      : [t.files.restoreShown(gone.length), (event) => event.detail < 2 && files.restore(gone)];
    fill(
      bulk,
      narrowed && (shown.length ? button("link", ...action, { "data-focus": "bulk" }) : t.files.noneShown),
    );
  }

  function render() {
    const long = files.entries.length >= LONG_FROM;
    const flagged = files.listed.filter((entry) => health(entry) < FINE);
    onlyAttention &&= long && files.entries.some((entry) => health(entry) < FINE);
    if (!long) filter.value = "";
    const wanted = folded(filter.value.trim());
    renderTags(long);
    shown = files.entries.filter(
      (entry) =>
        folded([entry.name, ...tagsOf(ui, entry)].join("\n")).includes(wanted) &&
        (!tagFilter.value || tagsOf(ui, entry, true).includes(tagFilter.value)) &&
        !(onlyAttention && health(entry) === FINE),
    );
    if (long && !files.uploading) shown.sort((one, other) => health(one) - health(other));
    list.classList.toggle("dense", long);
    tools.hidden = !long;
    place([
      ...shown.slice(0, limit).map((entry) => rowOf(entry, long)),
      ...(shown.length > limit ? [more] : []),
    ]);
    renderBulk();
    selection.render();

    const added = shown.slice(0, limit).find((entry) => entry.key > newest && entry.isOurs);
    reveal(added);
    rows.get(added)?.element.scrollIntoView({ block: "nearest" }); // The list may end below the fold.
    newest = files.entries.reduce((last, entry) => Math.max(last, entry.key), newest);
    attention.hidden = !flagged.length && !onlyAttention;
    attention.textContent = onlyAttention ? t.files.showAll : t.files.attention(flagged.length);
    if (wasUploading && !files.uploading) {
      ui.announce(t.files.done(files.stored.length, flagged.length));
      reveal(shown.slice(0, limit).find((entry) => entry.isOurs && health(entry) < FINE));
    }
    wasUploading = files.uploading;
  }

  ui.watch([files], render);
  return [
    listNotes(ui, files, () => files.entries.length >= LONG_FROM, list),
    tools,
    selection.bar,
    list,
    bulk,
  ];
}
