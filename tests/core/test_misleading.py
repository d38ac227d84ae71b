"""What looks like a match and is none, and the reverse."""

import pytest

from tests.core.helpers import lines_of, search


@pytest.mark.parametrize(
    ("printed", "query"),
    [
        ("01 99 00 45 67", "0199004567"),
        ("555.010.4567", "5550104567"),
        ("FR76 3000 6000 0112", "FR76300060000112"),
    ],
)
def test_a_long_number_is_a_keyword_match_of_its_groups(printed, query):
    reply = search(f"Not 9{printed}.\n\nCall {printed} today.\n\nOr {query}.", query, mode="keyword")
    assert sorted(lines_of(reply)) == [3, 5]
    assert [match.keyword_hits for match in reply.matches] == [1, 1]


def test_a_short_number_is_not_sought_in_groups():
    assert not search("Scores: 12 34", "1234", mode="keyword").matches


def test_a_power_is_not_the_number_that_its_digits_spell():
    assert [search("About 10⁶ cells.", query).total_keyword_matches for query in ("10^6", "10⁶", "106")] == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "query"), [("\u2ed1期の計画", "長期"), ("本合同的付款期\n限为三十天。", "付款期限")]
)
def test_chinese_characters_are_found_as_they_are_printed(text, query):
    assert search(text, query).total_keyword_matches == 1


@pytest.mark.parametrize(
    "entry", ["13.5 Governing Law. | 45", "24. | GOVERNING LAW | 36", "Article 9 - Governing Law ....... 17"]
)
def test_a_clause_comes_before_its_entry_in_the_contents(entry):
    text = f"Read this.\n\n{entry}\n\nThe parties agree.\n\nThe governing law is that of Ohio, as they wish."
    assert lines_of(search(text, "governing law")) == [7, 3]


def test_a_usual_word_is_no_misspelling_of_another():
    assert sorted(
        lines_of(search("They compete.\n" * 3 + "It is complete.\n" * 3 + "We cmpete.", "compete"))
    ) == [1, 2, 3, 7]


def test_a_score_owes_nothing_to_the_blank_lines_of_the_next_file():
    assert (
        len({match.score for match in search({"0.txt": "\n\nAcme\n", "1.txt": "\n\nAcme\n"}, "Acme").matches})
        == 1
    )


CONTRACTS = {
    "a.txt": "Neither is liable in case of force\nmajeure, if it gives notice.",
    "b.txt": "It remains in full force and effect until notice.",
    "c.txt": "An act of God excuses delay.",
}


@pytest.mark.parametrize(
    ("query", "alternatives", "without"),
    [
        ('"force majeure"', None, ["b.txt", "c.txt"]),
        ('"force majeure" notices', None, ["b.txt", "c.txt"]),
        ('"force majeure"', ['"act of God"'], ["b.txt"]),
        ('"full majeure"', None, ["a.txt", "b.txt", "c.txt"]),
    ],
)
def test_per_file_requires_a_quoted_phrase(query, alternatives, without):
    assert search(CONTRACTS, query, alternatives=alternatives, per_file=1).files_without_match == without


def test_per_file_warns_of_files_that_match_only_approximately():
    assert "approximate" in search(CONTRACTS, "force majeure", per_file=1).message
    assert search(CONTRACTS, "notice", per_file=1).message is None


def test_matches_that_are_all_inside_longer_words_are_said_to_be():
    assert "inside a longer word" in search("See the page.", "age").message
    assert search("See the page.\nAge: 16", "age").message is None


def test_a_rare_word_with_other_forms_is_no_misspelling_of_a_usual_one():
    text = "They compete.\nWe are competing.\n" + "It is complete.\n" * 3
    assert sorted(lines_of(search(text, "compete"))) == [1, 2]
