import json
import re

import pytest

from benchmarks.common import ROOT
from benchmarks.ratios.races import RACES
from benchmarks.ratios.table import ratios_table
from benchmarks.report.blocks import best_peer_table
from benchmarks.report.markers import fill
from benchmarks.report.pages import stale_pages
from benchmarks.sets import OWN_CASES, files_in
from benchmarks.speed import __main__ as speed
from benchmarks.speed.corpora import make_queries, small_files, ten_copies
from benchmarks.stages import SIGNALS
from benchmarks.systems.lines import Lines
from benchmarks.wording import ENGLISH

FILES = files_in(OWN_CASES / "agent-code" / "files")


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


def test_later_queries_never_repeat_and_have_one_word_that_the_text_lacks():
    vocabulary = words(" ".join(Lines(FILES).texts))
    queries = make_queries(FILES, 40)
    absent = [word for query in queries for word in query.typed.split() if word not in vocabulary]
    assert len(absent) == len(set(absent)) == 40
    assert all(len(set(query.typed.split()) & set(query.meant)) == 2 for query in queries)
    assert queries == make_queries(FILES, 40)


def test_ten_copies_share_no_file_and_bring_new_words():
    copies = [data.decode() for _, data in ten_copies(FILES)]
    assert len(set(copies)) == 10 * len(FILES)
    assert len(words(" ".join(copies))) > 4 * len(words(" ".join(Lines(FILES).texts)))


def test_small_files_keep_every_line():
    parts = [data.decode().split("\n")[:-2] for _, data in small_files(FILES, 50)]
    assert len(parts) == 50
    assert [line for part in parts for line in part] == Lines(FILES).texts


def test_the_speed_command_measures_a_row_in_a_fresh_process(tmp_path, capsys):
    folder = tmp_path / "contracts" / "files"
    folder.mkdir(parents=True)
    for path in FILES:
        (folder / path.name).write_bytes(path.read_bytes())
    options = ["--corpora", "1mb", "--rounds", "1", "--queries", "10"]
    speed.main(["--data", str(tmp_path), "--json", str(tmp_path / "out.json"), *options])
    figures = json.loads((tmp_path / "out.json").read_text())["figures"]
    assert list(figures) == ["1mb"]
    assert figures["1mb"]["file_search"]["complete_share"] > 0.5
    assert "Next run" in capsys.readouterr().out


def test_ours_stands_beside_the_best_peer_and_the_winner_is_in_bold():
    scores = {"file_search": (90, 70), "fts5": (90, 80), "bm25s": (85, 60)}
    row = {system: {"cases": 9, "hit_at_5": five, "hit_at_1": one} for system, (five, one) in scores.items()}
    cells = best_peer_table({"en-b": row}, ["en-b"], ENGLISH).split("\n")[2].split("|")[3:5]
    assert list(map(str.strip, cells)) == ["**90.0**/70.0", "**90.0**/**80.0** (SQLite FTS5)"]


def test_a_race_times_both_sides_and_refuses_a_wrong_answer(tmp_path):
    race, files = RACES["first-sql"], [tmp_path / "orders.csv"]
    files[0].write_text("region,quantity,price\nNorth,2,1.5\nSouth,1,4\n")
    figures = {"file_search": race.ours(files), "theirs": race.theirs(files)}
    assert race.english in ratios_table({"first-sql": figures}, ENGLISH)
    with pytest.raises(SystemExit, match="wrong answer"):
        RACES["grep"].ours(files)


def test_the_pages_show_the_committed_results():
    assert not list(stale_pages()), "run: python -m benchmarks.report"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_ranking_page_explains_each_signal(language):
    written = (ROOT / "docs" / language / "ranking.md").read_text(encoding="utf-8").split("<!-- bench:")[0]
    assert [name for name in SIGNALS if f"`{name}`" not in written] == []


@pytest.mark.parametrize(
    "page",
    ["<!-- bench:a -->\nprose\n<!-- bench:a -->\n<!-- /bench -->", "<!-- bench:b -->\n<!-- /bench -->"],
)
def test_a_broken_marker_is_refused_rather_than_eating_prose(page):
    with pytest.raises(ValueError, match=r"marker|block"):
        fill(page, {"a": "new"})
