import itertools
import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search import FileSearchError
from tests.core.helpers import run_on
from tests.navigation.helpers import run_over


def lines_matching(pattern, text, name="a.txt", **options):
    return [match.line_number for match in run_over({name: text}).grep_files(pattern, **options).matches]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"\bété\b", "un été chaud\nla société\nétés\n(été)", [1, 4]),
        (r"\bcaf\b", "café\ncaf’s", [2]),
        (r"\Bté\b", "été\nté", [1]),
        (r"^\w+$", "œuvre\ne\u0301te\u0301\nдом\na b", [1, 2, 3]),
        (r"^[^\W\d]+$", "été\nété2", [1]),
        (r"\d\s€", "10\u202f€\n10\xa0€\n10€", [1, 2]),
        (r"a\s+b|a[^x]b|(?s)a.b", "a\nb", []),
        (r"\Ab\Z", "a\nb\nbb", [2]),
        (r"^$", "a\n\nb\n", [2]),
        (r"x*", "a\nb\n", [1, 2]),
        (r"\Qa.b\E\b", "a.b é\naxb é", [1]),
        (r"^a{,2}$", "aa\naaa", [1]),
        (r"caf\u00e9", "café", [1]),
        (r"[]\w]\\w", "]\\w\n-\\w", [1]),
    ],
)
def test_patterns(pattern, text, expected):
    assert lines_matching(pattern, text) == expected


ATOMS = ["a", "é", "w", "-", " ", "’", ".", r"\w", r"\W", r"\d", r"\s", r"\S", "[aé]", r"[^\w]", r"[\W1]"]
PIECES = st.one_of(
    st.sampled_from([r"\b", r"\b", r"\B", "^", "$"]),
    st.tuples(st.sampled_from([*ATOMS, r"(a|\bé)"]), st.sampled_from(["", "", "*", "+", "?", "{2}"])).map(
        "".join
    ),
)


@settings(max_examples=150)
@given(
    pattern=st.lists(PIECES, min_size=1, max_size=4).map("".join),
    lines=st.lists(st.text("aAéÉw- ’1_語", min_size=1, max_size=6), min_size=1, max_size=12),
    ignore_case=st.booleans(),
)
def test_lines_match_as_in_pythons_own_unicode_engine(pattern, lines, ignore_case):
    flags = re.IGNORECASE if ignore_case else 0
    expected = [number for number, line in enumerate(lines, 1) if re.search(pattern, line, flags)]
    # In prose, a line that ends in a hyphen would also read on into the next.
    assert lines_matching(pattern, "\n".join(lines), "a.log", ignore_case=ignore_case) == expected


def test_nested_repetition_on_a_long_line_returns():
    assert lines_matching("(a+)+$", "a" * 150_000 + "!\naaa") == [2]


@pytest.mark.parametrize("pattern", ["aiguille", r"\baiguille\b"])
@pytest.mark.parametrize("before", [0, 100, 5_000])
def test_the_window_of_a_long_line_holds_the_match(pattern, before):
    line = "é" * before + " aiguille " + "語" * (5_000 - before)
    match = run_over({"a.txt": line}).grep_files(pattern).matches[0]
    assert "aiguille" in match.snippet
    assert match.snippet == line[match.column - 1 :][:420]
    assert len(match.snippet) == 420


@pytest.mark.parametrize(
    ("name", "template", "spelling"),
    [("a.json", '{{"a": "{}"}}', r"caf\u00e9"), ("a.html", "<p>{}</p>", "caf&eacute;")],
)
def test_escaped_text_is_found_as_it_reads_and_as_it_is_written(name, template, spelling):
    text = template.format((spelling.replace("caf", "th") + " ") * 200 + spelling + " x" * 400)
    run = run_over({name: text})
    for pattern in (r"\bcafé\b", re.escape(spelling), "caf"):
        reply = run.grep_files(pattern)
        assert reply.total_matches == 1
        assert spelling in reply.matches[0].snippet


def test_paging_gives_each_line_once_in_file_order():
    text = "".join(f"{'hit' if n % 97 == 0 else 'miss'} {'é' * 20}\n" for n in range(4_000))
    run = run_over({"b.txt": text, "a.txt": text})
    found, offset = [], 0
    while offset is not None:
        reply = run.grep_files(r"\bhit\b", offset=offset)
        found += [(match.file, match.line_number) for match in reply.matches]
        offset = reply.next_offset
    assert found == [(name, n + 1) for name in ("b.txt", "a.txt") for n in range(0, 4_000, 97)]
    assert reply.total_matches == len(found)
    assert run.grep_files("hit", file="a.*").total_matches == len(found) // 2
    assert "past the last" in run.grep_files("hit", offset=999).message


