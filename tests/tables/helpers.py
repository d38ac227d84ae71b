import io
import json

import openpyxl

from file_search import Attachment, FileSearch


def node(files, **settings):
    """`files` maps names to bytes or text."""
    attached = [
        Attachment(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
    ]
    return FileSearch(attached, tables=True, **settings)


def ask(files, sql=None, **settings):
    with node(files, **settings).run() as run:
        return json.loads(run.call("query_tables", {"sql": sql}))


def rows(files, sql, **settings):
    reply = ask(files, sql, **settings)
    assert "error" not in reply, reply
    return reply["rows"]


def said(reply, code=None):
    """The messages of a reply's notices, as one text."""
    return "\n".join(one["message"] for one in reply.get("notices", []) if code in (None, one["code"]))


def workbook(sheets, formats=None):
    """`formats` maps a column's letter to its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
        for letter, code in (formats or {}).items():
            for cell in sheet[letter]:
                cell.number_format = code
    book.save(saved := io.BytesIO())
    return saved.getvalue()
