"""Each signal of the ranking decides between two lines, and the wrong one wins without it."""

import pytest

from file_search.search.rank import weights
from file_search.search.rank.signals import QUERY_SIGNALS, TERM_SIGNALS
from tests.core.helpers import search

FILL = "Nothing of note is said in this sentence, which only keeps others apart.\n\n" * 6
SPOKEN = "It is said again and again, at some length and to no purpose at all, " * 5


def page(*parts):
    """Paragraphs too far apart to lend each other their words."""
    return FILL + "".join(f"{part}\n\n{FILL}" for part in parts)


def first_of(files, query):
    """Which comes first of the lines that say `wrong` and `right`. A tie goes to the earlier."""
    snippets = [match.snippet.lower() for match in search(files, query, mode="fuzzy", top_k=25).matches]
    return next(word for snippet in snippets for word in ("wrong", "right") if word in snippet)


def two(wrong, right, suffix="txt"):
    return {f"a.{suffix}": wrong, f"b.{suffix}": right}


CASES = {
    "in_passage": (
        "heron stork",
        page(
            "The wrong heron is a bird that likes to stand in ponds with\nthe stork and a coot.",
            "The right heron is a bird that likes to stand by a stork in\nthe ponds and a lake.",
        ),
    ),
    "in_sentence": (
        "heron stork",
        page(
            "The wrong heron is a bird that likes to stand in the ponds.\nThe stork does not.",
            "The right heron is a bird that likes to stand in ponds with\nthe stork and such.",
        ),
    ),
    "in_previous_sentence": (
        "heron stork",
        page("A stork came. It sat. The wrong heron left.", "It sat. A stork came. The right heron left."),
    ),
    "often_in_line": (
        "heron",
        page(
            "The wrong heron came. It sat.\nThe heron left.", "The right heron came. The heron left.\nIt sat."
        ),
    ),
    "often_in_paragraph": (
        "heron stork",
        page(
            f"The wrong heron came.\n{SPOKEN}.\n\nA stork left.",
            f"The right heron came.\n{SPOKEN}.\nA stork left.",
        ),
    ),
    "often_in_window": (
        "heron stork",
        page("The wrong heron came.", "The right heron came.\n\nA stork left."),
    ),
    "often_in_vicinity": (
        "heron stork",
        page("The wrong heron came.", FILL * 2, "The right heron came.", "A stork left."),
    ),
    "in_paragraph": (
        "heron stork",
        page("The wrong heron came.\n\nA stork left.", "The right heron came.\nA stork left."),
    ),
    "opens_sentence": ("heron", page("Then it saw the wrong heron.", "The heron was the right one.")),
    "names_row": ("total assets", {"a.csv": "item,side\nTotal tax assets,wrong\nTotal assets,right\n"}),
    "is_brief": ("heron", page(f"The wrong heron. {SPOKEN}.", "The right heron.")),
    "opens_section": ("heron", {"a.md": page("## One", "The wrong heron.", "## Two\n\nThe right heron.")}),
    "all_in_sentence": (
        "grey heron stands beside white stork",
        page(
            "The wrong grey heron stands beside it.",
            "The right grey heron stands beside, as it likes to do,\nthe white stork.",
        ).replace("beside it", "beside white. Stork"),
    ),
    "in_opening": (
        "heron stork",
        {"a.md": page("## One", "A stork.", "The wrong heron.", "## Two\n\nA stork.", "The right heron.")},
    ),
    "in_heading": (
        "heron stork",
        {
            "a.md": page(
                "## Coots\n\nA stork.", "The wrong heron.", "## Stork\n\nA coots.", "The right heron."
            )
        },
    ),
    "in_header": (
        "heron weight",
        two("bird,height\nheron,wrong\ncoot,weight\n", "bird,weight\nheron,right\ncoot,height\n", "csv"),
    ),
    "in_title": ("heron", {"coots.txt": "The wrong heron.", "heron.txt": "The right heron."}),
    "left_to_title": (
        "heron stork",
        {"coots.txt": "The wrong heron eats.", "stork.txt": "The right heron eats."},
    ),
    "often_in_file": (
        "heron",
        two(page("The wrong heron.", "A coots."), page("The right heron.", "A heron.")),
    ),
    "left_to_file": (
        "heron stork",
        two(page("The wrong heron."), page("The right heron.", *["A stork."] * 9)),
    ),
    "is_row": ("heron", {"a.log": "bird,side\nheron,wrong\n", "b.csv": "bird,side\nheron,right\n"}),
    "is_heading": ("heron", {"a.md": page("The wrong heron.", "## Right heron")}),
    "is_title": ("heron", {"a.md": f"# Wrong heron\n\n{FILL}## Right heron\n\n{FILL}"}),
    "all_in_line": (
        "heron stork",
        page("The wrong heron came.\nA stork left.", "The right heron came. A stork left."),
    ),
    "in_order": ("grey heron", page("The wrong heron grey.", "The right grey heron.")),
    "bound_in_order": ("greyHeron", page("The wrong heron grey.", "The right grey heron.")),
    "has_year": (
        "When did the heron come?",
        page("The wrong heron came late.", "The right heron came 1998."),
    ),
    "has_number": ("How many herons?", page("The wrong herons are so.", "The right herons are 40.")),
    "is_contents_entry": ("heron", page("4.1 Wrong heron | 45", "4.1 Right heron, a45")),
}


