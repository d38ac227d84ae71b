import pytest

from tests.navigation.helpers import CONTRACT, line_of, pdf, run_over, targets

CLAUSES = """\
LEASE AGREEMENT

1. Term
The lease runs for a year.
2. Rent
2.1 Amount. The rent is ten euros.
2.2 Date. It is due monthly.
3. Other
{}
"""


def resolved(sentence):
    reply = run_over({"a.txt": CLAUSES.format(sentence)}).read_file("a.txt", start_line=9)
    return [(text, line_number) for text, _, line_number in targets(reply)]


def test_references_wrapped_over_two_lines_and_headings_that_are_none():
    reply = run_over({"a.txt": CONTRACT}).read_file("a.txt", start_line=11)
    assert [(one.text, one.from_line, one.line_number) for one in reply.references] == [
        ("Exhibit B", 13, 24),
        ("Section 2.2", 17, 20),
        ("Section 2.1", 21, 17),
        ("Section 1.1", 21, None),
        ("Article II", 27, 15),
    ]


def test_hits_of_both_tools_carry_section_and_references():
    run = run_over({"a.txt": CONTRACT})
    for match in (run.file_search("Hammers").matches[0], run.grep_files("Hammers").matches[0]):
        assert match.section == "EXHIBIT B PRICE LIST"
        assert targets(match) == [("Article II", "a.txt", 15)]
    assert targets(run.grep_files("paid monthly").matches[0]) == [("Section 2.2", "a.txt", 20)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("See Section 2.1(b)(ii) hereof.", [("Section 2.1(b)(ii)", 6)]),
        ("See Sections 2.1, 2.2 and 1.", [("Sections 2.1", 6), ("2.2", 7), ("1", 3)]),
        ("See clause 2 of the Agreement.", [("clause 2", 5)]),
        ("See Article II above.", [("Article II", 5)]),
        ("See § 2.2.", [("§ 2.2", 7)]),
        ("See Section\xa02.02.", [("Section 2.02", 7)]),
        ("See Section 1 of the Lease Agreement.", [("Section 1", 3)]),
        ("Voir l’article 1er du présent contrat.", [("article 1er", 3)]),
        ("Pay under Section 1 and 2 days later.", [("Section 1", 3)]),
        ("See Section 9.9 and Exhibit C.", [("Section 9.9", None), ("Exhibit C", None)]),
        ("We schedule 2 visits, and that is the part I like.", []),
    ],
)
def test_ways_of_citing_a_clause(sentence, expected):
    assert resolved(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "See Section 2 of the Sherman Act.",
        "See Section 1 or Section 2(b) of the Exchange Act.",
        "See Sections 1 and 2 (Monopolies) of the\nSherman Act.",
        "See Code Section 2.",
        "See 15 U.S.C. § 2.",
        "See Article 2 GDPR.",
        "The Act applies, and Section 2 thereof.",
        "See Section 2.1 of the Purchase Agreement.",
        "See Section 2 of the Sherman Act. A Section 2 claim is barred.",
        "Voir l'article 2 de la loi du 19 janvier 2000.",
        "Voir l'article L. 2-1 du code du travail.",
        "Voir l'article 2, alinéa 3, du code civil.",
        "Étendu (arrêté du 7 juin 2013, art. 1er).",
    ],
)
def test_statutes_and_absent_documents_stay_unresolved(sentence):
    found = resolved(sentence)
    assert found
    assert [line_number for _, line_number in found if line_number] == []


def test_an_exhibit_has_its_own_numbering():
    text = CLAUSES.format("See Section 1. See Section 1 of Exhibit A.") + (
        "\nEXHIBIT A\n1. Keys\nTwo are given.\n2. Loss\nSee Section 1. See Section 2 of the Agreement.\n"
    )
    assert [line for _, _, line in targets(run_over({"a.txt": text}).read_file("a.txt"))] == [
        3,
        12,
        11,
        12,
        5,
    ]


def test_an_owner_that_may_not_cover_the_whole_list_is_not_guessed():
    text = (
        CLAUSES.format("See Section 1 and Section 2 of Exhibit A.")
        + "EXHIBIT A\n1. Keys\nTwo.\n2. Loss\nPay.\n"
    )
    assert [line for _, _, line in targets(run_over({"a.txt": text}).read_file("a.txt"))] == [None, 13, 10]


