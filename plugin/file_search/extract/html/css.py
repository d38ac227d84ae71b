"""Which declarations of a page's style sheets apply to an element, on a desktop screen.

Selectors are followed as far as names, classes, ids, attributes and ancestors go. Under any other, such as
`:nth-child(2)`, what a rule sets is taken as unknown, so that no text is called hidden by mistake.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from file_search.errors import ExtractionError
from file_search.text.wording import say

_SOURCES = re.compile(
    r"<!--.*?(?:-->|\Z)|(?P<link><link\s[^<>]*+)|<style(?P<media>[^<>]*+)>(?P<rules>.*?)(?:</style|\Z)",
    re.I | re.S,
)
_HREF = re.compile(r"""(?=.*stylesheet).*?href=["']?([^"'\s]++)""", re.I | re.S)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_WIDTH = re.compile(r"(min|max)-(?:device-)?width\s*+:\s*+(\d{1,6})[.\d]*+(r?em)?")
_SIMPLE = re.compile(r"""([.#]?)([\w-]++)|\[([\w-]++)(?:=["']?([^"'\]]*+)["']?)?\]""")
_PSEUDO = re.compile(r":[\w:-]++(?:\([^()]*+\))?|.*[+~]|\[[^\[\]]*+\]")
_ACTION = re.compile(r":(?:hover|focus|active|checked|target|:|before|after)")
_ESCAPE = re.compile(r"\\([0-9a-f]{2}) ?")
_ALIASES = {
    "background-color": "background",
    "-webkit-text-fill-color": "color",
    "animation-name": "animation",
}
_PROPERTIES = re.compile(
    r"display|visibility|opacity|color|background(-color|-image)?|font(-size|-family|-weight)?|overflow(-[xy])?"
    r"|(max-)?(height|width)|position|(margin-)?(left|top)|right|bottom|clip(-path)?|transform|scale"
    r"|filter|content-visibility|vertical-align|text-(indent|shadow|decoration(-line)?)"
    r"|-webkit-text-fill-color|animation(-name)?|box-shadow|color-scheme"
)
_VARIABLE = re.compile(r"(?<![\w-])(--[\w-]++)\s*+:([^;{}\"'<]{1,100}+)")
_VARIABLE_USE = re.compile(r"var\(\s*+(--[\w-]++)[^()]*+\)")
_PAINT = re.compile(r"background|bgcolor|<(?:img|svg|video|canvas)", re.I)
_SCREEN_PIXELS = 1280
_MAX_RULES_A_KEY = 200
_MAX_TRIES = 500_000
_MAX_ANCESTORS = 50
_MAX_NESTING = 4


@dataclass(slots=True, eq=False)
class Tag:
    name: str
    attributes: dict[str, str]
    parent: "Tag | None"
    around: frozenset[str] = frozenset()
    """Those of its own and its ancestors' keys that the sheet names, which rules out most rules at once."""
    keys: frozenset[str] = frozenset()


class _Rule(NamedTuple):
    specificity: tuple[int, int, int]
    order: int
    steps: list[tuple[frozenset[str], bool]]
    """From the element outwards: what each must match, and whether the next is its very parent."""
    keys: frozenset[str]
    declarations: dict[str, str]


class StyleSheet:
    """All the sheets of a page. `load` gives the bytes of one that is linked, or None."""

    def __init__(self, source: str, load: Callable[[str], bytes | None]) -> None:
        self.is_complete = True
        self.has_paint = _PAINT.search(source) is not None
        """Whether anything may have a colour or a picture behind it."""
        self._variables: dict[str, str] = {}
        for name, value in _VARIABLE.findall(source.lower()) if "var(" in source else ():
            # One that takes several values, as in a light and a dark theme, is not followed.
            self._variables[name] = value if self._variables.get(name, value) == value else "unknown"
        self._rules: dict[str, list[_Rule]] = {}
        self._named: set[str] = set()
        self._count = self._tries = 0
        for found in _SOURCES.finditer(source):
            if found["rules"] and _is_for_screen(found["media"].lower()):
                self._read(found["rules"])
            elif (
                found["link"]
                and _is_for_screen(found["link"].lower())
                and (link := _HREF.match(found["link"]))
            ):
                self.is_complete &= (data := load(link[1])) is not None
                self._read((data or b"").decode(errors="replace"))

    def declarations_for(self, tag: Tag) -> dict[str, str]:
        if not self._rules and "style" not in tag.attributes:
            return {}
        tag.keys = frozenset(self._named.intersection(_keys_of(tag)))
        around = tag.parent.around if tag.parent else frozenset()
        tag.around = around if tag.keys <= around else around | tag.keys
        rules = [rule for key in tag.keys for rule in self._rules.get(key, ()) if rule.keys <= tag.around]
        self._tries += len(rules) + len(tag.around) // 50
        if self._tries > _MAX_TRIES:
            raise ExtractionError("unreadable", say("Its style sheets are too intricate. Export it as PDF."))
        rules = sorted((rule for rule in rules if _matches(rule, tag)), key=lambda rule: rule[:2])
        inline = _declarations(_COMMENT.sub("", tag.attributes.get("style", "").lower()))
        cascade = [item for one in (*(rule.declarations for rule in rules), inline) for item in one.items()]
        cascade.sort(key=lambda item: "!" in item[1])
        return {name: self._resolved(value.partition("!")[0]).strip() for name, value in cascade}

    def _resolved(self, value: str) -> str:
        return _VARIABLE_USE.sub(lambda use: self._variables.get(use[1], "unknown"), value)

    def _read(self, text: str) -> None:
        self.is_complete &= "@import" not in text
        self.has_paint |= "background" in text
        for selectors, declarations in _rules(_COMMENT.sub("", text.lower())):
            for selector in selectors.replace(":root", "html").replace(":link", "").split(","):
                self._add(selector.strip()[-500:], declarations)

    def _add(self, selector: str, declarations: dict[str, str]) -> None:
        if re.search(r"[:+~^$|]|\*=", selector):
            may_show = () if _ACTION.search(selector) else ("display", "opacity")
            unknown = (name for name in declarations if name in ("color", "background", *may_show))
            declarations = {
                name: "unknown" for name in unknown if declarations[name].strip() not in ("none", "0")
            }
            selector = _PSEUDO.sub("", selector)
        steps = [
            (frozenset(_keys(compound)), bool(child))
            for child, compound in reversed(re.findall(r"(>?)\s*+([^\s>]++)", selector))
        ]
        if steps and declarations:
            kinds = [key[0] for keys, _ in steps for key in keys if key != "*"]
            self._count += 1
            specificity = (kinds.count("#"), kinds.count(".") + kinds.count("["), len(kinds))
            rules = self._rules.setdefault(min(steps[0][0], key=lambda key: (key[0] not in "#.", key)), [])
            self._named |= (keys := frozenset().union(*(keys for keys, _ in steps)))
            rules.append(_Rule(specificity, self._count, steps, keys, declarations))
            del rules[:-_MAX_RULES_A_KEY]


def _keys_of(tag: Tag) -> Iterator[str]:
    """The simple selectors that it matches, such as `p`, `.note` and `[lang=fr]`."""
    yield from ("*", tag.name, f"#{tag.attributes.get('id')}".lower())
    yield from (f".{name}" for name in tag.attributes.get("class", "").lower().split())
    for name, value in tag.attributes.items():
        yield from (f"[{name}=]", f"[{name}={value.lower()}]")


def _keys(compound: str) -> list[str]:
    found = _SIMPLE.findall(compound)
    return [sign + word or f"[{name}={value}]" for sign, word, name, value in found] or ["*"]


def _rules(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    heads: list[str] = []
    passed_over = 0
    for content, brace in _PIECE.findall(text):
        if brace == "{":
            heads.append(head := content.rpartition(";")[2].strip())
            passed_over += not _applies(head)
        elif heads:
            if not passed_over and (declarations := _declarations(content)) and not heads[-1].startswith("@"):
                yield " ".join(head for head in heads[-_MAX_NESTING:] if head[:1] != "@"), declarations
            passed_over -= not _applies(heads.pop())


def _applies(head: str) -> bool:
    return not head.startswith("@") or (
        head.startswith(("@media", "@supports", "@layer")) and _is_for_screen(head)
    )


def _is_for_screen(query: str) -> bool:
    if "dark" in query or ("print" in query and "screen" not in query and "not " not in query):
        return False
    widths = [(bound, int(size) * (16 if em else 1)) for bound, size, em in _WIDTH.findall(query)]
    return all((pixels <= _SCREEN_PIXELS) == (bound == "min") for bound, pixels in widths)


def _declarations(text: str) -> dict[str, str]:
    """Those that bear on what a reader sees."""
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    pairs = ((name.strip(), value) for name, _, value in (one.partition(":") for one in text.split(";")))
    return {_ALIASES.get(name, name): value for name, value in pairs if _PROPERTIES.fullmatch(name)}


def _matches(rule: _Rule, tag: Tag) -> bool:
    steps, at, must_match = rule.steps[::-1], tag, True
    for _ in range(_MAX_ANCESTORS):
        if steps[-1][0] <= at.keys:
            must_match = steps.pop()[1]
        elif must_match:
            return False
        if not steps or at.parent is None:
            break
        at = at.parent
    return not steps
