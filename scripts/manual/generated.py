"""Fills what stands between `<!-- generated:NAME -->` and `<!-- /generated -->`, and writes llms.txt.

NAME is a table of `tables`, `contents`, or one of two that show what the code block above prints: `output`,
and `terminal` for a command whose output goes to a terminal.
"""

import json
import re
import tomllib
from pathlib import Path

from file_search_api.http.manual import contents, llms_txt
from scripts.manual.examples import run_python, run_shell
from scripts.manual.pages import PAGES, ROOT, ROOT_PAGES, code_blocks, language_of
from scripts.manual.tables import tables

FRENCH = Path(__file__).with_name("french.toml")

_MARKER = "<!-- generated:"
_MARKED = re.compile(rf"{_MARKER}([\w -]+) -->\n(?:(?!{_MARKER}).)*?<!-- /generated -->", re.DOTALL)


class ManualError(Exception):
    """Something that a person has to put right before the manual can be generated."""


def generated_files() -> dict[Path, str]:
    """The text that each file with generated parts should have."""
    english = tables(str)
    blocks = {"en": english | {"contents": _contents()}, "fr": french_tables()}
    texts = {page: page.read_text(encoding="utf-8") for page in (*PAGES, *ROOT_PAGES)}
    for language in blocks:
        own = (text for page, text in texts.items() if language_of(page) == language)
        if unused := english.keys() - {name for text in own for name in _MARKED.findall(text)}:
            raise ManualError(f"No page in docs/{language} has {_MARKER}{min(unused)} -->.")
    filled = {
        page: _fill(page, text, blocks[language_of(page)])
        for page, text in texts.items()
        if _MARKED.search(text)
    }
    return filled | {ROOT / "llms.txt": llms_txt("docs/")}


def french_tables() -> dict[str, str]:
    """Translations are keyed by their English, so rewording a description makes its French stale."""
    known: dict[str, str] = tomllib.loads(FRENCH.read_text(encoding="utf-8"))
    asked: dict[str, None] = {}

    def say(english: str) -> str:
        asked[english] = None
        return known.get(english, english)

    translated = tables(say)
    problems = [f'Add:    {_quoted(text)} = "..."' for text in asked if text not in known]
    problems += [f"Remove: {_quoted(text)}" for text in known if text not in asked]
    if problems:
        raise ManualError("\n".join([f"scripts/manual/{FRENCH.name} is out of date.", *problems]))
    return translated


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _contents() -> str:
    """The pages of the index's first group, which are a newcomer's."""
    first_pages, *_ = contents("en").values()
    rows = (f"| [{entry.title}](docs/en/{entry.file}) | {entry.summary} |" for entry in first_pages)
    return "\n".join(["| Page | Subject |", "| --- | --- |", *rows])


def _fill(page: Path, text: str, blocks: dict[str, str]) -> str:
    names = _MARKED.findall(text)
    if len(names) != text.count(f"\n{_MARKER}"):
        raise ManualError(f"{page.relative_to(ROOT)}: a marker has no <!-- /generated --> after it.")
    if unknown := set(names) - {*blocks, "output", "terminal"}:
        raise ManualError(f"{page.relative_to(ROOT)}: nothing generates {min(unknown)!r}.")
    printed = run_python(page) if "output" in names else {}

    def replacement(found: re.Match[str]) -> str:
        name = found[1]
        if name in blocks:
            content = blocks[name]
        else:
            above = [block for block in code_blocks(text) if block.end < found.start()][-1]
            output = (
                run_shell(above.code, terminal=name == "terminal") if above.kind == "sh" else printed[above]
            )
            content = f"```{'json' if output.startswith('{') else 'text'}\n{output.rstrip()}\n```"
        return f"{_MARKER}{name} -->\n\n{content}\n\n<!-- /generated -->"

    return _MARKED.sub(replacement, text)
