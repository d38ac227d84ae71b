"""A run's rules, through each door that can add to a run and reopen it. Python and the server must agree."""

import json

import pytest

from file_search import Attachment, FileSearch, FileSearchError
from file_search_api import ServerSettings, create_app
from tests.server.helpers import App

PINNED = Attachment("prices.txt", "acme pinned\n", metadata={"customer": "acme"})
OWN = Attachment("own.txt", "acme own\n", metadata={"customer": "acme"})
LATE = Attachment("late.txt", "acme late\n", metadata={"customer": "acme"})
OTHER = Attachment("other.txt", "acme of globex\n", metadata={"customer": "globex"})
ACME = [{"key": "customer", "op": "eq", "value": "acme"}]


class InPython:
    def __init__(self):
        self._node, self._runs = FileSearch([PINNED]), {}

    def open(self, run_id, files=(), **options):
        self._runs[run_id] = self._node.run(run_id, files, **options)

    def call(self, run_id, arguments):
        return json.loads(self._runs[run_id].call("file_search", arguments))

    def close(self, run_id):
        self._runs[run_id].close()

    def forget(self, conversation):
        self._node.forget(conversation)


class OverHttp:
    def __init__(self, api):
        self._api = api
        self._tool_id = api.post("/tools", {"file_ids": self._upload([PINNED])})["id"]

    def _upload(self, files):
        return [
            self._api.post(
                "/files/upload",
                files=[("file", (file.name, file.data))],
                data={"metadata": json.dumps(file.metadata or {})},
            )["files"][0]["id"]
            for file in files
        ]

    def open(self, run_id, files=(), **options):
        body = {"id": run_id, "tool_id": self._tool_id, "file_ids": self._upload(files), **options}
        reply = self._api.client.post("/api/v1/runs", json=body).json()
        if "error" in reply:
            raise FileSearchError(reply["error"], reply["message"])

    def call(self, run_id, arguments):
        return self._api.client.post(f"/api/v1/runs/{run_id}/calls/file_search", json=arguments).json()

    def close(self, run_id):
        self._api.delete(f"/runs/{run_id}")

    def forget(self, conversation):
        self._api.delete(f"/conversations/{conversation}")


@pytest.fixture(params=["python", "http"])
def door(request, tmp_path):
    if request.param == "python":
        yield InPython()
        return
    api = App(create_app(ServerSettings(data_dir=tmp_path)))
    with api.client:
        yield OverHttp(api)


def seen(door, run_id, **arguments):
    """The files that were hit, and the notices."""
    reply = door.call(run_id, {"query": "acme", **arguments})
    notices = [(notice.get("file"), notice["code"]) for notice in reply.get("notices", [])]
    return sorted(match["file"] for match in reply["matches"]), notices


def refusal(attempt, *arguments, **options):
    with pytest.raises(FileSearchError) as raised:
        attempt(*arguments, **options)
    return raised.value.code


def test_a_pinned_or_repeated_file_counts_once(door):
    door.open("r", [PINNED, OWN, OWN])
    assert seen(door, "r") == (["own.txt", "prices.txt"], [])


def test_a_namesake_with_other_content_is_another_file(door):
    door.open("r", [Attachment("prices.txt", "acme newer\n")])
    assert seen(door, "r") == (["prices (2).txt", "prices.txt"], [])


def test_a_pinned_file_added_again_late_gives_no_notice(door):
    door.open("r")
    before = seen(door, "r")
    door.open("r", [PINNED])
    assert seen(door, "r") == before == (["prices.txt"], [])
    door.close("r")
    door.open("r")
    assert seen(door, "r") == before


@pytest.mark.parametrize("file", ["late.txt", "LATE.*", ["prices.txt", "late.txt"]])
def test_a_late_file_that_is_asked_for_is_said_to_be_late(door, file):
    door.open("r")
    seen(door, "r")
    door.open("r", [LATE])
    assert "late.txt cannot be read yet" in door.call("r", {"query": "acme", "file": file})["message"]
    assert "No file matches" in door.call("r", {"query": "acme", "file": "other.txt"})["message"]


def test_a_late_namesake_is_called_a_newer_version(door):
    door.open("r")
    seen(door, "r")
    door.open("r", [Attachment("prices.txt", "acme newer\n")])
    reply = door.call("r", {"query": "acme"})
    assert [match["snippet"] for match in reply["matches"]] == ["acme pinned"]
    assert "Only the earlier one was searched" in reply["notices"][0]["message"]


def test_files_that_a_filter_tells_apart_are_two(door):
    door.open("r", [Attachment("a.txt", "acme", metadata={"paid": paid}) for paid in (1, True)])
    assert seen(door, "r") == (["a (2).txt", "a.txt", "prices.txt"], [])


def test_a_run_with_only_a_late_file_has_expired_once_closed(door):
    door.open("r")
    seen(door, "r")
    door.open("r", [LATE])
    door.close("r")
    assert refusal(door.open, "r") == "run_expired"