def test_no_match_names_what_was_not_searched():
    files = {"a.txt": "one\n" * 100 + "needle"}
    whole = run_over(files, max_text_bytes=40).grep_files("needle")
    assert (whole.total_matches, whole.notices) == (1, [])
    reply = run_over(files, max_text_bytes=40, allow_whole_files=False).grep_files("needle")
    assert (reply.matches, [notice.code for notice in reply.notices]) == ([], ["truncated"])
    assert "ignore_case" in reply.message
    assert run_over({}).grep_files("a", file="x").message.startswith("No indexable files attached")


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("a(?=b)", "Look-ahead"),
        ("(?<!a)b", "look-behind"),
        (r"(a)\1", "Backreferences"),
        ("(?P<x>a)(?P=x)", "Backreferences"),
        ("f(x", "missing )"),
        ("[a", "missing ]"),
        ("*.txt", "backslash"),
        ("a\\", "trailing"),
        (r"a\nb", "span lines"),
        ("a{2000}", "repeats too much"),
        ("(a{100}){11}", "repeats too much"),
        (r"\C", "single byte"),
        ("", "pattern"),
    ],
)
def test_unsupported_syntax_is_explained(pattern, words, capfd):
    reply = json.loads(run_over({"a.txt": "a"}).call("grep_files", {"pattern": pattern}))
    assert reply["error"] == "invalid_arguments"
    assert words in reply["message"]
    assert capfd.readouterr().err == ""


def test_a_pattern_is_held_to_its_length():
    run = run_over({"a.txt": "slow"})
    with pytest.raises(FileSearchError, match="max_query_characters"):
        run.grep_files("a" * 2_001)
    assert run.grep_files("slow").total_matches == 1


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("governed by", "governed\xa0by"),
        ("10 000", "10\u202f000"),
        ("période d'essai", "période d’essai"),
        ('"Goods"', "“Goods”"),
        ("été", "e\u0301te\u0301"),
        ("한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"),
        ("efficient", "e\ufb03cient"),
        ("non-compete", "non\u2011compete"),
        ("contract", "con\xadtract"),
    ],
)
def test_what_looks_the_same_matches_either_way(typed, written):
    for pattern, text in ((typed, written), (written, typed)):
        run = run_over({"a.txt": f"other\n{'ﬁn d’août ' * 90}{text} {'x' * 400}"})
        (match,) = run.grep_files(pattern, highlights=True).matches
        assert [match.snippet[start:end] for start, end in match.highlights] == [text]


def test_an_escape_is_exact_and_a_superscript_is_no_digit():
    assert lines_matching(r"\x{2019}", "l'an\nl’an") == [2]
    assert lines_matching("102", "10²") == []


@pytest.mark.parametrize("pattern", [r"\w{1,400}@", r"\b[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63}){1,8}\b"])
def test_usual_counted_patterns_are_accepted(pattern):
    assert lines_matching(pattern, "nobody\nécrire à zoé@example.org") == [2]


def test_matches_are_counted_by_file():
    run = run_over({"a.txt": "hit\n" * 60, "b.txt": "no", "c.txt": "hit"})
    assert [(one.file, one.total_matches) for one in run.grep_files("hit").by_file] == [
        ("a.txt", 60),
        ("c.txt", 1),
    ]


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr("file_search.tools.patterns.matching.MAX_MOVES_AT_ONCE", 1)


@pytest.mark.usefixtures("short_steps")
@pytest.mark.parametrize("letter", "xé")
def test_steps_through_a_long_line_lose_and_invent_nothing(letter):
    lines = [f"{letter * length} needle {letter * 2_000}" for length in range(4_085, 4_100)]
    text = "\n".join([*lines, "short", "needle"])
    assert lines_matching(r"\bneedle\b", text) == [*range(1, 16), 17]
    assert lines_matching(rf"^{letter}{{3}}$|^eedle|needl$|\beedle|needl\b", text) == []


@pytest.mark.usefixtures("short_steps")
def test_a_match_too_long_for_a_step_is_not_missed_in_silence():
    run = run_over({"a.txt": "start" + "x" * 9_000 + "finish"})
    assert "was not looked for" in run.grep_files("start.*finish").notices[0].message
    assert run.grep_files("start.{0,9}finish").notices == []


@pytest.mark.usefixtures("short_steps")
def test_the_deadline_holds_inside_one_line(monkeypatch):
    run = run_over({"a.txt": "y" * 200_000})
    run.load()
    monkeypatch.setattr("file_search.process.deadlines.monotonic", itertools.count(step=1).__next__)
    with pytest.raises(FileSearchError, match="call_timeout_seconds"):
        run.grep_files("slow")


def test_a_phrase_that_wraps_or_is_spaced_out_is_not_missed_in_silence():
    files = {
        "a.txt": "One.\nIt is governed\nby law.",
        "b.txt": "One.\nGoverned  by law.",
        "c.txt": "x\ngoverned by",
    }
    reply = run_over(files | {"d.log": "governed\nby"}).grep_files("governed by", ignore_case=True)
    assert reply.total_matches == 1
    assert reply.message.endswith(": a.txt:2, b.txt:2.")


