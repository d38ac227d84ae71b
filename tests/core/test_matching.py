"""What matches, and what comes first."""

import json

import pytest

from file_search import FileSearch
from tests.core.helpers import EXAMPLES, lines_of, places, run_on, search


@pytest.mark.parametrize("query", ["Acme pricing", "Acme pricng", "acme PRICES", "What is Acme's pricing?"])
def test_the_pricing_line_comes_first_in_the_examples(query):
    best = FileSearch(EXAMPLES).run().file_search(query).matches[0]
    assert best.snippet.startswith("Acme now has per-seat pricing")


def test_nonsense_finds_nothing_and_names_its_words():
    reply = FileSearch(EXAMPLES).run().file_search("the zxqvw of blorptang")
    assert reply.matches == []
    assert reply.unmatched_words == ["zxqvw", "blorptang"]
    assert reply.message.startswith("No line matches")


def test_a_correction_is_reported():
    reply = search("Acme now has per-seat pricing.", "Acme pricng")
    assert reply.corrections == {"pricng": "pricing"}
    assert reply.total_keyword_matches == 0
    assert reply.matches[0].fuzzy_ratio == round((1 + 6 / 7) / 2, 2)


def test_a_missing_word_lowers_the_rank_and_keeps_the_hit():
    reply = search("Acme is large.\n\nAcme raised its prices.", "acme prices zeppelin", mode="fuzzy")
    assert lines_of(reply) == [3, 1]
    assert [match.fuzzy_ratio for match in reply.matches] == [0.67, 0.33]
    assert reply.unmatched_words == ["zeppelin"]


def test_scores_by_mode():
    text = "acme pricing, acme pricing, acme\n\nacme prices"
    both = search(text, "acme pricing").matches
    assert [(m.score >= 2, m.keyword_hits) for m in both] == [(True, 2), (False, 0)]
    (keyword,) = search(text, "acme pricing", mode="keyword").matches
    assert (keyword.keyword_hits, keyword.fuzzy_ratio) == (2, 0)
    assert [(m.score <= 1, m.keyword_hits) for m in search(text, "acme pricing", mode="fuzzy").matches] == [
        (True, 0)
    ] * 2


def test_keyword_mode_names_the_piece_that_is_nowhere():
    reply = search("Acme sells C.\nPricing is low.", "acme C++ pricing", mode="keyword")
    assert (reply.matches, reply.unmatched_words) == ([], ["c++"])


@pytest.mark.parametrize("literal", ["C++", "$29/seat", "v2.4.1", '5"', "a.*b", "--"])
def test_symbols_are_literal(literal):
    text = f"C is 29 a seat in v2 4 1, 5 axb -\nhere {literal} there"
    assert lines_of(search(text, literal, mode="keyword")) == [2]


def test_function_words_alone_make_no_hit_unless_they_are_all():
    text = "The cat is on the mat.\n\nAcme grows."
    assert lines_of(search(text, "what is the acme", mode="fuzzy")) == [3]
    assert lines_of(search(text, "is the", mode="fuzzy")) == [1]


def test_capitals_make_a_function_word_count():
    assert lines_of(search("The sales budget.\n\nThe IT budget is low.", "IT budget", mode="fuzzy")) == [3, 1]


@pytest.mark.parametrize(
    ("line", "query"),
    [
        ("Le préavis est de deux mois.", "preavis"),
        ("Le preavis est de deux mois.", "préavis"),
        ("Les salariés licenciés reçoivent une indemnité.", "licenciement"),
        ("Des travaux sont prévus dans les locaux.", "local"),
        ("La main-d’œuvre manque.", "oeuvre"),
        ("The company terminated it.", "termination"),
        ("The invoice was paid.", "pay"),
        ("Within 30 days.", "thirty"),
        ("Elle a reçu les lettres.", "recevoir"),
        ("The sum is large in total.", "totle"),
        ("Alice knows C++.", "C++ developer"),
        ("Take vitamin D daily.", "d visa"),
        ("It costs $1,500.00 a year.", "1500"),
        ("Il coûte 1\u202f200 € par an.", "1200"),
        ("plan,1200,300", "1,200"),
        ("Some 20,000 staff.", "20 000"),
        ("Le taux est de 14,2.", "14.2"),
        ("Signé le 15/03/2026.", "2026-03-15"),
        ("Upgrade to v2.4.1 now.", "2.4.1"),
        ("Upgrade to 2.4.1 now.", "v2.4.1"),
        ("It is 29 dollars.", "$29"),
        ("Use Wi-Fi.", "wifi"),
        ("An x-ray.", "xray"),
        ("call get_user_by_id()", "getuserbyid"),
        ("Une S.A.R.L. suffit.", "SARL"),
        ("Acme pricing", "pric*"),
        ("Both companies agreed.", "company"),
        ("The agreemnet is void.", "agreement"),
        ("set max_retry_count to 3", "maxRetryCount"),
        ("set maxRetryCount to 3", "max_retry_count"),
        ("set maxRetryCount to 3", "retry"),
        ("set max_retry_count to 3", "maxretrycount"),
        ("class HTTPServer:", "server"),
        ("It works in realtime.", "real-time"),
        ("It works in real time.", "realtime"),
        ("Die Krankenversicherung ist nicht mit der Rente verbunden, und das ist gut.", "Versicherungen"),
        ("Los trabajadores del turno y las horas.", "trabajador"),
        ("Работники получают отпуска.", "отпуск работника"),
        ("يحصل الموظفون على الإجازة", "اجازة"),
        ("員工每年享有十五天帶薪年假。", "年假多少天"),
        ("東京都の人口は多い。", "人口"),
        ("พนักงานได้รับวันหยุดสิบวัน", "วันหยุด"),
        ("직원은 휴가를 받습니다", "휴가는"),
        ("The ﬁnal of\u00adfice", "final office"),
    ],
)
def test_fuzzy_finds_other_forms(line, query):
    reply = search(f"Nothing here.\n\n{line}\n", query, mode="fuzzy")
    assert [match.snippet for match in reply.matches] == [line]


