// The Test tab: a query on a run of the pinned and the trigger files, shown as hits or as the model's JSON.

import { button, callout, codeBlock, emptyState, segmented, spinner } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { triggerFiles } from "./files-panel.js";
import { hitCard } from "./hit.js";
import { icon } from "./icons.js";
import { errorCallout, replyNotices } from "./messages.js";
import { searchOptions } from "./search-options.js";

function hitList(ui, { pages, matches }) {
  const { t } = ui;
  const { context_lines } = pages[0].args;
  const cards = matches.map((match) => {
    const badges = [
      match.keyword_hits ? h("span.badge.accent", null, t.test.keyword) : h("span.badge", null, t.test.fuzzy),
      h(
        "span.score",
        { title: t.test.score },
        h("span.unseen", null, `${t.test.score} `),
        t.format.score(match.score),
      ),
    ];
    // Unless they were asked for, a row's neighbours say less than its header.
    const neighbours = match.header && context_lines === undefined && { before: [], after: [] };
    return h("li", null, hitCard(ui, { ...match, ...neighbours }, { badges }));
  });
  return h("ol.hits.stack", { "aria-label": t.test.hits }, cards);
}

function wordRemarks({ t }, { corrections = {}, unmatched_words: unmatched = [] }) {
  const remarks = Object.entries(corrections).map(([typed, used]) => t.test.corrected(typed, used));
  if (unmatched.length) remarks.push(t.test.unmatched(unmatched));
  return remarks.length > 0 && h("p.hint", null, remarks.join(" "));
}

/** What `per_file` adds to a reply. The fuzzy mode counts no keyword match, so there every hit is loose. */
function byFile(
  { t },
  { by_file: found = [], files_cut: cut = [], files_without_match: none = [], notices },
) {
  const words = t.test.byFile;
  const [exact, loose] = [true, false].map((is) =>
    found.filter((one) => one.total_keyword_matches > 0 === is),
  );
  const groups = Object.entries({ exact, loose: loose.map(({ file }) => file), cut, none }).filter(
    ([kind, files]) => files.length > 0 || kind === "exact",
  );
  const item = ({ file, total_keyword_matches: lines }) =>
    h("li.spread", null, h("span.clip", null, file), h("span.hint", null, t.test.keywordTotal(lines)));
  const body = groups.map(([kind, files]) =>
    kind === "exact"
      ? h("ul", null, files.map(item))
      : h("p.hint", null, h("strong", null, words.labels[kind]), " ", files.join(", ")),
  );
  const counts = groups.map(([kind, files]) => words[kind](files.length));
  const isPartial = notices?.some(({ code }) => code === "reply_shortened");
  const summary = h("summary", null, icon("chevron"), words.summary(counts, isPartial));
  return found.length + cut.length + none.length > 0 && h("details.disclosure.by-file", null, summary, body);
}

function noMatch({ t, run }, { args, reply }) {
  if (!run.entries.length) return emptyState("file", t.test.noFilesTitle, h("p", null, t.test.noFilesText));
  const advice = reply.mode === "keyword" ? t.test.noMatchKeyword : t.test.noMatchText;
  return emptyState(
    "search",
    t.test.noMatchTitle,
    h("p", null, args.file || args.filters ? t.test.noMatchNarrowed : advice),
  );
}

function exactJson(ui, { json }) {
  return (
    json &&
    codeBlock(ui, ui.t.test.jsonCaption([...json].length), JSON.stringify(JSON.parse(json), null, 2), json)
  );
}

export function testPanel(ui) {
  const { t, search, run, choices } = ui;
  const outcome = h("div.outcome");
  const uploading = h("div.stack");
  const box = h("input.input", {
    type: "search",
    value: search.text,
    placeholder: t.test.placeholder,
    "aria-label": t.test.query,
    autocomplete: "off",
    enterkeyhint: "search",
    oninput: () => {
      search.text = box.value;
      if (!box.value) search.clear();
    },
  });
  let shown = { pages: search.pages, count: 0 };

  function choose(view) {
    choices.view = view;
    render();
  }

  function results() {
    const { reply } = search.pages[0];
    const count = search.matches.length;
    const facts = [
      reply.total_keyword_matches && t.test.keywordTotal(reply.total_keyword_matches),
      t.test.time(search.milliseconds),
    ];
    const head = h(
      "div.spread",
      null,
      h(
        "div.summary",
        null,
        h("p.hint", null, h("strong", null, t.test.count(count)), ` · ${facts.filter(Boolean).join(" · ")}`),
        wordRemarks(ui, reply),
      ),
      segmented("view", t.test.view, { hits: t.test.hits, json: "JSON" }, choices.view, choose),
    );
    const failure = search.error && errorCallout(ui, search.error);
    if (choices.view === "json") return [head, search.pages.map((page) => exactJson(ui, page)), failure];
    const last = search.pages.at(-1).reply;
    return [
      head,
      replyNotices(ui, last.notices, count > 0),
      byFile(ui, reply),
      count ? hitList(ui, search) : noMatch(ui, search.pages[0]),
      failure,
      last.next_offset && button("button.small", t.test.more, () => search.more(), { "data-focus": "more" }),
    ];
  }

  function content() {
    if (search.pages.length) return results();
    if (search.busy) return h("p.waiting", null, spinner(), t.test.searching);
    if (search.error) return errorCallout(ui, search.error);
    return emptyState("search", t.test.emptyTitle, h("p", null, t.test.emptyText));
  }

  function render() {
    if (choices.view === "json") search.loadJson();
    outcome.setAttribute("aria-busy", search.busy);
    fill(outcome, content());
    if (search.error) outcome.querySelector("[role=alert]").scrollIntoView({ block: "nearest" });
    if (search.pages === shown.pages) return;
    const count = search.matches.length;
    if (search.pages.length) ui.announce(t.test.count(count));
    if (search.pages.length > 1) outcome.querySelectorAll(".hit-open")[shown.count]?.focus();
    shown = { pages: search.pages, count };
  }

  ui.watch([search], render);
  ui.watch([search, run], () => {
    const absent = search.pages.length > 0 && run.absent.length;
    fill(
      uploading,
      absent && (run.settled ? callout("warning", t.test.absent(absent)) : callout("info", t.test.uploading)),
    );
  });
  const [toggle, options] = searchOptions(ui);
  const submit = h("button.button.primary", null, t.test.submit);
  return [
    form(".query", () => search.submit(), icon("search"), box, submit),
    triggerFiles(ui, toggle),
    options,
    uploading,
    outcome,
  ];
}
