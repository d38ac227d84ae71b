"""Comparing headings and titles with the text that names them, whatever the case or the accents."""

import re
import unicodedata

from file_search.text.folding import search_text, unaccent
from file_search.text.lookalikes import SPACES

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an and any as at between but by each for from if in into its no nor not of on or per see than
        that the their these this to under upon when where with within without
        à au aux avec ce ces cet cette d dans de des du en et l la le les ou par pour
        selon sous sur un une voir""",
    )
)
DOCUMENT_WORDS = re.compile(
    r"\b(?:accord|addendum|agreement|amendment|avenant|bylaws|charte|checklist|contract|contrat|convention|"
    r"guide|guideline|handbook|lease|letter|lettre|licen[cs]e|manual|manuel|memo|plan|policy|politique|"
    r"procedure|protocole?|rapport|reglement|report|runbook|statement)s?\b"
)
"""Finds, in latinised text, a word for a kind of document."""

_WORD = re.compile(r"[^\W\d_]+")


def _latin_byte(code: int) -> int:
    letter = unicodedata.normalize("NFD", chr(code).lower())[0]
    return ord(letter) if letter.isascii() and letter.isalnum() else ord(" ")


_LATIN = bytes(map(_latin_byte, range(256)))


def latinised(text: str) -> str:
    """The same length of text: lower-case Latin letters without accents, digits, and spaces for the rest."""
    return text.encode("latin-1", "replace").translate(_LATIN).decode("ascii")


def plain_spaces(text: str) -> str:
    """The same length of text, without the no-break spaces that typesetters put in `Section 4`."""
    for space in () if text.isascii() else SPACES:
        text = text.replace(space, " ")
    return text


def bare_words(text: str) -> str:
    """The words of `text` in any script, without case or accents, joined by spaces."""
    return " ".join(re.findall(r"[^\W_]+", unaccent(search_text(text))))


def is_capitalised(text: str) -> bool:
    """Whether `text` has words, and a capital on each but the little ones, as headings do."""
    words = _WORD.findall(text)
    for word in filter(str.islower, words):
        if len(word) > 2 and word not in FUNCTION_WORDS:
            return False
    return bool(words)


def shortened(text: str, limit: int) -> str:
    """`text` on one line, cut after a word if it is longer than `limit`."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[: limit - 1]) + "…"
