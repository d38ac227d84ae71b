// Metadata values as a person types them. A kind is string, number, boolean, or list (of strings).

export const kindOfValue = (value) => (Array.isArray(value) ? "list" : typeof value);
export const textOf = (value) => [value].flat().join(", ");

/** The kind that `text` looks like. `01234` and `1.50` are not numbers, because they would lose a digit. */
export function kindOf(text) {
  if (text === "true" || text === "false") return "boolean";
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? "number" : "string";
}

/** Undefined if `text` cannot be of that kind. */
export function valueOf(text, kind) {
  if (kind === "string") return text;
  if (kind === "list") return listOf(text);
  if (kind === "boolean") return /^(true|false)$/.test(text) ? text === "true" : undefined;
  return /^-?\d+([.,]\d+)?$/.test(text) ? Number(text.replace(",", ".")) : undefined;
}

export function listOf(text) {
  return [...new Set(text.split(",").map((item) => item.trim()))].filter(Boolean);
}
