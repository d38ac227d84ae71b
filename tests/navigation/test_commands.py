import json
import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from file_search_api.cli import app
from tests.navigation.helpers import CONTRACT


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text(CONTRACT, encoding="utf-8")
    (tmp_path / "docs/b.md").write_text(
        "# Notes\nSee the Supply Agreement. \x1b[2J\x9b\u202e été\n", encoding="utf-8"
    )
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_list_prints_a_record_a_line_and_one_files_outline():
    first, second = command("list", "docs").stdout.splitlines()
    assert first.split("\t") == ["a.txt", str(len(CONTRACT)), "", "27", "2025-03-03", "SUPPLY AGREEMENT"]
    assert second.startswith("b.md\t")
    assert "\t17\t2\t2.1 Price\n" in command("list", "docs", "-f", "a.txt").stdout


def test_read_takes_a_path_or_a_name_among_paths(folder):
    assert command("read", "docs/a.txt", "-s", "1.1").stdout.startswith("13\t1.1 Goods")
    for arguments in (
        ("b.md", "docs"),
        ("docs/b.md", "docs"),
        (folder / "docs/b.md", "docs"),
        ("docs/b.md", "docs/a.txt"),
    ):
        assert json.loads(command("read", *arguments, "--json").stdout)["references"][0]["file"] == "a.txt"


def test_a_pipe_gets_everything_that_a_model_gets_in_pages(folder):
    lines = ["é" * 70_000, *(f"row {n}" for n in range(120))]
    (folder / "long.txt").write_text("\n".join(lines), encoding="utf-8")
    read = command("read", "long.txt")
    assert (read.stdout.splitlines(), read.stderr) == (
        [f"{n}\t{line}" for n, line in enumerate(lines, 1)],
        "",
    )
    assert command("grep", "row", "long.txt").stdout.splitlines() == [
        f"long.txt:{n + 2}:row {n}" for n in range(120)
    ]
    assert command("grep", "-ic", "ROW", "long.txt").stdout == "120\n"
    assert json.loads(command("grep", "row", "long.txt", "--json").stdout)["next_offset"] == 50
    for n in range(400):
        (folder / f"docs/{n}.txt").write_text("some words " * 20)
    assert len(command("list", "docs").stdout.splitlines()) == 402


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("grep", "walrus", "docs"), 1, "No line matches"),
        (("grep", "(", "docs"), 2, "missing )"),
        (("read", "docs/a.txt", "-s", "Exhibit Z"), 2, "EXHIBIT B"),
        (("read", "docs"), 2, "is a folder"),
        (("read", "gone.txt"), 2, "No such file"),
        (("list", "gone"), 2, "No such file"),
        (("list", "docs", "--offset", "9"), 1, "past the last"),
    ],
)
def test_exit_statuses(arguments, status, words):
    plain, as_json = command(*arguments), command(*arguments, "--json")
    assert (plain.exit_code, as_json.exit_code, plain.stdout) == (status, status, "")
    assert words in plain.stderr
    assert words in json.loads(as_json.stdout)["message"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["read", "b.md", "docs"], "→ Supply Agreement: a.txt:1"),
        (["grep", "été", "docs"], "2  See the Supply Agreement."),
        (["search", "été", "docs", "--json"], "\\u009b\\u202e été"),
        (["list", "docs"], "a.txt  2025-03-03 · 27 lines"),
    ],
)
def test_a_terminal_gets_a_layout_and_none_of_a_files_escapes(arguments, shown):
    ours, theirs = os.openpty()
    program = [sys.executable, "-X", "utf8", "-c", "from file_search_api.cli import main; main()"]
    subprocess.run([*program, *arguments], stdout=theirs, check=True)
    os.write(theirs, b"<end>")
    output = b""
    while not output.endswith(b"<end>"):
        output += os.read(ours, 4_096)
    os.close(ours)
    os.close(theirs)
    assert not re.search("\x1b\\[2J|\x9b|\u202e", output.decode())
    assert shown in re.sub(r"\x1b\[\d+m", "", output.decode())


def test_grep_gives_context_and_counts_by_file(folder):
    assert command("grep", "^EXHIBIT", "docs", "-C", "1").stdout.splitlines() == [
        "a.txt-Commercial Code says.",
        "a.txt:24:EXHIBIT B",
        "a.txt-PRICE LIST",
    ]
    assert command("grep", "Agreement", "docs", "--count-by-file").stdout == "a.txt:2\nb.md:1\n"
    assert command("grep", "Agreement", "docs/b.md", "--count-by-file").stdout == "b.md:1\n"
    for n in range(200):
        (folder / f"docs/{n}.txt").write_text("walrus\n" * 2)
    counted = command("grep", "walrus", "docs", "--count-by-file")
    assert (len(set(counted.stdout.splitlines())), counted.stderr) == (200, "")


def test_search_takes_other_wordings_several_files_and_a_share_for_each(folder):
    (folder / "docs/c.txt").write_text("Hammers.")
    found = command(
        "search", "mallet", "docs", "--also", "hammers", "-f", "a.txt", "-f", "b.md", "--per-file", 1
    )
    assert found.stdout == "a.txt:27:Hammers cost $12 each, under Article II.\n"
    assert "No match in: b.md." in found.stderr


def test_a_cut_is_told_with_the_option_that_lifts_it(folder):
    (folder / "long.log").write_text("padding line\n" * 20_000)
    assert "Add --whole-files" in command("search", "zebra", "long.log").stderr


def test_context_in_a_pipe_is_parted_between_hits_and_brings_a_tables_header(folder):
    rows = [
        f"{name},{number}" for number, name in enumerate(["ash", "elm", "fir", "oak", "yew", "elm", "box"])
    ]
    (folder / "x.csv").write_text("\n".join(["tree,height", *rows]))
    assert command("grep", "elm", "x.csv", "-C", "1").stdout.splitlines() == [
        "x.csv-ash,0",
        "x.csv:3:elm,1  ⟦tree,height⟧",
        "x.csv-fir,2",
        "--",
        "x.csv-yew,4",
        "x.csv:7:elm,5",
        "x.csv-box,6",
    ]


def test_grep_prints_each_line_of_context_once(folder):
    lines = ["a", "hit 1", "hit 2", "b", "hit 3", "c", "d", "e", "hit 4", "f"]
    (folder / "x.txt").write_text("\n".join(lines))
    printed = command("grep", "hit", "x.txt", "-C", "2").stdout.splitlines()
    assert [re.sub(r"x.txt(-|:\d+:)", "", line) for line in printed] == lines
