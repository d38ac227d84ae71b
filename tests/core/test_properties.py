"""The fast paths against a slow reference, on generated Unicode text."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from file_search import clear_caches
from file_search.search.index import batches, interning
from tests.core.helpers import all_matches, run_on
from tests.core.reference import editor_lines, keyword_lines, pieces_of, search_text

_ATOMS = (
    "a b aa ab the Acme pricing préavis PRÉAVIS pre\u0301avis Straße STRASSE İstanbul ſ K ﬁn fin ﬃ ½ ² ǆ ǰ ŉ "
    "ΟΔΟΣ οδος Привет мир 東京 東京都 ｶﾞ ガ ภาษา 한국 \u1112\u1161\u11ab مرحبا ﷺ 😀 𝐀 𠀀 "
    "maxRetryCount HTTPServer 10–20 −3 Œuvre cœur oe "
    "max_retry C++ $29/seat v2.4.1 l’employeur l'employeur real‑time -- … . , ( ) \" “ ” \\ * \u00ad \u200b "
    "\u0301 \u0338 < internationalisation internationalisations 0123456789abcdef0123456789abcdef"
)
ATOMS = _ATOMS.split(" ")
SPACES = ["", "", " ", " ", " ", "  ", "\t", "\u00a0", "\u2028", "\x85", "\u3000", ". ", "。"]
ENDS = ["\n", "\n", "\n", "\r\n", "\r", "\n\n", " \n "]

atoms = st.one_of(
    st.sampled_from(ATOMS), st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=3)
)
texts = st.lists(st.tuples(atoms, st.sampled_from(SPACES + ENDS)), max_size=60).map(
    # The first line makes plain that this is UTF-8 text, whatever follows.
    lambda parts: "Notes\n" + "".join(atom + gap for atom, gap in parts)
)


@st.composite
def texts_and_queries(draw):
    text = draw(texts)
    pieces = []
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text) - 1))
        piece = draw(st.one_of(st.just(text[start : start + draw(st.integers(1, 14))]), atoms))
        piece = draw(st.sampled_from([piece, piece.upper()]))
        pieces.append(f'"{piece}"' if draw(st.booleans()) else piece)
    query = " ".join(pieces)
    return text, query if query.strip() else "a"


def check_keyword(files, query):
    run = run_on(files, whole_files=True)
    expected = {
        (name, first): found
        for name, text in files.items()
        for first, found in keyword_lines(text, query, wraps=name.endswith(".txt")).items()
    }
    matches = all_matches(run, query, mode="keyword")
    assert run.file_search(query, mode="both").total_keyword_matches == len(expected)
    assert len(matches) == len(expected)
    for match in matches:
        check_verbatim(files, match)
        if match.column is None:
            last = match.end_line_number or match.line_number
            assert expected[match.file, match.line_number] == (last, match.keyword_hits)
        else:
            shown = " ".join(search_text(match.snippet).split())
            assert any(piece in shown for piece in pieces_of(query))
    return len(matches)


def check_verbatim(files, match):
    lines = editor_lines(files[match.file])
    source = "\n".join(lines[match.line_number - 1 : match.end_line_number or match.line_number])
    assert 0 < len(match.snippet) <= 420
    if match.column is None:
        assert match.snippet == source
    else:
        assert source[match.column - 1 :].startswith(match.snippet)


@given(texts_and_queries(), texts)
def test_keyword_equals_the_reference(text_and_query, other):
    text, query = text_and_query
    check_keyword({"a.txt": text, "b.txt": other, "c.log": text}, query)


@given(texts_and_queries(), st.integers(1, 40), st.sampled_from(["keyword", "fuzzy", "both"]))
def test_every_snippet_is_verbatim_and_ranked(text_and_query, repeats, mode):
    text, query = text_and_query
    files = {"a.txt": text, "long.txt": " ".join(editor_lines(text) * repeats)}
    matches = all_matches(run_on(files), query, mode=mode)
    for match in matches:
        check_verbatim(files, match)
        assert (2 <= match.score <= 3) if match.keyword_hits else (0 < match.score <= 1)
        assert 0 <= match.fuzzy_ratio <= 1
    order = [(-match.score, match.file, match.line_number) for match in matches]
    assert order == sorted(order)


@pytest.mark.slow
def test_every_character_that_folding_changes_is_found_inside_a_word():
    changed = [chr(code) for code in range(0xA0, 0x1FC00) if not 0xD800 <= code < 0xE000]
    changed = [one for one in changed if search_text(one) != one and " " not in search_text(one)]
    for start in range(0, len(changed), 20):
        words = [f"x{one}y{number}" for number, one in enumerate(changed[start : start + 20])]
        reply = run_on("Notes\n" + " ".join(words)).file_search(" ".join(words), mode="fuzzy")
        assert reply.matches[0].fuzzy_ratio == 1, words
    assert run_on("Die Straße").file_search("strasse", mode="keyword").matches


def large_files(seed):
    chance = random.Random(seed)

    def line():
        size = chance.choice([1, 3, 8, 8, 20, 300])
        return "".join(chance.choice(ATOMS) + chance.choice(SPACES) for _ in range(size)) + chance.choice(
            ENDS
        )

    return chance, {
        name: "Notes\n" + "".join(line() for _ in range(150)) for name in ("a.txt", "b.log", "c.txt")
    }


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["none", "small batches", "colliding hashes"])
def test_keyword_equals_the_reference_on_larger_files(trouble, monkeypatch):
    if trouble == "small batches":
        monkeypatch.setattr(batches, "BATCH_BYTES", 300)
    if trouble == "colliding hashes":
        monkeypatch.setattr(interning, "_HEAD_MULTIPLIER", np.uint64(1 << 62))
        monkeypatch.setattr(interning, "_TAIL_MULTIPLIER", np.uint64(0))
    clear_caches()
    chance, files = large_files(trouble)
    found = 0
    for shape in ("{}", "{} {}", '"{} {}"', '"{} {}" {}', "{}{}") * 3:
        found += check_keyword(files, shape.format(*chance.choices(ATOMS, k=3)))
    assert found > 300


@given(st.text("abcdeéfxyzж", min_size=5, max_size=12), st.data())
def test_any_one_slip_is_forgiven(word, data):
    at, letter = data.draw(st.integers(0, len(word) - 2)), data.draw(st.sampled_from("aqzя"))
    head, (one, other), tail = word[:at], word[at : at + 2], word[at + 2 :]
    middles = [
        other + one,
        one,
        other,
        letter + other,
        one + letter,
        letter + one + other,
        one + other + letter,
    ]
    typo = head + data.draw(st.sampled_from(middles)) + tail
    assert run_on(f"1 {word} 2").file_search(typo, mode="fuzzy").matches


def test_pages_do_not_depend_on_their_size():
    _, files = large_files("pages")
    files["many.log"] = "".join(f"acme {'x ' * (n % 7)}pricing {n}\n" for n in range(400))
    run = run_on(files)
    whole = [(match.file, match.line_number, match.score) for match in all_matches(run, "acme pricing")]
    assert len(set(whole)) == len(whole) > 500
    scores = [score for file, _, score in whole if not file.endswith(".log")]  # A log's repeats come later.
    assert scores == sorted(scores, reverse=True)
    for offset in (0, 3, 126, 399, 480):
        page = run.file_search("acme pricing", top_k=7, offset=offset).matches
        assert [(match.file, match.line_number, match.score) for match in page] == whole[offset : offset + 7]