@pytest.mark.parametrize(
    ("wrong", "right", "query"),
    [
        ("We use C# for tools.", "We use C++ for games.", "what is C++ used for?"),
        ("Corvid charges €29.", "Acme charges $29.", "who charges $29?"),
        ("It needs version 1.4.2.", "It needs version 4.2.1.", "which version 4.2.1"),
        ("2026-03-18T15:03:00Z ERROR", "2026-03-15T09:07:00Z ERROR", "errors on 2026-03-15"),
        ("The pricking ended.", "The prices ended.", "pricing"),
        ("The founder stayed.", "The co-founder left.", "cofounder"),
        ("Les congés d'hiver durent peu.", "Les congés d'été durent peu.", "Quand sont les congés d'été ?"),
        ("The deed was signed.", "The will was signed.", "was the will signed?"),
    ],
)
def test_what_tells_two_lines_apart_is_not_lost(wrong, right, query):
    best, *others = search(f"{wrong}\n\n{right}\n", query, mode="fuzzy").matches
    assert (best.snippet, best.fuzzy_ratio >= 0.9) == (right, True)
    assert all(other.fuzzy_ratio < best.fuzzy_ratio for other in others)


@pytest.mark.parametrize("amount", ["$45,000,000", "45000000", "4,500"])
def test_another_amount_is_no_match(amount):
    reply = search("A fee of $45,000.\n45 people, 1,045,000,000 grains and $4,500,000.", amount, mode="fuzzy")
    assert (reply.matches, len(reply.unmatched_words)) == ([], 1)


def test_two_numbers_in_a_row_are_still_two():
    assert sorted(lines_of(search("status 500\n\nstatus 404", "404 500"))) == [1, 3]


@pytest.mark.parametrize(
    ("name", "text", "query"),
    [
        ("a.md", "The fee is **not** refundable.", '"is not refundable"'),
        ("a.md", "The fee is **not** refundable.", "**not**"),
        ("a.md", "> The early exit\n> fee applies.", '"exit fee"'),
        ("a.md", "Le caf&eacute; ouvre.", "café"),
        ("a.md", "Set max\\_retry\\_count.", "max_retry_count"),
        ("a.md", "Set max\\_retry\\_count.", "max\\_retry"),
        ("a.md", "Write `&eacute;` there.", "&eacute;"),
        ("a.json", '{"p": "C:\\\\temp"}', "C:\\\\temp"),
        ("a.json", '{"p": "C:\\\\temp"}', "C:\\temp"),
        ("a.json", '{"p": "caf\\u00e9"}', "caf\\u00e9"),
        ("a.html", "<p>caf&eacute;</p>", "caf&eacute;"),
    ],
)
def test_keyword_finds_a_line_as_it_reads_and_as_it_is_written(name, text, query):
    reply = search({name: text}, query, mode="keyword")
    assert [(match.snippet, match.keyword_hits) for match in reply.matches] == [(text, 1)]


def test_plain_text_has_no_markup_or_escapes():
    files = {"a.txt": "is **not** due, café", "b.md": "\\_ *"}
    assert not search(files, '"is not due"', mode="keyword").matches
    assert not search(files, "caf&eacute;", mode="keyword").matches


def test_a_date_that_is_nowhere_is_named_and_its_parts_still_lead():
    reply = search("Signed on 15 March 2026.", "2026-03-15")
    assert (lines_of(reply), reply.unmatched_words) == ([1], ["2026-03-15"])
    assert reply.matches[0].fuzzy_ratio < 0.6


def test_a_row_comes_before_its_header():
    files = {"a.csv": "name,city,price\nAcme,Paris,29\nGlobex,Lyon,12\nHooli,Nice,4"}
    assert lines_of(search(files, "Globex price")) == [3, 1]


def test_numbers_are_not_misspellings():
    reply = search("Invoice 20250 is paid.", "20251", mode="fuzzy")
    assert (reply.matches, reply.unmatched_words) == ([], ["20251"])


