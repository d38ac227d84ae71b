// The explorer's answer, under the server's verdict: nothing is called absent or verified unless it was.

import { callout, codeBlock } from "./controls.js";
import { h } from "./dom.js";
import { hitCard } from "./hit.js";
import { icon } from "./icons.js";
import { original, replyNotices, translated } from "./messages.js";
import { sqlGrid } from "./sql-grid.js";

const VERDICT_TONES = { unsupported: "error", not_in_files: "warning", unfinished: "error" };

/** The server describes a step in English. Another language gets the call's own arguments, or the model's words. */
function stepText({ language }, { kind, text, tool, arguments: given = {} }) {
  if (language === "en" || kind === "thought") return text;
  return [tool, given.query ?? given.pattern ?? given.sql, given.file].filter(Boolean).join(" · ");
}

export function stepList(ui, steps) {
  const items = steps.map((step) =>
    h(
      "li",
      { class: step.kind },
      h("strong", null, ui.t.ask.steps[step.kind] ?? step.kind),
      " ",
      stepText(ui, step),
    ),
  );
  return h("ol.steps", null, items);
}

function evidence(ui, { claim, quote, verified, judged, problem, ...where }, position) {
  const { t } = ui;
  const hit = { ...where, snippet: quote, highlights: judged ? [[0, [...quote].length]] : [] };
  if (!judged)
    return h("li", null, hitCard(ui, hit, { plain: true, badges: h("span.badge", null, t.ask.unjudged) }));
  const badges = verified
    ? h("span.badge.good", null, icon("check"), t.ask.verified)
    : h("span.badge.error", null, icon("close"), t.ask.unverified);
  const note = !verified && callout("warning", t.ask.unverifiedText, original(ui, problem));
  const card = hitCard(ui, hit, { badges, note, plain: true });
  return h("li", null, h("p.claim", null, h("strong", null, `${position + 1}. `), claim), card);
}

function computation(ui, item, position) {
  const { t } = ui;
  const number = position + 1;
  return h(
    "li.stack",
    null,
    h("p.claim", null, h("strong", null, `${number}. `), item.claim),
    codeBlock(ui, `${t.sql.query} ${number}`, item.sql),
    item.problem
      ? callout("warning", t.sql.refused, original(ui, item.problem))
      : sqlGrid(ui, item, `${t.sql.result} ${number}`),
  );
}

function warning(ui, { verdict, stopped, cause, message }) {
  const words = ui.t.ask;
  if (verdict === "answered" && !stopped) return null;
  const why = [words.stopped[stopped], words.causes[cause]].filter(Boolean).join(" ") || words.partSearch;
  const lead = words.warnings[verdict];
  if (verdict === "unsupported" && !stopped) return callout("error", lead);
  const tone = verdict === "answered" ? "warning" : "error";
  return lead && callout(tone, h("strong", null, lead), " ", translated(ui, why, message));
}

export function answerView(ui, { answer, steps, outdated }) {
  const { t } = ui;
  const { verdict, evidence: items, computations = [] } = answer;
  const onlyHits = items.some((item) => !item.judged);
  return [
    outdated && callout("info", t.ask.outdated),
    h(
      "div.spread",
      null,
      h("h3", null, t.ask.answer),
      VERDICT_TONES[verdict] &&
        h(`span.badge.verdict.${VERDICT_TONES[verdict]}`, null, t.ask.verdicts[verdict]),
      verdict === "answered" &&
        (items.some((item) => !item.verified) || computations.some((item) => item.problem)) &&
        h("span.badge.error", null, t.ask.doubtful),
    ),
    warning(ui, answer),
    verdict !== "unfinished" && h("p.answer", { dir: "auto" }, answer.answer),
    items.length + computations.length > 0 && [
      h("h3", null, onlyHits ? t.ask.hits : t.ask.evidence),
      h(
        "ol.stack",
        null,
        items.map((item, position) => evidence(ui, item, position)),
        computations.map((item, position) => computation(ui, item, items.length + position)),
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
