"""Functions and classes in source code, whatever the language.

A definition is known by its first line, and ends where the indentation comes back to its own. That holds for
all code that a formatter or a careful author has laid out. In minified code nothing is found.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from file_search.process import deadlines
from file_search.process.lazy import lazy_regex
from file_search.structure.marks import MAX_MARKS

_MAX_LINE_CHARACTERS = 300
_MAX_SIGNATURE_CHARACTERS = 1_000

# Strings and comments. One that is left open runs to its end all the same, so no text is read twice.
_NOT_CODE = lazy_regex(
    r""""{3}.*?(?:"{3}|\Z) | '{3}.*?(?:'{3}|\Z) | /\*(?<![^\s(]/\*).*?(?:\*/|\Z) | `[^`]*+`
    | "(?>[^"\\\n]+|\\.)*"? | '(?>[^'\\\n]|\\.){0,200}'
    | (?://|\#(?<!\S\#)(?!\w+[(=.;]))[^\n]*+""",
    re.DOTALL | re.VERBOSE,
)
_MODIFIERS = r"""(?>(?:(?:export|default|declare|public|private|protected|internal|static|abstract|final
    |sealed|partial|open|override|data|async|suspend|unsafe|const|inline|local|case|pub(?:\(\w+\))?)\ ++)*)"""
_NAME = r"(?P<name>[^\W\d][\w$]*+)"
_TYPE = r"class|interface|struct|enum\ class|enum|trait|object|record|protocol|extension|module|mod"
_DEFINITIONS = [
    lazy_regex(pattern, re.VERBOSE)
    for pattern in (
        # func (server *Server) Start(
        rf"func\ \((?:\w++\ )?\*?(?P<owner>\w++)[^)]*+\)\ {_NAME}",
        # async def sign(    export function* pages<T>(    def self.valid?
        rf"""{_MODIFIERS}(?:def|func|fn|fun|function\*?|sub)\ ++(?:<[^>]*+>\ )?(?:self\.|(?P<owner>\w++)[.:])?
        {_NAME}\ *+(?:[(<\[{{:?!]|$)""",
        # public final class Cart extends    type Server struct {
        rf"{_MODIFIERS}(?:{_TYPE})\ ++{_NAME}(?:\ *+(?:[({{<:\[]|$)|\ (?:extends|implements|where)\b)",
        rf"type\ {_NAME}(?:\[[^\]]*+\])?\ (?:struct|interface)\b",
        # impl<T> Display for Cart<T> {
        rf"impl(?:<[^>]*+>)?\ (?:\S++\ for\ )?{_NAME}",
        # export const total = async (items) => {
        rf"""{_MODIFIERS}(?:(?:let|var)\ )?{_NAME}(?::[^=]*+)?\ =\ (?:async\ )?
        (?:function\b|(?:\([^()]*+\)(?::[^=]*+)?|\w++\ *+)\ ?=>)""",
    )
]
# public static List<Item> parse(    void Cart::add(    async sign(
_CALL_OR_METHOD = lazy_regex(
    rf"(?:[\w<>\[\],.?*&: ]*?[ *&])??(?:(?P<owner>\w++)::)?{_NAME}(?:<[\w, ]*+>)? ?\("
)
# The parameters, then a result or exceptions, then the brace that opens a body.
_BODY = lazy_regex(r"(?>[^(){};]++|\([^()]*+\)|\{[^{}();]*+\})*\)(?:[ :][^(){};=\n]*+)?\s*+\{")
_STATEMENT = lazy_regex(
    r"\b(?:if|else|for|foreach|while|do|switch|match|when|case|try|catch|return|new|throw|await|yield|with"
    r"|using|lock|synchronized(?= ?\()|function|func|go|defer|select|until|unless|elseif|elsif|elif|loop)\b"
)
# What stands at a definition's own depth without ending it: the rest of a signature, a brace, a label.
_GOES_ON = lazy_regex(r"[)\]{>]|\}[:,)].*[{(]\s*$|(?:where|rescue|ensure)\b|(?:public|private|protected):")
_CLOSES = lazy_regex(r"\}|end\b|\);")


@dataclass(slots=True)
class Definition:
    name: str
    """With those of the definitions around it: `DigestAuth.sign`."""
    start: int
    """Where its first line starts."""
    depth: int
    indent: int
    last_line: int


def definitions(text: str) -> list[Definition]:
    """In order. `text` starts with an extra LF."""
    code = _NOT_CODE.sub(_blanked, text)
    found: list[Definition] = []
    around: list[Definition] = []
    last_filled = 0
    for number, start, line in _lines(code):
        statement = line.lstrip()
        indent = len(line) - len(statement)
        if statement[0] != "\0":
            while around and indent <= around[-1].indent:
                is_level = indent == around[-1].indent
                if is_level and _GOES_ON.match(statement, 0, _MAX_LINE_CHARACTERS):
                    break
                around.pop().last_line = number if is_level and _CLOSES.match(statement) else last_filled
            if len(found) < MAX_MARKS and (name := _name(code, start + indent, statement.rstrip())):
                name = f"{around[-1].name[-_MAX_LINE_CHARACTERS:]}.{name}" if around else name
                around.append(Definition(name, start, len(around) + 1, indent, number))
                found.append(around[-1])
        last_filled = number
    for definition in around:
        definition.last_line = last_filled
    return found


def _blanked(match: re.Match[str]) -> str:
    """The same length of NULs for a string, which belongs to its statement, and of spaces for a comment."""
    filler = " " if match[0][0] in "#/" else "\0"
    return "\n".join(filler * len(line) for line in match[0].split("\n"))


def _lines(code: str) -> Iterator[tuple[int, int, str]]:
    """The number, start and text of each line that is not blank."""
    start = 0
    for number, line in enumerate(code.split("\n")):
        if line and not line.isspace():
            deadlines.check()
            yield number, start, line
        start += len(line) + 1


def _name(code: str, start: int, statement: str) -> str | None:
    """What the `statement` at `start` defines, if anything."""
    if len(statement) > _MAX_LINE_CHARACTERS:
        return None
    match = next(filter(None, (pattern.match(statement) for pattern in _DEFINITIONS)), None)
    if match is None:
        opening = statement.find("(") + 1
        if not opening or not _BODY.match(code, start + opening, start + _MAX_SIGNATURE_CHARACTERS):
            return None
        match = _CALL_OR_METHOD.fullmatch(statement, 0, opening)
        if match is None or _STATEMENT.search(match[0]):
            return None
    owner = match.groupdict().get("owner")
    return f"{owner}.{match['name']}" if owner else match["name"]
