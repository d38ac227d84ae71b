"""Writes the store of this schema that every later version must open. Never remake an old one."""

import json
import shutil
import tempfile
from pathlib import Path

from file_search_api.store.migrations import REVISIONS
from tests.server.process import parts, serve

CENTURY = 100 * 365 * 86_400

if __name__ == "__main__":
    lasting = {f"{kind}_idle_seconds": CENTURY for kind in ("run", "conversation", "draft")}
    with tempfile.TemporaryDirectory() as folder, serve(folder, "acme", **lasting) as server:
        revoked_key = server.create_key("acme")
        server.command("keys", "revoke", revoked_key)
        pinned = {"bail.md": "# Bail\n\nLe préavis est de trois mois.\n", "deleted.txt": "Sans préavis.\n"}
        tool_id = server.tool({name: text.encode() for name, text in pinned.items()}, whole_files=True)
        run_id = server.run(id="kept", tool_id=tool_id, conversation="chat")
        picked = parts({"picked.csv": "clause,jours\npréavis,90\n".encode("cp1252")})
        server.post(
            f"/runs/{run_id}/files", files=picked, data={"metadata": '{"year": 2024}', "encoding": "cp1252"}
        )
        server.upload({"draft.txt": b"Brouillon.\n"}, "/files/upload?temporary=true")
        matches = server.search(run_id, "préavis", mode="keyword")["matches"]
        server.upload({"late.txt": "Autre préavis.\n".encode()}, f"/runs/{run_id}/files")
        server.delete(f"/files/{server.get(f'/tools/{tool_id}')['file_ids'][1]}")
        facts = {
            "key": server.key,
            "revoked_key": revoked_key,
            "tool_id": tool_id,
            "run_id": run_id,
            "conversation": "chat",
            "filters": [{"key": "year", "op": "eq", "value": 2024}],
            "listed": sorted(file["name"] for file in server.get("/files")["files"]),
            "hits": sorted([match["file"], match["line_number"], match["snippet"]] for match in matches),
        }
        server.kill()
        (server.data_dir / "store.sqlite3-journal").unlink()  # It holds nothing between transactions.
        (server.data_dir / "facts.json").write_text(json.dumps(facts))
        print(shutil.make_archive(str(Path(__file__).with_name(REVISIONS[-1])), "zip", server.data_dir))
