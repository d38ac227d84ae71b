// The "Use it" tab: code that calls the saved tool. It never holds the API key.

import { curl, mcp, openApiUrl, python } from "../text/snippets.js";
import { button, callout, codeBlock, emptyState, segmented } from "./controls.js";
import { fill, h } from "./dom.js";
import { extraRemedy } from "./remedies.js";

const WAYS = { python: "Python", curl: "curl", mcp: "MCP", openapi: "OpenAPI" };
const WRITERS = { python, curl, mcp, openapi: openApiUrl };

export function usePanel(ui) {
  const { t, api, draft, search, choices } = ui;
  const panel = h("div.outcome");

  function choose(way) {
    choices.way = way;
    render();
  }

  function triggerSwitch() {
    const onchange = ({ target }) => {
      choices.withTrigger = target.checked;
      render();
    };
    const attributes = {
      type: "checkbox",
      id: "with-trigger",
      "data-focus": "with-trigger",
      checked: choices.withTrigger,
    };
    return h(
      "div.check",
      null,
      h("input", { ...attributes, onchange }),
      h("label", { for: attributes.id }, t.use.withTrigger),
    );
  }

  function render() {
    if (!draft.id) {
      fill(
        panel,
        emptyState(
          "code",
          t.use.emptyTitle,
          h("p", null, t.use.emptyText),
          button("button", t.use.saveNow, ui.save),
        ),
      );
      return;
    }
    const { way, withTrigger } = choices;
    const args = { query: search.pages[0]?.args.query ?? t.use.sampleQuery, top_k: 5, ...search.options };
    const code = WRITERS[way]({
      baseUrl: api.baseUrl,
      toolId: draft.id,
      needsKey: Boolean(api.key),
      args,
      withTrigger,
    });
    const isCode = way === "python" || way === "curl";
    const remedy = way === "mcp" && extraRemedy(ui, "mcp");
    fill(
      panel,
      segmented("way", t.use.way, WAYS, way, choose),
      isCode && triggerSwitch(),
      h(
        "p.hint",
        null,
        isCode && withTrigger ? t.use.triggerHelp : t.use.help[way],
        api.key && ` ${t.use.key[way]}`,
      ),
      remedy && callout("warning", remedy),
      draft.changed && callout("warning", t.use.unsaved),
      codeBlock(ui, t.use.caption[way], code),
    );
  }

  ui.watch([draft, search], render);
  return panel;
}
