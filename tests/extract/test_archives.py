import bz2
import gzip
import io
import lzma
import random
import struct
import tarfile
import tempfile
import zipfile

import pytest

from file_search import Attachment, FileSearch, Limits
from file_search.extract import Document, ExtractOptions, extract, extract_path, member_bytes
from tests.extract import makers
from tests.extract.helpers import hit, notices, notices_by_file, places
from tests.extract.packers import compound, mail, tarred, zipped

HERON = b"First line\nThe heron waits.\n"
PDF = makers.pdf(["Cover"], ["The heron fishes."])
NOISE = random.Random(1).randbytes(3000)
PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.tgz": lambda files: tarred(files, "gz"),
    "a.tar.bz2": lambda files: tarred(files, "bz2"),
    "a.tar.xz": lambda files: tarred(files, "xz"),
    "unnamed": lambda files: tarred(files, "gz"),
}


def member_names(data, **options):
    return [member.name for member in extract("a.zip", data, ExtractOptions(**options)).members]


@pytest.mark.parametrize("name", PACKERS)
def test_each_member_is_a_file_of_its_own(name):
    data = PACKERS[name]({"notes/a.txt": HERON, "b.pdf": PDF, "c.bin": NOISE})
    assert [file for file, _ in places(name, data, "heron")] == [f"{name}/b.pdf", f"{name}/notes/a.txt"]
    assert hit(name, data, "fishes")["page"] == 2
    assert list(notices_by_file(name, data)) == [f"{name}/c.bin"]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_holds_one_member_named_after_it(suffix, module):
    data = module.compress(b"bird;place\nheron;pond\nrook;elm\n")
    with FileSearch([Attachment(f"{name}.{suffix}", data) for name in ("a.csv", "b.log")]).run() as run:
        found = {match.file: match.header for match in run.file_search("heron").matches}
    assert found == {f"a.csv.{suffix}/a.csv": "bird;place", f"b.log.{suffix}/b.log": None}


def test_each_member_has_its_own_cut():
    data = zipped({"long.txt": "filler\n" * 50 + "heron\n", "short.txt": HERON})
    assert places("a.zip", data, "heron", max_text_bytes=100) == [("a.zip/short.txt", 2)]
    assert list(notices_by_file("a.zip", data, max_text_bytes=100)) == ["a.zip/long.txt"]
    assert len(places("a.zip", data, "heron", max_text_bytes=100, whole_files=True)) == 2


def test_nested_members_are_named_stored_and_fetched(tmp_path):
    message = mail()
    message.add_attachment(zipped({"x/b.pdf": PDF}), "application", "zip", filename="inner.zip")
    data, options = tarred({"m.eml": message.as_bytes()}, "gz"), ExtractOptions()
    document = extract("a.tgz", data, options)
    assert [member.name for member in document.members] == [
        "m.eml",
        "m.eml/inner.zip",
        "m.eml/inner.zip/x/b.pdf",
    ]
    assert Document.from_bytes(document.to_bytes()) == document
    assert member_bytes("a.tgz", data, "m.eml/inner.zip/x/b.pdf", options) == PDF
    assert member_bytes("a.tgz", data, "m.eml/absent", options) is None
    (tmp_path / "blob").write_bytes(data)
    assert extract_path("a.tgz", tmp_path / "blob", options) == document


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_members_name_is_only_a_label(pack, tmp_path):
    names = ["../up.txt", f"{tmp_path}/absolute.txt", "win\\dows.txt", "two\nlines.txt", "./up.txt", ".."]
    assert member_names(pack(dict.fromkeys(names, HERON))) == [
        *("up.txt", f"{str(tmp_path).lstrip('/')}/absolute.txt", "win/dows.txt", "two lines.txt"),
        *("up (2).txt", "unnamed"),
    ]
    assert not list(tmp_path.iterdir())


def test_a_link_is_named_and_not_followed(tmp_path):
    (tmp_path / "outside.txt").write_text("heron")
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.txt")
        archive.addfile(link)
    assert not places("a.tar", out.getvalue(), "heron")
    assert "link" in notices("a.tar", out.getvalue())["skipped"]


def test_what_macos_adds_is_left_out():
    files = {"d/": "", "d/a.txt": HERON, "__MACOSX/d/._a.txt": NOISE, "d/.DS_Store": NOISE, "._b": NOISE}
    assert member_names(zipped(files)) == ["d/a.txt"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Résumé de la réunion.txt", "cp850"),
        ("été.txt", "cp850"),
        ("Résumé.txt", "utf-8"),
        ("Договор аренды.txt", "cp866"),
        ("契約書のコピー.txt", "cp932"),
        ("会议记录和合同.txt", "gbk"),
    ],
)
def test_zip_names_in_legacy_encodings_are_read(name, encoding):
    raw = name.encode(encoding)
    stand_in = "x" * len(raw)
    assert member_names(zipped({stand_in: HERON}).replace(stand_in.encode(), raw)) == [name]


