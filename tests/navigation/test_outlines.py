from io import BytesIO

import docx
import openpyxl
import pytest

from tests.navigation.helpers import CONTRACT, outline, pdf, run_over

BODY = "The parties agree to what follows here."


def test_numbered_clauses_nest_and_the_table_of_contents_is_not_among_them():
    entry = run_over({"a.txt": CONTRACT}).list_files().files[0]
    assert [(one.line_number, one.level, one.text) for one in entry.headings if one.line_number > 5] == [
        (11, 1, "ARTICLE I - DEFINITIONS"),
        (13, 2, "1.1 Goods"),
        (15, 1, "ARTICLE II - PAYMENT"),
        (17, 2, "2.1 Price"),
        (20, 2, "2.2 Late Payment"),
        (24, 1, "EXHIBIT B PRICE LIST"),
    ]


@pytest.mark.parametrize(
    "contents",
    [
        "1. Term 2\n2. Fees 3\n3. Notices 5",
        "1. Term\n2. Fees\n3. Notices",
        "1. Term\t2\n\n2. Fees\t3\n\n3. Notices\t5",
        "1. Term . . . . . 2\n2. Fees . . . . . 3\n3. Notices . . . . . 5",
        "1. Term\n2\n2. Fees\n3\n3. Notices\n5",
        "1. Term 2 2. Fees 3 3. Notices 5",
    ],
)
@pytest.mark.parametrize("preamble", ["", f"{BODY}\n\n"])
def test_a_table_of_contents_in_any_layout_is_not_the_section(contents, preamble):
    text = f"Contents\n{contents}\n\n{preamble}1. Term\n{BODY}\n2. Fees\nTen euros.\n3. Notices\n{BODY}\n"
    assert outline(text) == [(1, "1. Term"), (1, "2. Fees"), (1, "3. Notices")]
    assert "Ten euros." in run_over({"a.txt": text}).read_file("a.txt", section="Section 2").text


def test_a_list_of_exhibits_is_not_the_exhibits():
    assert outline(f"1. Term\n{BODY}\n\nExhibit A - Prices\nExhibit B - Sites\n") == [(1, "1. Term")]


def test_lists_and_quantities_are_not_clauses():
    assert (
        outline("Things to do:\n1. Buy more of the blue paper today.\n2. Call the bank about the loan.\n")
        == []
    )
    assert (
        outline("Sales\n2.5 Million units were sold in the first quarter.\n12 Angry customers wrote.\n") == []
    )


def test_a_list_inside_a_clause_does_not_end_it():
    items = "".join(f"{number}. Send the signed form to the office.\n" for number in (1, 2, 3))
    text = f"1. Term\n{BODY}\n2. Fees\n{items}3. Notices\n{BODY}\n"
    assert outline(text) == [(1, "1. Term"), (1, "2. Fees"), (1, "3. Notices")]


def test_clauses_run_together_on_one_line_each_get_their_hits():
    filler = "Nothing more is said. " * 30
    text = f"1.1 Term. {filler}1.2 Fees. {filler}The walrus pays. {filler}1.3 Notices. {filler}\n"
    run = run_over({"a.txt": text})
    assert run.grep_files("walrus").matches[0].section == "1.2 Fees"
    assert run.file_search("walrus").matches[0].section == "1.2 Fees"
    read = run.read_file("a.txt", section="1.2")
    assert read.text == f"1\t1.2 Fees. {filler}The walrus pays. {filler}"
    assert read.column == text.index("1.2") + 1


def test_a_dash_may_stand_between_a_clause_s_number_and_its_caption():
    text = f"1 - Objet\n{BODY}\n\n2 – Durée du contrat\n{BODY} Décret 2016-\n08 – Baux\nkestrel\n"
    assert run_over({"a.txt": text}).grep_files("kestrel").matches[0].section == "2 – Durée du contrat"


def test_french_headings():
    text = (
        "TITRE Ier\nDispositions générales\n\nArticle 1er\nObjet\nLe texte s'applique à tous.\n"
        "Champ d'application Article 1 bis\nIl couvre tout.\n\nANNEXE II - Salaires\nVoici la grille.\n"
    )
    assert outline(text) == [
        (1, "TITRE Ier Dispositions générales"),
        (2, "Article 1er Objet"),
        (2, "Champ d'application Article 1 bis"),
        (1, "ANNEXE II - Salaires"),
    ]


