"""`file-search search`, as a process."""

import json
import os
import pty
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from file_search import FileSearch
from tests.core.helpers import EXAMPLES

COMMAND = str(Path(sys.executable).with_name("file-search"))


def piped(*arguments, **options):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def in_terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen([COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:  # How Linux reports that the other end has closed.
            pass
    os.close(ours)
    return output.decode()


def test_a_pipe_gets_plain_hits_and_the_rest_goes_to_stderr():
    result = piped("search", "Acme pricng", EXAMPLES / "market", "-k", "1", "missing.txt")
    assert result.returncode == 0
    assert result.stdout == "competitors.txt:7:Acme now has per-seat pricing, at $29 per agent per month.\n"
    assert '"pricing" for "pricng"' in result.stderr
    assert "unreadable: missing.txt" in result.stderr


def test_json_is_the_tool_s_reply_in_utf8_whatever_the_locale():
    result = piped("search", "marché", EXAMPLES, "--json", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert result.stdout.strip() == FileSearch(EXAMPLES).run().call("file_search", {"query": "marché"})


@pytest.mark.slow
def test_exit_status_tells_nothing_found_from_an_error(tmp_path):
    nothing = piped("search", "zxqvw", EXAMPLES)
    assert (nothing.returncode, nothing.stdout, "zxqvw" in nothing.stderr) == (1, "", True)
    missing = piped("search", "acme", tmp_path / "nowhere")
    assert (missing.returncode, "No such file" in missing.stderr) == (2, True)
    wrong = piped("search", "acme", EXAMPLES, "--mode", "vector", "--json")
    assert (wrong.returncode, json.loads(wrong.stdout)["error"]) == (2, "invalid_arguments")


def test_an_empty_path_is_not_the_current_folder():
    result = piped("search", "acme", "", cwd=EXAMPLES)
    assert (result.returncode, result.stdout, "a path is empty" in result.stderr) == (2, "", True)


def test_version():
    assert piped("--version").stdout == f"file-search {version('file-search-tool')}\n"


def test_read_prints_the_file_asked_for_among_namesakes(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "n.txt").write_text(f"in {folder}")
    assert "in b" in piped("read", "b/n.txt", "a", "b", cwd=tmp_path).stdout


def test_a_terminal_gets_highlights_and_no_markup_or_escape_from_a_file(tmp_path):
    (tmp_path / "[red]a.log").write_text(
        "A plain first line of text.\n" * 9 + "[bold]ﬁne Prices\x1b]0;title\x07 rose\n"
    )
    output = in_terminal("search", "pricing", tmp_path)
    assert "\x1b[1;31mPrices\x1b[0m" in output
    assert "[red]a.log" in output
    assert "[bold]" in output
    assert "\x1b]0;" not in output


def test_help_loads_no_heavy_library():
    result = piped("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {
        "numpy",
        "pydantic",
        "rapidfuzz",
        "fastapi",
        "sqlalchemy",
        "pypdfium2",
        "pypdf",
        "mcp",
    }


def test_a_search_loads_nothing_that_it_does_not_use(tmp_path):
    (tmp_path / "notes.txt").write_text("Acme has new prices.")
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import file_search_api.cli as c"
    )
    command = [sys.executable, "-c", f"{program}; c.main()", "search", "acme", tmp_path]
    loaded = set(subprocess.check_output(command, text=True).split())
    unused = {"asyncio", "httpx2", "opentelemetry", "pathspec", "re2", "rich", "file_search.tables.catalogue"}
    unused |= {
        f"file_search.tools.{tool}" for tool in ("grep", "listing", "query_tables", "read", "view_page")
    }
    typers = subprocess.check_output(
        [sys.executable, "-c", "import sys, typer; print(*sys.modules)"], text=True
    )
    loaded -= set(typers.split())  # Its older releases import rich.
    assert ("file_search.tools.search" in loaded, loaded & unused) == (True, set())


def test_an_encoding_can_be_named_and_spares_the_files_in_utf8(tmp_path):
    (tmp_path / "dos.txt").write_bytes("Accès refusé à la société".encode("cp850"))
    (tmp_path / "new.txt").write_bytes("Une société".encode())
    assert "name its encoding with --encoding" in piped("search", "société", tmp_path).stderr
    result = piped("grep", "société", tmp_path, "--encoding", "cp850")
    assert (result.stdout, result.stderr) == (
        "dos.txt:1:Accès refusé à la société\nnew.txt:1:Une société\n",
        "",
    )


def test_a_pipe_is_told_of_hidden_text(tmp_path):
    (tmp_path / "a.md").write_text("<!-- fee 12 -->\nfee 64 <!-- or 9 -->\n")
    assert piped("search", "fee", tmp_path).stdout.splitlines() == [
        "a.md:2:fee 64 <!-- or 9 -->  ⟦hidden: <!-- or 9 -->⟧",
        "a.md:1:<!-- fee 12 -->  ⟦hidden⟧",
    ]


def test_a_pipe_gets_the_page_of_each_hit_and_of_what_it_reads():
    agreement = EXAMPLES / "market" / "hosting-agreement.pdf"
    for command in ("search", "grep"):
        (hit,) = piped(command, "Late payment", agreement).stdout.splitlines()[:1]
        assert re.fullmatch(r"hosting-agreement\.pdf:39:4\.2 Late payment.*60  ⟦page 2⟧", hit)
    read = piped("read", agreement, "--start-line", "3").stdout
    assert re.findall(r"⟦page (\d)⟧$", read, re.MULTILINE) == ["1", "2", "3"]


def test_a_terminal_is_told_whose_line_a_hit_is_and_how_many_are_like_it(tmp_path):
    (tmp_path / "gate.yaml").write_text("gate:\n  north:\n    keeper: refused\n")
    (tmp_path / "gate.log").write_text(
        "".join(f"2030-01-01 10:00:0{at} call {at} refused\n" for at in range(3))
    )
    output = in_terminal("search", "refused", tmp_path)
    assert "⟦gate.north⟧" in output
    assert "⟦2 similar⟧" in output


def test_a_url_is_refused_with_what_to_do():
    result = piped("search", "acme", "https://example.com/a.pdf")
    assert (result.returncode, "Download the file, then give its path." in result.stderr) == (2, True)