def test_a_locked_or_damaged_member_costs_only_itself():
    files = {"locked.txt": "secret", "rotten.txt": "spoilt", "odd.txt": "method", "good.txt": HERON}
    data = bytearray(zipped(files, zipfile.ZIP_STORED).replace(b"spoilt", b"SPOILT"))
    data[data.rindex(b"locked.txt") - 46 + 8] |= 1
    data[data.rindex(b"odd.txt") - 46 + 10] = 9
    assert places("a.zip", bytes(data), "heron") == [("a.zip/good.txt", 2)]
    codes = {file: code for file, (code, _) in notices_by_file("a.zip", bytes(data)).items()}
    assert codes == {
        "a.zip/locked.txt": "needs_password",
        "a.zip/rotten.txt": "unreadable",
        "a.zip/odd.txt": "skipped",
    }


TWO_FILES = {"a.txt": HERON, "b.bin": random.Random(2).randbytes(200_000)}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.tar", tarred(TWO_FILES)[:5000]),
        ("a.tar", tarred(TWO_FILES)[:1024]),
        ("a.tar", tarred(TWO_FILES).replace(b"b.bin", b"B.BIN")),
        ("a.tgz", tarred(TWO_FILES, "gz")[:-50_000]),
        ("a.txt.gz", gzip.compress(HERON + TWO_FILES["b.bin"].hex().encode())[:20_000]),
    ],
    ids=range(5),
)
def test_a_broken_archive_gives_its_start_and_says_so(name, data):
    assert places(name, data, "heron") == [(f"{name}/a.txt", 2)]
    assert "up to the damage" in notices_by_file(name, data)[name][1]


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
@pytest.mark.parametrize(("limit", "value"), [("max_members", 3), ("max_expanded_bytes", 30_000)])
def test_an_archive_just_past_a_limit_is_refused(name, limit, value):
    data = PACKERS[name]({f"{number}.txt": HERON.ljust(10_000) for number in range(3)})
    assert len(places(name, data, "heron", limits=Limits(**{limit: value + 3 * (value > 3)}))) == 3
    assert not places(name, data, "heron", limits=Limits(**{limit: value - 1}))
    assert limit in notices(name, data, limits=Limits(**{limit: value - 1}))["skipped"]


@pytest.mark.parametrize(("limit", "value"), [("max_members", 5), ("max_expanded_bytes", 45_000)])
def test_archives_of_archives_share_the_limits(limit, value):
    inner = zipped({f"{number}.txt": HERON.ljust(10_000) for number in range(3)})
    data = zipped({f"{number}.zip": inner for number in range(4)})
    assert len(places("a.zip", data, "heron", limits=Limits(**{limit: value}))) == 3
    assert limit in notices_by_file("a.zip", data, limits=Limits(**{limit: value}))["a.zip"][1]


def test_nesting_stops_at_its_limit():
    data = zipped({"b.zip": zipped({"c.txt": HERON})})
    assert places("a.zip", data, "heron", limits=Limits(max_nesting=2)) == [("a.zip/b.zip/c.txt", 2)]
    assert "max_nesting" in notices_by_file("a.zip", data, limits=Limits(max_nesting=1))["a.zip/b.zip"][1]


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_a_member_that_is_too_large_costs_only_itself(name):
    data, limits = PACKERS[name]({"big.txt": bytes(50_000), "a.txt": HERON}), Limits(max_file_bytes=10_000)
    assert places(name, data, "heron", limits=limits) == [(f"{name}/a.txt", 2)]
    assert "max_file_bytes" in notices_by_file(name, data, limits=limits)[f"{name}/big.txt"][1]
    assert "max_file_bytes" in notices("a.gz", gzip.compress(bytes(50_000)), limits=limits)["skipped"]


def test_members_that_cannot_be_put_on_disk_are_reported(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    document = extract("a.zip", zipped({"a.txt": HERON, "b.txt": b"a" * 9_000_000}), ExtractOptions())
    assert [member.name for member in document.members] == ["a.txt"]
    assert document.transient
    assert "temporary file" in document.remarks[0].message


def test_a_file_that_office_wrapped_is_unwrapped():
    native = b"\0" * 4 + b"\2\0notes.txt\0C:\\notes.txt\0\0\0\3\0" + struct.pack("<I", 3) + b"C:\0"
    data = compound({"\x01Ole10Native": native + struct.pack("<I", len(HERON)) + HERON + b"tail"})
    assert places("object.bin", data, "heron") == [("object.bin/notes.txt", 2)]
    assert hit("object.bin", compound({"CONTENTS": PDF}), "heron")["page"] == 2
