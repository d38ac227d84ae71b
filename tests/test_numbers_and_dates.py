"""The one answer to "is this a number?" and "is this a date?", which every reader and SQL share."""

import pytest

from file_search.text.dates import is_date, is_period, is_time
from file_search.text.numbers import is_number, parse_number

NUMBERS = {
    "1200": (1200, 0, ""),
    "¥1,200": (1200, 0, "¥"),
    "−1200": (-1200, 0, ""),
    "1\u202f234,50\xa0€": (1234.5, 2, "€"),
    "$ (1,234.5)": (-1234.5, 1, "$"),
    "1.234,5 k€": (1234.5, 1, "k€"),
    "CHF 1'234.50": (1234.5, 2, "CHF"),
    "₹12,34,567": (1234567, 0, "₹"),
    "7.5%": (7.5, 1, "%"),
    "300-": (-300, 0, ""),
    "12 kg": (12, 0, "kg"),
    "4,5 m2": (4.5, 1, "m2"),
}


def test_numbers_are_read_with_their_places_and_unit():
    assert {cell: parse_number(cell) for cell in NUMBERS} == NUMBERS
    assert [cell for cell in NUMBERS if not is_number(cell)] == ["12 kg", "4,5 m2"]


@pytest.mark.parametrize("cell", ["", "$", "1.2.3", "12B", "INV 123", "2024-03-17", "06 12 34 56 78", "1 2"])
def test_codes_are_no_numbers(cell):
    assert not is_number(cell)
    assert parse_number(cell) is None


def test_decimal_comma_settles_only_what_is_ambiguous():
    cells = ["1,234", "1.234", "1.5", "$1,234"]
    assert [parse_number(cell, decimal_comma=True).value for cell in cells] == [1.234, 1234, 1.5, 1234]
    assert [parse_number(cell).value for cell in cells] == [1234, 1.234, 1.5, 1234]


def test_dates_times_and_periods_are_told_apart():
    kinds = {
        is_date: ["2024-03-17", "17/03/24 14:05", "Mar 17, 2024", "1er août 2024"],
        is_time: ["9:15", "9h15", "5:30 PM", "137:30:00"],
        is_period: ["2024", "FY2024", "2023/24", "T3 2024", "févr. 2024", "Jan-24", "May"],
    }
    cells = [*(cell for cells in kinds.values() for cell in cells), "1.2.10", "about 12.50", "Rent", "1234"]
    assert {is_kind: list(filter(is_kind, cells)) for is_kind in kinds} == kinds
