"""A real n8n on loopback, with its telemetry, update checks and catalogues off."""

import os
import secrets
from contextlib import contextmanager

from tests.platforms.host import ROOT, client_of, free_port, running

PROGRAM = ROOT / ".cache" / "n8n" / "node_modules" / "n8n" / "bin" / "n8n"
_NODE = ROOT / ".cache" / "node" / "bin"
_OFF = [
    "N8N_COMMUNITY_PACKAGES_ENABLED",
    "N8N_DIAGNOSTICS_ENABLED",
    "N8N_DYNAMIC_BANNERS_ENABLED",
    "N8N_HIRING_BANNER_ENABLED",
    "N8N_LICENSE_AUTO_RENEW_ENABLED",
    "N8N_PERSONALIZATION_ENABLED",
    "N8N_PYTHON_ENABLED",
    "N8N_SECURE_COOKIE",
    "N8N_TEMPLATES_ENABLED",
    "N8N_VERIFIED_PACKAGES_ENABLED",
    "N8N_VERSION_NOTIFICATIONS_ENABLED",
    "N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED",
]


@contextmanager
def n8n(folder):
    """A client that is signed in as its owner."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    settings = dict.fromkeys(_OFF, "false") | {
        "DO_NOT_TRACK": "true",
        "N8N_DISABLED_MODULES": "chat-hub,community-packages,instance-ai,mcp-registry,workflow-builder",
        "N8N_HOST": "127.0.0.1",
        "N8N_LISTEN_ADDRESS": "127.0.0.1",
        "N8N_PORT": str(port),
        "N8N_RUNNERS_BROKER_PORT": str(free_port()),
        "PATH": f"{_NODE}{os.pathsep}{os.environ['PATH']}",
    }
    with running([PROGRAM, "start"], folder, settings, f"{url}/healthz/readiness"), client_of(url) as client:
        name = {"firstName": "Workflow", "lastName": "Builder", "email": "builder@example.com"}
        client.post("/rest/owner/setup", json=name | {"password": f"A1{secrets.token_hex(16)}"})
        client.url = url
        yield client
