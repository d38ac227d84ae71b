"""The inline formatting of HTML that changes what a text means: 10⁶, 50 µg, a price struck out."""

import re
from collections.abc import Mapping

from file_search.extract.office.spans import PLAIN, Look, raised
from file_search.extract.office.symbols import as_drawn, is_symbol_font

_FONT = re.compile(r"font-family:\s*+(?:&quot;|['\"])?([^,;'\"&]++)")
_POSITION = re.compile(r"vertical-align:\s*+(sup|sub)")
_MAX_DEPTH = 50


def restyled(look: Look, name: str, attributes: Mapping[str, str | None]) -> Look:
    """How the content of this tag looks, in text that has `look`."""
    style = (attributes.get("style") or "").lower()
    if font := (family[1] if (family := _FONT.search(style)) else attributes.get("face")):
        look = look._replace(font=font if is_symbol_font(font := font.strip()) else "")
    if (shift := aligned[1] if (aligned := _POSITION.search(style)) else name) in ("sup", "sub"):
        look = look._replace(position="superscript" if shift == "sup" else "subscript")
    if name in ("s", "del", "strike") or "line-through" in style:
        look = look._replace(is_struck=True)
    return look


class Looks:
    """Follows the inline tags of a page as it is scanned."""

    def __init__(self) -> None:
        self._open: list[tuple[str, Look]] = []
        """From the outermost tag that changes something."""

    @property
    def _look(self) -> Look:
        return self._open[-1][1] if self._open else PLAIN

    def tag(self, name: str, attributes: Mapping[str, str], *, closing: bool) -> bool:
        """Returns whether striking out starts or ends here."""
        before = self._look
        if not closing:
            look = restyled(before, name, attributes)
            if (self._open or look != PLAIN) and len(self._open) < _MAX_DEPTH:
                self._open.append((name, look))
        elif any(name == opened for opened, _ in self._open):
            while self._open.pop()[0] != name:
                pass
        return before.is_struck != self._look.is_struck

    def end_block(self) -> None:
        """A tag that was never closed must not spoil the rest of the page."""
        self._open.clear()

    def shown(self, text: str) -> str:
        """`text` as it looks here, which may be longer: `^n`."""
        if not self._open or text.isspace():
            return text
        lines = (as_drawn(line, self._look.font) for line in text.split("\n"))
        # Lowered digits stay as they are, for those who look for CO2.
        return "\n".join(map(raised, lines) if self._look.position == "superscript" else lines)
