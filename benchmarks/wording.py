"""Words and numbers in the two languages of the docs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    language: str

    def __call__(self, english: str, french: str) -> str:
        return french if self.language == "fr" else english

    def number(self, value: float, decimals: int = 0) -> str:
        text = f"{value:,.{decimals}f}"
        return self(text, text.replace(",", "\u202f").replace(".", ","))

    def figure(self, value: float) -> str:
        """About three significant digits: more would be noise."""
        return self.number(value, 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3)

    def duration(self, seconds: float) -> str:
        return f"{self.figure(seconds)} s" if seconds >= 1 else f"{self.figure(seconds * 1000)} ms"

    def size(self, size_bytes: float) -> str:
        return f"{self.number(size_bytes / 1e6, 1)} {self('MB', 'Mo')}"

    def percent(self, share: float) -> str:
        return self.number(100 * share) + self("%", "\u202f%")


ENGLISH, FRENCH = Wording("en"), Wording("fr")
