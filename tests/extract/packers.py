"""Archives, mail and compound files, made in memory."""

import io
import struct
import tarfile
import zipfile
from email.message import EmailMessage

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(files, compression=""):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def mail(body="La clôture est prévue vendredi.", subject="Planning", **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ana@example.org", "bo@example.org", subject
    message.set_content(body, **options)
    return message


def mailbox(*messages):
    separator = b"From ana@example.org Mon Mar  2 10:00:00 2026\n"
    return b"".join(separator + message.as_bytes() + b"\n" for message in messages)


def _chain(table, count):
    """Add `count` sectors to an allocation table, and return the first."""
    start = len(table)
    table += [*range(start + 1, start + count), END][:count]
    return start if count else END


def compound(tree):
    """An OLE file from nested dicts, whose streams are under 4,096 bytes each."""
    entries, small, small_table = [["Root Entry", 5, FREE, FREE, 0, 0]], bytearray(), []

    def add(parent, children):
        for name, content in children.items():
            entries.append(entry := [name, 1, parent[3], FREE, 0, 0])
            parent[3] = len(entries) - 1
            if isinstance(content, dict):
                add(entry, content)
            else:
                count = -(-len(content) // 64)
                entry[1], entry[4:] = 2, (_chain(small_table, count), len(content))
                small.extend(content.ljust(64 * count, b"\0"))

    add(entries[0], tree)
    entries[0][4:] = 1, len(small)
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest)
        for name, kind, *rest in entries
    )
    table, body, starts = [0xFFFFFFFD], b"", []
    for part in (bytes(small), struct.pack(f"<{len(small_table)}I", *small_table), directory):
        count = -(-len(part) // 512)
        starts.append(_chain(table, count))
        body += part.ljust(512 * count, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + struct.pack("<5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, starts[2], 0, 4096, starts[1], starts[2] - starts[1], END, 0, 0)
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff") + body


def outlook_item(properties, header_bytes=8, **storages):
    """The streams of an Outlook message or of a part of one. A tuple holds the bytes of an 8-bit string."""
    streams = {"__properties_version1.0": bytes(header_bytes)}
    for tag, value in properties.items():
        if isinstance(value, int):
            streams["__properties_version1.0"] += struct.pack("<HH4xQ", 3, tag, value)
        else:
            kind = {str: "001F", tuple: "001E", bytes: "0102", dict: "000D"}[type(value)]
            content = value.encode("utf-16-le") if kind == "001F" else value[0] if kind == "001E" else value
            streams[f"__substg1.0_{tag:04X}{kind}"] = content
    for kind, items in storages.items():
        streams |= {f"__{kind}_version1.0_#{number:08X}": item for number, item in enumerate(items)}
    return streams
