import os
import re
import shutil
import subprocess

import pytest

from file_search_api import ServerSettings
from file_search_api.http.errors import STATUSES
from tests.server.helpers import MARKET
from tests.server.process import serve

ROOT = MARKET.parents[1]
LANGUAGES = ("en", "fr")


def page(language, name):
    return (ROOT / "docs" / language / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="The example needs curl.")
@pytest.mark.slow
def test_the_first_run_works_as_printed(tmp_path):
    with serve(tmp_path) as server:
        for language in LANGUAGES:
            (script,) = re.findall(r"test_docs.py -->\n```sh\n(.*?)```", page(language, "http"), re.DOTALL)
            env = {"PATH": os.environ["PATH"], "API": f"{server.url}/api/v1"}
            script = script.replace("job-42", f"job-{language}")
            printed = subprocess.check_output(["sh", "-ec", script], cwd=ROOT, env=env, text=True)
            assert '"matches":[{"file":"competitors.txt"' in printed
            assert '"error"' not in printed


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_route_error_setting_and_metric_is_listed(start, language):
    api, http, deployment = start(), page(language, "http"), page(language, "deployment")
    rows = re.findall(r"^\| (\d{3}) \| (.*?) \|", http, re.MULTILINE)
    assert {code: int(status) for status, cell in rows for code in re.findall(r"\w+", cell)} == STATUSES
    routes = {
        f"{method.upper()} " + re.sub(r"calls/\w+", "calls/{name}", re.sub(r"\w+_id", "id", path[7:]))
        for path, methods in api.client.get("/openapi.json").json()["paths"].items()
        for method in methods
        if path.startswith("/api/v1") and not path.endswith("/ask")
    }
    assert set(re.findall(r"^\| `([A-Z]+ /.*?)`", http, re.MULTILINE)) == routes
    metrics = re.findall(r"# TYPE (file_search_\w+)(?<!_created) ", api.client.get("/metrics").text)
    deployment += page(language, "limits")
    assert [name for name in (*ServerSettings.model_fields, *metrics) if f"`{name}`" not in deployment] == []