def test_markdown_headings_leave_out_code_front_matter_and_markup():
    text = (
        "---\ntitle: Guide\n---\n# Using **it**\n```sh\n# a comment\n1.1 Not This\n```\n"
        "## [Install](x.md) `max_size` ##\n1. First Step\n2. Second Step\n\nUnderlined\n---\n#hashtag\n"
    )
    assert outline(text, "a.md") == [(1, "Using it"), (2, "Install max_size"), (2, "Underlined")]


@pytest.mark.parametrize("name", ["a.py", "a.log", "a.csv"])
def test_code_and_data_have_no_clauses(name):
    assert outline("# Comment\n1.1 First Value\n1.2 Second Value\n", name) == []


def test_html_headings():
    page = "<html><body>\n<h1>Caf&eacute;</h1>\n<p>Text</p>\n<h2>Prices</h2>\n<p>Ten</p>\n</body></html>"
    assert outline(page, "a.html") == [(1, "Café"), (2, "Prices")]


def test_word_headings_hold_the_clauses_typed_under_them():
    document, buffer = docx.Document(), BytesIO()
    document.add_heading("Fees", 1)
    document.add_paragraph("1.1 Price. It is ten euros.")
    document.add_heading("Term", 1)
    document.add_paragraph("2.1 Start. See Section 1.1.")
    document.save(buffer)
    assert outline(buffer.getvalue(), "a.docx") == [
        (1, "Fees"),
        (2, "1.1 Price"),
        (1, "Term"),
        (2, "2.1 Start"),
    ]


def test_pdf_bookmarks():
    data = pdf(["Overview", BODY], ["Budget", "It is ten euros."], bookmarks=[("Overview", 1), ("Budget", 2)])
    assert outline(data, "a.pdf") == [(1, "Overview"), (1, "Budget")]
    assert run_over({"a.pdf": data}).file_search("euros").matches[0].section == "Budget"


def test_sheets_are_sections():
    book, buffer = openpyxl.Workbook(), BytesIO()
    book.active.title = "Costs"
    book.active.append(["rent", 10])
    book.create_sheet("Sales").append(["hammers", 12])
    book.save(buffer)
    assert outline(buffer.getvalue(), "a.xlsx") == [(1, "Costs"), (1, "Sales")]
    text = run_over({"a.xlsx": buffer.getvalue()}).read_file("a.xlsx", section="sales").text
    assert "hammers" in text
    assert "rent" not in text


def test_capitals_head_sections_unless_they_are_a_running_header():
    text = f"ACME REPORT\n{BODY}\n\nOVERVIEW\n{BODY}\n\nACME REPORT\n{BODY}\n\nOUTLOOK\n{BODY}\n"
    assert outline(text) == [(1, "OVERVIEW"), (1, "OUTLOOK")]


def test_captions_are_whole_after_and_among_characters_of_several_bytes():
    text = (
        f"Préambule 😀 €\n\n1. Durée. {BODY} 合同 finie. 1.1 Fête À Noël. {BODY}\n\n2. Rémunération\n{BODY}\n"
    )
    assert outline(text) == [(1, "1. Durée"), (2, "1.1 Fête À Noël"), (1, "2. Rémunération")]


def section_of(word, text, name="a.txt"):
    return run_over({name: text}).grep_files(word).matches[0].section


def test_a_filing_s_items_are_sections_and_its_page_headers_are_not():
    data = pdf(
        ["PART I", "Item 1. Business.", BODY, "Item 1A. Risk Factors.", BODY],
        ["PART I", "Item 1A", "Floods could close our only warehouse.", f"{BODY} ITEM 2. PROPERTIES", BODY],
    )
    run = run_over({"a.pdf": data})
    assert run.file_search("floods").matches[0].section == "Item 1A. Risk Factors"
    assert "Floods" in run.read_file("a.pdf", section="Item 1A").text
    assert [text for _, text in outline(data, "a.pdf")] == [
        "PART I",
        "Item 1. Business",
        "Item 1A. Risk Factors",
        "ITEM 2. PROPERTIES",
    ]


@pytest.mark.parametrize("heading", ["CONSENT REQUIREMENTS", "\nConsent Requirements"])
def test_an_unnumbered_heading_after_numbered_ones_is_a_section(heading):
    text = f"1. ALPHA CORP\n{BODY}\n2. BETA LTD\n{BODY}\n{heading}\nAlpha Corp must consent before closing.\n"
    assert section_of("closing", text) == heading.strip()


