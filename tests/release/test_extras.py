"""The command that adds a missing extra takes it from where this copy came from."""

import json

import pytest

from file_search.process.extras import install_command

GIT = {"vcs_info": {"vcs": "git"}}


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "file:///srv/a.whl", "archive_info": {}}, "file:///srv/a.whl"),
        ({"url": "https://example.com/a.git", **GIT}, "git+https://example.com/a.git"),
        ({"url": "file:///srv/clone", **GIT}, "git+file://localhost/srv/clone"),
    ],
)
def test_the_command_names_the_origin_in_a_form_that_old_pip_takes(origin, source, tmp_path, monkeypatch):
    installed = tmp_path / "file_search_tool-0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: file-search-tool\nVersion: 0\n")
    (installed / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    assert install_command("mcp") == f'pip install "file-search-tool[mcp] @ {source}"'
