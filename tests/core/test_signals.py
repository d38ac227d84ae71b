"""Each signal of the ranking decides between two lines, and the wrong one wins without it."""

import pytest

from file_search.search.rank import weights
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
    "is_row": ("heron", {"a.log": "bird,side\nheron,wrong\n", "b.csv": "bird,side\nheron,right\n"}),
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


SPREADING = {"SAME_SECTION", "SAME_FILE", "SAME_SENTENCE", "SAME_TEXT", "NEXT_LINE"}


def keep_only(name, monkeypatch):
    """Silence every other signal and rule, but for `in_passage`, from which the others may take."""
    for signals in (weights.TERM_SIGNALS, weights.QUERY_SIGNALS):
        for other in signals.keys() - {name}:
            monkeypatch.setitem(signals, other, float(other == "in_passage"))
    for other in SPREADING - {name}:
        monkeypatch.setattr(weights, other, 1.0)


def test_every_signal_has_a_case():
    assert {*weights.TERM_SIGNALS, *weights.QUERY_SIGNALS} == set(CASES)


@pytest.mark.parametrize("signal", CASES)
def test_a_signal_decides_its_case(signal, monkeypatch):
    query, files = CASES[signal]
    keep_only(signal, monkeypatch)
    assert first_of(files, query) == "right"
    signals = weights.TERM_SIGNALS if signal in weights.TERM_SIGNALS else weights.QUERY_SIGNALS
    monkeypatch.setitem(signals, signal, 0.0)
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
    keep_only(name, monkeypatch)
    assert first_of(files, "heron") == "right"
    monkeypatch.setattr(weights, name, 1.0)
    assert first_of(files, "heron") == "wrong"


def test_a_row_that_a_document_prints_again_gives_way_to_another():
    tables = (f"| bird | count |\n| - | - |\n| heron | {count} |" for count in (11, 11, 22))
    snippets = [match.snippet for match in search({"a.md": page(*tables)}, "heron").matches]
    assert snippets == ["| heron | 11 |", "| heron | 22 |", "| heron | 11 |"]


def test_a_paragraph_that_another_file_repeats_gives_way_to_another_answer():
    files = {f"{name}.txt": f"{SPOKEN}the heron is grey." for name in "abcdef"}
    files["g.txt"] = f"{SPOKEN}the heron is tall."
    assert [match.file for match in search(files, "heron").matches][:3] == ["a.txt", "g.txt", "b.txt"]


def test_a_sentence_that_suits_every_wording_does_not_push_out_the_row_that_the_query_names():
    prose = "Goodwill and intangible assets may be impaired."
    text = page(
        prose,
        "Acquired intangible assets.",
        "| Assets | 2030 | 2029 |\n| - | - | - |\n| Goodwill | 67 | 66 |",
    )
    best = search({"a.md": text}, "goodwill", alternatives=["acquired intangible assets"]).matches[0]
    assert best.snippet == "| Goodwill | 67 | 66 |"


def test_of_two_rows_with_one_label_the_fuller_comes_first():
    note = "| Bought | Amount |\n| - | - |\n| Goodwill | 5 |\n\nThis goodwill is new goodwill."
    sheet = "| Assets | 2030 | 2029 |\n| - | - | - |\n| Goodwill | 67 | 66 |"
    assert search({"a.md": page(note, FILL * 3, sheet)}, "goodwill").matches[0].snippet.endswith("66 |")


@pytest.mark.parametrize("alternatives", [None, ["income from operations", "total revenue"]])
def test_the_row_that_the_query_names_comes_first(alternatives):
    rows = ["Non-operating income", "Operating income margin", "Total revenue", "Operating income"]
    table = "| Item | 2030 |\n| - | - |\n" + "".join(
        f"| {row} | {at}00 |\n" for at, row in enumerate(rows, 1)
    )
    text = page(*["Income from operations and total revenue rose."] * 150, "Operating income rose.", table)
    best = search({"a.md": text}, "operating income", alternatives=alternatives).matches[0]
    assert best.snippet == "| Operating income | 400 |"
