"""Reads numbered references out of a sentence: what they name, and whose numbering they use.

In "Sections 13 and 16 of the Exchange Act" the last words decide for both numbers, so a mention is the whole
chain, with its owner.
"""

import re
from dataclasses import dataclass
from typing import Literal

from file_search.extract import Document
from file_search.process.lazy import lazy_regex
from file_search.structure.labels import (
    ATTACHMENTS,
    CLAUSES,
    KINDS,
    NUMBER,
    NUMBER_SIGN,
    Label,
    any_of,
    label_of,
)
from file_search.structure.stretches import Stretch
from file_search.structure.words import DOCUMENT_WORDS, FUNCTION_WORDS, latinised

_KIND_WORDS = frozenset(latinised(word).strip() for word in KINDS) - {""}
"""Latinised text without any of these has no mention, but for a § sign."""

_WORD = rf"(?P<word>(?ai:{any_of(KINDS)}))\s*+(?:{NUMBER_SIGN}\s*+)?"
# L. 1234-5 is an article of a French code, and 1.704-1 or 409A may be anyone's.
_ITEM = (
    rf"""(?P<quote>["“])?(?<![a-zA-Z])(?:(?P<code>[LRD]\.?\s{{0,2}}\d{{1,4}}(?:-\d{{1,3}}){{0,4}})|(?P<number>{NUMBER}(?:\([a-z]\))?))"""
    r"""(?:\(\w{1,4}\)){0,6}(?(quote)[.,]?["”]|)"""
)
_FIRST = lazy_regex(_WORD + _ITEM)
_KIND_IN_LATIN = lazy_regex(rf" {any_of(_KIND_WORDS)}(?![a-z])")
_ASIDE = (
    r"""(?:\s*+(?:\([^()]{1,80}\)|\[[^\[\]]{1,20}\]|«[^»]{1,80}»|["“][^"“”]{1,80}["“”]|[A-Z]\b(?!['’])))"""
)
_JOIN = r"(?:\s*+,)?\s*+(?:(?:and/or|and|or|through|to|et|ou|à)\s++|[&–]\s*+|(?<=,\s))(?:l['’]\s*+)?"
_NEXT = lazy_regex(rf"{_ASIDE}{{0,2}}{_JOIN}(?P<item>(?:{_WORD})?{_ITEM})")
_TAIL = lazy_regex(
    rf"""(?:{_ASIDE}|(?:\s*+,)?\s*+(?:and|or|through|et|ou)(?=\s++\()|,(?=\s*+\()|,?\s++et\s++s(?:eq\.?|uivants|\.)
        |,?\s++(?:alinéa|al\.|paragraph|point)\s++\w{{1,3}}\b,?|,?\s++inclusive,?
        |[.-](?-i:[IVX]{{1,4}}|[A-Z]|[a-z](?:\.(?=\sof))?)(?!\w)|,?\s++[a-h](?=\s++d[eu]\b)|,\s++\d\w{{1,2}}\s++alinéa\b,?){{0,6}}\s*+
    (?: (?P<here>here(?:of|in|to|under|inabove|inbelow)\b|above\b|below\b|attached\b|ci-\w+|
          (?:of|to|in)\s++(?:this|these)\b|(?:du|des|de\s++la|au|à\s++la)\s++présente?s?\b|de\s++ce(?:tte|t)?\b)
      | (?P<there>there(?:of|in|to|under)\b|(?:dudit|de\s++ladite)\b|,\s*+(?:code|title)\b)
      | (?P<of>of\s++(?:the\s++)?|d[eu]s?\s++(?:la\s++|l['’]\s*+)?|d['’])
      | (?P<to>(?:to|in|under)\s++the\s++|à\s++(?:la\s++|l['’]\s*+)|au\s++)
    )?""",
    re.VERBOSE | re.IGNORECASE,
)
_MAIN_DOCUMENT = lazy_regex(
    r"(?i:(agreement|contract|contrat|accord|convention|policy)(?>\s++collective|))\b"
    r"(?!\s++(?:[A-Z][a-z]|dated|between|d[eu]s?\s|d['’]|national|interprof))"
)
_DATE = lazy_regex(r"\d{1,2}(?:er)?\s++[^\W\d]{3,9}\s++\d{4}")
_LAW = lazy_regex(
    r"(?:[A-Z][a-z]{1,20}\s++){0,3}(?:Act|Code)\b|(?:GDPR|RGPD|ECHR|TFEU|TFUE|CEDH|CGI|ERISA|UCC|IRC)\b"
)
_LAW_BEFORE = lazy_regex(
    r"(?:\b(?:act|code|law|statutes?|regulations?|regs?|rules?|directive|stat|ann|u\.?s\.?c|c\.?f\.?r|gdpr|rgpd|irc|"
    r"such|said|ledit|its|their|son|ses|leurs?|former|ancien(?:ne)?s?)\.?,?|"
    r"\b(?:loi|décret|arrêté|ordonnance|(?:modifié|créé) par)\s[^.;()]{1,45}[,-])\s*+(?:l['’])?$",
    re.IGNORECASE,
)
_CAPITALISED = lazy_regex(r"(?:[A-Z][\w-]*+\s*+){1,6}")
_STATUTE = lazy_regex(
    rb"ection\s++(\d{1,3})(?:\(\w{1,4}\)){0,4}\s++of\s++the\s++(?:[A-Z\d][\w.]{0,20}\s++){0,5}?(?:Act|Code)\b"
)
_EVERYDAY_WORDS = frozenset({"part", "partie", "title", "schedule", "exhibit", "attachment"})
THIS = frozenset({"this", "present", "presente"})

