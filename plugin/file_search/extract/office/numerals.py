"""List numbers as word processors write them."""

LETTER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
"""Word's names for the styles that HTML and OpenDocument name by their first numeral."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}
_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS += " seventeen eighteen nineteen twenty"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"


def numeral(number: int, style: str) -> str:
    """`style` is Word's name for it. One that is not known gives digits."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style in ("lowerLetter", "upperLetter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style in ("lowerRoman", "upperRoman"):
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    elif style == "decimalZero":
        text = f"{number:02}"
    elif style == "ordinal":
        suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        text = f"{number}{suffixes.get(number % 10, 'th')}"
    else:
        names = {"cardinalText": _WORDS, "ordinalText": _ORDINALS}.get(style, "").split()
        text = names[number - 1].title() if number <= len(names) else str(number)
    return text.upper() if style.startswith("upper") else text
