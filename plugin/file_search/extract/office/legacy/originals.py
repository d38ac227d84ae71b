"""A file's paragraphs as they look, to be matched with those that anydoc gives."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class Original:
    text: str
    spellings: tuple[str, ...]
    """The plain text that anydoc may give for it."""
    slide: int = 0
    is_taken: bool = False


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text)) or ("signs" if text.strip() else "")


class Originals:
    def __init__(self, paragraphs: Iterable[Original]) -> None:
        self._in_order = deque(paragraphs)
        self._by_key: dict[str, deque[Original]] = defaultdict(deque)
        for paragraph in self._in_order:
            for key in set(map(_key, paragraph.spellings)) - {""}:
                self._by_key[key].append(paragraph)

    def take(self, text: str) -> Original | None:
        """The first paragraph with the letters and digits of `text` that was not taken before."""
        candidates = self._by_key.get(_key(text))
        while candidates:
            if not (paragraph := candidates.popleft()).is_taken:
                paragraph.is_taken = True
                return paragraph
        return None

    def take_rest(self, slide: int = 0) -> list[str]:
        """The distinct text of those that are left, up to this slide."""
        texts = []
        while self._in_order and self._in_order[0].slide <= slide:
            paragraph = self._in_order.popleft()
            texts += [] if paragraph.is_taken else [paragraph.text]
            paragraph.is_taken = True
        return list(dict.fromkeys(texts))
