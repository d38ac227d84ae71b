"""Messages keep their template and values for a screen, and cost a model nothing."""

from file_search.extract import Document, Remark
from file_search.text.wording import joined, listed, say


def test_a_message_reads_as_english():
    rows = say("{count:,} {count:row was|rows were} cut at {size:bytes}.", count=1200, size=204800)
    assert joined(rows, "", say("See {names}.", names=listed(["{a}"], 2))) == (
        "1,200 rows were cut at 200 KB. See {a} and 1 other."
    )


def test_a_remark_keeps_its_wording_when_stored():
    remarks = (Remark("skipped", say("Only {count} left.", count=3)), Remark("skipped", "Plain words."))
    worded, plain = Document.from_bytes(Document(remarks=remarks).to_bytes()).remarks
    assert worded.message.wording == [{"template": "Only {count} left.", "values": {"count": 3}}]
    assert (plain.message, plain.wording) == ("Plain words.", [])
