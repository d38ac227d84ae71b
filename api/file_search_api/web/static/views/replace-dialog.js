// Asks, once for a whole addition, what to do with the files that seem to be newer versions of listed ones.

import { callout, decide, nameList } from "./controls.js";
import { h } from "./dom.js";

/** The names of the other tools that pin one of these entries. */
async function otherTools({ api, draft }, entries) {
  const ids = new Set(entries.map(({ record }) => record?.id));
  // If the server is away, the upload will say so.
  const tools = await api.all("tools").catch(() => []);
  const others = tools.filter(({ id, file_ids }) => id !== draft.id && file_ids.some((one) => ids.has(one)));
  return others.map(({ name }) => name);
}

/** Resolves to those of `pairs` (see `namesakes`) that the user wants replaced, or to null to add nothing. */
export async function chooseReplacements(ui, pairs) {
  if (!pairs.length) return [];
  const words = ui.t.replace;
  const chosen = new Set(pairs.filter(({ isSure }) => isSure));
  const isExact = (pair) => pair.isSure && pair.item.name === pair.name;
  const exact = pairs.filter(isExact).flatMap(({ versions }) => versions);
  const guesses = pairs
    .filter((pair) => !isExact(pair))
    .map((pair) => {
      const onchange = ({ target }) => (target.checked ? chosen.add(pair) : chosen.delete(pair));
      const box = h("input", { type: "checkbox", checked: pair.isSure, onchange });
      return h("li", null, h("label", { dir: "auto" }, box, words.pair(pair.item.name, pair.name)));
    });
  const earlier = [...new Set(pairs.flatMap(({ versions }) => versions))];
  const others = await otherTools(ui, earlier);
  const content = [
    exact.length > 0 && [h("p", null, words.text(exact.length)), nameList(ui, exact)],
    guesses.length > 0 && [h("p", null, words.guess), h("ul.names.guesses", null, guesses)],
    others.length > 0 && callout("info", words.keptBy(others)),
  ];
  const answers = [
    ["both", words.keepBoth],
    ["replace", words.action, "primary"],
  ];
  const answer = await decide(ui, words.title(new Set(pairs.map(({ item }) => item)).size), content, answers);
  return { replace: [...chosen], both: [] }[answer] ?? null;
}
