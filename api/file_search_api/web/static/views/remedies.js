// What whoever runs the server must do before a feature works.

import { codeBlock } from "./controls.js";
import { h } from "./dom.js";

/** Nothing if the server has that extra. */
export function extraRemedy(ui, extra) {
  const { t, manifest } = ui;
  const missing = manifest.missing_extras[extra];
  return (
    missing && [
      h("p", null, t.remedies.extra(extra), missing.in_checkout && ` ${t.remedies.inCheckout}`),
      codeBlock(ui, t.use.caption.curl, missing.command),
    ]
  );
}

/** Nothing if SQL can be used. */
export function tablesRemedy(ui) {
  const { t, manifest } = ui;
  const restart = !manifest.tables && [
    h("p", null, t.remedies.tables),
    codeBlock(ui, t.remedies.environment, "FILE_SEARCH_TABLES=true"),
  ];
  const extra = extraRemedy(ui, "tables");
  return (restart || extra) && [extra, restart];
}
