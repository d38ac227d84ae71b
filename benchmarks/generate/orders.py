"""Tables of orders and stock whose rows share customers, products and towns, with codes that nearly agree."""

import csv
import io
import random
from collections.abc import Callable
from datetime import date, timedelta

from benchmarks.generate import Draft

Row = dict[str, str]

FIRMS = ("Fernhill", "Fernhall", "Oakmere", "Oakmoor", "Quillon", "Verlune", "Saltmarsh", "Héronnière")
TRADES = ("Logistics", "Dental", "Studios", "Foods")
TOWNS = ("Lyon", "Lyons", "Montréal", "Zürich", "Leeds", "Besançon", "Malmö", "York", "New York")
PRODUCTS = ("cable", "adapter", "monitor", "keyboard", "router", "scanner", "headset", "projector")
STATUSES = ("delivered",) * 10 + ("shipped",) * 4 + ("refunded", "cancelled", "ON_HOLD", "backOrdered")
NOTES = ("",) * 14 + (
    "Leave at reception",
    "Asked about the refund policy",
    "Box damaged, photos sent",
    "Duplicate invoice, credit issued",
    "Held at customs",
    "Do not hold, ship in parts",
)
UNACCENTED = str.maketrans("éèüçö", "eeuco")

# Each is a query about a row, and the values that a row needs to be asked about.
# Rows that give the same query answer it.
ORDER_QUERIES: tuple[tuple[Callable[[Row], str], Row], ...] = (
    (lambda row: f"order {row['order_id']}", {}),
    (lambda row: f"{row['order_id'].replace('-', ' ')} status", {}),
    (lambda row: f"{row['customer']} {row['product']}", {}),
    (lambda row: f"{row['customer'].split()[0]} {row['ordered']}", {}),
    (lambda row: f"{row['total']} {row['product']}", {}),
    (lambda row: f"{row['sku']} {row['customer'].split()[0].translate(UNACCENTED).lower()}", {}),
    (lambda row: f"{row['customer']} refunded", {"status": "refunded"}),
    (lambda row: f"canceled {row['product']} {row['customer'].split()[0]}", {"status": "cancelled"}),
    (lambda row: f"on hold {row['product']}", {"status": "ON_HOLD"}),
    (lambda row: f"back ordered {row['sku']}", {"status": "backOrdered"}),
    (lambda row: f"damagd {row['product']}", {"note": "Box damaged, photos sent"}),
    (lambda row: f"duplicate invoices {row['product']}", {"note": "Duplicate invoice, credit issued"}),
    (lambda row: f"besancon {row['product']}s", {"town": "Besançon"}),
    (lambda row: f"Lyon {row['sku']}", {"town": "Lyon"}),
)
STOCK_QUERIES: tuple[tuple[Callable[[Row], str], Row], ...] = (
    (lambda row: f"{row['sku']} {row['warehouse']}", {}),
    (lambda row: f"firmware {row['firmware']} {row['product']}", {}),
    (lambda row: f"discontinud {row['product']}", {"state": "discontinued"}),
)


def draft_orders() -> Draft:
    rng = random.Random(2)
    codes = ("120", "210", "1200", "102", "201")
    catalogue = [(f"{product[:3].upper()}-{code}", product) for product in PRODUCTS for code in codes]
    orders = []
    for number in range(1001, 1601):
        sku, product = rng.choice(catalogue)
        orders.append(
            {
                "order_id": f"SO-{number}",
                "ordered": str(date(2026, 1, 1) + timedelta(days=(number - 1001) // 2)),
                "customer": f"{rng.choice(FIRMS)} {rng.choice(TRADES)}",
                "town": rng.choice(TOWNS),
                "sku": sku,
                "product": product,
                "quantity": str(rng.choice((1, 2, 5, 10, 12, 120, 210))),
                # Totals that read like order numbers.
                "total": f"{rng.randrange(1001, 1601)}.{rng.choice(('00', '50', '10', '12'))}",
                "status": rng.choice(STATUSES),
                "note": rng.choice(NOTES),
            }
        )
    stock = [
        {
            "sku": sku,
            "product": product,
            "warehouse": warehouse,
            "on_hand": str(rng.choice((0, 1, 12, 102, 120, 201, 210))),
            "firmware": rng.choice(("3.1.2", "3.2.1", "3.1.20", "1.3.2", "3.12.0")),
            "state": rng.choice(("active",) * 9 + ("discontinued",)),
        }
        for sku, product in catalogue
        for warehouse in ("north-1", "north-2", "south-1", "south-12")
    ]
    draft = Draft()
    for name, rows, queries in (("orders.csv", orders, ORDER_QUERIES), ("stock.csv", stock, STOCK_QUERIES)):
        text = io.StringIO()
        csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
        draft.files[name] = text.getvalue().splitlines()
        for query_of, needs in queries:
            asked = {at: query_of(row) for at, row in enumerate(rows, 2) if needs.items() <= row.items()}
            for query in rng.sample(list(asked.values()), 4):
                draft.ask(query, name, [at for at, same in asked.items() if same == query])
    return draft
