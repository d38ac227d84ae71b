"""Retakes the docs' pictures of the modal: `python -m tests.web.screenshots FOLDER`."""

import sys
import tempfile
from pathlib import Path

from tests.server.process import serve
from tests.web.driver import Modal, chromium, examples, expect

SCENES = {
    "": ("en", "light", "Market research", "Acme pricing"),
    "-fr": ("fr", "dark", "Étude de marché", "resiliation abonement annuel"),
}


def retake(folder):
    with tempfile.TemporaryDirectory() as scratch, serve(scratch) as server, chromium() as browser:
        for suffix, (language, scheme, tool, query) in SCENES.items():
            page = browser.new_page(
                locale=language,
                color_scheme=scheme,
                viewport={"width": 1200, "height": 880},
                device_scale_factor=1.25,
            )
            page.goto(server.url)
            modal = Modal(page, language)
            modal.add(examples("market"))
            modal.search(query)
            modal.search(query)  # The first search of a process also loads its libraries.
            expect(modal.hits.first).to_be_visible()
            modal.save(tool)
            page.mouse.move(0, 0)
            page.screenshot(path=folder / f"modal{suffix}.png", animations="disabled")

            page.set_viewport_size({"width": 1200, "height": 680})
            modal.search("service credits")
            modal.hits.filter(has_text=".pdf").first.get_by_role("button").first.click()
            for part in ("canvas", ".current"):
                expect(modal.dialog.locator(part)).to_be_visible()
            page.mouse.move(0, 0)
            page.screenshot(path=folder / f"modal-page{suffix}.png", animations="disabled")


if __name__ == "__main__":
    retake(Path(sys.argv[1]))
