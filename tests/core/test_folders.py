"""What a folder gives, and how replies own up to the rest."""

import gzip
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search import Attachment, FileSearch, FileSearchError, Folder
from tests.core.helpers import codes, places
from tests.core.test_files import searched, write

FILES = [
    ".env",
    ".github/ci.yml",
    "Old [2019]/a.md",
    "a.md",
    "a.md~",
    "drafts/b.md",
    "env/lib/c.md",
    "logs/app.log",
    "web/node_modules/p/d.md",
]
PLAIN = ["Old [2019]/a.md", "a.md", "drafts/b.md"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, dict.fromkeys(FILES, "acme") | {".gitignore": "logs/", "env/pyvenv.cfg": "home = ."})
    return tmp_path


def left_out(reply):
    return " ".join(notice.message for notice in reply.notices if notice.code == "left_out")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, PLAIN),
        ({"include": [".github/**"]}, [".github/ci.yml", *PLAIN]),
        ({"include": "./.github"}, [".github/ci.yml", *PLAIN]),
        ({"include": ["*.{log,md}"]}, [*PLAIN, "logs/app.log"]),
        ({"include": ["**/node_modules/p/*.md"]}, [*PLAIN, "web/node_modules/p/d.md"]),
        ({"include": ["**"]}, FILES),
        ({"exclude": ["drafts/**", "Old [2019]"]}, ["a.md"]),
        ({"include": ["*.log"], "exclude": ["logs", "*.md", "!drafts/*.md"]}, ["drafts/b.md"]),
    ],
)
def test_include_brings_files_in_and_exclude_has_the_last_word(folder, options, expected):
    assert searched(Folder(folder, **options)) == expected


def test_a_reply_that_lists_counts_or_finds_nothing_names_what_was_left_out(folder):
    run = FileSearch(Folder(folder, exclude="drafts")).run()
    message = left_out(run.list_files())
    assert message.startswith("9 files were left out")
    for part in (".github/, .env", "Git-ignored: logs/", "env/, web/node_modules/", "a.md~", "drafts/"):
        assert part in message
    for reply in (run.grep_files("acme"), run.file_search("zebra"), run.file_search("acme", per_file=1)):
        assert left_out(reply) == message
    for reply in (run.file_search("acme"), run.read_file("a.md"), run.grep_files("acme", file="a.md")):
        assert not reply.notices
    assert left_out(run.list_files("*.md")).startswith("3 files")


@pytest.mark.parametrize(
    ("name", "why"), [(".env", "Hidden"), ("ci.yml", "Hidden: .github/"), ("*.log", "Git-ignored")]
)
def test_asking_for_a_file_that_was_left_out_says_why(folder, name, why):
    with pytest.raises(FileSearchError, match=why):
        FileSearch(folder).run().read_file(name)


def test_a_link_that_leads_outside_is_named_and_followed_only_if_included(tmp_path):
    write(tmp_path, {"in/a.txt": "acme", "out/b.txt": "acme"})
    (tmp_path / "in/link").symlink_to(tmp_path / "out")
    (tmp_path / "out/link").symlink_to(tmp_path / "out")
    assert "outside: link/" in left_out(FileSearch(tmp_path / "in").run().list_files())
    assert searched(Folder(tmp_path / "in", include="*.txt")) == ["a.txt"]
    assert searched(Folder(tmp_path / "in", include="link")) == ["a.txt", "link/b.txt"]


@pytest.mark.parametrize("conversation", [None, "chat"])
def test_shared_help_and_one_customers_files_are_one_filter(tmp_path, conversation):
    names = ["help.md", "acme/deal.md", "globex/merger.md", "globex/.merger"]
    write(tmp_path, dict.fromkeys(names, "fee"))
    folders = [Folder(tmp_path, metadata={"customer": "shared"})]
    folders += [Folder(tmp_path / name, metadata={"customer": name}) for name in ("acme", "globex")]
    filters = [{"key": "customer", "op": "in", "value": ["shared", "acme"]}]
    reply = FileSearch().run(files=folders, filters=filters, conversation=conversation).grep_files("fee")
    assert (places(reply), reply.notices) == ([("help.md", 1), ("deal.md", 1)], [])


