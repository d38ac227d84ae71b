// How English writes numbers, sizes and quoted names.

import { formats } from "../../text/format.js";

export const format = formats("en", ["B", "KB", "MB", "GB", "TB"], ["“", "”"]);
export const { bytes, count, number } = format;
export const quotes = (names) => names.map(format.quoted).join(", ");
