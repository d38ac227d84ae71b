"""The text fields of Langflow's and Dify's forms, as builders fill them."""

import pytest

from file_search import Attachment, FileSearchError
from file_search.hosts.forms import Form

FILES = [Attachment("Acme-1.txt", b"a"), Attachment("globex.csv", b"b")]


def test_later_patterns_add_to_earlier_ones_and_may_mean_no_file():
    form = Form(
        {
            "file_metadata": '{"*": {"owner": "us", "year": 2024}, "acme-*": {"owner": "acme"}}',
            "file_encodings": '{"*.{csv,tsv}": "cp1252", "absent.txt": "koi8-r"}',
        }
    )
    assert [(file.metadata, file.encoding) for file in form.labelled(FILES)] == [
        ({"owner": "acme", "year": 2024}, None),
        ({"owner": "us", "year": 2024}, "cp1252"),
    ]


def test_cleared_fields_are_defaults_and_keys_are_split():
    form = Form(
        {"file_metadata": " \n", "run_filters": "", "max_pdf_pages": None, "metadata_keys": "year, owner,"}
    )
    assert (form.labelled(FILES), form.filters) == (FILES, ())
    assert form.settings == {"metadata_keys": ["year", "owner"]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("file_metadata", "year: 2024"),
        ("file_metadata", '{"year": 2024}'),
        ("file_metadata", "[]"),
        ("file_encodings", '{"*": "klingon"}'),
        ("file_encodings", '"cp1252"'),
        ("run_filters", '{"owner": "acme"}'),
        ("run_filters", "owner = acme"),
        ("run_filters", "null"),
    ],
)
def test_a_mistake_names_its_field(name, text):
    form = Form({name: text})
    with pytest.raises(FileSearchError, match=f"^{name}: "):
        _ = form.labelled(FILES), form.filters
