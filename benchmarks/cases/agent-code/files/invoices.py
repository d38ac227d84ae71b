"""Invoices for shipments. The total is the sum of the lines, plus tax and the fuel surcharge."""

from decimal import ROUND_HALF_EVEN, Decimal

FUEL_SURCHARGE_RATE = Decimal("0.085")
VAT_RATE_BY_COUNTRY = {"FR": Decimal("0.20"), "DE": Decimal("0.19")}
LATE_FEE_CENTS = 4000


class InvoiceLockedError(Exception):
    """An invoice that was sent is locked, and to change it is an error."""


def round_to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), rounding=ROUND_HALF_EVEN)


def calculate_line_total(weight_grams: int, rate_per_kg: Decimal) -> Decimal:
    return round_to_cents(rate_per_kg * weight_grams / 1000)


def calculate_invoice_total(lines: list[Decimal], country: str) -> Decimal:
    # We calculate tax on the total of the invoice, not on each line.
    net = sum(lines, Decimal(0)) * (1 + FUEL_SURCHARGE_RATE)
    return round_to_cents(net * (1 + VAT_RATE_BY_COUNTRY[country]))


def apply_late_fee(total_cents: int, days_late: int, is_locked: bool) -> int:
    if is_locked:
        raise InvoiceLockedError("E3001: issue a credit note instead")
    # A fee does not apply until the payment is 30 days late.
    return total_cents + (LATE_FEE_CENTS if days_late > 30 else 0)
