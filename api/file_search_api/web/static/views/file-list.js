// Each file's progress, then its state: what was read, what was not, and what to do about it.

import { button, callout, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { errorCallout, fileNotice } from "./messages.js";
import { openStoredFile } from "./viewer.js";

const ROWS_AT_A_TIME = 100;
const KINDS = {
  pdf: /^pdf$/,
  table: /^(csv|tsv|xls[xmb]?|ods)$/,
  prose: /^(docx?|odt|rtf|md|html?)$/,
  slides: /^(pptx?|odp)$/,
};

const needsAttention = ({ status, record }) =>
  status === "failed" || (status === "ready" && record.notices.length > 0);

export function kindBadge(name) {
  const extension = /\.([a-z0-9]{1,4})$/i.exec(name)?.[1].toLowerCase() ?? "";
  const kind = Object.keys(KINDS).find((one) => KINDS[one].test(extension)) ?? "other";
  return h(`span.kind.${kind}`, { "aria-hidden": true }, extension.toUpperCase() || "•");
}

function details({ t }, { status, progress, size, record }) {
  if (status === "uploading") return t.files.uploading(progress);
  if (status !== "ready") return t.files[status];
  const pages = record.total_pages && t.files.pages(record.pages ?? 0, record.total_pages);
  return [t.format.bytes(size), pages, t.files.lines(record.lines)].filter(Boolean).join(" · ");
}

function row(ui, files, entry, remove) {
  const { t } = ui;
  const { name, key, status, record, error } = entry;
  const named = { title: name, dir: "auto", "data-focus": `open-${key}` };
  const readable = status === "ready" && record.lines > 0;
  const retry = error?.code !== "file_too_large" && button("link", t.retry, () => files.retry(entry));
  return h(
    "li.file",
    { "data-status": status },
    kindBadge(name),
    h(
      "div",
      null,
      readable
        ? button("file-name.clip", name, () => openStoredFile(ui, record), named)
        : h("span.file-name.clip", named, name),
      status === "uploading" && h("progress", { "aria-label": name }),
      h("p.hint"),
    ),
    iconButton("close", t.files.remove(name), remove, { "data-focus": `remove-${key}` }),
    status === "failed" && errorCallout(ui, error, retry),
    status === "ready" && record.notices.map((notice) => fileNotice(ui, notice, record)),
  );
}

function passedOver({ t, manifest }, { hidden, repeated, excess, failed }) {
  const harmless = [hidden && t.files.hidden(hidden), repeated && t.files.repeated(repeated)].filter(Boolean);
  return [
    harmless.length > 0 && h("p.hint", null, harmless.join(" ")),
    excess > 0 && callout("error", t.files.excess(excess, manifest.limits.max_run_files)),
    failed.length > 0 && callout("error", t.files.unopened(failed)),
  ];
}

/** The list of a FileSet. `fallback` takes the focus when the last file is removed. */
export function fileList(ui, files, fallback) {
  const { t } = ui;
  const list = h("ul.file-list");
  const notes = h("div.stack");
  // Rows are kept while their state holds, so that one upload's progress never swallows a click on another row.
  const rows = new WeakMap();
  let limit = ROWS_AT_A_TIME;
  let onlyAttention = false;
  let wasUploading = false;
  let newest = files.entries.at(-1)?.key ?? 0;
  let noted;
  const more = h(
    "li.more",
    null,
    button("button.quiet.small", t.files.more, () => render((limit += ROWS_AT_A_TIME))),
  );
  const filter = button("link.hint", "", () => render((onlyAttention = !onlyAttention)));

  function rowOf(entry) {
    const remove = () => {
      const neighbour = element.nextElementSibling ?? element.previousElementSibling;
      (neighbour?.querySelector(".icon-button") ?? fallback).focus();
      files.remove(entry);
    };
    const kept = rows.get(entry);
    const element =
      kept?.status === entry.status && kept.record === entry.record
        ? kept.element
        : row(ui, files, entry, remove);
    rows.set(entry, { status: entry.status, record: entry.record, element });
    element.querySelector(".hint").textContent = details(ui, entry);
    element.querySelector("progress")?.setAttribute("value", entry.progress);
    return element;
  }

  function place(wanted) {
    const { activeElement } = list.getRootNode();
    const focused = list.contains(activeElement) && activeElement;
    for (const child of [...list.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach(
      (element, position) =>
        list.children[position] === element || list.insertBefore(element, list.children[position]),
    );
    if (focused && !focused.isConnected) {
      const key = focused.closest("li").querySelector(".icon-button")?.dataset.focus;
      (list.querySelector(`[data-focus="${key}"]`) ?? fallback).focus({ preventScroll: true });
    }
  }

  function reveal(entry) {
    if (entry) list.scrollTop = rows.get(entry).element.offsetTop;
  }

  function render() {
    const flagged = files.entries.filter(needsAttention);
    onlyAttention &&= flagged.length > 0;
    const entries = onlyAttention ? flagged : files.entries;
    place([...entries.slice(0, limit).map(rowOf), ...(entries.length > limit ? [more] : [])]);
    reveal(entries.slice(0, limit).find((entry) => entry.key > newest && !entry.kept));
    newest = Math.max(newest, files.entries.at(-1)?.key ?? 0);
    filter.hidden = !flagged.length || (files.entries.length < 5 && !onlyAttention);
    filter.textContent = onlyAttention ? t.files.showAll : t.files.attention(flagged.length);
    if (wasUploading && !files.uploading) ui.announce(t.files.done(files.ids.length, flagged.length));
    wasUploading = files.uploading;

    const state = JSON.stringify([files.passedOver, files.error?.code]);
    if (state === noted) return;
    noted = state;
    const retry = button("link", t.retry, () => files.describe());
    fill(
      notes,
      files.passedOver && passedOver(ui, files.passedOver),
      files.error && errorCallout(ui, files.error, retry),
    );
  }

  ui.watch([files], render);
  return [list, filter, notes];
}
