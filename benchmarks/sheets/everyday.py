"""Generates everyday sheets with the role of each row: lists, exports, invoices, pivots and statements.

The labelled sheets are all statistics, saved as CSV. Fitted on them alone, the weights would know nothing of
bold or frozen rows, nor that a plain list has no total, whatever its labels say.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from file_search.extract.model.grid import Area, Grid, Style
from file_search.extract.model.grid_builder import GridBuilder


def _choices(text: str) -> list[str]:
    return text.split("|")


WORDS = _choices(
    "Rent|Loyer|Desk lamp|North|Sud|Paris|Acme Ltd|Dupont SA|Travel|Frais de port|Ann Lee|Bo|"
    "Marketing|Paint|Oak shelf, large|Eau|Lyon|Support|Hardware|IBM|TARN|Consulting fees|Kim|"
    "Office chair|Pau|Insurance|Café|Wages|Replace the pump in the north wing|CB MARCHE 12/03|Tools|"
    "Ops|Dev|Nice|Software|Île-de-France"
)
TRAPS = _choices(
    "Total|Station Total|Total Recall|TOTAL ENERGIES|SOMME|Somme|All Saints|World|Average|Ensemble|"
    "Net income|Total Wine|Sum|Overall|Tous les jours|Source Ltd|Notes|Résultat|Gross profit"
)
NAMES = _choices(
    "Item|Name|Amount|Qty|Unit price|Montant|Date|Ville|Status|Ref|Cost (€)|Score|Libellé|Q1|Notes|Total|id|n"
)
TITLES = (
    "Sales report",
    "ACME LTD",
    "Budget 2025",
    "Relevé de compte",
    "(in thousands)",
    "Exported on 2025-03-01",
)
NOTES = (
    *(
        "Note:",
        "Source: the ledger",
        "* estimated",
        "Thank you for your business!",
        "(1) Hors taxes",
        "Page 1 of 1",
    ),
    *("Figures are provisional, and may change when the accounts are closed.", "Paiement à 30 jours.", "```"),
    *("12 rows selected.", "1 Excludes returns.", "Generated on 2025-03-01", "End of report"),
)
MISFITS = _choices("||||n/a|pending|-|about 9|ask us|Free|Offert|closed|TBC|Not set|see note|Included")
TOTALS = ("Total", "TOTAL", "Grand Total", "Total général", "Total:", "Sum", "Totals", "Total TTC")
OTHER_TOTALS = ("Net à payer", "Total expenses", "All regions", "Amount due", "Ensemble", "Company", "")


class Line(NamedTuple):
    role: str
    cells: Sequence[object] = ()
    indent: int = 0


EMPTY = Line("empty")


class Writer(Random):
    def sheet(self) -> tuple[Grid, list[str]]:
        """A grid, and the role of each of its rows."""
        tables = [
            self.plain,
            self.plain,
            self.plain,
            self.plain,
            self.grouped,
            self.grouped,
            self.invoice,
            self.statement,
        ]
        tables += [self.crossed, self.crossed, self.series, self.bank, self.categories, self.sections]
        self.size = self.choice((9, 60, 900, 9_000, 90_000, 90_000))
        self.step = self.choice((1, 1, 1, 0.01, 0.01, 10))
        lines = self.choice(tables)()
        if lines[0].role == "header":
            gap = self.some(0.1 * (lines[1].role != "header"), EMPTY)
            lines = [*self.preamble(), lines[0], *gap, *lines[1:]]
        while self.maybe(0.3) and (second := self.choice(tables)()):
            if second[0].role == "header" and any(isinstance(cell, int | float) for cell in second[-1].cells):
                lines += (
                    [EMPTY] * self.randint(len(second[0].cells) < 3, 2)
                    + self.some(0.4, Line("title", [self.choice(TITLES)]))
                    + second
                )
        if self.maybe(0.25):
            notes = [Line("note", [note]) for note in self.sample(NOTES, self.randint(1, 3))]
            pair = Line(
                "note",
                self.choice(
                    (
                        ["IBAN", "FR76 3000 6000"],
                        ["Code", "12-34-56"],
                        ["Prepared by:", "Ann Lee"],
                        ["1", "Excludes returned goods."],
                    )
                ),
            )
            lines += [EMPTY] * self.randrange(3) + notes + self.some(0.2, pair)
        return self.grid(lines), [line.role for line in lines]

    def grid(self, lines: Sequence[Line]) -> Grid:
        grid, margin = GridBuilder(), [""] * self.choice((0, 0, 0, 1))
        bold = (
            {role for role in ("title", "header", "group", "total") if self.maybe(0.8)}
            if self.maybe(0.4)
            else ()
        )
        marks, merges = self.maybe(0.15), self.maybe(0.15)
        for number, (role, cells, indent) in enumerate(lines, 1):
            texts = margin + [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
            is_bold = role in bold or (bool(bold) and self.maybe(0.02))
            style = Style(is_bold, indent, is_header=marks and role in ("header", "group"))
            is_merged = merges and role != "record" and len(cells) == 1
            spans = [Area(number, len(margin), number, len(margin) + 1)] * is_merged
            grid.put(number, number, texts, styles=(style,) * len(texts), spans=spans)
        top = next(number for number, line in enumerate(lines) if line.role in ("record", "total", "group"))
        return grid.build(Grid(frozen_rows=top if self.maybe(0.15) else 0))

    def maybe(self, chance: float) -> bool:
        return self.random() < chance

    def some(self, chance: float, *lines: Line) -> list[Line]:
        return list(lines) if self.maybe(chance) else []

    def amount(self) -> float:
        return self.randint(1, self.size) * self.step

    def day(self) -> str:
        return f"2025-{self.randint(1, 12):02}-{self.randint(1, 28):02}"

    def preamble(self) -> list[Line]:
        if self.maybe(0.6):
            return []
        margin = [""] * self.choice((0, 0, 0, 0, 2))
        lines = [Line("title", [*margin, title]) for title in self.sample(TITLES, self.randint(1, 2))]
        pairs = [["Account", 12345], ["Date:", self.day()], ["Solde", self.amount()], ["Client:", "Reed"]]
        pairs += [
            ["Invoice number", "INV-42"],
            ["Customer", "Reed Ltd"],
            ["Due", self.day()],
            ["Devise", "EUR"],
        ]
        pairs += [["12 Quay Street", "", "Invoice", "25-114"], ["Bill to: Reed", "", "Date", self.day()]]
        if self.maybe(0.35):
            lines = self.some(0.6, *lines) + [
                Line("title", pair) for pair in self.sample(pairs, self.randint(1, 4))
            ]
            return [*lines, EMPTY]
        return lines + self.some(0.6, EMPTY)

    def header(self, width: int) -> Line:
        return Line("header", self.sample(NAMES, width))

    def total(self, label: str, records: Sequence[Line], indent: int = 0) -> Line:
        columns = list(zip(*(line.cells for line in records if line.role == "record"), strict=False))[1:]
        sums = [[cell for cell in column if isinstance(cell, int | float)] for column in columns]
        return Line("total", [label, *(sum(column) if column else "" for column in sums)], indent)

    def average(self, label: str, lines: Sequence[Line]) -> Line:
        count, (_, *sums) = sum(line.role == "record" for line in lines), self.total(label, lines).cells
        return Line("total", [label, *(one and one / count for one in sums)])

    def records(self, columns: Sequence[Callable[[], object]], count: int, indent: int = 0) -> list[Line]:
        return [Line("record", [column() for column in columns], indent) for _ in range(count)]

    def word(self) -> str:
        return self.choice(WORDS)

    def plain(self) -> list[Line]:
        """Its labels may be any, and some of its cells missing or misfits."""

        def trap() -> str:
            return self.choice(TRAPS if self.maybe(0.2) else WORDS)

        keys = [
            self.day,
            self.word,
            trap,
            lambda: str(self.randint(1, 999)),
            lambda: f"A-{self.randint(1, 99)}",
        ]
        keys += [lambda: self.choice(("yes", "no")), lambda: str(self.randint(1990, 2025))]
        figures = [self.amount] * self.choice((0, 1, 1, 1, 2, 3))
        others = self.sample(keys, self.randint(0 if figures else 1, 3))
        columns = [self.choice((trap, trap, self.day)), *others, *figures, *[self.word] * self.maybe(0.2)]
        records = self.records(columns, self.choice((1, 2, 3, 4, 6, 9, 15, 40)))
        lines, faults = [self.header(len(columns))] if not figures or self.maybe(0.9) else [], self.maybe(0.4)
        for position, record in enumerate(records):
            cells = list(record.cells)
            if len(columns) == len(figures) + 1 and position in (0, len(records) - 1):
                cells[0] = self.word()  # Nobody could tell a first or last "Total" from a total.
            is_faulty = faults and (position or lines) and not set(cells) & set(TRAPS)
            if is_faulty and self.maybe(0.25):
                cells[self.randrange(len(cells))] = self.choice(MISFITS)
            elif is_faulty and self.maybe(0.15):
                filler = self.choice(
                    ("", "", "", "x", "..", "off", "ERR") if position else ("x", "(S)", "to come")
                )
                cells[1:] = [cell if filler and isinstance(cell, str) else filler for cell in cells[1:]]
            lines += [*self.some(0.05 * faults * bool(position), EMPTY), Line("record", cells)]
        if figures and len(records) > 1 and self.maybe(0.35):
            is_stale = self.maybe(0.25)
            label = self.choice(
                TOTALS if is_stale or self.maybe(0.6) else OTHER_TOTALS[: 7 if self.size > 99 else 2]
            )
            total = self.total(label, lines + self.records(columns, is_stale))
            if others and self.maybe(0.3):
                total = Line(
                    "total", ["", *total.cells[1 : len(others)], label, *total.cells[len(others) + 1 :]]
                )
            is_on_top = lines[0].role == "header" and not is_stale and label in TOTALS and self.maybe(0.2)
            lines = [lines[0], total, *lines[1:]] if is_on_top else [*lines, *self.some(0.2, EMPTY), total]
            lines += self.some(0.1, self.average("Average", lines))
        elif figures and len(records) > 2 and self.maybe(0.05):
            lines.append(self.average("Moyenne", lines))
        return lines

    def grouped(self) -> list[Line]:
        """Under labels, with subtotals above or below, as pivot tables and reports are."""
        columns = [self.word, *self.sample((self.word, self.day), self.choice((0, 0, 0, 1, 2)))]
        if self.maybe(0.2):
            columns.insert(0, self.day)
        columns += [self.amount] * self.choice((1, 1, 2, 4))
        indent, gap = self.randrange(2), self.some(0.3, EMPTY)
        is_above = self.maybe(0.4) and (indent or self.size > 99)
        named = self.choice(("Subtotal", "Total {}", "{} Total", "Sous-total {}", *[""] * (self.size > 99)))
        has_labels, has_subtotals = self.choice(((True, True), (True, True), (True, False), (False, True)))
        lines, has_codes = [self.header(len(columns))], len(columns) > 3 and self.maybe(0.15)
        for position, name in enumerate(self.sample(WORDS, self.randint(2, 5))):
            records = self.records(columns, self.randint(1 if position else 2, 5), indent)
            if not has_labels and not is_above and columns[1] == self.word:
                records = [Line("record", [name, *line.cells[1:]]) for line in records]
                label, _, *sums = self.total(named.format(name), records).cells
                lines += [*records, Line("total", [*([name, label] if indent else [label, ""]), *sums])]
            elif is_above:
                lines += [self.total(name, records), *records]
            else:
                lines += [Line("group", [f"{name}:", "AB"] if has_codes else [name])] * has_labels + records
                is_stale = bool(named) and has_labels and self.maybe(0.1)
                lines += [self.total(named.format(name), records + records[:is_stale])] * has_subtotals + gap
            lines += self.some(0.1 * (not is_above and position == 0), *self.some(0.5, EMPTY), lines[0])
        return lines + self.some(0.7, self.total(self.choice(TOTALS), lines))

    def invoice(self) -> list[Line]:
        items = self.records([self.word, lambda: self.randint(1, 9), self.amount], self.randint(1, 8))
        items = [Line("record", [*line.cells, line.cells[1] * line.cells[2]]) for line in items]
        net = sum(line.cells[3] for line in items)
        ends = [(self.choice(("Subtotal", "Total HT")), net), (self.choice(("TVA 20 %", "Tax")), net / 5)]
        ends += [("Shipping", 12)] * self.maybe(0.3)
        ends += [
            (self.choice(("Total", "Total TTC", "Net à payer", "Balance due")), sum(end[1] for end in ends))
        ]
        ends += [("Acompte", net / 2), ("Reste à payer", ends[-1][1] - net / 2)] * self.maybe(0.2)
        at = self.choice((0, 2, 2))
        totals = [Line("total", [*[""] * at, label, *[""] * (2 - at), amount]) for label, amount in ends]
        return [self.header(4), *items, *self.some(0.4, EMPTY), *totals]

    def statement(self) -> list[Line]:
        columns = [self.word, *[self.amount] * self.randint(1, 3)]
        lines = [Line("header", [self.choice(("", "Item")), *range(2025, 2026 - len(columns), -1)])]
        result, sign = [0.0] * (len(columns) - 1), self.choice((1, -1))
        names = ("Total revenue", "Gross profit", "Operating income", "Résultat courant", "Net income")
        for position, name in enumerate(names):
            records = self.records(columns, self.randint(1, 3))
            parts = self.total("Total expenses", records)
            result = [
                one + (-1 if position else 6) * two for one, two in zip(result, parts.cells[1:], strict=True)
            ]
            factor = sign if position else 6
            records = [
                Line("record", [one.cells[0], *(factor * two for two in one.cells[1:])]) for one in records
            ]
            lines += self.some(0.3 * (len(records) > 1), Line("group", [f"{self.word()}:"])) + records
            if len(records) > 1 and position and self.maybe(0.5):
                lines.append(self.total("Total expenses", records))
            if position or len(records) > 1:
                lines += [Line("total", [name, *result]), *self.some(0.2, EMPTY)]
        return lines

    def crossed(self) -> list[Line]:
        """Periods across, under a header of one row or several."""
        count, corner = self.choice((2, 4, 4, 6)), self.choice(("", "Shop"))
        years = [cell for year in range(count // 2) for cell in (2024 + year, "")]
        above = [cell for _ in range(count // 2) for cell in (self.word(), "")]
        header = self.choice(
            (
                [range(2020, 2020 + count)],
                [range(2020, 2020 + count)],
                [[f"2025-{month + 1:02}-01" for month in range(count)]],
                [[*range(2020, 2019 + count), "Change"]],
                [range(1, count + 3)],
                [[f"{15 * at}-{15 * at + 14}" for at in range(count)]],
                [[self.word()], ["Total", 500, *(f"{at}01-{at + 1}00" for at in range(5, 5 + count))]],
                [years, ["H1", "H2"] * (count // 2)],
                [[*years, 2030, ""], [11, 12, *range(1, count + 1)]],
                [above, [2024, 2025] * (count // 2)],
                [self.sample(NAMES, count), self.choices(("(mm)", "kg", "%", "k€"), k=count)],
            )
        )
        lines = [Line("header", [corner if at == 0 else "", *cells]) for at, cells in enumerate(header)]
        lines += self.records([self.word, *[self.amount] * len(header[-1])], self.randint(1, 8))
        if self.maybe(0.15):
            lines.insert(len(header) + 1, Line("total", ["dont export", *[1] * len(header[-1])]))
        return lines + self.some(0.3 * (len(lines) > 3), self.total(self.choice(TOTALS), lines))

    def series(self) -> list[Line]:
        """With rows that describe the columns."""
        count = self.randint(2, 4)
        about = [["Unit", *["$"] * count], ["Type", *["Trend"] * count], ["Month", *[2] * count]]
        about += [
            ["Start", *[self.day()] * count],
            ["Count", *[40] * count],
            ["Question", *self.sample(WORDS, count)],
        ]
        rows = [*self.sample(about, self.randint(0, 5)), ["Id", *(f"Q{at}X" for at in range(count))]]
        lines = [Line("header", [self.choice(("", "Date")), *self.sample(NAMES, count)])]
        return (
            lines
            + [Line("header", row) for row in rows]
            + self.records([self.day, *[self.amount] * count], 14)
        )

    def bank(self) -> list[Line]:
        """Some of its payments add up others, as a transfer of the week's takings does."""
        lines, balance, has_balance = [], 1000 + self.amount(), self.maybe(0.5)
        opening = Line("total", [self.choice(("", self.day())), "Ancien solde", balance])
        amounts: list[float] = []
        for _ in range(self.choice((4, 8, 30))):
            is_sum = len(amounts) > 2 and self.maybe(0.08)
            amounts.append(
                sum(amounts[-self.randint(2, 3) :]) if is_sum else self.amount() * self.choice((1, -1))
            )
            balance += amounts[-1]
            label = self.choice(TRAPS if self.maybe(0.1) else WORDS)
            lines.append(Line("record", [self.day(), label, amounts[-1], *[balance] * has_balance]))
        if self.maybe(0.3):
            lines = [opening, *lines, Line("total", [opening.cells[0], "Closing balance", balance])]
        return [self.header(3 + has_balance), *lines]

    def categories(self) -> list[Line]:
        """One category is the sum of the others."""
        whole, blocks = self.choice(("Total", "All", "Both sexes", "World", "T")), []
        for year in range(2020, 2020 + self.randint(2, 5)):
            parts = [Line("record", [name, str(year), 99 + self.amount()]) for name in "MF"]
            blocks.append([Line("total", [whole, str(year), parts[0].cells[2] + parts[1].cells[2]]), *parts])
        return [
            self.header(3),
            *(line for block in (blocks if self.maybe(0.5) else zip(*blocks, strict=True)) for line in block),
        ]

    def sections(self) -> list[Line]:
        """Each has its own header, and its name on every row, as in a broker's statement."""
        lines = []
        for position, name in enumerate(self.sample(WORDS, 3)):
            columns = [self.day, self.word, self.amount] if position else [self.word] * 2
            lines.append(Line("header", [name, "Header", *self.header(len(columns)).cells]))
            lines += [
                Line("record", [name, "Data", *one.cells])
                for one in self.records(columns, self.randint(1, 4))
            ]
        return lines
