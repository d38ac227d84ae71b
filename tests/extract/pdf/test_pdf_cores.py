"""A long PDF is read on every idle core, and gives the same Document on any number of them."""

import sys

import pytest

from file_search.process import pool
from tests.extract.makers import pdf, picture, saved, scan
from tests.extract.pdf.drawing import read
from tests.extract.pdf.test_pdf_pictures import beside_text

SLOW_OCR = """#!/bin/sh
[ "$1" = --list-langs ] && exit
echo $PPID >> {log}
sum=$(cksum | cut -d' ' -f1); sleep 0.15
printf 'head\\n5\\t1\\t1\\t1\\t1\\t1\\t9\\t9\\t90\\t30\\t95\\tSeen%s\\n' $sum
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Tesseract is a shell script")
@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_the_lines_are_the_same_on_one_core_and_on_three(kind, tmp_path, monkeypatch):
    program, log = tmp_path / "tesseract", tmp_path / "readers"
    program.write_text(SLOW_OCR.format(log=log))
    program.chmod(0o755)
    same_picture = beside_text(picture("Plate"))  # It is read on the first page that has it, and only there.
    data = pdf(*(scan(f"Page {number}") for number in range(10)), same_picture, same_picture, scan("End"))
    if kind == "tiff":
        first, *others = (picture(f"Page {number}") for number in range(12))
        data = saved(first, format="TIFF", save_all=True, append_images=others)

    def on(cores):
        monkeypatch.setattr(pool, "usable_cores", lambda: cores)
        log.write_text("")
        return read(data, tesseract=str(program)), len(set(log.read_text().split()))

    (alone, one), (helped, several) = on(1), on(3)
    assert alone == helped
    assert (alone.text.count(b"Seen"), one) == (12, 1)
    assert several > 1
