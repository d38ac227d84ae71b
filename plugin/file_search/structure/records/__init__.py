"""What a line belongs to: a mail, a speaker's turn, a log entry, or a path in JSON, YAML or XML.

Hits, `read_file` and the SQL tables `messages` and `lines` all ask here. Like an outline, a file's records
are found on first use, so a search pays only for the files that it quotes.
"""

from file_search.extract import Document
from file_search.structure.formats import is_prose
from file_search.structure.records.base import Message, Place, Records
from file_search.structure.records.chats import JsonChat
from file_search.structure.records.logs import Log, is_log, times_of_lines
from file_search.structure.records.mail import Mailbox
from file_search.structure.records.transcripts import Subtitles, Transcript
from file_search.structure.records.trees import JsonTree, XmlTree, YamlTree

__all__ = ["Message", "Place", "Records", "is_log", "records_of", "times_of_lines"]

_BY_FORMAT = {"email": Mailbox, "subtitles": Subtitles, "yaml": YamlTree, "xml": XmlTree}


def records_of(document: Document) -> Records:
    if kind := _BY_FORMAT.get(document.format):
        return kind(document)
    if document.format == "json" and JsonChat.may_hold_messages(document):
        return JsonChat(document)
    if is_log(document):
        return Log(document)
    if document.format == "json":
        return JsonTree(document)
    return Transcript(document) if is_prose(document) else Records(document)
