"""What the manual takes from the code is up to date."""

import re
import tomllib
from typing import get_args

import pytest

from file_search import Notice
from scripts.manual import generated
from scripts.manual.pages import DOCS, LANGUAGES, ROOT


def without_scores(text):
    """They move with any change to the ranking, and the docs promise none of them."""
    return re.sub(r'("score": ?)[\d.]+', r"\1", text)


@pytest.mark.slow
def test_tables_outputs_and_llms_txt_are_fresh():
    for path, text in generated.generated_files().items():
        assert without_scores(path.read_text("utf-8")) == without_scores(text), (
            f"{path.relative_to(ROOT)} is stale: run `make docs-update`."
        )


def test_a_reworded_description_makes_its_french_stale(tmp_path, monkeypatch):
    reworded = tmp_path / "french.toml"
    reworded.write_text(generated.FRENCH.read_text("utf-8").replace('"Default"', '"Preset"'), "utf-8")
    monkeypatch.setattr(generated, "FRENCH", reworded)
    with pytest.raises(generated.ManualError, match=r'Add: +"Default" .*\nRemove: "Preset"'):
        generated.french_tables()


@pytest.mark.parametrize("language", LANGUAGES)
def test_written_tables_have_every_notice_error_and_extra(language):
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "plugin" / "file_search").rglob("*.py"))
    errors = set(re.findall(r'(?:FileSearch|MissingExtra)Error\(\s*"(\w+)"', sources))
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    notices = get_args(Notice.model_fields["code"].annotation)
    assert {"run_expired", "truncated"} <= {*errors, *notices}

    def missing(names, *pages):
        text = "".join((DOCS / language / f"{page}.md").read_text("utf-8") for page in pages)
        return [name for name in names if f"`{name}`" not in text]

    assert missing(notices, "tool-file-search") == []
    assert missing(extras, "python") == []
    assert missing(errors, "tool-file-search", "python", "client", "explorer", "http") == []