def test_every_signal_has_a_weight_and_a_case():
    assert (
        {signal.__name__ for signal in (*TERM_SIGNALS, *QUERY_SIGNALS)} == set(weights.SIGNALS) == set(CASES)
    )


@pytest.mark.parametrize("signal", CASES)
def test_a_signal_decides_its_case(signal, monkeypatch):
    query, files = CASES[signal]
    for other in weights.SIGNALS.keys() - {signal}:
        monkeypatch.setitem(weights.SIGNALS, other, 0.0)
    if signal != "in_passage":  # Something for a signal that counts against a line to take from.
        monkeypatch.setitem(weights.SIGNALS, "in_passage", 1.0)
    for name in ("SAME_SECTION", "SAME_SHORT_FILE", "SAME_FILE", "SAME_SENTENCE", "SAME_ROW", "NEXT_LINE"):
        monkeypatch.setattr(weights, name, 1.0)
    assert first_of(files, query) == "right"
    monkeypatch.setitem(weights.SIGNALS, signal, 0.0)
    assert first_of(files, query) == "wrong"


def test_a_rare_word_counts_for_more_than_a_common_one():
    assert (
        first_of({"a.log": page("The wrong heron.", "The right stork.", *["A heron."] * 5)}, "heron stork")
        == "right"
    )


@pytest.mark.parametrize(
    ("name", "files"),
    [
        (
            "SAME_SECTION",
            {"a.md": page("## One", "A heron.", "The wrong heron.", "## Two", "The right heron.")},
        ),
        ("SAME_SHORT_FILE", two(page("A heron.", "The wrong heron."), page("The right heron.", "A heron."))),
        ("SAME_FILE", two(page("A heron.", "The wrong heron."), page("The right heron.", "A heron."))),
        (
            "SAME_SENTENCE",
            page(
                "A heron is a bird that likes to stand in ponds for long\nwith the wrong heron.",
                "The right heron.",
            ),
        ),
        ("NEXT_LINE", page("A heron.\nThe wrong heron.", "The right heron.")),
    ],
)
def test_a_line_gives_way_after_a_better_one_from_the_same_place(name, files, monkeypatch):
    for signal in weights.SIGNALS.keys() - {"in_passage"}:
        monkeypatch.setitem(weights.SIGNALS, signal, 0.0)
    for other in {
        "SAME_SECTION",
        "SAME_SHORT_FILE",
        "SAME_FILE",
        "SAME_SENTENCE",
        "SAME_ROW",
        "NEXT_LINE",
    } - {name}:
        monkeypatch.setattr(weights, other, 1.0)
    assert first_of(files, "heron") == "right"
    monkeypatch.setattr(weights, name, 1.0)
    assert first_of(files, "heron") == "wrong"


def test_a_row_that_a_document_prints_again_gives_way_to_another():
    tables = (f"| bird | count |\n| - | - |\n| heron | {count} |" for count in (11, 11, 22))
    snippets = [match.snippet for match in search({"a.md": page(*tables)}, "heron").matches]
    assert snippets == ["| heron | 11 |", "| heron | 22 |", "| heron | 11 |"]


@pytest.mark.parametrize("alternatives", [None, ["income from operations", "total revenue"]])
def test_the_row_that_the_query_names_comes_first(alternatives):
    rows = ["Non-operating income", "Operating income margin", "Total revenue", "Operating income"]
    table = "| Item | 2030 |\n| - | - |\n" + "".join(
        f"| {row} | {at}00 |\n" for at, row in enumerate(rows, 1)
    )
    text = page(*["Income from operations and total revenue rose."] * 150, "Operating income rose.", table)
    best = search({"a.md": text}, "operating income", alternatives=alternatives).matches[0]
    assert best.snippet == "| Operating income | 400 |"
