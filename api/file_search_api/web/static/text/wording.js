// Translates the `wording` of a server's message: a list of `{template, values}`, where a value may be a wording too.
// A translation has the template's placeholders: `{name}`, `{name!r}` for a quoted name, `{count:,}`,
// `{size:bytes}` and `{count:singular|plural}`.

const PLACEHOLDER = /\{\{|\}\}|\{(\w+)(!r)?(?::([^{}]*))?\}/g;

/** `sentences` maps each English template to its translation. Undefined if one is missing. */
export function worded(wording, sentences, format) {
  let isWhole = Boolean(wording?.length);

  function filled(value, isQuoted, spec = "") {
    if (spec.includes("|")) return spec.split("|")[format.isSingular(value) ? 0 : 1];
    if (spec === "bytes") return format.bytes(value);
    if (Array.isArray(value)) return text(value);
    if (typeof value === "number")
      return spec ? format.figure(value) : String(value).replace(".", format.point);
    return isQuoted ? format.quoted(value) : value;
  }

  function sentence({ template, values }) {
    // A template of placeholders and punctuation alone needs no translation.
    const hasWords = /\p{L}/u.test(template.replace(/\{\w+(!r|:[^{}|]*)?\}/g, ""));
    const isKnown = Object.hasOwn(sentences, template);
    isWhole &&= isKnown || !hasWords;
    return (isKnown ? sentences[template] : template).replace(PLACEHOLDER, (whole, name, isQuoted, spec) =>
      name ? filled(values[name], isQuoted, spec) : whole[0],
    );
  }

  const text = (parts) => parts.map(sentence).join(" ");
  const result = text(wording ?? []);
  return isWhole ? result : undefined;
}
