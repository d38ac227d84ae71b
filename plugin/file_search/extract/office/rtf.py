"""Rich Text Format, which is also what many a `.doc` holds, laid out as a Word file is."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lxml import etree

from file_search.extract.model.document import Document
from file_search.extract.model.hidden import WHITE, Colour
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.blocks import Block, Paragraph, Picture, Unread, as_hidden, note
from file_search.extract.office.equations import omml_text
from file_search.extract.office.package import Element
from file_search.extract.office.rtf_story import Story
from file_search.extract.office.spans import PLAIN, Look, Position
from file_search.extract.office.symbols import is_symbol_font
from file_search.extract.office.writer import Writer
from file_search.text.wording import say

_TOKEN = re.compile(
    rb"""\\([a-zA-Z]{1,32})(-?\d{1,10})?\ ?               # \fs24
    |((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)         # caf\'e9
    |\\(.)                                                # \~
    |([{}])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_TABLES = ("colortbl", "stylesheet", "listtable", "info", "xe", "tc")
_SECOND_COPIES = ("nonshppict", "shprslt", "mmathPict", "nonesttables", "upr")
_UNSEEN = frozenset((*_TABLES, *_SECOND_COPIES))
# `\*` marks a group that a reader may pass over. These hold something to show all the same.
_SEEN = frozenset(["shpinst", "shppict", "do", "formfield", "moMath", "moMathPara"])
_STORY = re.compile(r"footnote|annotation|shptxt|dptxbxtext|(?:head|foot)er[lrf]?")
# Groups whose text is not shown, but tells something.
_COLLECTED = frozenset(["fonttbl", "fldinst", "pict", "objdata", "sp", "atnauthor"])
_CHARACTERS = {"tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "~": "\xa0", "_": "-"}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_CHARACTERS |= dict.fromkeys(["line", "emspace", "enspace", "qmspace", "nestcell"], " ")
_CHARSETS = {0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CHARSETS |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_CHARACTER_SETS = {"mac": 10000, "pc": 437, "pca": 850}
_COLOUR_TABLE = re.compile(rb"\\colortbl([^}]*+)")
_COLOUR = re.compile(rb"\\red(\d{1,3}) ?\\green(\d{1,3}) ?\\blue(\d{1,3})")
_BACKDROP = re.compile(rb"\\(?:shpfblwtxt1|background|dobxpage)")
_SHADED_CELL = re.compile(rb"\\(?:cl|tr|tscell)(?:cbpat|shdng)")
_POSITIONS: dict[str, Position] = {"super": "superscript", "sub": "subscript", "nosupersub": "baseline"}
_OLE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_WORD_ART = b"gtextUNICODE"
_TWIPS_A_POINT = 20


def read(data: bytes, options: ExtractOptions) -> Document:
    text, out = RichText(data), Writer(options)
    for number, content in enumerate(text.objects, 1):
        out.attach(f"object{number}.bin", content)
    out.write(text.blocks)
    return out.finish("rtf")


@dataclass
class _Group:
    """What holds inside a pair of braces. A group starts as a copy of the one around it."""

    story: Story
    look: Look = PLAIN
    font: int = 0
    stand_in_size: int = 1
    is_unseen: bool = False
    is_object: bool = False
    ground: Colour | None = None
    """What its paragraph stands on."""
    opener: str = ""
    """The control word that gave this very group its purpose."""
    collected: bytearray | None = None
    settings: dict[str, int] = field(default_factory=dict)
    """The control words of the picture or form field that we are in."""
    math: Element | None = None


class RichText:
    def __init__(self, data: bytes) -> None:
        self.objects: list[bytes] = []
        self._body = Story()
        self._paper = None if _BACKDROP.search(data) else WHITE
        self._cell_ground = None if _SHADED_CELL.search(data) else self._paper
        entries = map(_COLOUR.search, table[1].split(b";") if (table := _COLOUR_TABLE.search(data)) else ())
        self._colours = {at: tuple(map(int, entry.groups())) for at, entry in enumerate(entries) if entry}
        self._groups = [_Group(self._body, ground=self._paper)]
        self._margins: dict[str, list[Block]] = {"head": [], "foot": []}
        self._font_names: dict[int, str] = {}
        self._encodings: dict[int | None, str] = {None: "cp1252"}
        self._default_font = self._to_skip = self._footnotes = 0
        self._author = ""
        self._parse(data)
        self.blocks = [*self._margins["head"], *self._body.end(), *self._margins["foot"]]

    def _parse(self, data: bytes) -> None:
        position, is_first, is_optional = 0, False, False
        while token := _TOKEN.search(data, position):
            word, digits, text, symbol, brace = token.groups()
            position, group = token.end(), self._groups[-1]
            if brace == b"{":
                self._groups.append(replace(group, opener=""))
            elif brace:
                self._close()
            elif word == b"bin":
                position += max(int(digits or 0), 0)
                if group.collected is not None:
                    group.collected += data[token.end() : position].hex().encode()
            elif symbol == b"*":
                is_optional = is_first
                continue
            elif word == b"ud" and self._groups[-2:][0].opener == "upr":  # The copy that has Unicode.
                group.is_unseen = False
            elif group.is_unseen:
                pass
            elif text:
                self._add_bytes(_ESCAPE.sub(_unescape, text), group)
                if text.isspace():
                    continue
            else:
                name = (word or symbol).decode("latin-1")
                if not self._open(name, group, is_first, is_optional):
                    self._control(name, int(digits) if digits else None, group)
            is_first, is_optional = brace == b"{", False
        while len(self._groups) > 1:
            self._close()

    def _open(self, word: str, group: _Group, is_first: bool, is_optional: bool) -> bool:
        """Whether `word` says what its group is for."""
        if word in _UNSEEN:
            group.is_unseen = True
        elif _STORY.fullmatch(word):
            group.story, group.look, group.collected, group.ground = Story(), PLAIN, None, None
        elif word in _COLLECTED:
            group.collected, group.settings = bytearray(), {}
        elif word in ("object", "formfield"):
            group.is_object, group.settings = word == "object", {}
        elif word == "mmath":
            group.math = etree.Element("math")
        elif is_first and group.math is not None and word.startswith("m") and len(word) > 1:
            group.math = etree.SubElement(group.math, word[1:])
        elif word not in _SEEN:
            group.is_unseen = is_optional
            return is_optional
        group.opener = word
        return True

    def _close(self) -> None:
        self._to_skip = 0
        if len(self._groups) == 1:
            return
        group = self._groups.pop()
        outer, collected = self._groups[-1], bytes(group.collected or b"") if group.opener else b""
        spans = outer.story.spans
        if group.is_unseen or outer.look.is_deleted:
            return
        if group.story is not outer.story:
            blocks = group.story.end()
            self._place(group.opener, [*as_hidden(blocks)] if outer.look.is_hidden else blocks, outer.story)
        elif group.opener == "fldinst":
            spans.add_field(collected.decode(self._encodings[None], "replace"))
        elif group.opener == "sp" and collected.startswith(_WORD_ART):
            spans.beside.append(
                Paragraph(collected.removeprefix(_WORD_ART).decode(self._encodings[None], "replace"))
            )
        elif group.opener == "atnauthor":
            self._author = collected.decode(self._encodings[None], "replace")
        elif group.opener == "mmath":
            spans.add(omml_text(group.math), outer.look)
        elif group.opener == "formfield" and group.settings.get("fftype") == 1:
            state = group.settings.get("ffres", 25)  # 25 stands for the default.
            spans.add("☒" if (group.settings.get("ffdefres") if state == 25 else state) else "☐")
        elif group.opener == "pict" and not (group.is_object or outer.look.is_hidden):
            spans.beside.append(Picture(_from_hex(collected), _picture_size(group.settings)))
        elif group.opener == "objdata":
            _, signature, content = _from_hex(collected).partition(_OLE_SIGNATURE)
            self.objects += [signature + content] if content else []
            spans.beside += [] if content else [Unread(say("objects embedded by other programs"))]

    def _place(self, kind: str, blocks: list[Block], anchor: Story) -> None:
        if kind == "footnote":
            self._footnotes += 1
            anchor.spans.beside += note(self._footnotes, blocks)
        elif kind == "annotation":
            anchor.spans.beside += note(self._author, blocks)
        elif (margin := self._margins.get(kind[:4])) is not None:
            margin += [block for block in blocks if block not in margin]
        else:
            anchor.spans.beside += blocks

    def _control(self, word: str, number: int | None, group: _Group) -> None:
        value, is_on = number or 0, number != 0
        if word in _CHARACTERS:
            self._add_text(_CHARACTERS[word], group)
        elif word == "u":  # It is followed by a stand-in for readers that know no Unicode.
            self._add_text(chr(value % 65536), group)
            self._to_skip = group.stand_in_size
        elif word == "uc":
            group.stand_in_size = max(value, 0)
        elif word in ("f", "plain", "deff"):
            self._default_font = value if word == "deff" else self._default_font
            group.font = value if word == "f" else self._default_font
            group.look = group.look if word == "f" else PLAIN
        elif word == "fcharset" and value in _CHARSETS:
            self._set_code_page(group.font, _CHARSETS[value])
        elif word in ("ansicpg", "cpg"):
            self._set_code_page(None if word == "ansicpg" else group.font, value)
        elif word in _CHARACTER_SETS:
            self._set_code_page(None, _CHARACTER_SETS[word])
        elif word == "deleted":
            group.look = group.look._replace(is_deleted=is_on)
        elif word == "v":
            group.look = group.look._replace(is_hidden=is_on)
        elif word == "fs":
            group.look = group.look._replace(points=value / 2 or None)
        elif word == "cf":
            group.look = group.look._replace(colour=self._colours.get(value))
        elif word in ("cb", "chcbpat", "highlight"):
            group.look = group.look._replace(background=self._colours.get(value) if value else None)
        elif word in ("strike", "striked"):
            group.look = group.look._replace(is_struck=is_on)
        elif word in _POSITIONS:
            group.look = group.look._replace(position=_POSITIONS[word] if is_on else "baseline")
        elif group.collected is not None:
            group.settings[word] = value
        else:
            if word in ("pard", "intbl", "cbpat") and group.story is self._body:
                group.ground = {"pard": self._paper, "intbl": self._cell_ground}.get(
                    word, self._colours.get(value)
                )
            group.story.control(word, value)

    def _set_code_page(self, font: int | None, page: int) -> None:
        with suppress(LookupError):
            self._encodings[font] = codecs.lookup("mac_roman" if page == 10000 else f"cp{page}").name

    def _add_bytes(self, raw: bytes, group: _Group) -> None:
        raw, self._to_skip = raw[self._to_skip :], max(self._to_skip - len(raw), 0)
        if group.collected is not None:
            group.collected += raw
            if any(outer.opener == "fonttbl" for outer in self._groups[1:4]):
                name = self._font_names.get(group.font, "") + raw.decode("latin-1")
                self._font_names[group.font] = name[:100]
        elif raw:
            encoding = self._encodings.get(group.font) or self._encodings[None]
            is_symbol = is_symbol_font(self._font_name(group))
            self._add_text(raw.decode("latin-1" if is_symbol else encoding, "replace"), group)

    def _font_name(self, group: _Group) -> str:
        return self._font_names.get(group.font, "").partition(";")[0].strip()

    def _add_text(self, text: str, group: _Group) -> None:
        if group.collected is not None:
            group.collected += text.encode(self._encodings[None], "replace")
        elif group.math is not None:
            group.math.set("val", group.math.get("val", "") + _for_xml(text))
            etree.SubElement(group.math, "t").text = _for_xml(text)
        else:
            background = group.look.background or group.ground
            group.story.spans.add(
                text, group.look._replace(font=self._font_name(group), background=background)
            )


def _unescape(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def _for_xml(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _from_hex(digits: bytes) -> bytes:
    try:
        return bytes.fromhex(b"".join(digits.split()).decode())
    except ValueError:
        return b""


def _picture_size(settings: dict[str, int]) -> tuple[float, float] | None:
    width, height = (
        settings.get(f"pic{side}goal", 0) * settings.get(f"picscale{axis}", 100) / 100 / _TWIPS_A_POINT
        for side, axis in ("wx", "hy")
    )
    return (width, height) if width and height else None
