import json

import pytest

from benchmarks import check, results
from benchmarks.asked import __main__ as asked
from file_search.search.rank import weights


@pytest.fixture
def data(tmp_path):
    """Every file has the same line on herons, and only a file's name tells which one answers."""
    folder = tmp_path / "asked" / "en-tiny"
    (folder / "files").mkdir(parents=True)
    lakes = [f"lake{letter}" for letter in "abcdefghijkl"]
    cases = []
    for lake in lakes:
        (folder / "files" / f"{lake}.txt").write_text("Herons nest in March.\n")
        queries = [f"{lake} herons", f"{lake} nest", f"{lake} nesting herons"]
        answers = [{"file": f"{lake}.txt", "lines": [1]}]
        cases.append({"query": f"Do herons nest at {lake}?", "agent_queries": queries, "answers": answers})
    (folder / "questions.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    return tmp_path


def test_the_check_passes_on_its_own_figures_and_fails_once_the_ranking_is_worse(data, monkeypatch):
    monkeypatch.setattr(results, "RESULTS", data)
    monkeypatch.setattr(check, "all_sets", lambda data: {})
    (data / "ranking.json").write_text("{}")
    asked.main(["--data", str(data), "--json", str(data / "asked.json")])
    assert results.read_results("asked")["en-tiny"]["file_search"]["three"]["hit_at_5"] == 100
    check.main(["--data", str(data)])
    for signal in ("in_title", "left_to_title"):
        monkeypatch.setitem(weights.TERM_SIGNALS, signal, 0)
    with pytest.raises(SystemExit, match="hit@5 fell on: en-tiny, question"):
        check.main(["--data", str(data)])
