// The engine's highlights count code points, and JavaScript's strings count UTF-16 units.

/** The `[start, end]` ranges of `snippet` that `highlights` name. */
export function rangesIn(snippet, highlights = []) {
  const offsets = [0];
  for (const character of snippet) offsets.push(offsets.at(-1) + character.length);
  return highlights.map(([start, end]) => [offsets[start], offsets[end]]);
}

/** The same ranges in one line of the file, `{number, column, text}`, which may hold a part of the snippet. */
export function rangesOnLine(place, line) {
  const pieces = place.snippet?.split("\n") ?? [];
  const position = line.number - place.line_number;
  if (!pieces[position]) return [];
  const columns = position ? 0 : Math.max(0, (place.column ?? 1) - line.column);
  const at = line.text.indexOf(pieces[position], [...line.text].slice(0, columns).join("").length);
  if (at < 0) return [];
  const from = pieces.slice(0, position).reduce((sum, piece) => sum + piece.length + 1, 0);
  const to = from + pieces[position].length;
  return rangesIn(place.snippet, place.highlights)
    .filter(([start, end]) => start < to && end > from)
    .map(([start, end]) => [Math.max(start, from) - from + at, Math.min(end, to) - from + at]);
}

/** A line as the tools send it, as `{text, hidden}`: without its `⟦hidden: …⟧` marks, and with their ranges. */
export function unmarked(line) {
  const hidden = [];
  let text = "";
  line.split(/⟦hidden: ([^⟧]*)⟧/).forEach((piece, position) => {
    if (position % 2) hidden.push([text.length, text.length + piece.length]);
    text += piece;
  });
  return { text, hidden };
}

/** The ranges of a hit's snippet that are hidden. */
export function hiddenIn({ snippet, hidden, hidden_text: parts }) {
  if (!parts) return hidden ? [[0, snippet.length]] : [];
  let end = 0;
  return parts.map((part) => {
    const start = Math.max(snippet.indexOf(part, end), end);
    return [start, (end = start + part.length)];
  });
}
