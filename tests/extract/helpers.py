import json
import os
import shutil

import pytest

from file_search import Attachment, FileSearch

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract") and not os.environ.get("CI"), reason="Tesseract is not installed"
)


def call(tool, name, data, arguments, **settings):
    with FileSearch([Attachment(name, data)], **settings).run() as run:
        reply = json.loads(run.call(tool, arguments))
    assert "error" not in reply, reply
    return reply


def search(name, data, query, mode="keyword", **settings):
    return call("file_search", name, data, {"query": query, "mode": mode}, **settings)


def hits(name, data, query, **settings):
    return search(name, data, query, **settings)["matches"]


def hit(name, data, query, **settings):
    (only,) = hits(name, data, query, **settings)
    return only


def lines(name, data, **settings):
    """The file's lines that are not blank, as read_file shows them."""
    text = call("read_file", name, data, {"file": name}, **settings)["text"]
    return [line for numbered in text.split("\n") if (line := numbered.partition("\t")[2])]


def notices(name, data, **settings):
    found = search(name, data, "anything", **settings).get("notices", [])
    return {notice["code"]: notice["message"] for notice in found}


def places(name, data, query, **settings):
    """The file and the line of each hit, in a file that may hold others."""
    return sorted((match["file"], match["line_number"]) for match in hits(name, data, query, **settings))


def notices_by_file(name, data, **settings):
    found = search(name, data, "anything", **settings).get("notices", [])
    return {notice["file"]: (notice["code"], notice["message"]) for notice in found}
