"""The syntax of Excel's number format codes, and the codes that a file only gives by their number."""

import re
from typing import NamedTuple

VIEWERS_DATE = "[$-F800]"
"""Opens a code for a date that each viewer shows in the order of its own country."""

_TOKEN = re.compile(
    r""" "[^"]*+"? | \\. | [_*].        # "kg"  \-  _)
    | \[[^\]]*+\]?                      # [Red]  [$€-40C]  [<100]  [h]
    | General | AM/PM | A/P | E[+-]
    | y++ | m++ | d++ | h++ | s++ | .""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAX_CODE_CHARACTERS = 255
# 5 to 8 show the viewer's own currency, which the file does not name.
_BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    **dict.fromkeys((5, 6, 37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40), "#,##0.00;(#,##0.00)"),
    **dict(enumerate(("0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??"), 9)),
    **dict(enumerate(("d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss"), 15)),
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), VIEWERS_DATE + "yyyy-mm-dd"),
    22: VIEWERS_DATE + "yyyy-mm-dd hh:mm",
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    **dict.fromkeys((41, 42), '#,##0;(#,##0);"-"'),
    **dict.fromkeys((43, 44), '#,##0.00;(#,##0.00);"-"'),
    **dict(enumerate(("mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0"), 45)),
}


class Token(NamedTuple):
    code: str
    """Empty for a literal."""
    text: str
    """What it shows if it is no placeholder."""


def format_code(number: int, declared: dict[int, str]) -> str:
    return declared.get(number) or _BUILT_IN.get(number, "General")


def sections_of(code: str) -> list[list[Token]]:
    """The parts for positive numbers, negative numbers, zero and text."""
    sections: list[list[Token]] = [[]]
    for source in _TOKEN.findall(code[:_MAX_CODE_CHARACTERS] or "General"):
        if source == ";":
            sections.append([])
        else:
            sections[-1].append(_token(source))
    return sections


def _token(source: str) -> Token:
    match source[0]:
        case '"':
            return Token("", source.strip('"'))
        case "\\":
            return Token("", source[1:])
        case "_" | "*":  # Padding.
            return Token("", "")
        case "[":
            return Token(source, source[2:-1].partition("-")[0] if source.startswith("[$") else "")
    return Token("General", "General") if source.lower() in ("general", "@") else Token(source, source)
