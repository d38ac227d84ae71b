import asyncio
import os
import uuid
from pathlib import Path

import pytest


class Lfx:
    """Langflow's engine, without its server, for one flow."""

    def __init__(self, palette, storage):
        self.palette = palette
        self.flow_id = str(uuid.uuid4())
        self._folder = storage / self.flow_id
        self._folder.mkdir()

    def upload(self, name, data):
        """Store a file as Langflow does for Chat Input, and return its path."""
        path = self._folder / f"2026-03-01_09-00-{len(os.listdir(self._folder)) % 60:02}_{name}"
        path.write_bytes(data)
        return str(path)

    def run(self, data, text):
        """The Message that Chat Output gives."""
        from lfx.graph import Graph

        async def run():
            graph = Graph.from_payload(data, flow_id=self.flow_id, user_id=str(uuid.uuid4()))
            return await graph.arun([{"input_value": text}], types=["chat"], session_id=uuid.uuid4().hex)

        return asyncio.run(run())[0].outputs[0].results["message"]


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    os.environ["LANGFLOW_CONFIG_DIR"] = str(tmp_path_factory.mktemp("langflow"))
    pytest.importorskip("lfx", reason="needs Langflow's environment: make test-hosts")
    from lfx.interface.components import get_and_cache_all_types_dict
    from lfx.services.deps import get_settings_service

    service = get_settings_service()
    return asyncio.run(get_and_cache_all_types_dict(service)), Path(service.settings.config_dir)


@pytest.fixture(scope="class")
def lfx(engine):
    return Lfx(*engine)
