// What concerns a list of files as a whole: a paused upload, what an addition passed over, the cuts.

import { canRetry } from "../state/file-set.js";
import { button, callout } from "./controls.js";
import { fill, h } from "./dom.js";
import { isCut } from "./file-row.js";
import { errorCallout, errorText, liftCuts, noticeText } from "./messages.js";

const MAX_NAMED = 4;

function leftOutNotes({ t }, leftOut) {
  return [...Map.groupBy(leftOut, ({ reason }) => reason)].map(([reason, items]) => {
    const names = items.slice(0, MAX_NAMED).map(({ name }) => name);
    return t.files.leftOut[reason](t.notices.subject(names, items.length));
  });
}

function passedOver(ui, { leftOut, repeated, replaced, unreadable, excess, failed }) {
  const { t, manifest } = ui;
  const harmless = [
    replaced && t.files.replaced(replaced),
    repeated && t.files.repeated(repeated),
    ...leftOutNotes(ui, leftOut),
    leftOut.length > 0 && t.files.leftOutRemedy,
  ].filter(Boolean);
  return [
    harmless.length > 0 && h("p.hint", null, harmless.join(" ")),
    unreadable.map(({ name, notices: [notice] }) =>
      callout("warning", t.files.notReplaced(name), " ", notice && noticeText(ui, notice)),
    ),
    excess > 0 && callout("error", t.files.excess(excess, manifest.limits.max_run_files)),
    failed.length > 0 && callout("error", t.files.unopened(failed)),
  ];
}

function unsent(ui, files, count) {
  const { t } = ui;
  const retry = button("link", t.files.retryAll, () => files.retry());
  if (!files.outage) return count > 1 && callout("error", t.files.unsent(count), " ", retry);
  const giveUp = button("link", t.files.giveUp, () => files.remove(files.absent));
  const title = h("strong", null, t.files.outage(count));
  return callout("error", title, " ", errorText(ui, files.outage), h("div.actions", null, retry, giveUp));
}

/** `list` takes the focus when the button that had it is gone. */
export function listNotes(ui, files, isLong, list) {
  const { t, draft } = ui;
  const notes = h("div.stack.notes");
  let noted;
  ui.watch([files], () => {
    const left = files.uploading ? 0 : files.absent.filter(canRetry).length;
    const cut = isLong() && !files.uploading ? files.stored.filter(isCut).length : 0;
    const state = JSON.stringify([
      files.passedOver,
      files.error?.code,
      files.outage?.code,
      left,
      cut,
      draft.settings.whole_files,
    ]);
    if (state === noted) return;
    noted = state;
    if (notes.matches(":focus-within")) list.firstElementChild?.focus({ preventScroll: true });
    fill(
      notes,
      left > 0 && unsent(ui, files, left),
      files.passedOver && passedOver(ui, files.passedOver),
      files.error &&
        errorCallout(
          ui,
          files.error,
          button("link", t.retry, () => files.describe()),
        ),
      cut > 0 && callout("warning", t.files.someCut(cut), " ", liftCuts(ui)),
    );
  });
  return notes;
}
