"""Metadata chooses files, and a builder's filter is a boundary."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search import Attachment, FileSearch, FileSearchError

YEARS = [
    Attachment(f"{year}.txt", "fee", metadata={"year": year, "signed": year < 2024})
    for year in (2022, 2023, 2024)
]
NODE = FileSearch([*YEARS, Attachment("undated.txt", "fee")], metadata_keys=["year", "signed"])


@pytest.mark.parametrize(
    ("key", "op", "value", "years"),
    [
        ("year", "eq", 2023.0, [2023]),
        ("year", "ne", 2023, [2022, 2024]),
        ("year", "gt", 2023, [2024]),
        ("year", "gte", 2023, [2023, 2024]),
        ("year", "lt", 2023, [2022]),
        ("year", "lte", 2023, [2022, 2023]),
        ("year", "in", [2022, 2024, 1999], [2022, 2024]),
        ("signed", "eq", True, [2022, 2023]),
    ],
)
def test_each_operator_chooses_alike_for_the_builder_and_the_model(key, op, value, years):
    filters = [{"key": key, "op": op, "value": value}]
    run = NODE.run()
    for files in (
        [match.file for match in NODE.run(filters=filters).file_search("fee").matches],
        [match.file for match in run.file_search("fee", filters=filters).matches],
        [match.file for match in run.grep_files("fee", filters=filters).matches],
        [entry.file for entry in run.list_files(filters=filters).files],
    ):
        assert sorted(files) == [f"{year}.txt" for year in years]


@pytest.mark.parametrize(
    "filters",
    [
        {"year": 2024},
        "year=2024",
        [{"key": "year", "op": "like", "value": 1}],
        [{"key": "year", "op": "in", "value": 1}],
    ],
)
def test_a_malformed_filter_is_refused(filters):
    with pytest.raises(FileSearchError, match="filters is a list"):
        NODE.run(filters=filters)


@pytest.mark.parametrize(
    "metadata", [["a"], {"a": {"b": 1}}, {"a": [1]}, {"a": None}, {"": 1}, {"a": float("nan")}, {1: 1}]
)
def test_metadata_is_flat(metadata):
    with pytest.raises(FileSearchError, match="metadata"):
        Attachment("a.txt", "", metadata=metadata)


NAMES = st.sampled_from(["terms.md", "Exhibit A.md", "sales.csv", "notes.txt", "broken.pdf"])
LINES = st.sampled_from(
    [
        "# Exhibit A",
        "See Exhibit A and notes.txt.",
        "item,amount",
        "zebra,12",
        "zebrra,3",
        "le loyer est dû",
        "fee 2024",
    ]
)
FILES = st.lists(st.tuples(NAMES, st.lists(LINES, max_size=6), st.booleans(), st.booleans()), max_size=7)
CALLS = [
    *(
        ("file_search", {"query": query})
        for query in ("zebra", "zebrra fee", "Exhibit A", "loyers", "notes.txt")
    ),
    ("file_search", {"query": "fee", "per_file": 1, "whole_files": True}),
    ("file_search", {"query": "fee", "file": "note.txt"}),
    ("file_search", {"query": "fee", "filters": [{"key": "secret", "op": "eq", "value": 1}]}),
    ("grep_files", {"pattern": "."}),
    ("list_files", {}),
    ("read_file", {"file": "terms.md"}),
    ("view_page", {"file": "broken.pdf", "page": 1}),
]
SQL = [("query_tables", {}), *(("query_tables", {"sql": f"FROM {name}"}) for name in ("sales", "lines"))]


def check_that_no_trace_is_left(files, calls):
    """Every reply is the one that a node without the other customer's files gives."""
    attached = [
        (
            Attachment(
                name, "\n".join(lines), metadata={"customer": "a"} if ours else {"customer": "b", "secret": 1}
            ),
            pinned,
        )
        for name, lines, ours, pinned in files
    ]

    def replies(chosen):
        options = {"metadata_keys": ["customer"], "max_text_bytes": 40, "tables": True, "page_images": True}
        node = FileSearch([file for file, pinned in chosen if pinned], **options)
        own = [file for file, pinned in chosen if not pinned]
        node.run(files=own).call("file_search", {"query": "zebra"})  # Fills the cache with everyone's files.
        run = node.run(files=own[1:] if own[:1] == late else own, filters=[{"key": "customer", "value": "a"}])
        run.load()
        run.add_files(own)
        return [run.call(*call) for call in calls]

    late = [file for file, pinned in attached if not pinned][:1]
    assert replies(attached) == replies([one for one in attached if one[0].metadata["customer"] == "a"])


@settings(max_examples=25)
@given(FILES)
def test_a_filtered_out_file_leaves_no_trace(files):
    check_that_no_trace_is_left(files, CALLS)


@pytest.mark.slow
@settings(max_examples=10)
@given(FILES)
def test_a_filtered_out_file_leaves_no_trace_in_sql(files):
    check_that_no_trace_is_left(files, SQL)


@pytest.mark.parametrize(
    ("op", "value", "names"),
    [
        ("eq", "hr", ["pay.txt"]),
        ("in", ["board", "ops", "legal"], ["ops.txt", "pay.txt"]),
        ("ne", "hr", ["none.txt", "ops.txt"]),
    ],
)
def test_a_list_meets_a_condition_by_any_item_and_ne_by_none(op, value, names):
    groups = {"pay.txt": ("hr", "board"), "ops.txt": "ops", "none.txt": []}
    node = FileSearch([Attachment(name, "fee", metadata={"groups": one}) for name, one in groups.items()])
    run = node.run(filters=[{"key": "groups", "op": op, "value": value}])
    assert sorted(match.file for match in run.file_search("fee").matches) == names
    assert node.run().list_files().metadata_values == {"groups": ["board", "hr", "ops"]}