def test_a_heading_may_follow_a_list_entry_that_has_no_full_stop():
    text = (
        f"1. Alpha Corp: $900\n2. Smith v. Beta Ltd: $400\nNOTES TO THE ACCOUNTS\n{BODY}\nLeases are short.\n"
    )
    assert section_of("Leases", text) == "NOTES TO THE ACCOUNTS"
    assert section_of("400", text) == "2. Smith v. Beta Ltd"


def test_rows_of_contents_or_of_exhibits_are_no_sections_but_a_clause_beside_its_number_is():
    contents = "PART I | 3\nITEM 1. BUSINESS | 3\nITEM 4. MINE SAFETY | N/A\n"
    exhibits = "3.1 | Articles | 8-K | 2009\n3.2 | By-Laws | 8-K | 2018\n"
    text = f"{contents}\n{BODY}\nPART I\nITEM 1. BUSINESS\n{BODY}\n{exhibits}"
    assert outline(text) == [(1, "PART I"), (2, "ITEM 1. BUSINESS")]
    assert section_of("euros", "1.1 | Term. It is a year.\n1.2 | Fees. Ten euros.\n").startswith("1.2")


def test_an_item_that_cites_itself_at_the_start_of_a_line_goes_on():
    text = f"Item 1. Business\n{BODY} See also\nItem 1. Business—Regulation.\nWe employ nine.\n"
    assert section_of("employ", text) == "Item 1. Business"


def test_a_caption_under_its_number_is_no_second_heading():
    assert outline(f"ARTICLE 1\n\nDEFINITIONS\n\n{BODY}\n") == [(1, "ARTICLE 1 DEFINITIONS")]


CODE = {
    "a.py": '''\
class Auth:
    """
def fake():
    """
    def sign(
        self, request
    ) -> str:
# a comment
        return INNER

    limit = OUTER

value = NOWHERE
''',
    "a.ts": """\
export default class Auth extends Base {
  async sign(request: Request): Promise<string> {
    if (request) {
      describe("x", function () {
        return INNER;
      });
    }
  }
  limit = OUTER;
}
/* function fake() { */
run(NOWHERE);
""",
    "a.java": """\
public final class Auth {
    public static List<String> sign(Request request,
            int tries) throws IOException {
        for (int i = 0; i < 3; i++) {
            return INNER;
        }
    }
    int limit = OUTER;
}
// NOWHERE
""",
    "a.cs": """\
public class Auth
{
    public string sign(Request request)
    {
        return INNER;
    }
    int limit = OUTER;
}
// NOWHERE
""",
    "a.go": "type Auth struct {\n\tOUTER int\n}\n"
    "func (a *Auth) sign() error {\n\tINNER()\n}\nvar NOWHERE int\n",
    "a.rs": "impl<T> Signer for Auth<T> {\n    pub fn sign<'a>(&'a self) {\n"
    "        INNER\n    }\n    OUTER\n}\nNOWHERE\n",
    "a.rb": "class Auth < Base\n  def sign\n    INNER\n  end\n  OUTER\nend\nNOWHERE\n",
    "a.cpp": "class Auth {\npublic:\n  int OUTER;\n};\n"
    "void Auth::sign(int n)\n{\n  INNER;\n}\nint NOWHERE;\n",
}


@pytest.mark.parametrize("name", CODE)
def test_functions_and_classes_are_sections(name):
    run = run_over({name: CODE[name]})
    sections = [run.grep_files(word).matches[0].section for word in ("INNER", "OUTER", "NOWHERE")]
    assert sections == ["Auth.sign", "Auth", None]
    assert "OUTER" in run.read_file(name, section="Auth").text
    method = run.read_file(name, section="sign").text
    assert ("INNER" in method, "OUTER" in method) == (True, False)


def test_an_arrow_function_is_a_section():
    assert (
        section_of("sum", "export const total = async (items) => {\n  return sum;\n};\n", "a.js") == "total"
    )


@pytest.mark.parametrize("name", ["access.log", "access.txt"])
def test_a_requested_path_is_no_reference(name):
    (match,) = run_over({name: '10.0.0.2 "GET /robots.txt HTTP/1.1" 500 12'}).file_search("500").matches
    assert match.references == []


def test_escapes_in_a_markdown_heading_are_read_as_they_show():
    run = run_over({"a.md": "# Plan\n\n## 1\\. Q&amp;A\nOne.\n\n## max\\_retry\\_count\nTwo.\n"})
    (file,) = run.list_files("a.md").files
    assert [heading.text for heading in file.headings] == ["Plan", "1. Q&A", "max_retry_count"]
    assert "One." in run.read_file("a.md", section="1").text
