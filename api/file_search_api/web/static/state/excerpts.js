// Reads a stretch of a file through `read_file`. A position is `{line, column}`, both from 1, columns in code
// points: a reply holds 30,000 characters at most, so it may end inside a line.

export const LINES_AT_A_TIME = 200;
export const START = { line: 1, column: 1 };
export const END = { line: Infinity, column: 1 };

export function precedes(one, other) {
  return one.line < other.line || (one.line === other.line && one.column < other.column);
}

/**
 * The first lines from `from` up to, and not including, `until`.
 * Resolves to `{lines: [{number, column, text}], next, reply}`; `next` is where the rest starts, if any is left.
 */
export async function excerpt(run, file, from, until) {
  const lastLine = Math.min(until.column > 1 ? until.line : until.line - 1, from.line + LINES_AT_A_TIME - 1);
  const range = {
    start_line: from.line,
    end_line: lastLine,
    column: from.column > 1 ? from.column : undefined,
  };
  const reply = JSON.parse(await run.call("read_file", { file, ...range }));
  const lines = (reply.text ? reply.text.split("\n") : []).map((row, position) => {
    const number = reply.start_line + position;
    const column = position ? 1 : from.column;
    const text = row.slice(row.indexOf("\t") + 1);
    return {
      number,
      column,
      text: number === until.line ? [...text].slice(0, until.column - column).join("") : text,
    };
  });
  const next = { line: reply.next_start_line ?? reply.end_line + 1, column: reply.next_column ?? 1 };
  return { lines, next: next.line <= reply.total_lines && precedes(next, until) ? next : null, reply };
}