def test_a_count_on_minified_data_says_that_it_is_of_lines():
    reply = run_over({"a.json": json.dumps([{"state": "Texas"}] * 900)}).grep_files("Texas")
    assert (reply.total_matches, "Lines are counted" in reply.message) == (1, True)


@pytest.mark.parametrize("ignore_case", [False, True])
@pytest.mark.parametrize(
    "template",
    [r"^\w{}$", r"\b\p{{Lu}}{}\b", r"^[^\s@]{}@\W", r"x\d{}", r"^\PL{}$", r"^(?i:[a-t\d]{})$", r"^\W{}$"],
)
def test_a_counted_class_matches_what_the_open_one_does_in_every_script(template, ignore_case):
    lines = [
        "été",
        "ÉTÉ",
        "été ×",
        "a@—",
        "слово",
        "СЛОВО ΟΔΟΣ",
        "漢字",
        "漢、字",
        "x٣٤",
        "x²",
        "÷ ×",
        "ſK",
        "_a",
    ]
    run = run_on({f"{number}.txt": line for number, line in enumerate(lines)})

    def files(count):
        return [
            match.file for match in run.grep_files(template.format(count), ignore_case=ignore_case).matches
        ]

    assert files("{1,400}") == files("+") != []


@pytest.mark.parametrize("typed", ["$29", "getUser(id)", "a[0]+1"])
def test_characters_that_were_meant_as_they_are_get_the_pattern_that_finds_them(typed):
    run = run_over({"a.txt": "getUser(id) costs $29, or a[0]+1."})
    pattern = run.grep_files(typed).message.partition("As a pattern, they are: ")[2]
    assert run.grep_files(pattern).total_matches == 1


DENSE_WORDS = ["a", "ab", "AB", "b a", "12", "", " ", "\t", "x.y", "é", "٣", "aab", "-"]


@pytest.mark.parametrize(
    "pattern",
    [
        "ab",
        "é",
        r"a\s+b",
        r"[^x]a",
        r"b\W*a",
        r"^$",
        r"^a|b$",
        r"\d\d",
        r"(?i)ab",
        r"(?s)b.a",
        r"\ba\b",
        r"x\.y",
        "a*",
    ],
)
def test_many_matches_are_those_that_each_line_gives_alone(pattern):
    choose = random.Random(0).choices
    # Long enough for the later blocks to be read in bulk, and only those have characters beyond ASCII.
    lines = ["".join(choose(DENSE_WORDS[:9], k=count % 5)) for count in range(60_000)]
    lines += ["".join(choose(DENSE_WORDS, k=count % 5)) for count in range(30_000)]
    expected = [number for number, line in enumerate(lines, 1) if re.search(pattern, line)]
    run = run_over({"a.log": "\n".join(lines) + "\n"}, whole_files=True)
    reply = run.grep_files(pattern, offset=len(expected) - 50)
    assert (reply.total_matches, [match.line_number for match in reply.matches]) == (
        len(expected),
        expected[-50:],
    )


def test_the_deadline_is_not_checked_once_for_each_matching_line(monkeypatch):
    run, clock = run_over({"a.log": "a b\n" * 40_000}), itertools.count()
    run.load()
    monkeypatch.setattr("file_search.process.deadlines.monotonic", lambda: next(clock) / 1e6)
    assert run.grep_files("a").total_matches == 40_000
    assert next(clock) < 400


def test_a_limit_bounds_the_matches_and_not_the_counts():
    run = run_over({"a.txt": "hit\n" * 60, "b.txt": "hit"})
    counts, few, many = (
        json.loads(run.call("grep_files", {"pattern": "hit", "limit": n})) for n in (0, 2, 99)
    )
    by_file = [{"file": "a.txt", "total_matches": 60}, {"file": "b.txt", "total_matches": 1}]
    assert counts == {"total_matches": 61, "by_file": by_file, "matches": []}
    assert [(len(reply["matches"]), reply["next_offset"]) for reply in (few, many)] == [(2, 2), (50, 50)]


def test_a_header_or_a_section_is_given_where_it_changes():
    table = "item,price\nhit,1\nhit,2\n"
    run = run_over({"a.csv": table, "b.csv": table, "c.md": "# One\nhit\nhit\n# Two\nhit"})
    said = [match.header or match.section for match in run.grep_files("hit").matches]
    assert said == ["item,price", None, "item,price", None, "One", None, "Two"]
    assert all(match.header or match.section for match in run.grep_files("hit", highlights=True).matches)


def test_context_holds_no_line_that_the_reply_has_elsewhere():
    matches = run_over({"a.txt": "a\nhit 1\nhit 2\nb\nhit 3\nc"}).grep_files("hit", context_lines=2).matches
    assert [(match.before, match.after) for match in matches] == [(["a"], []), ([], ["b"]), ([], ["c"])]
