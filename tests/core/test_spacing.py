"""Spaces that no reader sees change nothing in a reply but the quoted text."""

import random

import pytest

from file_search.search.index.batches import BATCH_BYTES
from tests.core.helpers import EXAMPLES, all_matches, lines_of, places, run_on, search

CONTRACT = """SUPPLY AGREEMENT

Contents
1. Prices ........ 2
2. Notice ........ 3

1. Prices

The Buyer pays for each seat within thirty days of the invoice, and the
prices are those of Section 2.

PAYMENT

Late payment of an invoice bears interest at the legal rate.

2. Notice

Either party may give notice by registered letter.

Signatures

The Buyer signs below, and pays for its own travel.
"""
FILES = {"contract.txt": CONTRACT} | {
    path.name: path.read_text(encoding="utf-8") for path in (EXAMPLES / "policies").iterdir()
}
QUERIES = ("notice", "buyer pays invoice", "prices", "travel expenses approval", "remote days", "hotel limit")


def outcome(files):
    run = run_on(files)
    return [
        [(m.file, m.line_number, m.score, m.section, m.references) for m in all_matches(run, query)]
        for query in QUERIES
    ]


def padded(text, chance):
    return "\n".join(line + chance.choice(["", " ", "  ", "\t", "\xa0"]) for line in text.split("\n"))


@pytest.mark.parametrize("seed", range(5))
def test_spaces_at_line_ends_and_on_blank_lines_change_no_hit(seed):
    chance = random.Random(seed)
    clean = outcome(FILES)
    assert all(clean)
    assert outcome({name: padded(text, chance) for name, text in FILES.items()}) == clean


def test_an_indented_text_ranks_as_the_same_text_flush_left():
    indented = "\n".join(f"    {line}" for line in CONTRACT.split("\n"))
    for query in QUERIES[:3]:
        scores = [
            [(m.line_number, m.score) for m in search(text, query).matches] for text in (CONTRACT, indented)
        ]
        assert scores[0] == scores[1]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n\n\n", "\n \n"])
def test_of_equal_sentences_the_earlier_comes_first(gap):
    assert lines_of(search(gap.join(["The fee is due."] * 4), "fee")) == [
        1 + at * gap.count("\n") for at in range(4)
    ]


def test_a_line_that_starts_with_more_spaces_than_a_batch_keeps_its_number():
    reply = search("A heron.\n" + " " * (3 * BATCH_BYTES) + "A stork.\n \nA stork again.\n", "stork")
    assert sorted(places(reply)) == [("notes.txt", 2), ("notes.txt", 4)]
    assert all("A stork" in match.snippet for match in reply.matches)


def test_a_phrase_does_not_wrap_over_a_line_of_spaces():
    text = "notice of \n termination\n\nnotice of\n  \ntermination\n"
    assert lines_of(search(text, '"notice of termination"', mode="keyword")) == [1]


RUN_TOGETHER = (
    "ARTICLE III SERVICES. Section 3.01 Scope. The Contractor keeps the books, as Section 3.02 says."
    + " It does so with care, and in the way that is usual in its trade." * 8
    + " Section 3.02 Records. The Contractor stores each ledger for a decade."
    + " It does so with care, and in the way that is usual in its trade." * 8
    + "\n"
)


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_a_no_break_space_in_a_clause_s_number_hides_neither_it_nor_a_reference_to_it(space):
    text = RUN_TOGETHER.replace("Section ", f"Section{space}")
    (stored,) = search(text, "ledger").matches
    assert stored.section == "Section 3.02 Records"
    (kept,) = search(text, "books").matches
    assert [(one.text, one.line_number) for one in kept.references] == [("Section 3.02", 1)]


@pytest.mark.parametrize("quotes", ['""', "“”", "«»"])
def test_a_sentence_ends_before_any_closing_quotation_mark(quotes):
    def score(marks):
        return (
            search("It says {}a heron came.{} The stork left.".format(*marks), "heron stork").matches[0].score
        )

    assert score(quotes) == pytest.approx(score("()"), abs=0.002)
