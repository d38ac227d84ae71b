"""Finds the places in a text that look like headings. Which of them are is for `clauses` to say.

Each pattern starts with a literal, to which the regex engine skips, so Python only sees the likely places.
All repetition is bounded or possessive, which keeps the time linear. A group is made atomic instead of
possessive: when such a group fails halfway, Python 3.11.2 does not step back to where it began.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from file_search.process.lazy import lazy_regex
from file_search.structure.labels import (
    ATTACHMENTS,
    KINDS,
    NUMBER,
    NUMBER_SIGN,
    Label,
    any_of,
    label_of,
    leading_label,
)
from file_search.structure.words import FUNCTION_WORDS, is_capitalised, shortened

MAX_MARKS = 50_000
MAX_HEADING_CHARACTERS = 120
REST_CHARACTERS = 140

_SINGULAR = [word for word in KINDS if not word.endswith(("s", "§§"))]
_WORD = any_of([spell(word) for word in _SINGULAR for spell in (str.title, str.upper)])
_BLANK = r"[ \t\f]"
_LINE_START = lazy_regex(
    rf"""\n{_BLANK}*+(?>\*\*|__|)(?=[\dA-Z§É])
    (?: (?P<bare>\d{{1,3}}+(?>(?:\.\d{{1,3}}+){{0,5}})|[IVX]{{1,7}}+(?=\.))(?P<stop>[.)]?+)(?![\d,%/])
      | (?P<word>{_WORD}){_BLANK}*+(?:{NUMBER_SIGN}{_BLANK}*+)?["“]?(?<![a-zA-Z])
        (?P<number>{NUMBER}(?:\([a-z]\))?)["”]?
      | (?P<capitals>[A-ZÉ][A-ZÀ-Ý][A-ZÀ-Ý &'’/,-]{{3,58}}+)(?=\n)
    )(?=(?P<rest>[^\n]{{0,{REST_CHARACTERS}}}))""",
    re.VERBOSE,
)
# Text taken from a page often runs its clauses together. This finds the first dot of such a number.
_RUN_IN_DOT = lazy_regex(
    r"\.(?<=\d\.)(?:(?<=[^\n] \d\.)|(?<=[^\n] \d\d\.))"
    r"(?>\d{1,2}(?:\.\d{1,2}){0,3}\.?|)(?=[ ]{0,9}+[\"“]?[A-Z])"
)
_RUN_IN_LABEL = lazy_regex(
    rf"\.[\"”)]? ++(?:-?\d{{1,3}}-? ++)?(ARTICLE|SECTION|Article|EXHIBIT|SCHEDULE|APPENDIX|ANNEXE?) ++"
    rf"({NUMBER})(?=[ .:–—-]*+(?:[A-Z]|\n))"
)
# Légifrance puts the caption first: "Maternité Article 19".
_CAPTION_FIRST = lazy_regex(r"Article (?<= Article )(\d{1,3}(?:er)?(?: bis| ter)?) ?(?=\n)")
_BELOW = lazy_regex(rf"\s{{1,200}}+(?!{_WORD} )([A-ZÀ-Ý][^\n]{{0,100}}+)")
_SHORT_LINE = lazy_regex(r"\n\n([A-ZÀ-Ý][a-zà-ÿ][A-Za-zÀ-ÿ &'’/]{2,58}+)(?=\n)")
_INITIAL = lazy_regex(r"[A-Z]\.")  # As after the "I." of "I.D. Corp."
_UNENDED_LINE = lazy_regex(r"[^\n]{60} [a-z]+ \w+,?\n\Z")
_UNDERLINE = lazy_regex(r"\n(?:={3,}+|-{3,}+|~{3,}+) *+(?=\n)")
_MARKDOWN = lazy_regex(r"\n {0,3}+(?:(?P<fence>`{3,}+|~{3,}+)|(?P<hashes>#{1,6}+)[ \t])(?P<rest>[^\n]*+)")
_FRONT_MATTER = lazy_regex(r"\n---\n\w.{0,4000}?\n---(?=\n)", re.DOTALL)
_INLINE_MARKUP = lazy_regex(
    r""" \\(?P<escaped>[!-/:-@\[-`{-~]) | \*++ | `++ | (?<!\w)_++ | (?<!_)_++(?!\w)    # \- *a* `b` _c_
      | \]\([^()]*+\) | [\[\]] | \{\#[^{}]*+\} | [ \t]\#++[ \t]*+$                    # [a](b) {#id} ##
    """,
    re.VERBOSE,
)
_ENTITY = lazy_regex(r"&#?\w{1,32};")

_LEADS_TO_A_NUMBER = FUNCTION_WORDS.union(KINDS, ("version", "release", "rule", "table", "figure"))
_SEPARATORS = " \t\xa0.:-–—―*_"
_CAPTION_END = lazy_regex(r"[.:;](?<! v\.)(?<! vs\.)(?:\s|$)|\s(?:\d+\.\d|\([a-z]\)|-{3})|\*\*")
_CAPITALS_RUN = lazy_regex(r"[^a-zà-ÿ]{4,}(?=\s[A-ZÀ-Ý][a-zà-ÿ])")


@dataclass(slots=True)
class Mark:
    """A likely heading, from `start` to `end` in a text that begins with an extra LF, then `rest`."""

    start: int
    end: int
    label: Label | None
    rest: str
    level: int = 0
    """From 1, if markup or the format declares it a heading."""
    run_in: bool = False
    below: str = ""
    """The next line with text, if the number has its own to itself."""
    stopless: bool = False
    """A number with no dot at all, as any quantity is written."""
    rank: float = 0
    """How deep it nests: under the last mark of a lower rank."""
    minor: bool = False
    """A reference may lead here, but it does not open a section."""
    last_line: int | None = None
    """Where its section ends at the latest."""
    follows_prose: bool = False
    """The line above is a full line of a sentence that has not ended."""

    def caption(self) -> str:
        """The name that follows the number, if it has one rather than a sentence."""
        if self.below:
            is_caption = len(self.below) <= 90 and self.below[-1] not in ".,;:"
            is_phrase = _is_phrase(self.below) and not any(map(str.isdigit, self.below))
            return self.below if is_caption and (self.below.isupper() or is_phrase) else ""
        rest = self.rest.lstrip(_SEPARATORS)
        end = _CAPTION_END.search(rest)
        caption = rest[: end.start()] if end else rest
        if len(caption) <= 90:
            is_whole_line = not end and len(self.rest) < REST_CHARACTERS and not self.run_in
            if is_capitalised(caption) or (is_whole_line and _is_phrase(caption)):
                return caption
            if end and caption.count(" ") < 4 and rest[end.end() :].strip():
                return caption
        run = _CAPITALS_RUN.match(caption)
        return run[0] if run else ""


def _is_phrase(text: str) -> bool:
    words = text.split()
    return 0 < len(words) <= 7 and words[-1] not in FUNCTION_WORDS and text[-1] != ","


def heading_text(opening: str, mark: Mark) -> str:
    """What to call the section whose number is written `opening`."""
    if mark.level or mark.label is None:
        return shortened(mark.rest, MAX_HEADING_CHARACTERS)
    if caption := mark.caption():
        lead = f"{mark.rest} " if mark.below else mark.rest[: mark.rest.index(caption)]
        text = opening + lead + caption
        return shortened(text.replace("**", ""), MAX_HEADING_CHARACTERS)
    return shortened((opening + mark.rest).replace("**", ""), 60)


def declared(start: int, level: int, text: str) -> Mark:
    found = leading_label(text)
    return Mark(start, start, found[0] if found else None, text, level=max(level, 1))


def markdown_headings(text: str) -> tuple[list[Mark], list[tuple[int, int]]]:
    """The `#` headings, and the spans of front matter and fenced code, where nothing is a heading."""
    marks, fence, opened = [], "", 0
    front_matter = _FRONT_MATTER.match(text)
    verbatim = [front_matter.span()] if front_matter else []
    for match in _MARKDOWN.finditer(text, front_matter.end() if front_matter else 0):
        if fence:
            if (match["fence"] or "").startswith(fence) and not match["rest"].strip():
                verbatim.append((opened, match.end()))
                fence = ""
        elif match["fence"]:
            if "`" not in match["rest"]:
                fence, opened = match["fence"], match.start()
        elif heading := without_markup(match["rest"][: 3 * MAX_HEADING_CHARACTERS]):
            marks.append(declared(match.start() + 1, len(match["hashes"]), heading))
            if len(marks) > MAX_MARKS:
                break
    if fence:
        verbatim.append((opened, len(text)))
    return marks, verbatim


def is_inside(offset: int, spans: Sequence[tuple[int, int]]) -> bool:
    place = bisect_right(spans, offset, key=lambda span: span[0])
    return place > 0 and offset < spans[place - 1][1]


def without_markup(markdown: str) -> str:
    bare = _INLINE_MARKUP.sub(lambda mark: mark["escaped"] or "", markdown)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), bare).strip()


def underlined_headings(text: str, *, is_markdown: bool) -> Iterator[Mark]:
    """Short lines that stand over a rule of their own length; in Markdown, of any length."""
    for match in islice(_UNDERLINE.finditer(text), MAX_MARKS):
        start = text.rfind("\n", 0, match.start()) + 1
        heading, rule = text[start : match.start()], match[0].strip()
        stands_alone = start == 1 or text[start - 2] in "\n" + rule[0]
        fits = is_markdown or abs(len(heading) - len(rule)) <= 3
        if stands_alone and fits and heading[:1].isalnum() and len(heading) <= MAX_HEADING_CHARACTERS:
            yield declared(start, "=-~".index(rule[0]) + 1, without_markup(heading))


def line_starts(text: str) -> Iterator[Mark]:
    """Lines that start with a number or a label, and lines of capitals."""
    for match in _LINE_START.finditer(text):
        bare, stop, word, number, capitals, rest = match.groups()
        start = match.start() + 1
        if capitals:
            yield Mark(start, match.end(), None, capitals)
            continue
        first = rest.lstrip(_SEPARATORS)[:1]
        if first and (first.islower() or first in ",;)" or rest[0] in "(/" or _INITIAL.match(rest)):
            continue
        stopless = bool(bare) and not stop and "." not in bare
        if stopless and not (first.isalpha() and (len(rest) < 60 or rest[:12].isupper())):
            continue
        if not _continues_sentence(text, start):
            mark = Mark(start, match.end(), label_of(word, number or bare), rest)
            mark.stopless = stopless
            mark.follows_prose = bool(word and _UNENDED_LINE.search(text, max(start - 100, 0), start))
            if not first and (below := _BELOW.match(text, mark.end + len(rest))):
                mark.below = below[1].rstrip()
            yield mark


def capitalised_lines(text: str, start: int) -> Iterator[Mark]:
    """Short lines from `start` on that follow a blank one, with a capital on each word."""
    for match in _SHORT_LINE.finditer(text, start):
        if is_capitalised(match[1]) and _is_phrase(match[1]):
            yield Mark(*match.span(1), None, match[1])


def _continues_sentence(text: str, start: int) -> bool:
    """Whether the line before ends like "as set out in" or "under Section"."""
    if not (character := text[start - 2]).isalpha() and character not in " '’,":
        return False
    words = text[max(start - 30, 0) : start - 1].rpartition("\n")[2].split()
    if not words:
        return False
    last = words[-1]
    if last in ("and", "or", "et", "ou"):
        return len(words) > 1 and words[-2][-1] in "0123456789)"
    if last[-1] == ",":
        return last[-2:-1].isdigit()
    return last.rstrip("'’") in FUNCTION_WORDS or (
        last.rpartition("'")[2].lower() in KINDS and len(words) > 2
    )


def run_ins(text: str) -> Iterator[Mark]:
    """Numbers inside a line, where a sentence or a heading has just ended."""
    for match in _RUN_IN_DOT.finditer(text):
        dot, end = match.span()
        window = text[max(dot - 40, 0) : dot].rpartition("\n")[2]
        head, _, first = window.rpartition(" ")
        if not (first.isdecimal() and len(first) < 3 and (words := head.split())):
            continue
        start, word = dot - len(first), None
        if words[-1] in ("Section", "SECTION", "Article", "ARTICLE", "ITEM"):
            word = words.pop()
            start = text.rindex(word, 0, start)
        if words and _may_end_a_passage(words[-1]):
            rest = text[end : end + REST_CHARACTERS].partition("\n")[0]
            yield Mark(start, end, label_of(word, first + match[0].rstrip(".")), rest, run_in=True)
    for match in _RUN_IN_LABEL.finditer(text):
        label, end = label_of(match[1], match[2]), match.end()
        # Numbers with a dot in or after them were found above.
        if label.kind in ATTACHMENTS or not (match[2][0].isdigit() and "." in text[match.start(2) : end + 1]):
            rest = text[end : end + REST_CHARACTERS].partition("\n")[0]
            yield Mark(match.start(1), end, label, rest, run_in=True)
    for match in _CAPTION_FIRST.finditer(text):
        before, newline, caption = text[max(match.start() - 90, 0) : match.start() - 1].rpartition("\n")
        if newline and before[-1:] in "\n.:" and caption[:1].isupper() and _is_phrase(caption):
            start = match.start() - 1 - len(caption)
            yield Mark(start, match.end(), label_of("Article", match[1]), "", run_in=True)


def _may_end_a_passage(word: str) -> bool:
    if word[-1] in '.:;"”])-':
        return word.lower() not in ("no.", "sec.", "art.", "v.", "p.")
    return (word.isdigit() or word[0].isupper()) and word.lower() not in _LEADS_TO_A_NUMBER
