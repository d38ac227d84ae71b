// Reads a stretch of a file through `read_file`. A position is `{line, column}`, both from 1, columns in code
// points: a reply holds 30,000 characters at most, so it may end inside a line.

import { unmarked } from "../text/spans.js";

export const LINES_AT_A_TIME = 200;
export const START = { line: 1, column: 1 };
export const END = { line: Infinity, column: 1 };

export function precedes(one, other) {
  return one.line < other.line || (one.line === other.line && one.column < other.column);
}

/**
 * The first lines from `from` up to, and not including, `until`. `read(arguments)` calls the tool.
 * Resolves to `{lines, next, reply}`; `next` is where the rest starts, if any is left. A line is
 * `{number, column, text, hidden, references, ocr, startsOcr}`, with a `page` if it starts one.
 */
export async function excerpt(read, from, until) {
  const lastLine = Math.min(until.column > 1 ? until.line : until.line - 1, from.line + LINES_AT_A_TIME - 1);
  const column = from.column > 1 ? from.column : undefined;
  const reply = await read({ start_line: from.line, end_line: lastLine, column });
  const { ocr_lines: ocr = [], page_starts: starts = [] } = reply;
  const pages = new Map(starts.map(([page, line]) => [line, page]));
  const references = Map.groupBy(
    reply.references?.filter(({ file }) => file) ?? [],
    ({ from_line }) => from_line,
  );
  const lines = (reply.text ? reply.text.split("\n") : []).map((row, position) => {
    const number = reply.start_line + position;
    const column = position ? 1 : from.column;
    const { text, hidden } = unmarked(row.slice(row.indexOf("\t") + 1));
    const page = column === 1 ? pages.get(number) : undefined;
    const recognised = ocr.find(([first, last]) => first <= number && number <= last);
    return {
      number,
      column,
      text: number === until.line ? [...text].slice(0, until.column - column).join("") : text,
      hidden,
      references: references.get(number) ?? [],
      page,
      ocr: Boolean(recognised),
      startsOcr: Boolean(recognised && (page || recognised[0] === number)),
    };
  });
  const next = { line: reply.next_start_line ?? reply.end_line + 1, column: reply.next_column ?? 1 };
  return { lines, next: next.line <= reply.total_lines && precedes(next, until) ? next : null, reply };
}