@pytest.mark.parametrize("options", [{"include": [1]}, {"exclude": ["!"]}, {"metadata": {"a": None}}])
def test_a_folder_with_a_wrong_option_is_refused_at_once(options):
    with pytest.raises(FileSearchError, match=r"globs|metadata"):
        Folder(".", **options)


PARTS = st.sampled_from(["a", "b", ".git", ".x", "node_modules", "logs", "old~"])
NAMES = st.sampled_from(
    ["a.md", "b.log", ".env", "c.md.bak", "d [1].txt", "empty.txt", "noise.bin", "yarn.lock"]
)
UNSEARCHABLE = {"empty.txt": "", "noise.bin": "\0\1\2" * 50}
GLOBS = st.lists(st.sampled_from(["*.md", "a/**", ".x", "**/logs/*", "node_modules", "/b/*.log"]), max_size=2)


@settings(max_examples=60)
@given(st.sets(st.tuples(st.lists(PARTS, max_size=3).map(tuple), NAMES), max_size=12), GLOBS, GLOBS, GLOBS)
def test_each_file_under_a_folder_is_searched_or_counted(paths, ignored, include, exclude):
    files = {"/".join((*parts, name)): UNSEARCHABLE.get(name, "acme") for parts, name in paths}
    files[".gitignore"] = "\n".join(["# acme", *ignored])
    with tempfile.TemporaryDirectory() as root:
        write(Path(root), files)
        reply = FileSearch(Folder(root, include=include, exclude=exclude)).run().grep_files("acme")
    # A notice is on one file, or its first number says on how many.
    counted = sum(1 if one.file else int(re.search(r"\d+", one.message)[0]) for one in reply.notices)
    assert reply.total_matches + counted == len(files)


def test_brackets_in_a_glob_are_those_of_a_name_or_else_a_choice():
    names = ("Report [2024] north.txt", "Report 2 south.txt")
    run = FileSearch([Attachment(name, "acme") for name in names]).run()
    assert places(run.grep_files("acme", file="Report [2024]*")) == [(names[0], 1)]
    assert places(run.grep_files("acme", file="Report [0-9]*")) == [(names[1], 1)]


def test_a_damaged_archives_notice_reaches_calls_on_its_members():
    packed = gzip.compress("".join(f"row {number}\n" for number in range(3_000)).encode())
    run = FileSearch([Attachment("a.txt.gz", packed[: len(packed) // 2]), Attachment("b.md", "row")]).run()
    for reply in (run.grep_files("row 2999", file="*.txt"), run.read_file("a.txt.gz/a.txt", 1, 1)):
        assert codes(reply) == [("a.txt.gz", "unreadable")]
    assert codes(run.read_file("b.md")) == []


def test_the_notice_fits_the_smallest_reply(tmp_path):
    kinds = (".{}", "{}.log", "{}/node_modules/a.js", "{}.bak", "{}.draft", "{}.txt")
    names = [kind.format(f"{number}{'é' * 60}") for kind in kinds for number in range(6)]
    write(tmp_path, dict.fromkeys(names, "acme " * 200) | {".gitignore": "*.log", "empty.md": ""})
    run = FileSearch(
        Folder(tmp_path, exclude="*.draft"), max_reply_characters=2_000, max_text_bytes=900
    ).run()
    calls = {
        "list_files": {},
        "grep_files": {"pattern": "acme"},
        "file_search": {"query": "acme", "per_file": 1},
    }
    for name, arguments in calls.items():
        reply = run.call(name, arguments)
        assert len(reply) <= 2_000
        assert "31 files were left out" in reply
