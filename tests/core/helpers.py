from pathlib import Path

from file_search import Attachment, FileSearch

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_on(files, **settings):
    """A run on one text, or on a dict of names and contents."""
    if not isinstance(files, dict):
        files = {"notes.txt": files}
    return FileSearch([Attachment(name, data) for name, data in files.items()], **settings).run()


def search(files, query, **arguments):
    return run_on(files, whole_files=True).file_search(query, **arguments)


def places(reply):
    return [(match.file, match.line_number) for match in reply.matches]


def lines_of(reply):
    return [match.line_number for match in reply.matches]


def codes(reply):
    return [(notice.file, notice.code) for notice in reply.notices]


def all_matches(run, query, **arguments):
    """Every hit, page by page."""
    matches, offset = [], 0
    while offset is not None:
        reply = run.file_search(query, top_k=25, offset=offset, **arguments)
        matches += reply.matches
        offset = reply.next_offset
    return matches
