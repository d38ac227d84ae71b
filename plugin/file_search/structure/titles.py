"""The title that a file gives itself. It must be cheap: following a title takes every file's."""

import re

from file_search.extract import Document
from file_search.process.lazy import lazy_regex
from file_search.structure.formats import is_markdown, is_prose
from file_search.structure.labels import ATTACHMENTS, leading_label
from file_search.structure.marks import without_markup
from file_search.structure.reading import opening
from file_search.structure.words import FUNCTION_WORDS, is_capitalised
from file_search.text.dates import is_date

MAX_TITLE_CHARACTERS = 250
_OPENING_BYTES = 1_500
_OPENING_LINES = 8
_LETTERHEAD_CHARACTERS = 500

# What authoring programs leave in a file's properties.
_PLACEHOLDER = lazy_regex(
    r"^\W*(?:anonymous|untitled|unknown|unspecified|sans titre|title|titre|(?:word )?document|slide|sheet|"
    r"feuil(?:le)?|(?:powerpoint )?pr[ée]sentation(?: powerpoint)?|)[\W\d]*$|"
    r"^microsoft \w+ - |\.[a-z]{3,4}$|^[^\s_]*_\S*$",
    re.IGNORECASE,
)
_MARKDOWN_TITLE = lazy_regex(r"^(?:# +|title: +[\"']?)([^\n]*[^\s\"'])", re.MULTILINE)
# What may stand above a title.
_COVER_NOTE = lazy_regex(
    r"""\W*+ (?: \d*\W*$ | .*\bpage\ \d+(?:\ of\ \d+)?$ | page\ \d
      | (?:\d\ )?ex(?:hibit)?\W{0,2}\d | execution\  | draft\W*$ | for\ immediate\ release | source:
      | (?:table\ of\ )?contents | sommaire | table\ des\ mati
      | (?:strictly\ |private\ (?:and|&)\ )?confidenti[ae]l(?:\W*$|\ treatment|\ portions) | certain[ ]
      | .*\ /s/                                                          # a signature
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# An official form opens with the authority's letterhead. It is known by its number, and by who filled it in.
_FORM = lazy_regex(
    r"^[\W_]*+((?i:form|formulaire|cerfa)\s(?:[Nn][°o.]+\s?)?[A-Z-]*\d[\w*/-]*)[\W_]*$", re.MULTILINE
)
_FILER = lazy_regex(r"(?i)([^\W_][^\n|_]{1,80}?)[\s_]++\((?:exact\s)?name\sof\s")
_WORD = lazy_regex(r"[^\W\d_]{3}|[^\x00-\u2fff]{2}")
# Found by its last letter, which is far rarer than the space before it.
_CONTRACT_WORD = lazy_regex(r"T(?:(?<=( AGREEMENT))|(?<=( CONTRACT)))\b")


def title_of(document: Document) -> str | None:
    """Its declared title, else a heading at its top, else a first line that reads like a title."""
    title = (document.title or "")[:MAX_TITLE_CHARACTERS].strip()
    if not title or _PLACEHOLDER.search(title):
        title = _written_title(document)
    return " ".join(title[:MAX_TITLE_CHARACTERS].split()) or None


def _written_title(document: Document) -> str:
    if document.message_starts:
        return ""
    starts_with_heading = document.headings and document.headings[0].line_number == 1
    if starts_with_heading and not document.page_starts and not document.is_hidden(1):
        return "" if _PLACEHOLDER.search(title := document.headings[0].text) else title
    if not is_prose(document):
        return ""
    text = opening(document, _OPENING_BYTES)
    if is_markdown(document) and (match := _MARKDOWN_TITLE.search(text.partition("```")[0])):
        return without_markup(match[1])
    if form := _FORM.search(text, 0, _LETTERHEAD_CHARACTERS):
        filer = _FILER.search(opening(document, 3 * _OPENING_BYTES))
        return f"{form[1]} - {filer[1]}" if filer else form[1]
    lines = [*filter(None, map(str.strip, text.split("\n", 4 * _OPENING_LINES)[:-1]))] or [text]
    for place, line in enumerate(lines[:_OPENING_LINES]):
        if _COVER_NOTE.match(line, 0, MAX_TITLE_CHARACTERS) or is_date(line.rpartition(": ")[2]):
            continue
        following = lines[place + 1] if place + 1 < len(lines) else ""
        if line.rpartition(" ")[2].lower() in FUNCTION_WORDS - {"a"} and is_capitalised(following):
            line = f"{line} {following}"
        if not _reads_as_title(line):
            break
        if following[:1].islower() and document.wraps and not is_capitalised(line) and len(line) > 50:
            break
        label = leading_label(line)
        if label and label[0].kind not in ATTACHMENTS:
            break
        if label and label[1] == len(line) and _reads_as_title(following) and not leading_label(following):
            return f"{line} - {following}"
        if place and not _CONTRACT_WORD.search(line.upper()):
            return _contract_title(text) or line
        return without_markup(line.lstrip("# ")) if is_markdown(document) else line
    first = lines[0]
    is_label = len(first) < 100 and (label := leading_label(first)) and label[0].kind in ATTACHMENTS
    return _contract_title(text) or (first if is_label else "")


def _reads_as_title(line: str) -> bool:
    if not line or line[0].islower() or line[-1] in ",;:" or not (line[0].isalnum() or line[0] in '#*"“'):
        return False
    if " | " in line or not _WORD.search(line):
        return False
    if line.startswith(("This ", "THIS ")) and len(line) > 40:
        return False
    if line[-1] in ".!?。" and not (len(line) < 80 and line.isupper()):
        return False
    limit = 120 if line.isupper() or ". " in line else MAX_TITLE_CHARACTERS
    if len(line) > limit or line.rpartition(" ")[2] in FUNCTION_WORDS:
        return False
    return ". " not in line or is_capitalised(line)


def _contract_title(text: str) -> str:
    """The capitals that end in AGREEMENT or CONTRACT, where a title is run into its first paragraph."""
    for match in _CONTRACT_WORD.finditer(text):
        word = match[1] or match[2]
        start = match.end() - len(word)
        words = text[max(start - 150, 0) : start].rpartition("\n")[2].split()
        title: list[str] = []
        while (
            words and words[-1].isupper() and words[-1] not in ("THIS", "THE") and words[-1][-1] not in ".)]"
        ):
            title.insert(0, words.pop())
        if title:
            return " ".join(title) + word
    return ""
