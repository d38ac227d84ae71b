// Errors and notices in the user's language. The server writes English, with a stable code: another language
// gets our sentence for that code, and the server's own words beneath, because they name the exact cause.

import { button, callout } from "./controls.js";
import { h } from "./dom.js";

export function original(message) {
  return message && h("span.original", { lang: "en" }, message);
}

function translated({ language }, ours, message) {
  if (!ours || (language === "en" && message)) return h("span", { lang: "en" }, message);
  return [ours, original(message)];
}

export function errorText(ui, { code, message }) {
  const { t, manifest } = ui;
  if (code === "file_too_large") return t.files.tooLarge(manifest.limits.max_file_bytes);
  if (code === "bad_reply") return [t.errors.bad_reply, original(message)];
  return translated(ui, t.errors[code] ?? t.errors.other, message);
}

export function errorCallout(ui, error, action) {
  return callout("error", errorText(ui, error), " ", action);
}

function liftCuts({ t, draft }) {
  return !draft.settings.whole_files && button("link", t.notices.lift, () => draft.set("whole_files", true));
}

/** A notice on the file whose record is given. */
export function fileNotice(ui, { code, message }, record) {
  const { t, draft } = ui;
  if (code === "truncated" && !draft.settings.whole_files) {
    const byPages = record.pages < record.total_pages;
    const text = byPages
      ? t.notices.firstPages(record.pages, record.total_pages)
      : t.notices.firstLines(record.lines);
    return callout("warning", text, " ", liftCuts(ui));
  }
  const tone = code === "encoding_guessed" ? "info" : "warning";
  return callout(tone, translated(ui, t.notices.codes[code], message));
}

/** The notices of a reply, where one may cover several files. With `folded`, several take one line until opened. */
export function replyNotices(ui, notices = [], folded = false) {
  const items = notices.map(({ file, code, message }) => {
    const cut = code === "truncated" && liftCuts(ui);
    const ours = ui.t.notices.codes[code];
    const text = cut && file ? ours : translated(ui, ours, message);
    return h("li", null, file && h("strong", null, file, " · "), text, " ", cut);
  });
  const list = h("ul.notices", null, items);
  const summary = h("summary.link", null, ui.t.notices.count(items.length));
  return (
    items.length > 0 &&
    callout("warning", folded && items.length > 1 ? h("details", null, summary, list) : list)
  );
}
