// The card: its header, then whatever suits the session's phase.
//
// Views take one argument, `ui`: the strings `t`, the session's parts, and the few services made here.

import { STRINGS } from "../text/language.js";
import { button, callout, confirm, emptyState, iconButton, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { editor } from "./editor.js";
import { icon } from "./icons.js";
import { errorText } from "./messages.js";
import { openToolList } from "./tool-list.js";

function keyForm({ t, session }) {
  const refused = Boolean(session.api.key);
  const box = h("input.input", {
    id: "key",
    type: "password",
    autocomplete: "off",
    required: true,
    "aria-invalid": refused,
  });
  return emptyState(
    "key",
    t.key.title,
    h("p", null, t.key.text),
    form(
      ".stack",
      () => session.unlock(box.value),
      h("div.field", null, h("label.label", { for: "key" }, t.key.label), box),
      refused && callout("error", t.key.refused),
      h("button.button.primary", null, t.key.submit),
    ),
    h("p.hint", null, t.key.help, h("br"), h("code", null, "file-search keys create ACCOUNT")),
  );
}

function body(ui) {
  const { t, session } = ui;
  if (session.phase === "ready") return editor(ui);
  if (session.phase === "locked") return keyForm(ui);
  if (session.phase === "loading") return h("p.waiting", { role: "status" }, spinner(), t.loading);
  const retry = button("button", t.retry, () => session.connect(session.api.key));
  // A browser does not tell a refusal across origins from an outage.
  const elsewhere =
    session.error.code === "offline" && new URL(session.api.baseUrl).origin !== location.origin;
  const advice =
    elsewhere &&
    h(
      "p.hint",
      null,
      t.otherOrigin,
      h("br"),
      h("code", null, `FILE_SEARCH_ALLOWED_ORIGINS=${location.origin}`),
    );
  return emptyState(
    "error",
    t.failedTitle,
    h("p", { role: "alert" }, errorText(ui, session.error)),
    advice,
    retry,
  );
}

function header(ui, close) {
  const { t, session } = ui;
  const tools = [icon("folder"), h("span.wide-only", null, t.tools.open)];
  return h(
    "div.top",
    null,
    h("span.logo", null, icon("logo")),
    h("div.title", null, h("h2.clip", null, t.site.title), h("p.hint.clip", null, t.tagline)),
    session.phase === "ready" &&
      button("button.small", tools, () => openToolList(ui), { "aria-haspopup": "dialog" }),
    h("slot", { name: "actions" }),
    close && iconButton("close", t.close, close),
  );
}

/** Keep `root` showing `session` until `signal` aborts. With `close`, it has a close button, and returns its action. */
export function showFrame(root, session, { language, close, signal }) {
  const t = STRINGS[language];
  const card = h("div.card");
  const layer = h("div");
  const status = h("div.unseen", { role: "status" });
  let shown;
  let view = new AbortController();
  signal.addEventListener("abort", () => view.abort());
  root.lang = language;
  fill(root, card, layer, status);

  const mayLeave = async () =>
    !session.parts?.draft.dirty || confirm({ t, layer }, t.discard.title, t.discard.text, t.discard.action);

  async function closeIfAgreed() {
    if (!(await mayLeave())) return;
    session.parts?.question.stop();
    if (session.parts?.draft.dirty) session.open(session.toolId);
    close();
  }

  session.watch(() => {
    const state = `${session.phase} ${session.opened}`;
    if (state === shown) return;
    shown = state;
    view.abort();
    view = new AbortController();
    const ui = {
      ...session.parts,
      t,
      language,
      session,
      api: session.api,
      choices: session.choices,
      layer,
      mayLeave,
      announce: (text) => fill(status, text),
      watch: (models, render) => models.forEach((model) => model.watch(render, view.signal)),
    };
    for (const dialog of layer.querySelectorAll("dialog")) dialog.close();
    const focused = root.contains(root.getRootNode().activeElement);
    fill(card, header(ui, close && closeIfAgreed), body(ui));
    // What had the focus is gone. Hold it here, so that a keyboard does not start again from the top of the page.
    if (focused) (card.querySelector("#key, #name") ?? Object.assign(card, { tabIndex: -1 })).focus();
  }, signal);
  return close && closeIfAgreed;
}