def test_a_word_is_not_taken_for_one_that_sounds_different():
    assert search("The law of Wales.", "walrus").unmatched_words == ["walrus"]


def test_an_identifier_s_parts_rank_best_together():
    text = "token checked, not expired\n" * 60 + "request 12 was rejected at the gate: TOKEN_EXPIRED"
    assert search({"a.log": text}, "tokenExpired").matches[0].line_number == 61


def test_a_question_about_a_date_prefers_a_line_with_one():
    text = "The plant opened in spring.\n\nThe plant opened in 1998."
    assert lines_of(search(text, "When did the plant open?")) == [3, 1]


def test_the_threshold_bounds_similarity():
    text = "per-seat pricing"
    assert run_on(text, fuzzy_threshold=0.85).file_search("pricng").matches
    strict = run_on(text, fuzzy_threshold=0.9).file_search("pricng")
    assert (strict.matches, strict.corrections) == ([], {})
    assert not run_on(text, fuzzy_threshold=1).file_search("prices").matches


def test_words_in_the_query_s_order_rank_higher():
    text = (
        "Convenience is no ground here for termination.\n\nEither has a right of termination for convenience."
    )
    assert lines_of(search(text, "terminaton for convenience")) == [3, 1]


def test_the_lines_around_decide_between_equals():
    text = "Corvid is small.\nIt costs $15 a seat.\n\nAcme is large.\nIt costs $29 a seat.\n"
    assert [line for line in lines_of(search(text, "acme seat cost")) if line != 4] == [5, 2]


def test_a_heading_decides_between_equals():
    filler = "Nothing to note.\n\n" * 6
    text = f"Notes.\n\n## Corvid\n\n{filler}Seats cost $15.\n\n{filler}## Acme\n\n{filler}Seats cost $29."
    prices = [match.snippet for match in search(text, "acme seat cost").matches if "$" in match.snippet]
    assert prices == ["Seats cost $29.", "Seats cost $15."]


def test_a_row_is_read_with_its_header_and_without_its_neighbours():
    files = {
        "a.csv": "customer,reason\nFernhill,speed\nOakmere,school discount\nQuillon,support\n",
        "b.csv": "company,discount\nFernhill,15%\nOakmere,10%\n",
    }
    assert search(files, "Fernhill discount").matches[0].snippet == "Fernhill,15%"


def test_a_file_s_name_decides_between_equals():
    files = {"corvid.txt": "It costs $15 a seat.", "acme.txt": "It costs $29 a seat."}
    reply = search(files, "acme seat cost")
    assert places(reply) == [("acme.txt", 1), ("corvid.txt", 1)]


def test_ties_break_by_file_then_line():
    text = "same line.\n\nsame line.\n"
    reply = search({"a.py": text, "b.py": text}, "same")
    assert places(reply) == [("a.py", 1), ("a.py", 3), ("b.py", 1), ("b.py", 3)]


def test_a_phrase_may_wrap_in_prose_but_not_over_a_blank_line_or_a_file():
    files = {
        "a.txt": "notice of\n  termination\n\nnotice of\n\ntermination notice of",
        "b.txt": "termination",
    }
    reply = search(files, '"notice of termination"', mode="keyword")
    (match,) = reply.matches
    assert (match.line_number, match.end_line_number, match.snippet) == (1, 2, "notice of\n  termination")


@pytest.mark.parametrize("filler", ["padding ", "é…ﬁ\u00ad ", "東京", "x"])
@pytest.mark.parametrize("query", ["needle haystack", "needel haystack", '"needle in"', "eedl"])
def test_a_long_line_gives_a_window_that_holds_the_match(filler, query):
    line = filler * (40_000 // len(filler)) + " a Needle in the haystack " + filler * 900
    (match,) = search(line, query).matches
    assert "Needle in the haystack" in match.snippet
    assert line[match.column - 1 :].startswith(match.snippet)
    assert 380 <= len(match.snippet) <= 420


@pytest.mark.parametrize(
    "filler", ["東京", "ﷺ", "e" + "\u0301\u0323" * 50_000], ids=["cjk", "ligature", "marks"]
)
def test_a_window_reaches_the_very_end_of_a_line(filler):
    (match,) = search(filler * (150_000 // len(filler)) + " needle here", "needel here").matches
    assert match.snippet.endswith(" needle here")


def test_a_window_maps_back_through_escapes():
    line = json.dumps({"a": ["été " * 5] * 900, "b": "café crème", "c": ["été " * 5] * 90})
    (match,) = search({"one.json": line}, "café").matches
    assert "caf\\u00e9 cr\\u00e8me" in match.snippet


def test_the_window_is_where_the_words_meet():
    line = "Acme is old. " + "Nothing to see. " * 60 + "Acme cut its pricing. " + "Nothing to see. " * 60
    assert "Acme cut its pricing." in search(line, "acme pricing").matches[0].snippet
