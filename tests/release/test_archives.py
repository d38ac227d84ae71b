"""What the wheel and the sdist hold."""

import json
import tomllib
from pathlib import PurePosixPath
from zipfile import ZipFile

from scripts.manual.pages import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
SOURCES = {
    "file_search": "plugin/file_search",
    "file_search_api": "api/file_search_api",
    "file_search_api/docs": "docs",
}
SHIPPED_KINDS = {".css", ".html", ".js", ".json", ".md", ".png", ".py", ".svg", ".toml", ".typed"}


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths if "__pycache__" not in path.parts}


def contents(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_wheel_holds_the_two_packages_with_their_data_and_nothing_else(wheel):
    names = {name for name in contents(wheel) if ".dist-info/" not in name}
    assert {
        "file_search/hosts/langflow/extension.json",
        "file_search/py.typed",
        "file_search_api/docs/fr/index.md",
        "file_search_api/docs/images/modal.png",
        "file_search_api/py.typed",
        "file_search_api/store/migrations/versions/0001_first_schema.py",
        "file_search_api/web/index.html",
        "file_search_api/web/static/file-search-modal.js",
    } <= names
    assert names == {f"{to}/{name}" for to, source in SOURCES.items() for name in files_in(ROOT / source)}
    assert {PurePosixPath(name).suffix for name in names} <= SHIPPED_KINDS


def test_the_sdist_holds_the_project_and_nothing_made_from_it(sdist):
    assert {path.name for path in sdist.iterdir()} == {
        *(".gitignore", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "Makefile", "PKG-INFO", "README.md"),
        "llms.txt",
        *("pyproject.toml", "api", "benchmarks", "docs", "examples", "make", "plugin", "scripts", "tests"),
    }
    assert [path for path in sdist.rglob("*") if path.name.startswith((".venv", "__pycache__"))] == []


def test_a_wheel_built_from_the_sdist_is_the_same(wheel, wheel_from_sdist):
    direct, rebuilt = contents(wheel), contents(wheel_from_sdist)
    assert [name for name in direct | rebuilt if direct.get(name) != rebuilt.get(name)] == []


def test_the_langflow_extension_has_the_package_s_version(wheel):
    manifest = json.loads(contents(wheel)["file_search/hosts/langflow/extension.json"])
    assert manifest["version"] == PROJECT["version"]
