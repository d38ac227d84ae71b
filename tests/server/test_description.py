import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.helpers import MARKET
from tests.server.process import serve

PINNED = Path(__file__).parent / "openapi.json"


def contract(part, is_map=False):
    """Without prose and without the version, which may change freely."""
    if isinstance(part, dict):
        dropped = () if is_map else ("description", "summary", "title", "info")
        return {k: contract(v, k == "properties" and not is_map) for k, v in part.items() if k not in dropped}
    return list(map(contract, part)) if isinstance(part, list) else part


def test_the_api_is_as_it_was_published(start):
    description = contract(start().client.get("/openapi.json").json())
    if os.environ.get("UPDATE_OPENAPI"):
        paths, schemas = description["paths"], description["components"]["schemas"]
        lines = [f"{json.dumps(name)}: {json.dumps(part)}" for name, part in (paths | schemas).items()]
        PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    current = description["paths"] | description["components"]["schemas"]
    assert current == json.loads(PINNED.read_text()), "If the change is meant, run `make openapi`."


@pytest.mark.slow
def test_schemathesis_finds_no_5xx_and_no_reply_that_departs_from_the_description(tmp_path, backend):
    pytest.importorskip("schemathesis")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with serve(tmp_path, "acme", **backend) as server:
        tool_id = server.tool({path.name: path.read_bytes() for path in MARKET.iterdir()})
        ids = {"tool_id": tool_id, "run_id": server.run(tool_id=tool_id)}
        (ids["file_id"],) = server.upload({"a.txt": b"text"})
        # With real ids, so that calls get past the 404; deletions get made-up ones, so that the ids last.
        parameters = ", ".join(f'"path.{name}" = "{value}"' for name, value in ids.items())
        (tmp_path / "schemathesis.toml").write_text(
            f'[[operations]]\nexclude-method = "DELETE"\nparameters = {{ {parameters} }}\n'
        )
        options = {
            "--header": f"Authorization: Bearer {server.key}",
            "--checks": checks,
            # The cases of "coverage" try the checks on requests, which are the same on any store.
            "--phases": "fuzzing" if backend else "coverage,fuzzing",
            "--max-examples": os.environ.get("EXAMPLES", "15"),
            "--seed": "1",
            "--exclude-path-regex": "/ask$",  # With no model it answers 501, as it is described to.
            "--generation-database": "none",
            "--suppress-health-check": "all",
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        result = subprocess.run(
            [*command, *(f"{name}={value}" for name, value in options.items())],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert result.returncode == 0, result.stdout[-6_000:] + result.stderr[-2_000:]
    events = [json.loads(line) for line in server.log.splitlines()]
    answered = {event["route"] for event in events if event.get("status") == 200}
    assert {f"/api/v1/{kind}s/{{{kind}_id}}/calls/file_search" for kind in ("run", "tool")} <= answered
