"""How files are grouped in segments changes the work, and never a reply."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search import Attachment, Cache, FileSearch
from file_search.runs import segments
from tests.core.helpers import places

WORDS = [
    "lease",
    "leases",
    "leese",
    "rent",
    "the",
    "fee",
    "loyer",
    "le",
    "est",
    "résiliation",
    "1,500",
    "C++",
]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), max_size=6).map(
    "\n".join
)
CALLS = [
    {"query": "lease fee"},
    {"query": "leesse rennt", "top_k": 25},
    {"query": '"the fee"', "mode": "keyword"},
    {"query": "resiliation du loyer", "alternatives": ["1500 rent", "C++"]},
    {"query": "rent", "per_file": 1},
    {"query": "lease", "file": "{0,1}.txt"},
]


def replies(run):
    return [run.call("file_search", arguments) for arguments in CALLS]


@settings(max_examples=30)
@given(st.lists(TEXTS, min_size=1, max_size=5), st.integers(0, 5), TEXTS)
def test_replies_are_equal_however_files_are_split_between_pinned_and_run(texts, split, gone):
    files = [Attachment(f"{number}.txt", text) for number, text in enumerate(texts)]
    expected = replies(FileSearch(files, cache=Cache()).run())
    assert replies(FileSearch(files[:split], cache=Cache()).run(files=files[split:])) == expected

    # The same, on a segment that was built with another file, which is now invisible.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segments, "_REUSED_FROM_BYTES", 0)
        cache = Cache()
        FileSearch([Attachment("gone.txt", gone), *files[:split]], cache=cache).run().file_search("fee")
        assert replies(FileSearch(files, cache=cache).run()) == expected


@pytest.fixture
def indexed(monkeypatch):
    """How many documents each new segment holds."""
    counts, real = [], segments.Segment.__init__

    def counting(self, documents):
        counts.append(len(documents))
        real(self, documents)

    monkeypatch.setattr(segments.Segment, "__init__", counting)
    return counts


def folder_of(tmp_path, count):
    (folder := tmp_path / "files").mkdir()
    for number in range(count):
        (folder / f"{number:02}.txt").write_text(f"clause {number} of the lease\n" * 500)
    return folder


def test_a_run_indexes_only_its_own_files(tmp_path, indexed):
    node = FileSearch(folder_of(tmp_path, 40), cache=Cache())
    for word in ("alpha", "omega"):
        assert places(node.run(files=Attachment("own.txt", word)).file_search(word)) == [("own.txt", 1)]
    assert indexed == [40, 1, 1]


@pytest.mark.parametrize("in_new_processes", [False, True])
def test_changing_one_file_of_a_large_folder_indexes_that_file(tmp_path, indexed, in_new_processes):
    folder, cache = folder_of(tmp_path, 40), Cache()

    def search(query):
        options = (
            {"cache": Cache(), "cache_dir": tmp_path / "cache"} if in_new_processes else {"cache": cache}
        )
        return FileSearch(folder, **options).run().file_search(query, mode="keyword")

    assert (
        search('"clause 7 of"').total_keyword_matches == search('"clause 8 of"').total_keyword_matches == 500
    )
    (folder / "07.txt").write_text("zebra\n")
    assert (places(search("zebra")), search('"clause 7 of"').matches) == ([("07.txt", 1)], [])
    assert (indexed[0], set(indexed[1:])) == (40, {1})


def test_many_changes_leave_few_segments(tmp_path, indexed, monkeypatch):
    monkeypatch.setattr(segments, "_REUSED_FROM_BYTES", 0)
    node = FileSearch(folder := folder_of(tmp_path, 40), cache=Cache())
    node.run().file_search("lease")
    for number in range(5):
        (folder / f"{number:02}.txt").write_text(f"zebra {number}\n")
        assert node.run().file_search("zebra").total_keyword_matches == number + 1
    assert indexed == [40, 1, 1, 1, 4, 1]
