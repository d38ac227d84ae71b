"""Every sentence that the server can say has its French, with the same values."""

import ast
import json
import re
from pathlib import Path
from string import Formatter

ROOT = Path(__file__).parents[2]
SENTENCES = ROOT / "api/file_search_api/web/static/strings/fr/sentences.js"
STRING = r'"(?:[^"\\]|\\.)*"'
FRENCH = {
    json.loads(english): json.loads(french)
    for english, french in re.findall(rf"({STRING}):\s+({STRING})", SENTENCES.read_text(encoding="utf-8"))
}


def calls_of(*names):
    for path in [*(ROOT / "plugin/file_search").rglob("*.py"), *(ROOT / "api").rglob("*.py")]:
        source = path.read_text(encoding="utf-8")
        if any(f"{name}(" in source for name in names):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names:
                    yield f"{path.name}:{node.lineno}", node


def has_words(template):
    return any(re.search(r"[A-Za-z]", text) or "|" in (spec or "") for text, _, spec, _ in parts(template))


def parts(template):
    return list(Formatter().parse(template))


def test_every_template_has_its_french_and_no_french_is_left_over():
    templates = {ast.literal_eval(call.args[0]) for _, call in calls_of("say")}
    assert sorted(filter(has_words, templates - FRENCH.keys())) == []
    assert sorted(FRENCH.keys() - templates) == []


def test_the_french_shows_every_value_and_asks_for_no_other():
    for english, french in FRENCH.items():
        given, used = ({name for _, name, _, _ in parts(one) if name} for one in (english, french))
        assert used == given, english


def test_no_reader_writes_a_notice_that_cannot_be_translated():
    plain = (ast.Constant, ast.JoinedStr, ast.BinOp)
    remarks = calls_of("Remark", "ExtractionError")
    assert [place for place, call in remarks if call.args[1:] and isinstance(call.args[1], plain)] == []