Owner = Literal["unsaid", "here", "main", "named", "foreign"]


@dataclass(slots=True)
class Item:
    start: int
    end: int
    label: Label | None
    """None for an article of a code."""
    has_word: bool = True
    """Not so for the 5 of "Sections 4 and 5"."""


@dataclass(slots=True)
class Mention:
    items: list[Item]
    owner: Owner
    """`here`: "of this Agreement". `main`: "of the Agreement". `named`: by the words at `owner_start`."""
    owner_start: int
    after_name: bool = False
    """A capitalised word comes just before, as in "Revenue Procedure Section 4", and may be the owner."""
    noun: str = ""
    """What a `main` owner is called: agreement, convention."""


def statutes_cited(document: Document) -> set[str]:
    """Keys cited as in "Section 16 of the Exchange Act". A bare "Section 16" may then be either."""
    return {label_of(None, match[1].decode()).key for match in _STATUTE.finditer(document.text)}


def mentions(stretch: Stretch) -> list[Mention]:
    """Those that touch the stretch and, if there are any, those after it, which may own them."""
    text, latin = stretch.text, stretch.latin
    if "§" not in text and _KIND_WORDS.isdisjoint(stretch.words):
        return []
    starts = [match.start() for match in _KIND_IN_LATIN.finditer(" " + latin)]
    if "§" in text:
        starts = sorted(starts + [match.start() for match in re.finditer("§+", text)])
    found: list[Mention] = []
    end = 0
    for start in starts:
        if start >= stretch.last and not found:
            break
        if start >= end and (match := _FIRST.match(text, start)) and _is_reference(match):
            items = _chain(text, match)
            end = items[-1].end
            if end > stretch.first:
                found.append(_with_owner(text, latin, items, KINDS[match["word"].lower()]))
    return found


def _is_reference(match: re.Match[str]) -> bool:
    """Not "the part I played", "schedule 3 meetings" or "THIS SECTION A PARTY"."""
    word, number = match["word"], (match["number"] or "").partition("(")[0]
    if word in ("item", "items"):
        return False
    if word.islower() and word.rstrip("s") in _EVERYDAY_WORDS:
        is_attachment = KINDS[word] in ATTACHMENTS
        return "." in number or (is_attachment and number.isupper() and number != "I")
    if number[:4].isdigit() and number[4:5] == "-" and KINDS[word.lower()] in ATTACHMENTS:  # A date.
        return False
    return not (KINDS[word.lower()] in CLAUSES and word.isupper() and number == "A")


def _chain(text: str, first: re.Match[str]) -> list[Item]:
    word, shape = first["word"], _shape(first)
    items = [Item(*first.span(), label_of(word, first["number"]) if first["number"] else None)]
    while (match := _NEXT.match(text, items[-1].end)) and _goes_on(match, word, shape):
        if match["word"]:
            word, shape = match["word"], _shape(match)
        label = label_of(word, match["number"]) if match["number"] else None
        items.append(Item(match.start("item"), match.end(), label, has_word=bool(match["word"])))
    return items


def _goes_on(match: re.Match[str], word: str, shape: str) -> bool:
    if match["word"]:
        return (KINDS[match["word"].lower()] in CLAUSES) == (KINDS[word.lower()] in CLAUSES)
    if word[-1] in "sS§":
        return _shape(match) == shape or match["item"][0].isdigit()
    # After a singular, "Section 4 and 30 days" is likelier than a list.
    return _shape(match) == shape and shape in ("dotted", "code")


def _shape(match: re.Match[str]) -> str:
    number = (match["number"] or "").partition("(")[0]
    return (
        "code" if not number else "dotted" if "." in number else "digits" if number[0].isdigit() else "letter"
    )


def _with_owner(text: str, latin: str, items: list[Item], kind: str) -> Mention:
    tail = _TAIL.match(text, items[-1].end)
    assert tail is not None  # All of it is optional.
    start, end = items[0].start, tail.end()
    before = text[max(start - 60, 0) : start]
    last_word = (latin[max(start - 12, 0) : start].split() or [""])[-1]
    if tail["here"] or last_word in THIS:
        return Mention(items, "here", end)
    if (
        tail["there"]
        or _LAW.match(text, end)
        or (last_word not in FUNCTION_WORDS and _LAW_BEFORE.search(before))
    ):
        return Mention(items, "named" if tail["of"] else "foreign", end, after_name=True)
    if tail["of"] or tail["to"]:
        if main := _MAIN_DOCUMENT.match(text, end):
            return Mention(items, "main", end, noun=main[1].lower())
        if tail["of"] and not (kind in ATTACHMENTS and _DATE.match(text, end)):
            return Mention(items, "named", end)
        if tail["to"] and _names_a_document(text[end : end + 80]):
            return Mention(items, "named", end)
    return Mention(items, "unsaid", end, after_name=last_word not in FUNCTION_WORDS and ends_in_name(before))


def _names_a_document(text: str) -> bool:
    """After "to the": "Exhibit A to the Lease", but not "send Exhibit A to the Buyer"."""
    name = _CAPITALISED.match(text)
    return bool(name and DOCUMENT_WORDS.search(latinised(name[0])))


def ends_in_name(before: str) -> bool:
    """Whether the last word has a capital that the start of a sentence does not explain."""
    words = before.split()
    if len(words) < 2 or before.rstrip(" ").endswith("\n"):
        return False
    return (
        words[-1].isalpha() and words[-1][0].isupper() and words[-2][-1].isalpha() and not words[-2].isupper()
    )
