"""Builds site/en and site/fr with Zensical, which knows one language and one folder at a time."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from file_search_api.http.manual import contents, relink
from scripts.manual.pages import DOCS, LANGUAGES, ROOT

_HERE = Path(__file__).parent
_HOME = {"en": "Overview", "fr": "Présentation"}
_TWIN = re.compile(r"^\[(?:English|Français)\]\(\.\./\w+/[\w-]+\.md\)\n", re.MULTILINE)
_TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
_FRONT_DOOR = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>file_search</title>
<meta http-equiv="refresh" content="0; url=en/index.html">
<a href="en/index.html">English</a> <a href="fr/index.html" lang="fr">Français</a>
</html>
"""


def build_site() -> Path:
    """Returns the site's first page. A warning, such as a broken link, ends the process."""
    site = ROOT / "site"
    shutil.rmtree(site, ignore_errors=True)
    for language in LANGUAGES:
        project = _stage(language)
        command = [sys.executable, "-m", "zensical", "build", "--strict", "--config-file", "mkdocs.yml"]
        if status := subprocess.run(command, cwd=project, check=False).returncode:
            sys.exit(status)
        shutil.move(project / "site", site / language)
    (site / "index.html").write_text(_FRONT_DOOR, encoding="utf-8")
    return site / "index.html"


def _stage(language: str) -> Path:
    """A project that holds one language's pages and the images. The header links to a page's twin."""
    project = ROOT / "build" / "site" / language
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(_HERE / "zensical", project)
    shutil.copytree(DOCS / "images", project / "docs" / "images")
    for page in (DOCS / language).glob("*.md"):
        text = _TWIN.sub("", page.read_text(encoding="utf-8"))
        text = relink(text, lambda target: target.removeprefix("../"))
        text = _TABLE_ROW.sub(_with_bare_pipes, text)
        (project / "docs" / page.name).write_text(text, encoding="utf-8")
    sections = [
        {heading: [{entry.title: entry.file} for entry in entries]}
        for heading, entries in contents(language).items()
    ]
    own = {
        "INHERIT": "common.yml",
        "theme": {"language": language},
        "nav": [{_HOME[language]: "index.md"}, *sections],
    }
    (project / "mkdocs.yml").write_text(json.dumps(own, ensure_ascii=False), encoding="utf-8")
    return project


def _with_bare_pipes(row: re.Match[str]) -> str:
    """A repository's viewer needs a pipe escaped in a table's code. Zensical would show the backslash."""
    return re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), row[0])
