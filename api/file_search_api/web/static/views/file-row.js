// One file of a list: its progress, then what was read, what was not, and what to do about it.

import { canRetry } from "../state/file-set.js";
import { textOf } from "../text/values.js";
import { button, callout, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { chooseEncoding } from "./encoding-dialog.js";
import { icon } from "./icons.js";
import { errorCallout, fileNotice } from "./messages.js";
import { editMetadata } from "./metadata-dialog.js";
import { openViewer } from "./viewer.js";

const KINDS = {
  pdf: /^pdf$/,
  table: /^(csv|tsv|xls[xmb]?|ods)$/,
  prose: /^(docx?|odt|rtf|md|html?)$/,
  slides: /^(pptx?|odp)$/,
};
const MAX_MEMBERS_LISTED = 200;
const MAX_NOTICES_UNFOLDED = 2;

export const isCut = ({ record }) => Boolean(record?.notices.some(({ code }) => code === "truncated"));

export function kindBadge(name) {
  const extension = /\.([a-z0-9]{1,4})$/i.exec(name)?.[1].toLowerCase() ?? "";
  const kind = Object.keys(KINDS).find((one) => KINDS[one].test(extension)) ?? "other";
  return h(`span.kind.${kind}`, { "aria-hidden": true }, extension.toUpperCase() || "•");
}

/** Each key with its value, as text. With `apart`, each item of a list is a tag of its own. */
export function tagsOf({ t }, { record }, apart = false) {
  return Object.entries(record?.metadata ?? {}).flatMap(([key, value]) =>
    (apart ? [value].flat() : [textOf(value)]).map((item) => t.metadata.pair(key, item)),
  );
}

/** The line under the name. A `dense` row has room for one fact. */
export function details(ui, entry, { dense, paused }) {
  const { t } = ui;
  const { status, progress, size, record } = entry;
  if (status === "uploading") return t.files.uploading(progress);
  if (status === "waiting" && paused) return t.files.paused;
  if (status === "removed" && entry.rivals?.some((rival) => rival.status !== "removed"))
    return t.files.otherVersion;
  if (status !== "ready") return t.files[status];
  const pages = record.total_pages && t.files.pages(record.pages ?? 0, record.total_pages);
  const members = record.members?.length && t.files.members(record.members.length);
  const lines = (record.lines || !members) && t.files.lines(record.lines);
  if (dense)
    return [isCut(entry) && t.files.cut, record.ocr && "OCR", members || pages || lines]
      .filter(Boolean)
      .join(" · ");
  return [t.format.bytes(size), members, pages, lines, record.ocr && "OCR", ...tagsOf(ui, entry)]
    .filter(Boolean)
    .join(" · ");
}

/** A member's name follows its archive's, which a namesake may have changed. */
const memberName = ({ name, record }, member) => name + member.slice(record.name.length);

function members(ui, entry) {
  const { t } = ui;
  const all = entry.record.members ?? [];
  const items = all.slice(0, MAX_MEMBERS_LISTED).map(({ name, lines, ocr }) => {
    const open = () => openViewer(ui, { file: memberName(entry, name) });
    const label = name.slice(entry.record.name.length + 1);
    return h(
      "li.spread",
      null,
      button("file-name.clip", label, open),
      h("span.hint", null, t.files.lines(lines), ocr && " · OCR"),
    );
  });
  return (
    all.length > 0 &&
    h(
      "details.disclosure.members",
      null,
      h("summary", null, icon("chevron"), t.files.showMembers),
      h("ul", null, items),
      items.length < all.length && h("p.hint", null, t.shownOf(items.length, all.length)),
    )
  );
}

function problems(ui, files, entry, dense) {
  const { t } = ui;
  const again = (label) => canRetry(entry) && button("link", label, () => files.retry([entry]));
  if (entry.status === "failed") return errorCallout(ui, entry.error, again(t.retry));
  if (entry.status === "missing")
    return callout("error", t.files.missingText, " ", again(t.files.uploadAgain));
  if (entry.status !== "ready") return null;
  // Above a long list, one line speaks for all the cuts.
  const notices = entry.record.notices.filter(({ code }) => !(dense && code === "truncated"));
  const { encoding, name } = entry.record;
  const choose = (label) => button("link", label, () => chooseEncoding(ui, files, entry));
  const isOnEncoding = ({ file, message }) => file === name && message.includes("encoding");
  const callouts = notices.map((notice) =>
    fileNotice(ui, notice, entry.record, !encoding && isOnEncoding(notice) && choose(t.encoding.choose)),
  );
  if (encoding) callouts.push(callout("info", t.encoding.readAs(encoding), " ", choose(t.encoding.change)));
  if (callouts.length <= MAX_NOTICES_UNFOLDED) return callouts;
  const summary = h("summary.link", null, t.notices.count(callouts.length));
  return callout("warning", h("details", null, summary, callouts));
}

/** A removed file's row stays, so that no other slides under the pointer. Undo is not where Remove was. */
function removedRow({ t }, files, entry) {
  return [
    h("div.about", null, h("span.file-name.clip", { dir: "auto" }, entry.name), h("p.hint")),
    button("link.undo", t.files.undo, () => files.restore([entry]), {
      "aria-label": t.files.restore(entry.name),
    }),
  ];
}

function listedRow(ui, files, entry, dense) {
  const { t } = ui;
  const { name, status, record } = entry;
  const named = { title: name, dir: "auto" };
  const opens = status === "ready" && (record.lines > 0 || record.total_pages > 0);
  const remove = (event) => event.detail < 2 && files.remove([entry]);
  const tag =
    status === "ready" && iconButton("tag", t.metadata.edit(name), () => editMetadata(ui, files, [entry]));
  const tags = tagsOf(ui, entry).join(" · ");
  if (tag) tag.classList.add(tags ? "tagged" : "shy");
  return [
    h(
      "div.about",
      null,
      opens
        ? button("file-name.clip", name, () => openViewer(ui, { file: name }), named)
        : h("span.file-name.clip", named, name),
      status === "uploading" && h("progress", { "aria-label": name }),
      h("p.hint"),
    ),
    h("div.row-actions", null, tag, iconButton("close", t.files.remove(name), remove)),
    dense && tags && h("p.tags.hint.clip", { title: tags, dir: "auto" }, tags),
    problems(ui, files, entry, dense),
    status === "ready" && members(ui, entry),
  ];
}

/** `box` selects it. */
export function fileRow(ui, files, entry, dense, box) {
  const removed = entry.status === "removed";
  return h(
    removed ? "li.removed" : "li.file",
    { "data-status": entry.status, "data-cut": isCut(entry), tabindex: -1 },
    h("div.lead", null, box, kindBadge(entry.name)),
    removed ? removedRow(ui, files, entry) : listedRow(ui, files, entry, dense),
  );
}