def test_a_number_used_twice_is_not_guessed():
    text = "Article 1\nFirst text.\nArticle 1\nSecond text.\nArticle 2\nSee Article 1.\n"
    assert targets(run_over({"a.txt": text}).read_file("a.txt")) == [("Article 1", None, None)]


def test_an_amendment_cites_the_numbers_of_what_it_amends():
    amendment = (
        "FIRST AMENDMENT TO LEASE AGREEMENT\n\n1. Changes\nThe parties delete Section 2.\n"
        "They keep Section 1 of the Lease Agreement.\n2. Effect\nOnly Section 1 of this Amendment counts.\n"
    )
    run = run_over({"a.txt": CLAUSES.format("Nothing."), "b.txt": amendment})
    assert targets(run.read_file("b.txt", start_line=3)) == [
        ("Section 2", None, None),
        ("Section 1", "a.txt", 3),
        ("Lease Agreement", "a.txt", 1),
        ("Section 1", "b.txt", 3),
    ]


def test_titles_labels_and_bundles_lead_to_other_files():
    run = run_over(
        {
            "main.pdf": pdf(
                [
                    "MASTER AGREEMENT",
                    "1.1 Price. It is held under Section 2 of the Escrow",
                    "Agreement. The terms in Exhibit B are subject to Schedule 4.2 and to",
                    "Schedule 3.9(b) - Claims, not to the Software Escrow Agreement or Exhibit C.",
                ]
            ),
            "1.txt": "ESCROW AGREEMENT\n\n1. Agent\nA bank.\n2. Release\nAfter a year.\n",
            "2.txt": "Stock Details - Exhibit B\n\nTen shares.\n",
            "3.txt": "DISCLOSURE SCHEDULES\n\nSchedule 4.1\nNone.\n\nSchedule 4.2\nTwo liens.\n",
            "4.txt": "SCHEDULE 3.9(b) - CLAIMS\n\nNone.\n",
        }
    )
    assert targets(run.read_file("main.pdf")) == [
        ("Section 2", "1.txt", 5),
        ("Escrow Agreement", "1.txt", 1),
        ("Exhibit B", "2.txt", 1),
        ("Schedule 4.2", "3.txt", 6),
        ("Schedule 3.9(b) - Claims", "4.txt", 1),
        ("Exhibit C", None, None),
    ]


@pytest.mark.parametrize(("owner", "expected"), [("Master Agreement", "a.txt"), ("Escrow Agreement", None)])
def test_an_exhibit_in_its_own_file_is_only_its_owners(owner, expected):
    files = {"m.txt": "MASTER AGREEMENT\n", "e.txt": "ESCROW AGREEMENT\n"}
    files |= {"a.txt": "EXHIBIT A\nto the Master Agreement\n", "note.txt": f"See Exhibit A of the {owner}.\n"}
    assert run_over(files).read_file("note.txt").references[0].file == expected


def test_schedules_that_differ_by_a_letter_are_different():
    text = "1. Terms\nSee Schedule 2(b) and Schedule 2(c).\n\nSchedule 2(a)\nOne.\n\nSchedule 2(b)\nTwo.\n"
    assert [line for _, _, line in targets(run_over({"a.txt": text}).read_file("a.txt"))] == [7, None]


def test_nothing_leads_into_an_unrelated_contract():
    ours = "SUPPLY AGREEMENT\nbetween Northwind Tools, Inc. and us.\n"
    ours += "See Exhibit A, Exhibit B, the License Agreement.\n"
    files = {
        "ours.txt": ours,
        "license.txt": "LICENSE AGREEMENT\nbetween Bluefin Labs LLC and them.\n\n"
        "1. Term\nA year.\n\nEXHIBIT A\nMarks.\n",
        "exhibit.txt": "EXHIBIT B\nPrices of Bluefin Labs LLC.\n",
    }
    assert [file for _, file, _ in targets(run_over(files).read_file("ours.txt"))] == [None, None]
    related = {
        name: text.replace("Bluefin Labs LLC", "Northwind Tools, Inc.") for name, text in files.items()
    }
    found = [file for _, file, _ in targets(run_over(related).read_file("ours.txt"))]
    assert found == [None, "exhibit.txt", "license.txt"]


