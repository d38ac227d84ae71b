"""What a builder who knew the files' language would give an engine: stop words, stems and word edges."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bm25s import stopwords  # type: ignore[import-untyped]

WORD = re.compile(r"[^\W_]+")
_HAN = re.compile("[\u4e00-\u9fff]+")
_CAMEL_CASE = re.compile(r"\b\w*(?:[a-z][A-Z]|[A-Z]{2}[a-z])\w*")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _bigrams(text: str) -> str:
    """Chinese as overlapping pairs of characters, the usual way without a dictionary."""

    def pairs(run: re.Match[str]) -> str:
        return " " + " ".join(run[0][start : start + 2] for start in range(max(len(run[0]) - 1, 1))) + " "

    return _HAN.sub(pairs, text)


def _unvowelled(text: str) -> str:
    """Arabic without its optional marks, at which the tokenizers would break words."""
    return re.sub("[\u064b-\u0652]", "", text)


def _humps(text: str) -> str:
    """`maxRetries` as `max Retries`, so that it meets `max_retries` and `max retries`."""
    return _CAMEL_CASE.sub(lambda name: _HUMP.sub(" ", name[0]), text)


@dataclass(frozen=True)
class Language:
    snowball: str
    stop_words: frozenset[str]
    split: Callable[[str], str] | None = None

    def prepare(self, texts: list[str]) -> list[str]:
        return list(map(self.split, texts)) if self.split else texts

    def query_words(self, query: str) -> list[str]:
        """The distinct words of a query, without stop words unless it has nothing else."""
        words = list(dict.fromkeys(WORD.findall(self.prepare([query])[0].lower())))
        return [word for word in words if word not in self.stop_words] or words


def _stop(listed: tuple[str, ...], question_words: str = "") -> frozenset[str]:
    return frozenset((*listed, *question_words.split()))


# The lists are bm25s's, with the question words that they lack.
LANGUAGES = {
    "en": Language("english", _stop(stopwords.STOPWORDS_EN_PLUS)),
    "fr": Language(
        "french",
        _stop(stopwords.STOPWORDS_FRENCH, "combien comment où pourquoi quand quel quelle quelles quels quoi"),
    ),
    "de": Language("german", _stop(stopwords.STOPWORDS_GERMAN, "wann warum wer wem wen wofür woher womit")),
    "es": Language(
        "spanish",
        _stop(stopwords.STOPWORDS_SPANISH, "cómo cuál cuándo cuánta cuántas cuánto cuántos dónde quién"),
    ),
    "ru": Language("russian", _stop(stopwords.STOPWORDS_RUSSIAN, "какие каким какое какую почему сколько")),
    "ar": Language(
        "arabic", _stop((), "أين أي إلى التي الذي على عن في كم كيف لماذا ما ماذا متى مع من هل"), _unvowelled
    ),
    "zh": Language("english", _stop(stopwords.STOPWORDS_CHINESE), _bigrams),
    "agent": Language("english", frozenset(), _humps),
}
