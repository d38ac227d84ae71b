"""A form that a browser prints to PDF has no fields left: its answers are drawn."""

import base64
from urllib.parse import quote

import pytest

from tests.extract.pdf.drawing import text_of
from tests.web.firefox import firefox

pytestmark = pytest.mark.browser


def cells(kind, *marks):
    return "".join(f"<td align=center><input type={kind} {'checked' * mark}>" for mark in marks)


FORM = f"""<body style="font: 15px sans-serif">
<p>Smoker: <input type=radio> Yes <input type=radio checked> No</p>
<p>Cover: <input type=checkbox checked> Dental <input type=checkbox> Optical
<input type=checkbox checked disabled> Travel</p>
<p>Tell us what you thought of the way that we handled your last claim.</p>
<table width=600><tr><th><th>Poor<th>Fair<th>Good
<tr><td>Speed of the reply{cells("radio", 0, 0, 1)}<tr><td>Price{cells("radio", 1, 0, 0)}</table>
<p>Then tell us how far you have come with each of the steps that follow.</p>
<table border=1 width=500 style="border-collapse: collapse"><tr><th>Task<th>Done<th>Owner
<tr><td>Sign the lease{cells("checkbox", 1)}<td>Legal
<tr><td>Order desks{cells("checkbox", 0)}<td>Office</table>
"""
ANSWERS = [
    "Smoker: ○ Yes ◉ No",
    "Cover: ☑ Dental ☐ Optical ☑ Travel",
    "| Poor | Fair | Good",
    "Speed of the reply | ○ | ○ | ◉",
    "Price | ◉ | ○ | ○",
    "Task | Done | Owner",
    "Sign the lease | ✓ | Legal",
    "Order desks | ▢ | Office",
]


def answers_in(data):
    return [line for line in text_of(data) if line and not line.endswith(".")]


def test_a_form_printed_by_chromium_keeps_its_answers(browser):
    with browser.new_page() as page:
        page.set_content(FORM)
        assert answers_in(page.pdf()) == ANSWERS


def test_a_form_printed_by_firefox_keeps_its_answers(tmp_path):
    with firefox(tmp_path / "profile") as started:
        started.goto(f"data:text/html,{quote(FORM)}")
        printed = started.send("browsingContext.print", context=started.context)
    assert answers_in(base64.b64decode(printed["data"])) == ANSWERS
