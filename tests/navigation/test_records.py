"""A hit says whose it is, and SQL reads the same records."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from file_search import Attachment, FileSearch

FILLER = "We have heard a great deal about the roads this morning and I thank the staff for it. " * 7


def run_of(name, text):
    return FileSearch([Attachment(name, text)], navigation=True, tables=True).run()


def record_of(name, text, word="kestrel"):
    """A search and a grep agree on it."""
    run = run_of(name, text)
    record = run.file_search(word, mode="keyword").matches[0].record
    assert run.grep_files(word).matches[0].record == record
    return record


def messages(name, text):
    return (
        run_of(name, text).query_tables("SELECT time::text, sender, text FROM messages ORDER BY _line").rows
    )


TURNS = {
    "long turn": (
        f"Ms Reed: Next question.\nMr Okoro: {FILLER}A kestrel.\nMs Reed: I cannot say.\n",
        "Mr Okoro",
    ),
    "wrapped turn": ("REED: Go on.\nOKORO: I saw, last night,\na kestrel.\nREED: Did you now?\n", "OKORO"),
    "aside in a turn": (
        "Reed: Go on.\n\nOkoro: Birds came.\nFor example: gulls,\nand\na kestrel.\n\n"
        "Reed: Yes.\n\nOkoro: Yes.\n",
        "Okoro",
    ),
    "French": (
        "M. le président. – Allez-y.\nMme Roux. – J’ai vu\nun kestrel.\nM. le président. – Merci.\n",
        "Mme Roux",
    ),
    "name over words": (
        "Ana Roux  0:03\nHello.\n\nBo Li  0:09\nA kestrel.\n\nAna Roux  1:12\nNo.\n",
        "Bo Li, 0:09",
    ),
    "WhatsApp, Android": (
        "14/03/2030, 10:05 - Ana: Hi\n14/03/2030, 10:06 - +33 6 00 00 00 00: Look\na kestrel\n",
        "+33 6 00 00 00 00, 14/03/2030 10:06",
    ),
    "WhatsApp, iPhone": (
        "[3/14/30, 9:05:01\u202fPM] Ana: Hi\n[3/14/30, 9:06:00\u202fPM] bo: Look\na kestrel\n",
        "bo, 3/14/30 9:06:00 PM",
    ),
    "Teams": (
        "0:0:1.0 --> 0:0:2.5\nAna Roux\nHello.\n0:0:3.0 --> 0:0:5.1\nBo Li\nA kestrel.\n"
        "0:0:6.0 --> 0:0:7.0\nAna Roux\nNo.\n",
        "Bo Li, 0:0:3.0",
    ),
    "handles": ("ana: Are we shipping?\nbo: Yes, we are.\nA kestrel.\nana: Good.\nbo: Yes.\n", "bo"),
    "parliament": (
        "M. le président. Allez-y.\nMme Ana Roux, ministre. J’ai vu\nun kestrel.\nM. le président. Merci.\n",
        "Mme Ana Roux",
    ),
    "deposition": ("Q. What was it?\nA. It was\na kestrel.\nQ. Are you sure?\nA. Yes.\n", "A"),
    "earnings call": (
        "Operator\nThank you.\n\nAna Roux -- Chief Executive\nI am glad.\n\nWe saw a kestrel.\n\n"
        "Operator\nNext question.\n\nAna Roux -- Chief Executive\nI agree.\n",
        "Ana Roux",
    ),
    "headings that recur": (
        "Habitat\nIt lives by the sea.\n\nDiet\nIt eats fish.\n\nHabitat\nA kestrel lives inland.\n\n"
        "Diet\nIt eats mice.\n",
        None,
    ),
    "label that recurs": (
        "Between: Ana and Bo.\n"
        + "Source: the court's files.\nThe rent is due.\n" * 3
        + "Notices: by post.\nSource: the court's files.\nOne kestrel.\n"
        + "Source: the files.\n" * 3,
        None,
    ),
    "turn shown whole": ("Reed: Go on.\nOkoro: A kestrel.\nReed: Did you now?\n", None),
    "form": ("Name: Ana\nBird: gull\n\nName: Bo\nBird:\nkestrel\n\nName: Cy\nBird: tern\n", None),
    "prose": (f"{FILLER}\nNote: birds come in May.\nOne was a kestrel.\n", None),
}


@pytest.mark.parametrize(("text", "record"), TURNS.values(), ids=TURNS)
def test_a_turn_keeps_its_speaker(text, record):
    assert record_of("talk.txt", text) == record


def test_a_chat_is_a_table_of_messages_whose_days_are_read_alike():
    chat = "02/03/2030 10:05 - Les messages sont chiffrés\n"
    chat += "02/03/2030 10:05 - Ana : Oui\nou non\n13/03/2030 18:00 - Bo : Non\n"
    assert messages("chat.txt", chat) == [
        ["2030-03-02 10:05:00", "Ana", "Oui\nou non"],
        ["2030-03-13 18:00:00", "Bo", "Non"],
    ]
    american = "[3/2/30, 9:05:01 PM] Ana: Yes\n[3/2/30, 12:06:00 AM] Bo: No\n"
    assert [row[0] for row in messages("chat.txt", american)] == [
        "2030-03-02 21:05:01",
        "2030-03-02 00:06:00",
    ]


def test_a_mailbox_is_not_titled_by_its_first_subject():
    mail = "From a@example.org Mon Mar  3 10:00:00 2030\nFrom: a@example.org\nSubject: Lunch\n\nNoon?\n\n"
    assert run_of("a.mbox", mail * 2).list_files().files[0].title is None


def test_subtitles_give_their_voices():
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Hello\n\n"
    cues += "01:05.500 --> 01:07.000\n<v Bo Li>Look,\na kestrel\n"
    assert run_of("a.vtt", cues).grep_files("kestrel").matches[0].record == "Bo Li, 01:05.500"
    assert messages("a.vtt", cues)[1] == ["0004-01-01 00:01:05.5", "Bo Li", "Look, a kestrel"]


def mail(sender, date, body):
    head = f"From {sender} Mon Jan  7 10:00:00 2030\nFrom: {sender}\nDate: {date}\nSubject: Birds\n"
    return f"{head}\n{body}\n\n"


def test_a_mail_gives_its_sender_and_date_and_a_quoted_header_is_no_message():
    quoting = "Hello.\n\n-----Original Message-----\nFrom: ana@example.org\n\nA kestrel."
    box = mail("ana@example.org", "Mon, 7 Jan 2030 10:00:00 +0100", "Any news?")
    box += mail("bo@example.org", "Tue, 8 Jan 2030 09:00:00 +0000", quoting)
    assert record_of("a.mbox", box) == "bo@example.org, Tue, 8 Jan 2030 09:00:00 +0000"
    rows = messages("a.mbox", box)
    assert [row[:2] for row in rows] == [
        ["2030-01-07 09:00:00", "ana@example.org"],
        ["2030-01-08 09:00:00", "bo@example.org"],
    ]
    assert rows[0][2] == "Any news?"


SLACK = [
    {"type": "message", "user": "U1", "text": "Hi &amp; welcome", "ts": "1900000000.000200"},
    {"user": "U2", "text": "A kestrel", "ts": "1900000060.000100", "user_profile": {"real_name": "Bo Li"}},
]
TEAMS = {
    "value": [
        {
            "createdDateTime": "2030-03-17T18:47:40+01:00",
            "from": {"application": None, "user": {"id": "7", "displayName": "Bo Li"}},
            "body": {"contentType": "html", "content": "<p>A <b>kestrel</b></p>"},
        }
    ]
}


@pytest.mark.parametrize("export", [SLACK, TEAMS], ids=["Slack", "Teams"])
def test_a_chat_exported_as_json_has_messages(export):
    text = json.dumps(export, indent=2)
    assert record_of("2030-03-17.json", text) == "Bo Li, 2030-03-17 17:47:40"
    assert messages("2030-03-17.json", text)[-1][1:] == ["Bo Li", "A kestrel"]


PATHS = {
    "a.json": (
        json.dumps(
            {"paths": {"/a": {"get": {"x": 'a "{" ['}}, "/b": {"delete": {"x": "kestrel"}}}}, indent=1
        ),
        "paths./b.delete",
    ),
    "list.json": (
        json.dumps({"users": [{"name": "Ana"}, {"name": "Bo", "pets": {"bird": "kestrel"}}]}, indent=1),
        'users[1].pets ("name": "Bo")',
    ),
    "cut.json": ('{\n // a comment\n "caf\\u00e9": {\n  "bird": "kestrel",\n', "café"),
    "top.json": ('{\n "bird": "kestrel"\n}\n', None),
    "a.yaml": (
        "jobs:\n  build:\n    x: 1\n  test:\n    steps:\n    - name: One\n    # no\n"
        "    - name: Two\n      run: |\n"
        "        other: key\n        kestrel\n",
        "jobs.test.steps[1].run (name: Two)",
    ),
    "pom.xml": (
        "<birds>\n<bird>\n<ring>7</ring>\n<name>kestrel</name>\n</bird>\n</birds>",
        "birds/bird (ring: 7)",
    ),
    "a.jsonl": (json.dumps({"id": 7, "note": FILLER + "kestrel"}) + "\n", 'note ("id": 7)'),
    "two.yaml": ("a:\n  b: 1\n---\nc:\n  d: kestrel\n", "c"),
    "a.xml": (
        '<?xml version="1.0"?>\n<zoo>\n<!-- <old> -->\n<cage id="a"/>\n<cage id="b">\n'
        "<bird>kestrel</bird>\n</cage></zoo>",
        'zoo/cage[@id="b"]',
    ),
}


@pytest.mark.parametrize("name", PATHS)
def test_a_line_of_data_gives_its_path(name):
    assert record_of(name, PATHS[name][0]) == PATHS[name][1]


KEYS = st.text('ab "\\{[,é', min_size=1, max_size=4).filter(lambda key: key == " ".join(key.split()))
VALUES = st.recursive(
    st.none() | KEYS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner)
)


@given(st.lists(st.tuples(KEYS, VALUES), min_size=1, max_size=5), st.booleans())
def test_a_json_path_is_the_keys_above_whatever_stands_beside_them(steps, ascii_only):
    tree = {"bird": "kestrel"}
    for key, neighbour in reversed(steps):
        tree = {"before": neighbour, key: tree, "after": neighbour}
    run = run_of("a.json", json.dumps(tree, indent=1, ensure_ascii=ascii_only))
    assert run.grep_files("kestrel").matches[0].record == ".".join(key for key, _ in steps)


def test_json_on_one_line_gives_the_path_to_the_match():
    birds = {
        f"k{number}": {"note": FILLER + ("kestrel " if number == 5 else "") + FILLER} for number in range(9)
    }
    assert record_of("a.json", json.dumps({"birds": birds})) == "birds.k5.note"


STAMPS = {
    "2030-03-14T22:05:07.250Z ERROR": "2030-03-14 22:05:07.25",
    "2030-03-14 22:05:07,250 - app - ERROR": "2030-03-14 22:05:07.25",
    "\x1b[31mERROR\x1b[0m [2030/03/14 22:05:07]": "2030-03-14 22:05:07",
    '10.0.0.1 - - [14/Mar/2030:22:05:07 +0100] "GET /"': "2030-03-14 22:05:07",
    "[Thu Mar 14 22:05:07 2030] [error]": "2030-03-14 22:05:07",
    "14-Mar-2030 22:05:07.250 SEVERE": "2030-03-14 22:05:07.25",
    "Mar 14, 2030 10:05:07 PM org.app": "2030-03-14 22:05:07",
    "03/14/2030 10:05:07 PM ERROR": "2030-03-14 22:05:07",
    "14.03.2030 22:05:07 ERROR": "2030-03-14 22:05:07",
    "300314 220507 148 INFO": "2030-03-14 22:05:07",
    'level=error time="2030-03-14T22:05:07Z"': "2030-03-14 22:05:07",
    '{"level":50,"time":1899756307000}': "2030-03-14 22:05:07",
    '{"msg":"due 2029-01-01 00:00:00","timestamp":"2030-03-14T22:05:07"}': "2030-03-14 22:05:07",
    "1899756307.000 TCP_MISS": "2030-03-14 22:05:07",
    "Mar  4 22:05:07 gate sshd[7]:": "0004-03-04 22:05:07",
    "E0314 22:05:07.250000 1 main.go:9]": "0004-03-14 22:05:07.25",
    "22:05:07 ERROR": "0004-01-01 22:05:07",
}


@pytest.mark.parametrize("first_line", STAMPS)
def test_a_stack_frame_has_the_time_of_its_entry(first_line):
    run = run_of("app.log", f"started\n{first_line}\nError: no day 2001-01-01 00:00:00\n  at kestrel\n")
    assert run.query_tables("SELECT time::text FROM lines").rows == [[None], *[[STAMPS[first_line]]] * 3]
    record = run.file_search("kestrel").matches[0].record
    assert record == " ".join(first_line.replace("\x1b[31m", "").replace("\x1b[0m", "").split())


def test_in_a_log_with_no_timestamps_a_frame_belongs_to_the_line_that_it_is_indented_under():
    assert record_of("a.log", "INFO up\nERROR no bird\n  at main\n  at kestrel\n") == "ERROR no bird"


def test_a_log_with_no_year_stays_in_order_over_new_year():
    run = run_of("syslog", "Dec 31 23:59:59 gate a[1]: last\nJan  1 00:00:01 gate a[1]: first\n")
    assert run.query_tables("SELECT line_number FROM lines ORDER BY time").rows == [[1], [2]]


def test_read_file_says_whose_its_first_line_is():
    run = run_of("talk.txt", TURNS["wrapped turn"][0])
    assert [run.read_file("talk.txt", start_line=line).record for line in (2, 3)] == [None, "OKORO"]
