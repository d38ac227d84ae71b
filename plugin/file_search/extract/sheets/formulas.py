"""Which cells a formula combines, as text or in Excel's binary form. No formula is ever calculated."""

import re
import struct

from file_search.extract.model.grid import Area
from file_search.extract.sheets.sheets import areas_in

# A share of a sum may be a cost of its own. So may a figure from another sheet, or one that is looked up.
_IS_NO_TOTAL = re.compile(r"[*/%^!\[]|LOOKUP|INDEX|OFFSET|IF\(")
_COLUMN_BITS = 0x3FFF

# The tokens of [MS-XLS] 2.5.198, operands first. [MS-XLSB] has the same, with rows of four bytes.
_BINARY_TOKEN = rb"""[\x25\x45\x65](?P<area>.{%d}) | [\x24\x44\x64](?P<cell>.{%d})
    | (?P<adds>\x03 | \x19\x10.. | [\x22\x42\x62].(?:\x04\x00|\x58\x01))  # +, SUM of one term, SUM, SUBTOTAL
    | \x1e[\x09\x6d]\x00 | \x12 | \x15  # SUBTOTAL's 9 or 109, a leading +, brackets
    | (?P<other>.)"""


def summed_by(formula: str) -> list[Area]:
    return [] if _IS_NO_TOTAL.search(formula) else areas_in(formula)


def summed_by_tokens(formula: bytes, row_format: str) -> list[Area]:
    """`row_format` is that of a row's number, for `struct`."""
    area, cell = struct.Struct(f"<2{row_format}2H"), struct.Struct(f"<{row_format}H")
    terms, adds = [], False
    for token in re.finditer(_BINARY_TOKEN % (area.size, cell.size), formula, re.VERBOSE | re.DOTALL):
        if token["other"]:
            return []
        if token["area"]:
            top, bottom, left, right = area.unpack(token["area"])
            terms.append(Area(top + 1, left & _COLUMN_BITS, bottom + 1, right & _COLUMN_BITS))
        elif token["cell"]:
            row, column = cell.unpack(token["cell"])
            terms.append(Area(row + 1, column & _COLUMN_BITS, row + 1, column & _COLUMN_BITS))
        adds = adds or bool(token["adds"])
    return terms if adds else []
