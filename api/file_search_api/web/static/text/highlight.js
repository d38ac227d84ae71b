// Finds the words of a query in a hit. This only decorates: the server has already decided what matches.

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const FUNCTION_WORDS = new Set(
  `a an and are as at be by can did do does for from had has have how i if in is it its many may much my of on
  or our s that the their there this to was we were what when where which who why will with you your
  au aux avec c ce ces cette combien comment d dans de des du elle en est et il j je l la le les leur mon ne
  nous ou par pas peut pour qu quand que quel quelle quelles quels qui sa se ses son sont sur un une`.split(
    /\s+/,
  ),
);
// English and French endings, without their accents. At least three letters stay.
const ENDING =
  /(?<=.{3})(?:issements?|ations?|ements?|ments?|aient|euses?|ated?|ating|ates|ables?|ings?|ions?|ants?|ives?|eurs?|ees?|ent|ait|aux|als?|ale|ales|ies|ied|ers?|eux|ons|ez|ed|es|ly|if|[esxy])$/;

function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(
      /[’ʼœæßς]|\s/gu,
      (letter) => ({ "’": "'", ʼ: "'", œ: "oe", æ: "ae", ß: "ss", ς: "σ" })[letter] ?? " ",
    );
}

function stem(word) {
  return word.replace(ENDING, "").replace(/(\p{L})\1$/u, "$1");
}

/** Whether two words of five letters or more differ by one letter, or by a swap of two. */
function oneEditApart(one, other) {
  if (Math.min(one.length, other.length) < 5) return false;
  let at = 0;
  while (at < one.length && one[at] === other[at]) at += 1;
  const [rest, otherRest] = [one.slice(at), other.slice(at)];
  const swapped = rest[1] + rest[0] + rest.slice(2);
  return [rest.slice(1), rest].includes(otherRest.slice(1)) || [rest.slice(1), swapped].includes(otherRest);
}

function wordsOf(text) {
  return fold(text).match(WORD) ?? [];
}

/** Each place where one of `pieces` occurs in `text`, whatever its case and accents. */
function literalRanges(text, pieces) {
  let folded = "";
  const starts = [];
  const ends = [];
  for (const { 0: letter, index } of text.matchAll(/\s+|\P{M}\p{M}*/gu)) {
    folded += letter.trim() ? fold(letter) : " ";
    while (starts.length < folded.length) {
      starts.push(index);
      ends.push(index + letter.length);
    }
  }
  const ranges = [];
  for (const piece of pieces) {
    for (let at = folded.indexOf(piece); at >= 0; at = folded.indexOf(piece, at + piece.length)) {
      ranges.push([starts[at], ends[at + piece.length - 1]]);
    }
  }
  return ranges;
}

function merge(ranges, text) {
  const merged = [];
  for (const [start, end] of ranges.sort((one, other) => one[0] - other[0])) {
    const last = merged.at(-1);
    if (last && (start <= last[1] || text.slice(last[1], start) === " ")) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** For a search reply, a function from a text to the ordered `[start, end]` ranges to mark in it. */
export function finder({ query, mode, corrections = {} }) {
  const pieces = Array.from(query.matchAll(/["“«]([^"”»]+)["”»]|\S+/g), ([whole, quoted]) =>
    fold(quoted ?? whole)
      .trim()
      .replace(/ +/g, " "),
  ).filter(Boolean);
  if (mode === "keyword") return (text) => merge(literalRanges(text, pieces), text);

  const words = wordsOf([query, ...Object.values(corrections)].join(" "));
  const content = words.filter((word) => !FUNCTION_WORDS.has(word));
  const wanted = content.length ? content : words;
  const stems = new Set(wanted.flatMap((word) => [word, stem(word)]));
  // A short word occurs inside too many others, as "in" does, to be marked there.
  const literals = pieces.filter((piece) => !FUNCTION_WORDS.has(piece) && /.{4}|[^\p{L}]/u.test(piece));
  const isLoneSign = (piece) => words.length && /^\p{P}$/u.test(piece);
  const unspaced = wanted.filter((word) => UNSPACED.test(word));
  const pairs = unspaced.flatMap((word) => Array.from(word.matchAll(/(?=(..))./gu), (found) => found[1]));
  const substrings = [...literals.filter((piece) => !isLoneSign(piece)), ...unspaced, ...pairs];
  return (text) => {
    const ranges = literalRanges(text, substrings);
    const near = [];
    for (const { 0: written, index } of text.matchAll(WORD)) {
      const word = fold(written);
      if (content.length && FUNCTION_WORDS.has(word)) continue;
      if (stems.has(word) || stems.has(stem(word))) ranges.push([index, index + written.length]);
      else if (wanted.some((one) => oneEditApart(one, word))) near.push([index, index + written.length]);
    }
    // A near word is only a guess at why the line matched, so it is marked where nothing else is.
    return merge(ranges.length ? ranges : near, text);
  };
}

/** The same for a quotation, which is marked whole. */
export function quoteFinder(quote) {
  const pieces = quote.split("\n").map((line) => fold(line).trim().replace(/ +/g, " "));
  return (text) => merge(literalRanges(text, pieces.filter(Boolean)), text);
}
