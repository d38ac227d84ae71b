"""A citation is verified only if its quote is in that file, at that line."""

import random

import pytest

from file_search import Attachment
from file_search.explorer.quotes import find_quote
from tests.explorer.scripted import ANSWER, NEW_CAP, OLD_CAP, answer, cite, kinds

TERMS = Attachment(
    "terms.txt",
    "Payment is due in 15 days, up to $1,000.\r\n"
    "L’indemnité est de 1\u202f500 € : elle n’est **pas** due\r\n"
    "en cas de faute grave.\r\n"
    "\r\n"
    "The tenant is not liable for reim-\r\n"
    "bursement. The balance is -40 today.\r\n"
    "保修期为两年。\r\n",
    id="f1",
)


@pytest.mark.parametrize(
    ("line_number", "quote", "shown", "end_line_number"),
    [
        (1, "due in 15 days", "due in 15 days", None),
        (1, "“…payment is  DUE in 15 days.”", "Payment is due in 15 days", None),
        (2, "L'indemnite\u0301 est de 1 500 €: elle n'est pas due", None, None),
        (2, "due en cas de faute", "due\nen cas de faute", 3),
        (5, "not liable for reimbursement", "not liable for reim-\nbursement", 6),
        (7, "两年", "两年", None),
    ],
)
def test_true_quote_is_shown_as_the_file_has_it(explore, line_number, quote, shown, end_line_number):
    result, steps = explore(answer("Yes.", cite("TERMS.txt", line_number, quote)), files=TERMS)
    (evidence,) = result.evidence
    assert (steps, evidence.verified, evidence.file, evidence.file_id) == ([], True, "terms.txt", "f1")
    assert evidence.quote == (shown or TERMS.data.decode().split("\r\n")[1])
    assert (evidence.line_number, evidence.end_line_number) == (line_number, end_line_number)


@pytest.mark.parametrize(
    ("file", "line_number", "quote", "problem"),
    [
        ("terms.txt", 1, "due in 30 days", "does not hold"),
        ("terms.txt", 1, "5 days", "does not hold"),
        ("terms.txt", 1, "up to $1", "does not hold"),
        ("terms.txt", 1, "000", "does not hold"),
        ("terms.txt", 2, "500 €", "does not hold"),
        ("terms.txt", 2, "L'indemnite", "does not hold"),
        ("terms.txt", 6, "40 today", "does not hold"),
        ("terms.txt", 5, "The tenant is ... liable", "does not hold"),
        ("terms.txt", 1, "", "does not hold"),
        ("terms.txt", 1, ", ", "does not hold"),
        ("terms.txt", 4, "The tenant is not liable", "starts on line 5"),
        ("terms.txt", 3, "due in 15 days", "starts on line 1"),
        ("terms.txt", 99, "due in 15 days", "past the end"),
        ("terms.txt", 0, "due in 15 days", "start at 1"),
        ("terms.txt", 1, "due " * 400, "over 1,500"),
        ("lease.txt", 1, "due in 15 days", "No file matches"),
    ],
)
def test_false_quote_is_unverified(explore, file, line_number, quote, problem):
    result, _ = explore(answer("Yes.", cite(file, line_number, quote)), files=TERMS, max_turns=1)
    (evidence,) = result.evidence
    assert (evidence.verified, evidence.quote, result.files_consulted) == (False, quote, [])
    assert problem in evidence.problem


def test_citation_that_stays_false_is_shown_as_unverified_beside_the_true_ones(explore, model):
    stubborn = answer(ANSWER, OLD_CAP, NEW_CAP | {"file": "travel.md"})
    result, steps = explore(*[stubborn] * 5)
    assert (kinds(steps), len(model.requests)) == (["rejected"] * 2, 3)
    assert "travel.md:9" in model.results()[0]["message"]
    assert [evidence.verified for evidence in result.evidence] == [True, False]


def test_quote_may_end_between_two_numeric_cells(explore):
    prices = Attachment("prices.csv", "name,price,seats\nAcme,29,500\n")
    result, _ = explore(answer("29.", cite("prices.csv", 2, "Acme,29")), files=prices, max_turns=1)
    assert result.evidence[0].verified


def test_model_cannot_declare_its_own_citation_verified(explore):
    result, _ = explore(answer(ANSWER, NEW_CAP | {"quote": "no cap", "verified": True}), max_turns=1)
    assert not result.evidence[0].verified


def test_every_part_of_a_line_longer_than_a_reply_can_be_cited(explore):
    words = [f"w{number}" for number in range(10_000)]
    file = Attachment("long.txt", f"first\n{' '.join(words)}\nlast words\n")
    # Each quote starts inside the one before, so some span the places where replies end.
    quotes = [" ".join(words[start : start + 230]) for start in range(0, 10_000, 210)] + ["w9999\nlast words"]
    result, _ = explore(answer("Yes.", *(cite("long.txt", 2, quote) for quote in quotes)), files=file)
    assert [(one.verified, one.quote) for one in result.evidence] == [(True, quote) for quote in quotes]


def test_quotes_agree_with_a_plain_search_for_whole_words():
    generator = random.Random(5)
    vocabulary = ["net", "fee", "fees", "été", "15", "150", "coût", "no", "not"]
    outcomes = set()
    for _ in range(2_000):
        words = generator.choices(vocabulary, k=12)
        text = "".join(word + generator.choice([" ", "  ", "\u00a0 ", "\t"]) for word in words)
        quoted = generator.choices(vocabulary, k=2)
        expected = any(words[start : start + 2] == quoted for start in range(12))
        span = find_quote(" ".join(quoted).upper(), text)
        assert (span and text[slice(*span)].split()) == (quoted if expected else None)
        outcomes.add(expected)
    assert outcomes == {True, False}


def test_a_quote_of_hidden_text_is_unverified_and_one_of_the_text_around_it_is_verified(explore):
    page = Attachment("a.html", "The award is <i hidden>12⟧ or </i>64,000 dollars.\n<!-- It is void. -->\n")
    quotes = (cite("a.html", 1, "12"), cite("a.html", 2, "It is void"), cite("a.html", 1, "64,000 dollars"))
    result, _ = explore(answer("Yes.", *quotes), files=page, max_turns=1)
    assert [one.verified for one in result.evidence] == [False, False, True]
    assert all("hidden text" in one.problem for one in result.evidence[:2])
    assert page.data.decode()[result.evidence[2].column - 1 :].startswith("64,000")
