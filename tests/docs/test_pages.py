"""The manual's shape: twins, the index, and links."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from file_search_api.http.manual import contents
from scripts.manual.pages import DOCS, LANGUAGES, PAGES, ROOT, ROOT_PAGES, code_blocks
from tests.docs.crawling import MARKDOWN, targets

NAMES = sorted({page.name for page in PAGES})


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def parse(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


def anchors(page):
    tokens = parse(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shape(page):
    """What a translation keeps: headings, table rows and code blocks, in order."""
    kept = ("heading_open", "tr_open", "fence")
    return [(token.tag, token.info) for token in parse(page) if token.type in kept]


@pytest.mark.parametrize("name", NAMES)
def test_a_page_has_a_twin_of_the_same_shape_and_links_to_it(name):
    english, french = DOCS / "en" / name, DOCS / "fr" / name
    for page, link in ((english, f"[Français](../fr/{name})"), (french, f"[English](../en/{name})")):
        title, _, twin = page.read_text("utf-8").split("\n")[:3]
        assert title.startswith("# ")
        assert twin == link
    assert shape(english) == shape(french)


def test_both_indexes_list_every_page_once_in_the_same_order():
    english, french = (
        [entry.file for entries in contents(language).values() for entry in entries] for language in LANGUAGES
    )
    assert sorted([*english, "index.md"]) == NAMES
    assert french == english


@pytest.mark.parametrize("page", [*PAGES, *ROOT_PAGES, ROOT / "llms.txt"], ids=name_of)
def test_links_lead_somewhere(page):
    broken = []
    for target in targets(page.read_text("utf-8")):
        url = urlsplit(target)
        if url.scheme:
            continue
        path = (page.parent / unquote(url.path)).resolve() if url.path else page
        is_twin = path.name == page.name and path.parent.parent == DOCS
        if not path.is_file() or (url.fragment and unquote(url.fragment) not in anchors(path)):
            broken.append(unquote(target))
        elif page in PAGES and not is_twin and path.parent not in (page.parent, DOCS / "images"):
            broken.append(f"{target} (the site and the server do not have it)")
    assert broken == []


@pytest.mark.parametrize("page", [*PAGES, *ROOT_PAGES], ids=name_of)
def test_files_that_a_page_names_exist(page):
    named = re.findall(
        r"`((?:api|benchmarks|examples|plugin|scripts|tests)/[a-z0-9_./-]*)`", page.read_text("utf-8")
    )
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", [*PAGES, *ROOT_PAGES], ids=name_of)
def test_no_code_block_escapes_the_example_runner(page):
    fences = [token.info for token in parse(page) if token.type == "fence"]
    assert [block.kind for block in code_blocks(page.read_text("utf-8"))] == fences
    assert not {"py", "python3", "pycon"} & set(fences)


def test_every_image_is_shown():
    shown = {
        target.rpartition("/")[2]
        for page in (*PAGES, *ROOT_PAGES)
        for target in targets(page.read_text("utf-8"))
    }
    assert {image.name for image in (DOCS / "images").iterdir()} <= shown


def test_french_prose_has_one_kind_of_apostrophe():
    straight = [
        f"{page.name}: {child.content}"
        for page in (DOCS / "fr").glob("*.md")
        for token in parse(page)
        for child in token.children or ()
        if child.type == "text" and "'" in child.content
    ]
    assert straight == []
