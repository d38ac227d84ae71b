// The foot of the modal: whether the tool is saved, the way to save it, and the ways out of a refused save.

import { canRetry } from "../state/file-set.js";
import { button, callout, decide, nameList, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout } from "./messages.js";

/** Save, once the user has agreed to leave out the files that the server does not have. */
export async function saveIfAgreed(ui) {
  const { t, draft, session } = ui;
  if (draft.saving || draft.files.uploading) return;
  const { absent } = draft.files;
  if (absent.length) {
    const retry = absent.some(canRetry) && ["retry", t.files.retryAll, "primary"];
    const answer = await decide(
      ui,
      t.save.absentTitle(absent.length),
      [h("p", null, t.save.absentText), nameList(ui, absent)],
      [["save", t.save.without(absent.length)], retry],
    );
    if (answer === "retry") draft.files.retry();
    if (answer !== "save") return;
  }
  session.save(t.name.fallback);
}

function saveState({ t, draft }) {
  const { absent, uploading } = draft.files;
  if (draft.saving) return ["", spinner(), t.save.saving];
  if (uploading) return ["", spinner(), t.save.uploading];
  if (draft.invalid) return ["unsaved", t.save.invalid];
  if (draft.failed) return ["unsaved", t.save.failed];
  if (draft.changed) return ["unsaved", t.save.unsaved];
  if (absent.length) return ["unsaved", draft.id ? t.save.savedWithout(absent.length) : t.save.unsaved];
  return draft.id ? ["saved", icon("check"), t.save.saved] : ["", t.save.new];
}

function refusal(ui, error) {
  const { t, draft, session } = ui;
  const asNew = button("link", t.save.asNew, () => {
    draft.detach();
    session.update({ error: null });
    ui.save();
  });
  const offer = (text, ...actions) => callout("error", text, h("div.actions", null, actions));
  if (error.code === "conflict")
    return offer(
      t.save.conflict,
      button("link", t.save.combine, () => session.combine()),
      asNew,
    );
  if (error.details.kind === "file") return callout("error", t.save.filesGone(error.details.ids.length));
  if (error.code !== "not_found") return errorCallout(ui, error);
  return draft.id ? offer(t.save.toolGone, asNew) : callout("error", t.save.noSuchTool);
}

export function saveBar(ui) {
  const { t, draft, session } = ui;
  const banner = h("div.banner");
  const state = h("p", { role: "status" });
  const save = button("button.primary", t.save.action, (event) => event.detail < 2 && ui.save());
  const left = h("span", { "aria-hidden": true });
  let shown;
  let explained;
  ui.watch([session, draft], () => {
    const subject = session.error ?? (draft.contested.length > 0 && draft.contested);
    if (subject === explained) return;
    explained = subject;
    if (banner.matches(":focus-within")) save.focus();
    fill(
      banner,
      session.error ? refusal(ui, subject) : subject && callout("warning", t.save.contested(subject)),
    );
  });
  ui.watch([draft], () => {
    const [tone, ...content] = saveState(ui);
    const { stored, listed, uploading } = draft.files;
    save.setAttribute("aria-disabled", draft.saving || uploading);
    fill(left, uploading && `${t.format.number(stored.length)} / ${t.format.number(listed.length)}`);
    // A live region is read out again whenever it is written.
    if (content.at(-1) === shown) return;
    shown = content.at(-1);
    fill(state, content, left).className = `save-state ${tone}`;
  });
  return [banner, h("div.bottom", null, state, save)];
}
