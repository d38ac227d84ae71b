"""Stores of every schema."""

import json
import os
import zipfile
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, select

from file_search import FileSearchError
from file_search.extract import Document
from file_search_api.store import migrations, schema
from file_search_api.store.database import Database
from tests.server.helpers import App, codes, refusal

STORES = Path(__file__).parent / "stores"


@pytest.fixture
def restore(tmp_path, backend, monkeypatch):
    """Unpacks the store of a schema. For PostgreSQL, its rows are copied into tables of that schema."""

    def restore(revision):
        with zipfile.ZipFile(STORES / f"{revision}.zip") as stored:
            stored.extractall(tmp_path / "data")
        facts = json.loads((tmp_path / "data" / "facts.json").read_text())
        if not backend:
            return facts, {}
        source, target = Database(tmp_path / "data" / "store.sqlite3"), Database(backend["database_url"])
        with monkeypatch.context() as patch:
            patch.setattr(migrations, "REVISIONS", (revision,))
            migrations.migrate(target)
        with source.read() as origin, target.transaction() as destination:
            (tables := MetaData()).reflect(destination, only=lambda name, _: name != migrations.VERSION_TABLE)
            for table in tables.sorted_tables:
                for row in origin.execute(select(table)).mappings():
                    destination.execute(table.insert(), {k: v for k, v in row.items() if v is not None})
        source.close()
        target.close()
        return facts, {"database_url": backend["database_url"]}

    return restore


def test_the_migrations_make_the_schema_that_the_code_uses(api):
    with api.store.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []
    scripts = sorted((Path(migrations.__file__).parent / "versions").glob("*.py"))
    assert tuple(script.name[:4] for script in scripts) == migrations.REVISIONS


def test_a_store_of_each_schema_is_kept():
    assert sorted(path.stem for path in STORES.glob("*.zip")) == list(migrations.REVISIONS)


@pytest.mark.parametrize("revision", migrations.REVISIONS)
def test_every_earlier_store_opens_and_answers(revision, restore, start, command):
    facts, settings = restore(revision)
    app = start(**settings)
    api = App(app.app, Authorization=f"Bearer {facts['key']}")
    assert api.get(f"/tools/{facts['tool_id']}")["whole_files"] is True
    assert sorted(file["name"] for file in api.get("/files")["files"]) == facts["listed"]
    reply = api.search(facts["run_id"], "préavis", mode="keyword")
    assert (
        sorted([match["file"], match["line_number"], match["snippet"]] for match in reply["matches"])
        == facts["hits"]
    )
    assert codes(reply) == ["added_after_start"]
    revoked = App(app.app, Authorization=f"Bearer {facts['revoked_key']}")
    assert refusal(revoked.client.get("/api/v1/files")) == (401, "unauthorized")
    assert command("store", "check", **settings).exit_code == 0
    if "conversation" in facts:
        next_turn = api.run(conversation=facts["conversation"], filters=facts["filters"])
        assert api.found(next_turn, "préavis") == ["picked.csv"]
        api.delete(f"/runs/{next_turn}")
        api.delete(f"/conversations/{facts['conversation']}")
    api.delete(f"/runs/{facts['run_id']}")
    api.post("/files/delete", {"file_ids": [file["id"] for file in api.get("/files")["files"]]})
    assert api.holds_nothing()


def test_a_store_from_a_newer_version_is_refused_untouched(tmp_path, start, backend, command):
    api = start(**backend)
    api.upload({"a.txt": b"text"})
    with api.store.database.transaction() as connection:
        connection.exec_driver_sql("UPDATE file_search_version SET version_num = '9999'")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(FileSearchError, match="newer version") as raised:
        start(**backend)
    assert raised.value.code == "store_too_new"
    assert command("keys", "create", "acme", **backend).exit_code == 2
    assert contents() == before
    assert len(api.get("/files")["files"]) == 1


def test_new_extractors_read_old_uploads_again_and_leave_a_live_run_alone(restore, start, parser):
    facts, settings = restore("0001")
    api = App(start(**settings).app, Authorization=f"Bearer {facts['key']}")
    before = api.search(facts["run_id"], "préavis")
    assert (len(before["matches"]), parser.names) == (3, [])

    parser.outcomes += [Document(text="Un préavis mieux lu.\n".encode())] * 2
    (match,) = api.search(api.run(tool_id=facts["tool_id"]), "préavis")["matches"]
    assert (match["snippet"], parser.names) == ("Un préavis mieux lu.", ["bail.md"])
    api.run(file_ids=[match["file_id"]], id="default-cuts")
    api.search("default-cuts", "préavis")
    assert api.get(f"/files/{match['file_id']}")["lines"] == 1

    restarted = App(start(**settings).app, Authorization=f"Bearer {facts['key']}")
    assert restarted.search(facts["run_id"], "préavis") == before


def test_a_live_run_keeps_its_filters_settings_and_metadata_through_the_upgrade(restore, start, tmp_path):
    """Schema 0002 kept a small tool's files in the run's rows, and its filters among its settings."""
    facts, settings = restore("0002")
    database = Database(settings.get("database_url") or tmp_path / "data" / "store.sqlite3")
    with database.transaction() as connection:
        (tables := MetaData()).reflect(connection)
        runs, links, files = (tables.tables[f"file_search_{name}"] for name in ("runs", "run_files", "files"))
        kept = connection.execute(select(runs)).one()
        row = {name: getattr(kept, name) for name in ("account", "ended", "expires_at")}
        row |= {"key": "small", "id": "small", "pinned_count": 1, "file_count": 2, "fixed_count": 2}
        row |= {"settings": kept.settings | {"filters": [{"key": "team", "op": "eq", "value": "a"}]}}
        row |= {"more_settings": {"metadata_keys": ["team"]}, "metadata": [{"team": "a"}, {"team": "b"}]}
        held = [
            connection.execute(select(files).filter_by(name=name)).one() for name in ("bail.md", "picked.csv")
        ]
        text = connection.execute(
            select(tables.tables["file_search_texts"]).filter_by(blob=held[0].blob)
        ).first()
        row |= {"corpus_key": "small", "texts": [[text.sha256, text.summary["memory_bytes"]], ["", 0]]}
        connection.execute(runs.insert().values(row))
        for position, file in enumerate(held):
            connection.execute(links.insert().values(run="small", position=position, file=file.id))
    database.close()

    api = App(start(**settings).app, Authorization=f"Bearer {facts['key']}")
    run = api.get("/runs/small")
    assert run["settings"]["metadata_keys"] == ["team"]
    assert [file["metadata"] for file in run["files"]] == [{"team": "a"}, {"team": "b"}]
    assert api.found("small", "préavis") == ["bail.md"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("revision", [None, "0002"])
def test_only_its_owner_can_read_the_database(tmp_path, start, revision):
    (folder := tmp_path / "data").mkdir()
    if revision:
        with zipfile.ZipFile(STORES / f"{revision}.zip") as stored:
            stored.extractall(folder)
        (folder / "store.sqlite3").chmod(0o644)
    start()
    assert {path.stat().st_mode & 0o777 for path in folder.glob("store.sqlite3*")} == {0o600}
