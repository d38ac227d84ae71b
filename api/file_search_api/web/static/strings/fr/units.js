// How French writes numbers, sizes and quoted names.

import { formats } from "../../text/format.js";

export const format = formats("fr", ["o", "Ko", "Mo", "Go", "To"]);
export const { bytes, count, number } = format;
export const quotes = (names) => names.map((name) => `« ${name} »`).join(", ");
