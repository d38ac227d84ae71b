// The modal's languages. A new one is a file and a folder in strings/, and an entry here.

import en from "../strings/en.js";
import fr from "../strings/fr.js";

export const STRINGS = { en, fr };

/** The language to use for a tag such as `fr-CA`. */
export function languageOf(tag) {
  const primary = tag.toLowerCase().split(/[-_]/)[0];
  return Object.hasOwn(STRINGS, primary) ? primary : "en";
}