def test_among_unrelated_contracts_only_general_documents_are_everyones():
    files = {f"{n}.txt": f"NDA\nwith {n} Inc.\n" for n in ("Alder", "Birch", "Cedar")}
    files |= {
        "form.txt": "CONFIDENTIAL INFORMATION\n\nA form.\n",
        "policy.txt": "Travel Policy\n\nGo by train.\n",
    }
    files["a.txt"] = "Keep all Confidential Information safe, and follow the Travel Policy.\n"
    assert targets(run_over(files).read_file("a.txt")) == [("Travel Policy", "policy.txt", 1)]


def test_namesakes_are_told_apart_by_folder_or_not_at_all():
    files = dict.fromkeys(("x/a.txt", "y/a.txt"), "EXHIBIT A\nPrices.\n")
    run = run_over(files | dict.fromkeys(("x/main.txt", "main.txt"), "See Exhibit A.\n"))
    assert targets(run.read_file("x/main.txt")) == [("Exhibit A", "x/a.txt", 1)]
    assert targets(run.read_file("main.txt")) == [("Exhibit A", None, None)]


def test_french_annexes_and_amendments():
    annex = "Annexe IV - Travail à domicile\n\nArticle 1er\nObjet.\n\nArticle 2\nSalaire.\n"
    run = run_over(
        {
            "base.txt": "Convention collective\n\nArticle 2\n"
            "Voir l'annexe IV, puis l’article 2 de l’annexe IV.\n"
            "Voir l'avenant n° 7, l'avenant n° 8 et l'accord du 6 janvier 2004.\n",
            "iv.txt": annex,
            "accord.txt": "Accord du 6 janvier 2004 portant sur l'annexe IV\n\nTexte.\n",
            "avenant_n°_7.txt": "Les salaires augmentent.\n",
        }
    )
    assert targets(run.read_file("base.txt")) == [
        ("annexe IV", "iv.txt", 1),
        ("article 2", "iv.txt", line_of(annex, "Article 2")),
        ("annexe IV", "iv.txt", 1),
        ("avenant n° 7", "avenant_n°_7.txt", 1),
        ("avenant n° 8", None, None),
        ("accord du 6 janvier 2004", "accord.txt", 1),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[rules](../hr/leave.md#sick-days)", [("rules", "hr/leave.md", 3)]),
        ("[rules](/hr/leave)", [("rules", "hr/leave.md", 1)]),
        ("[plan](Q3%20plan.txt 'x') [plan](<Q3 plan.txt>)", [("plan", "docs/Q3 plan.txt", 1)] * 2),
        ("[below](#été-2025)", [("below", "docs/a.md", 3)]),
        ("[rules][r]", [("rules", "hr/leave.md", 1)]),
        ("[gone](old.md) [lost](#nowhere)", [("gone", None, None), ("lost", None, None)]),
        ("[site](https://example.com/leave.md) ![logo](logo.png)", []),
        ("See https://example.com/hr/leave.md now.", []),
        (
            "See Q3 plan.txt and `leave.md`.",
            [("Q3 plan.txt", "docs/Q3 plan.txt", 1), ("leave.md", "hr/leave.md", 1)],
        ),
        ("See budget.xlsx or old/leave.md.", [("budget.xlsx", None, None), ("old/leave.md", None, None)]),
        (
            "See the Leave Policy, or the leave policy.",
            [(t, "hr/leave.md", 1) for t in ("Leave Policy", "leave policy")],
        ),
    ],
)
def test_links_file_names_and_titles(line, expected):
    run = run_over(
        {
            "docs/a.md": f"# Home\n{line}\n## Été 2025\n\n[r]: ../hr/leave.md\n",
            "docs/Q3 plan.txt": "Grow.\n",
            "hr/leave.md": "# Leave Policy\n\n## Sick days\nTen.\n",
        }
    )
    assert targets(run.read_file("docs/a.md", 2, 2)) == expected


def test_a_hit_has_only_the_references_of_its_snippet_and_at_most_eight():
    far = CLAUSES.format("See Section 1. " + "Nothing here. " * 100 + "The walrus obeys Section 2.1.")
    assert targets(run_over({"a.txt": far}).grep_files("walrus").matches[0]) == [("Section 2.1", "a.txt", 6)]
    many = CLAUSES.format("The walrus obeys Sections " + ", ".join(f"9.{n}" for n in range(20)) + " and 2.2.")
    found = targets(run_over({"a.txt": many}).grep_files("walrus").matches[0])
    assert (len(found), found[-1]) == (8, ("2.2", "a.txt", 7))