def test_a_chat_of_three_turns_finds_every_file(door):
    door.open("one", [OWN], conversation="chat")
    assert seen(door, "one") == (["own.txt", "prices.txt"], [])
    door.open("one", [LATE])
    assert seen(door, "one") == (["own.txt", "prices.txt"], [("late.txt", "added_after_start")])
    door.close("one")
    door.open("two", conversation="chat")
    assert seen(door, "two") == (["late.txt", "own.txt", "prices.txt"], [])
    door.open("three", [OTHER, OWN], conversation="chat")
    assert seen(door, "three") == (["late.txt", "other.txt", "own.txt", "prices.txt"], [])
    door.open("elsewhere", conversation="another")
    door.forget("chat")
    door.open("four", conversation="chat")
    assert seen(door, "elsewhere") == seen(door, "four") == (["prices.txt"], [])


def test_a_builders_filter_cannot_be_widened(door):
    door.open("r", [OWN, OTHER], filters=ACME)
    assert seen(door, "r") == (["own.txt", "prices.txt"], [])
    assert seen(door, "r", filters=[{"key": "customer", "op": "eq", "value": "globex"}]) == ([], [])
    door.open("r", [Attachment("late.txt", "acme", metadata={"customer": "globex"})])
    assert seen(door, "r") == (["own.txt", "prices.txt"], [])
    assert refusal(door.open, "r", filters=[{"key": "customer", "op": "ne", "value": ""}]) == "conflict"
    door.close("r")
    assert refusal(door.open, "r", [OWN, OTHER]) == "run_expired"


@pytest.mark.parametrize("wrong", [{"key": "client", "value": "acme"}, {"key": "customer", "value": 7}])
def test_a_filter_that_no_file_could_meet_names_the_valid_keys(door, wrong):
    with pytest.raises(FileSearchError, match=r"Valid keys: customer \(string\)"):
        door.open("r", filters=[wrong])
    door.open("r")
    assert "Valid keys: customer (string)" in door.call("r", {"query": "acme", "filters": [wrong]})["message"]


def test_a_call_reads_past_the_cut_and_the_next_one_does_not(door):
    door.open("r", [Attachment("long.log", "filler line\n" * 20_000 + "FATAL disk\n")])
    for whole_files, lines in ((False, []), (True, [20_001]), (False, [])):
        reply = door.call("r", {"query": "FATAL", "whole_files": whole_files})
        assert [match["line_number"] for match in reply["matches"]] == lines
        assert ("notices" in reply) != whole_files


def test_a_mistyped_filter_is_refused_even_if_the_files_come_after_it(tmp_path):
    mistyped = [{"key": "client", "value": "acme"}]
    run = FileSearch().run(filters=mistyped)
    run.add_files(OWN)
    in_python = run.call("file_search", {"query": "acme"})

    api = App(create_app(ServerSettings(data_dir=tmp_path)))
    path = f"/api/v1/runs/{api.run(filters=mistyped)}"
    api.client.post(
        f"{path}/files", files={"file": ("a.txt", b"acme")}, data={"metadata": '{"customer": "acme"}'}
    )
    over_http = api.client.post(f"{path}/calls/file_search", json={"query": "acme"}).text
    for reply in (in_python, over_http):  # A model reads these, and the files are outside the filter.
        assert "No file has the metadata key 'client'" in reply
        assert "customer" not in reply


def versions(door, run_id, *texts, **options):
    """One turn that brings those texts as lease.txt. Returns each hit's file, text and successor."""
    files = [Attachment("lease.txt", text, metadata={"customer": text.split()[-1]}) for text in texts]
    door.open(run_id, files, conversation="chat", **options)
    matches = door.call(run_id, {"query": "rent"})["matches"]
    return [(match["file"], match["snippet"], match.get("superseded_by")) for match in matches]


def test_a_later_turns_file_takes_the_name_and_comes_first(door):
    old, new = "rent old", "The tenant now owes a higher rent, which is new"
    versions(door, "1", old)
    newer_first = [("lease.txt", new, None), ("lease (earlier).txt", old, "lease.txt")]
    assert versions(door, "2", new) == versions(door, "3") == newer_first
    assert versions(door, "1") == [("lease.txt", old, None)]  # A live run keeps its answers.
    assert (
        versions(door, "4", new, old) == versions(door, "5", old, new) == newer_first
    )  # A host repeats all.
    assert versions(door, "6", old) == [("lease.txt", old, None), ("lease (earlier).txt", new, "lease.txt")]
    assert versions(door, "2") == newer_first


def test_namesakes_of_one_turn_or_outside_the_filter_supersede_nothing(door):
    assert versions(door, "1", "rent acme", "rent other") == [
        ("lease.txt", "rent acme", None),
        ("lease (2).txt", "rent other", None),
    ]
    assert versions(door, "2", "rent globex", filters=ACME) == [("lease.txt", "rent acme", None)]
