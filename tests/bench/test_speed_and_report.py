import json
import re

import pytest

from benchmarks.asked.sets import ASKINGS
from benchmarks.common import ROOT
from benchmarks.report.blocks import losses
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


def test_every_loss_is_listed_and_no_win_or_tie():
    def asked(*figures):
        return {asking: {"hit_at_5": figure} for asking, figure in zip(ASKINGS, figures, strict=True)}

    table = losses(
        {
            "en-a": {
                "file_search": asked(60, 70, 80),
                "chunks": asked(61, 70, 70),
                "hybrid": asked(65, 60, 70),
            }
        },
        {"en-b": {"file_search": {"hit_at_5": 90, "hit_at_1": 70}, "fts5": {"hit_at_5": 90, "hit_at_1": 80}}},
        ENGLISH,
    )
    assert [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.split("\n")[2:]] == [
        ["`en-a`", "The person's question", "BM25 + embeddings", "60.0", "65.0"],
        ["`en-b`", "hit@1", "SQLite FTS5", "70.0", "80.0"],
    ]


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
