"""Highlighting, further hits, and the file opened at a hit."""

import pytest

from tests.web.driver import expect

pytestmark = pytest.mark.browser

# The query, the mode, the reply's corrections, and a line with the expected marks in [brackets].
MARKS = [
    ("acme pricing", "both", {}, "[ACME] has new [prices], and is [priced] per seat."),
    ("resiliation delai", "both", {}, "Le [délai] de [résiliation] ; les [délais]."),
    ("résilier le contrat", "fuzzy", {}, "Le [contrat] est [résilié], au contraire."),
    ("pricng", "both", {"pricng": "pricing"}, "Per-seat [pricing]."),
    ("What is the notice period?", "both", {}, "The [notice period] is in the contract."),
    ("annuel", "both", {}, "The [annual] tunnel."),
    ("price", "both", {}, "The [price] of pride."),
    ("the", "both", {}, "[The] other one."),
    ("C++ $29/seat", "keyword", {}, "Not C, but [C++] at [$29/seat]."),
    ("ice", "keyword", {}, "The pr[ice] of [Ice]."),
    ('"terms of use"', "both", {}, "Of our [Terms of\n  Use]."),
    ("(a+)+$ .*", "keyword", {}, "aaa [(a+)+$] b"),
    ("café", "both", {}, "😀 ﬁn du [cafe\u0301] !"),
    ("l'œuvre", "both", {}, "De [l’oeuvre]."),
    ("東京都", "both", {}, "私は[東京都]に住む"),
    ("constructor", "both", {}, "A [constructor] and toString."),
]


def test_marks_follow_case_accents_word_forms_and_corrections(modal):
    for query, mode, corrections, expected in MARKS:
        marked = modal.page.evaluate(
            """async ([reply, text]) => {
                const { finder } = await import("./static/text/highlight.js");
                return finder(reply)(text).reduceRight((done, [start, end]) =>
                    `${done.slice(0, start)}[${done.slice(start, end)}]${done.slice(end)}`, text);
            }""",
            [
                {"query": query, "mode": mode, "corrections": corrections},
                expected.replace("[", "").replace("]", ""),
            ],
        )
        assert marked == expected


def test_typo_is_marked_and_explained(modal):
    modal.add({"a.txt": "The walrus eats shellfish.\n"})
    modal.search("shelfish xylophone")
    expect(modal.hits.locator("mark")).to_have_text("shellfish")
    expect(modal.panel).to_contain_text("“shellfish” instead of “shelfish”. Found nowhere: “xylophone”.")


def test_more_hits_follow_the_first_five(modal):
    modal.add({"a.txt": "".join(f"Walrus number {number}.\n\n" for number in range(7))})
    modal.search("walrus")
    expect(modal.panel).to_contain_text("5 hits · 7 lines with every word")
    modal.button("More hits").click()
    expect(modal.hits).to_have_count(7)
    expect(modal.hits.nth(5).get_by_role("button")).to_be_focused()
    assert len(set(modal.hits.locator("blockquote").all_text_contents())) == 7
    expect(modal.button("More hits")).to_have_count(0)


def test_query_over_the_limit_gets_the_servers_reason(modal):
    modal.search("walrus " * 400)
    expect(modal.panel.get_by_role("alert")).to_contain_text("max_query_characters")


def test_expired_test_run_is_replaced_unseen(modal, server):
    modal.add({"a.txt": "A walrus.\nA narwhal.\n"})
    run_id = modal.search("walrus").url.split("/")[-3]
    server.delete(f"/runs/{run_id}")
    modal.search("narwhal")
    expect(modal.hits.locator("blockquote")).to_have_text("A narwhal.")


def test_reference_opens_its_target(modal):
    modal.add({"deal.md": "# Deal\n\nThe walrus is paid as Exhibit B says.\n\n## Exhibit B\n\nIn fish.\n"})
    modal.search("walrus")
    modal.button("Exhibit B · line 5").click()
    expect(modal.dialog.locator("[aria-current]")).to_have_text("5## Exhibit B")


@pytest.mark.parametrize(
    "lines",
    [
        [f"Line {number}" if number != 300 else "The\twalrus" for number in range(1, 701)],
        ["first", "é😀 " * 12_000 + "walrus " + "word " * 9_000, "", "last"],
    ],
    ids=["many lines", "one long line"],
)
def test_file_opens_at_the_hit_and_unfolds_to_its_exact_text(modal, lines):
    modal.add({"a.txt": "\n".join(lines)})
    modal.search("walrus")
    modal.hits.get_by_role("button").click()
    expect(modal.dialog.locator("mark")).to_be_in_viewport()
    gaps = modal.dialog.locator(".gap")
    assert gaps.count() == 2
    while gaps.count():
        gaps.first.get_by_role("button").click()
        expect(modal.dialog.locator(".waiting")).to_have_count(0)
    shown = {}
    for number, text in modal.dialog.locator(".line").evaluate_all(
        "rows => rows.map(row => [parseInt(row.firstChild.textContent), row.lastChild.textContent])"
    ):
        shown[number] = shown.get(number, "") + text
    assert list(shown.items()) == list(enumerate(lines, 1))
