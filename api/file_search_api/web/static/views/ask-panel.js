// The Ask tab: the server's model explores the files, and each of its quotations is shown as checked or not.

import { quoteFinder } from "../text/highlight.js";
import { callout, codeBlock, emptyState, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { hitCard } from "./hit.js";
import { icon } from "./icons.js";
import { errorCallout, original, replyNotices } from "./messages.js";

function unavailable(ui, { error, message }) {
  const { t } = ui;
  if (!t.ask.off[error]) return errorCallout(ui, { code: error, message });
  if (error !== "no_model")
    return emptyState(
      "ask",
      t.ask.offTitle,
      h("p", null, t.ask.off[error]),
      h("p.hint", { lang: "en" }, message),
    );
  const command = "FILE_SEARCH_MODEL=openai:gpt-5 file-search serve";
  return emptyState(
    "ask",
    t.ask.offTitle,
    h("p", null, t.ask.off.no_model),
    codeBlock(ui, t.use.caption.curl, command),
  );
}

function stepList({ t }, steps) {
  const items = steps.map(({ kind, text }) =>
    h(
      "li",
      { class: kind },
      h("strong", null, t.ask.steps[kind] ?? kind),
      " ",
      h("span", { lang: "en" }, text),
    ),
  );
  return h("ol.steps", null, items);
}

function evidence(ui, { claim, quote, verified, problem, ...where }, position) {
  const { t } = ui;
  const badges = verified
    ? h("span.badge.good", null, icon("check"), t.ask.verified)
    : h("span.badge.error", null, icon("close"), t.ask.unverified);
  const note = !verified && callout("warning", t.ask.unverifiedText, original(problem));
  const card = hitCard(
    ui,
    { ...where, snippet: quote },
    { find: quoteFinder(quote), badges, note, plain: true },
  );
  return h("li", null, h("p.claim", null, h("strong", null, `${position + 1}. `), claim), card);
}

function answered(ui, { answer, steps, outdated }) {
  const { t } = ui;
  return [
    outdated && callout("info", t.ask.outdated),
    answer.stopped && callout("warning", t.ask.stopped[answer.stopped] ?? answer.message),
    h(
      "div.spread",
      null,
      h("h3", null, t.ask.answer),
      !answer.found && h("span.badge.warning", null, t.ask.notFound),
      answer.evidence.some((item) => !item.verified) && h("span.badge.error", null, t.ask.doubtful),
    ),
    h("p.answer", { dir: "auto" }, answer.answer),
    answer.evidence.length > 0 && [
      h("h3", null, t.ask.evidence),
      h(
        "ol.stack",
        null,
        answer.evidence.map((item, position) => evidence(ui, item, position)),
      ),
    ],
    replyNotices(ui, answer.notices, answer.found),
    answer.files_consulted.length > 0 && h("p.hint.claim", null, t.ask.consulted(answer.files_consulted)),
    h(
      "details.disclosure",
      null,
      h("summary", null, icon("chevron"), `${t.ask.stepCount(steps.length)} · ${t.ask.usage(answer.usage)}`),
      stepList(ui, steps),
    ),
  ];
}

export function askPanel(ui) {
  const { t, question } = ui;
  const outcome = h("div.outcome");
  const box = h("input.input", {
    value: question.text,
    placeholder: t.ask.placeholder,
    "aria-label": t.ask.question,
    autocomplete: "off",
    enterkeyhint: "send",
    oninput: () => (question.text = box.value),
  });
  // Enter in the box submits without a click, so that it never stops a question under way.
  const stop = h("button.button", { type: "button", onclick: () => question.stop() }, t.ask.stop);
  const submit = h("button.button.primary", null, t.ask.submit);
  const query = form(".query", () => question.submit(), icon("ask"), box, submit, stop);
  let announced = question.answer;

  function content() {
    const { explorer, steps, busy, error, stopped } = question;
    if (!explorer) return h("p.waiting", null, spinner(), t.loading);
    if (!explorer.available) return unavailable(ui, explorer);
    if (question.answer) return answered(ui, question);
    if (!busy && !error && !stopped) {
      return emptyState(
        "ask",
        t.ask.emptyTitle,
        h("p", null, t.ask.emptyText),
        h("span.badge", null, explorer.model),
      );
    }
    const usage = steps.length ? ` · ${t.ask.usage(steps.at(-1).usage)}` : "";
    return [
      steps.length > 0 && stepList(ui, steps),
      busy && h("p.working.hint", null, spinner(), t.ask.working, usage),
      stopped && callout("info", t.ask.interrupted),
      error && errorCallout(ui, error),
    ];
  }

  ui.watch([question], () => {
    if ((question.busy ? submit : stop).matches(":focus")) box.focus();
    query.hidden = !question.explorer?.available;
    stop.hidden = !question.busy;
    submit.hidden = question.busy;
    fill(outcome, content());
    if (question.answer && question.answer !== announced) ui.announce(question.answer.answer);
    announced = question.answer;
  });
  return [query, outcome];
}
