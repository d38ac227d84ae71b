// The Ask tab: the server's model explores the files, and its steps show as they happen.

import { answerView, stepList } from "./answer.js";
import { button, callout, codeBlock, emptyState, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { errorCallout, original } from "./messages.js";
import { extraRemedy } from "./remedies.js";

function unavailable(ui, { error, message }) {
  const { t } = ui;
  if (!t.ask.off[error]) return errorCallout(ui, { code: error, message });
  const extra = extraRemedy(ui, "agent");
  const remedy =
    error === "no_model"
      ? [codeBlock(ui, t.remedies.environment, "FILE_SEARCH_MODEL=openai:gpt-5\nOPENAI_API_KEY=…"), extra]
      : (extra ?? h("div.hint", null, original(ui, message)));
  return emptyState("ask", t.ask.offTitle, h("p", null, t.ask.off[error]), remedy);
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
  const submit = h("button.button.primary", null, t.ask.submit);
  const query = form(".query", () => question.submit(), icon("ask"), box, submit);
  // Stop is not where Ask is, so that a double click stops nothing. It also stays put as steps come.
  const progress = h("span.hint");
  const stop = button("button.small", t.ask.stop, () => question.stop());
  const working = h("div.working", null, spinner(), progress, stop);
  let announced = question.answer;

  function content() {
    const { explorer, steps, busy, error, stopped, leftOut } = question;
    if (!explorer) return h("p.waiting", null, spinner(), t.loading);
    if (!explorer.available) return unavailable(ui, explorer);
    const without = leftOut.length > 0 && callout("warning", t.ask.leftOut(leftOut));
    if (question.answer) return [without, answerView(ui, question)];
    if (!busy && !error && !stopped)
      return emptyState(
        "ask",
        t.ask.emptyTitle,
        h("p", null, t.ask.emptyText),
        h("span.badge", null, explorer.model),
      );
    return [
      error && errorCallout(ui, error),
      stopped && callout("info", t.ask.interrupted),
      without,
      steps.length > 0 && stepList(ui, steps),
    ];
  }

  ui.watch([question], () => {
    const { busy, waiting, steps, answer } = question;
    if (!busy && stop.matches(":focus")) box.focus();
    query.hidden = !question.explorer?.available;
    working.hidden = !busy;
    submit.ariaDisabled = busy;
    fill(
      progress,
      waiting ? t.ask.waiting : t.ask.working,
      steps.length > 0 && ` · ${t.ask.usage(steps.at(-1).usage)}`,
    );
    fill(outcome, content());
    if (answer && answer !== announced) ui.announce(t.ask.verdicts[answer.verdict] ?? answer.answer);
    announced = answer;
  });
  return [query, working, outcome];
}
