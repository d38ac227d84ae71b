// Errors and notices in the user's language. The server writes English. A notice comes with its wording, and is
// translated sentence by sentence. An error gets our sentence for its code, and can unfold the server's own words.

import { worded } from "../text/wording.js";
import { button, callout } from "./controls.js";
import { h } from "./dom.js";

// The server's words for these quote ids or patterns, or speak to a program: English gets our sentence too.
const WORDED_HERE = ["not_found", "conflict", "run_expired", "quota_exceeded", "offline"];

export function original({ t, language }, message) {
  if (!message) return null;
  if (language === "en") return h("span.original", null, message);
  return h("details.original", null, h("summary", null, t.original), h("span", { lang: "en" }, message));
}

export function translated(ui, ours, message) {
  return ui.language === "en" && message ? message : [ours, original(ui, message)];
}

/** A message that came with its wording, in the user's language. Undefined if a sentence has no translation. */
export function inLanguage({ t, language }, message, wording) {
  return language === "en" ? message : worded(wording, t.sentences, t.format);
}

export function errorText(ui, { code, message, details = {}, cause }) {
  const { t, manifest, fields, language } = ui;
  const words = t.errors;
  if (code === "file_too_large") return t.files.tooLarge(manifest.limits.max_file_bytes);
  if (code === "bad_reply") return [words.bad_reply, original(ui, message)];
  if (code === "limit_exceeded" && t.limits[details.limit]) return t.limits[details.limit](details.maximum);
  if (code === "limit_exceeded" && message.includes("max_query_characters"))
    return t.limits.max_query_characters(manifest.limits.max_query_characters);
  if (code === "not_found") return t.gone[details.kind] ?? words.not_found;
  if (code === "invalid_request" && details.fields) {
    const labelOf = (name) => (name === "name" ? t.name.label : (fields?.[name]?.label[language] ?? name));
    return t.refused(details.fields.map((name) => labelOf(name.split(".")[0])));
  }
  if (WORDED_HERE.includes(code)) return words[code];
  return translated(ui, t.ask.causes[cause] ?? words[code] ?? words.other, message);
}

export function errorCallout(ui, error, action) {
  return callout("error", errorText(ui, error), " ", action);
}

export function ocrBadge({ t }) {
  return h("span.badge.warning", { title: t.ocr.help }, "OCR");
}

export function hiddenBadge({ t }) {
  return h("span.badge.error", { title: t.hidden.help }, t.hidden.label);
}

export function pageOf({ t }, { page, page_label: label }) {
  return page && (label ? t.pageLabel(page, label) : t.page(page));
}

export function liftCuts({ t, draft }) {
  return !draft.settings.whole_files && button("link", t.notices.lift, () => draft.set("whole_files", true));
}

/** A notice in the user's language. One of a third party's reader, or of an earlier release, has only its code. */
export function noticeText(ui, { code, message, wording }) {
  const { t } = ui;
  return (
    inLanguage(ui, message, wording) ?? translated(ui, t.notices.codes[code] ?? t.notices.other, message)
  );
}

/** A notice in the record of a file, on itself or on one of its members. `remedy` follows it. */
export function fileNotice(ui, notice, record, remedy) {
  const { file, code } = notice;
  const { t, draft } = ui;
  const member = record.members?.find(({ name }) => name === file);
  const { pages, total_pages, lines } = member ?? record;
  const name = member && h("strong", null, `${file.slice(record.name.length + 1)} · `);
  if (code === "truncated" && !draft.settings.whole_files) {
    const text = pages < total_pages ? t.notices.firstPages(pages, total_pages) : t.notices.firstLines(lines);
    return callout("warning", name, text, " ", liftCuts(ui));
  }
  return callout(code === "encoding_guessed" ? "info" : "warning", name, noticeText(ui, notice), " ", remedy);
}

/** The notices of a reply, where one may cover several files. With `folded`, several take one line until opened. */
export function replyNotices(ui, notices = [], folded = false) {
  const items = notices.map((notice) => {
    const { file, files, file_count, code, message, wording } = notice;
    const cut = code === "truncated" && liftCuts(ui);
    // The server's advice on a cut is for a model: the button takes its place.
    const text = cut && file ? ui.t.notices.codes.truncated : noticeText(ui, notice);
    const lacksNames = files && !inLanguage(ui, message, wording);
    const subject = file ?? (lacksNames && ui.t.notices.subject(files, file_count));
    return h("li", null, subject && h("strong", null, subject, " · "), text, " ", cut);
  });
  const list = h("ul.notices", null, items);
  const summary = h("summary.link", null, ui.t.notices.count(items.length));
  return (
    items.length > 0 &&
    callout("warning", folded && items.length > 1 ? h("details", null, summary, list) : list)
  );
}
