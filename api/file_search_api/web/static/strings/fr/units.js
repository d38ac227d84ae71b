// How French writes numbers, sizes and quoted names.

import { formats } from "../../text/format.js";

export const format = formats("fr", ["o", "Ko", "Mo", "Go", "To"], ["«\u00a0", "\u00a0»"]);
export const { bytes, count, number } = format;
export const quotes = (names) => names.map(format.quoted).join(", ");
