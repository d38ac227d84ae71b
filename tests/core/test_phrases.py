"""A quoted phrase, in files as people write them: it is found, or the reply says where it nearly is."""

import pytest

from file_search import Attachment, FileSearch
from tests.core.helpers import places, run_on, search

OPENING = "Notes\n\nNothing here matters.\n\n"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mise en œuvre", "mise en oeuvre"),
        ("ŒUVRE", "oeuvre"),
        ("pages 10–20", "pages 10-20"),
        ("−300", "-300"),
    ],
)
def test_what_a_word_processor_puts_for_typed_characters_matches_them(one, other):
    for written, typed in ((one, other), (other, one)):
        (match,) = run_on(f"Voir {written} ici.").file_search(f'"{typed}"', highlights=True).matches
        ((start, end),) = match.highlights
        assert (match.keyword_hits, match.snippet[start:end]) == (1, written)


@pytest.mark.parametrize("mark", ["> ", ">> ", "> > "])
@pytest.mark.parametrize("name", ["reply.eml", "reply.txt"])
def test_a_phrase_wraps_in_a_quoted_mail(name, mark):
    text = "From: a@example.com\nSubject: Re: lease\n\nYou wrote:\n"
    text += (
        f"{mark}We agreed on the notice\n{mark}period, and on no notice\n{mark.strip()}\n{mark}period else.\n"
    )
    (match,) = search({name: text}, '"notice period"', mode="keyword").matches
    assert match.snippet == f"{mark}We agreed on the notice\n{mark}period, and on no notice"


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("ETAT DES LIEUX", "état des lieux"),
        ("Un état des lieux.", "etat des lieux"),
        ("The flat fee is due.", "flat fee,"),
        ("Une hausse de 5\xa0%.", "hausse de 5%"),
        ("Objet\xa0: loyer", "Objet: loyer"),
        ("“Effective Date” means today.", "Effective Date means"),
        ("A non-exclusive licence.", "non exclusive"),
        ("See the [notice period](https://example.com/a_b) in full.", "the notice period in"),
        ("See the <b>notice</b> period.", "the notice period"),
        (
            "It is agreed, for as long as this lease goes on, that the rent,\ntaxes included, is due.",
            "rent taxes",
        ),
    ],
)
def test_a_phrase_with_other_accents_or_punctuation_is_named_and_its_file_has_a_hit(written, typed):
    run = run_on({"a.md": OPENING + written, "b.md": OPENING + "Else."})
    exact = run.file_search(f'"{typed}"', mode="keyword")
    assert (exact.total_keyword_matches, exact.message.endswith(" there: a.md:5.")) == (0, True)
    by_file = run.file_search(f'"{typed}"', per_file=1)
    assert (places(by_file), by_file.files_without_match) == ([("a.md", 5)], ["b.md"])


@pytest.mark.parametrize(
    "written",
    [
        "A flat annual fee.",
        "It is flat. Fee due.",
        "flat\n\nfee",
        "flat | fee",
        "flat-fees",
        "inflat, fee",
        "fee, flat",
    ],
)
def test_other_words_or_a_sentence_s_end_make_no_near_miss(written):
    reply = search(OPENING + written, '"flat fee"', per_file=1)
    assert (reply.matches, "Not counted" in reply.message) == ([], False)


def test_near_misses_have_their_own_line_numbers_and_only_the_searched_files():
    wrapped = "This sentence is long enough to be taken for one that is wrapped on\n"
    text = (
        f"A flat fee.\n\n{wrapped}the next lines, where it speaks of a flat-fee, and then\nof a flat, fee.\n"
    )
    node = FileSearch([Attachment("a.txt", text), Attachment("b.txt", "A flat-fee again.")])
    run = node.run(files=[Attachment("c.txt", "\nA FLÂT FEE.")])
    reply = run.file_search('"flat fee"', mode="keyword")
    assert places(reply) == [("a.txt", 1)]
    assert reply.message.endswith(": a.txt:4, a.txt:5, b.txt:1, c.txt:2.")
    assert run.file_search('"flat fee"', file="b.txt").message.endswith(" there: b.txt:1.")
    assert run.file_search('"flat fee" again', mode="keyword").message.endswith(" there: b.txt:1.")


def test_near_misses_are_counted_over_many_stretches_of_text():
    reply = search("Each tenant pays a flat-fee for water.\n\n" * 20_000, '"flat fee"', mode="keyword")
    assert reply.message.endswith("notes.txt:15, 19,992 places not named.")
