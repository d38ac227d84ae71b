"""A real Open WebUI on loopback, with its telemetry, update check and downloads off."""

import secrets
import subprocess
import sys
from contextlib import contextmanager

from tests.platforms.host import ROOT, client_of, free_port, running

PROGRAM = ROOT / ".venv-open-webui" / "bin" / "open-webui"
_OFF = [
    "ANONYMIZED_TELEMETRY",
    "ENABLE_COMMUNITY_SHARING",
    "ENABLE_OLLAMA_API",
    "ENABLE_VERSION_UPDATE_CHECK",
    # Each of these would take a turn of the model's script.
    "ENABLE_FOLLOW_UP_GENERATION",
    "ENABLE_RETRIEVAL_QUERY_GENERATION",
    "ENABLE_TAGS_GENERATION",
    "ENABLE_TITLE_GENERATION",
]
_ON = ["BYPASS_EMBEDDING_AND_RETRIEVAL", "DO_NOT_TRACK", "OFFLINE_MODE", "SCARF_NO_ANALYTICS"]


def tool_source():
    """What `make open-webui-tool` writes."""
    return subprocess.check_output([sys.executable, ROOT / "plugin/open-webui/build.py"], text=True)


@contextmanager
def open_webui(folder, model_url):
    """A client that is signed in as its administrator. Every model address is `model_url`."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    settings = dict.fromkeys(_OFF, "false") | dict.fromkeys(_ON, "true")
    settings |= {
        "DATA_DIR": str(folder),
        "OPENAI_API_BASE_URL": model_url,
        "RAG_EMBEDDING_ENGINE": "openai",
        "RAG_OPENAI_API_BASE_URL": model_url,
        # Without one, it looks for Ollama on two local ports, even when Ollama is off.
        "OLLAMA_BASE_URL": model_url,
    }
    command = [PROGRAM, "serve", "--host", "127.0.0.1", "--port", str(port)]
    with running(command, folder, settings, f"{url}/health"), client_of(url) as client:
        account = {"name": "Builder", "email": "builder@example.com", "password": secrets.token_hex()}
        client.token = client.post("/api/v1/auths/signup", json=account).json()["token"]
        client.headers["Authorization"] = f"Bearer {client.token}"
        client.url = url
        yield client
