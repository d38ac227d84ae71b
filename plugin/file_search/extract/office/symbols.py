"""Fonts that draw a sign in place of a letter: in Symbol, `50 mg` reads `50 µg`."""

TICKS = frozenset("☐☑☒✓✔✗✘")
"""Bullets that say something, and so are kept as they are."""

_FIRST_CODE = 0x20
# Office stores such a character as it is, or moved into Unicode's private area.
_PRIVATE_AREA = 0xF000
_UNKNOWN = "\ufffd"

_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
    + _UNKNOWN * 33
    + "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"
    + f"{_UNKNOWN}〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
# Of the dingbats, those that carry a meaning or serve as bullets. Each run starts at the code given.
_RUNS = {
    "symbol": {_FIRST_CODE: _SYMBOL},
    "wingdings": {
        0x20: " ✏✂✁",
        0x28: "☎✆✉✉",
        0x36: "⌛⌨",
        0x3F: "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄",
        0x6C: "●❍■☐☐☐☐⬧⧫◆❖⬥☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵",
        0xD7: "⮘➢",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {0x20: " ", 0x4F: "✗✓☒☑☒☒", 0x96: "••●○○○", 0xA1: "■■☐☐"},
    "wingdings 3": {0x20: " ←→↑↓↖↗↙↘", 0x70: "▲▼△▽◀▶◁▷", 0x7D: "▶"},
    "webdings": {0x20: " ", 0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
}


def _table(runs: dict[int, str]) -> dict[int, str]:
    signs = dict.fromkeys(range(_FIRST_CODE, 0x100), _UNKNOWN)
    for first, run in runs.items():
        signs.update(enumerate(run, first))
    return signs | {_PRIVATE_AREA + code: sign for code, sign in signs.items()}


_TABLES = {font: _table(runs) for font, runs in _RUNS.items()}
_PRIVATE_TABLES = {
    font: {code: sign for code, sign in table.items() if code >= _PRIVATE_AREA}
    for font, table in _TABLES.items()
}


def is_symbol_font(font: str) -> bool:
    return font.lower() in _TABLES


def as_drawn(text: str, font: str) -> str:
    """The signs that `font` draws for `text`. One that we do not know is U+FFFD, never the letter."""
    table = _TABLES.get(font.lower())
    return text.translate(table) if table else text


def private_as_drawn(text: str, font: str) -> str:
    """As `as_drawn`, where the font applies to characters of the private area alone."""
    table = _PRIVATE_TABLES.get(font.lower())
    return text.translate(table) if table else text
