"""Which files a run gets, and what it says of those that it cannot search."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from file_search import Attachment, FileSearch, FileSearchError, Limits
from tests.core.helpers import all_matches, codes, places


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def searched(*paths):
    return sorted(match.file for match in all_matches(FileSearch(paths).run(), "acme"))


def test_a_folder_passes_over_hidden_and_ignored_files(tmp_path):
    names = [
        "a.txt",
        "a.log",
        ".env",
        ".cache/b.txt",
        "build/c.txt",
        "sub/keep.log",
        "sub/d.log",
        "sub/e.txt",
    ]
    write(tmp_path, dict.fromkeys(names, "acme"))
    write(tmp_path, {".gitignore": "*.log\n!\nbuild/\n", "sub/.gitignore": "!keep.log\n"})
    assert searched(tmp_path) == ["a.txt", "sub/e.txt", "sub/keep.log"]
    assert searched(tmp_path / ".env", tmp_path / "a.log") == [".env", "a.log"]


def test_ignore_files_above_count_inside_a_repository_unless_they_hide_the_folder(tmp_path):
    write(
        tmp_path,
        dict.fromkeys(["docs/a.txt", "docs/a.log", "data/b.txt"], "acme") | {".gitignore": "*.log\ndata"},
    )
    assert searched(tmp_path / "docs") == ["a.log", "a.txt"]
    (tmp_path / ".git").mkdir()
    assert searched(tmp_path / "docs") == ["a.txt"]
    assert searched(tmp_path / "data") == ["b.txt"]


def test_links_that_leave_the_folder_are_passed_over(tmp_path):
    write(tmp_path, {"inside/a.txt": "acme", "outside/secret.txt": "acme"})
    (tmp_path / "inside/leak.txt").symlink_to(tmp_path / "outside/secret.txt")
    (tmp_path / "inside/leak").symlink_to(tmp_path / "outside")
    (tmp_path / "inside/loop").symlink_to(tmp_path / "inside")
    (tmp_path / "inside/alias.txt").symlink_to("a.txt")
    assert searched(tmp_path / "inside") == ["a.txt", "alias.txt"]


def test_bad_files_cost_only_themselves(tmp_path):
    write(tmp_path, {"good.txt": "acme", "empty.txt": "", "corrupt.pdf": "%PDF-1.7\n\0\0broken"})
    (tmp_path / "program.bin").write_bytes(bytes(range(256)) * 9)
    os.mkfifo(tmp_path / "pipe")
    reply = FileSearch([tmp_path, tmp_path / "missing.txt"]).run().file_search("acme")
    assert places(reply) == [("good.txt", 1)]
    assert dict(codes(reply)) == {
        "corrupt.pdf": "unreadable",
        "missing.txt": "unreadable",
        "empty.txt": "skipped",
        "pipe": "skipped",
        "program.bin": "skipped",
    }
    assert str(tmp_path) not in reply.model_dump_json()


def test_a_name_that_is_not_utf8_still_gives_json(tmp_path):
    with open(os.fsencode(tmp_path) + b"/caf\xe9\n.txt", "w") as file:
        file.write("acme")
    assert '"caf\ufffd\ufffd.txt"' in FileSearch(tmp_path).run().call("file_search", {"query": "acme"})


@pytest.mark.parametrize("limit", [{"max_file_bytes": 20}, {"max_run_text_bytes": 20}, {"max_run_files": 1}])
@pytest.mark.parametrize("on_disk", [True, False])
def test_a_file_past_a_limit_is_skipped_by_the_limit_s_name(tmp_path, limit, on_disk):
    texts = {"a.txt": "acme", "b.txt": "acme " * 10}
    write(tmp_path, texts)
    files = tmp_path if on_disk else [Attachment(name, text) for name, text in texts.items()]
    reply = FileSearch(files, limits=Limits(**limit)).run().file_search("acme")
    assert (places(reply), codes(reply)) == ([("a.txt", 1)], [("b.txt", "skipped")])
    assert next(iter(limit)) in reply.notices[0].message


def test_many_notices_of_one_kind_are_summarised():
    reply = FileSearch([Attachment(f"{number}.txt", b"") for number in range(500)]).run().file_search("acme")
    assert len(reply.notices) == 2
    assert reply.notices[1].message.startswith("499 more files were skipped: 1.txt, 2.txt")


def test_braces_may_have_spaces_and_a_name_in_them_that_is_no_file_s_is_reported():
    run = FileSearch([Attachment(name, "acme") for name in ("a.txt", "b.txt", "c.md")]).run()
    for glob, files, notices in (
        ("*.{txt, md, pdf}", ["a.txt", "b.txt", "c.md"], []),
        ("{a.txt, c.md}", ["a.txt", "c.md"], []),
        ("{a,bb}.txt", ["a.txt"], ["No file is called bb.txt. See list_files."]),
    ):
        for reply in (run.file_search("acme", file=glob), run.grep_files("acme", file=glob)):
            assert sorted(match.file for match in reply.matches) == files
            assert [notice.message for notice in reply.notices] == notices


@pytest.mark.parametrize("url", ["https://example.com/a.pdf", Path("s3://bucket/a.pdf"), "file:///tmp/a.pdf"])
def test_a_url_is_refused_with_what_to_do(url):
    with pytest.raises(FileSearchError, match="Download the file") as raised:
        FileSearch(url)
    assert raised.value.code == "invalid_file"


def test_an_archive_of_as_many_files_as_a_run_holds_is_searched():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as members:
        for number in range(5):
            members.writestr(f"{number}.txt", "acme")
    archive = Attachment("a.zip", packed.getvalue())
    reply = FileSearch([archive], limits=Limits(max_members=5, max_run_files=5)).run().grep_files("acme")
    assert (reply.total_matches, reply.notices) == (5, [])
