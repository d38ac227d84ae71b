"""A server that stops, a key that is revoked and limits that are met, in the middle of an upload."""

import pytest

from tests.server.process import serve
from tests.web.driver import expect, pinned_names

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def fragile(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("fragile"), account="acme", max_file_bytes=2048) as server:
        yield server


def interrupt(modal, held, after, count):
    """Let `after` of the `count` uploads through, and hold the next three."""
    for _ in range(after):
        modal.until(lambda: held)
        held.pop(0).continue_()
    expect(modal.state).to_contain_text(f"{after} / {count}")
    modal.until(lambda: len(held) == 3)


def test_restart_pauses_the_upload_and_save_warns_until_all_are_retried(visit, fragile, tmp_path):
    names = [f"{tmp_path.name}/note-{number}.txt" for number in range(200)]
    for name in names:
        (tmp_path.parent / name).write_text(name)
    modal = visit(fragile.url)
    modal.unlock(fragile.key)
    held = modal.hold("files/upload")
    modal.drop(tmp_path)
    interrupt(modal, held, 4, 200)
    fragile.kill()
    modal.release(held)
    expect(modal.page.locator(".files").get_by_role("alert")).to_contain_text(["paused, with 196 files left"])
    expect(modal.page.locator("[data-status=failed]")).to_have_count(0)
    fragile.start()

    modal.button("save").click()
    expect(modal.dialog).to_contain_text("196 files are not on the server")
    modal.button("Save without them").click()
    expect(modal.state).to_have_text("Saved without 196 files")
    assert modal.page.locator("file-search-modal").evaluate("modal => modal.dirty")
    modal.button("Retry all").click()
    expect(modal.page.locator(".total")).to_contain_text("200 files", timeout=240_000)
    assert pinned_names(fragile, modal.save()) == names


def test_revoked_key_pauses_the_upload_and_a_new_one_resumes_it(visit, fragile):
    doomed = fragile.create_key("acme")
    files = {f"{number}.txt": f"{number}\n" for number in range(8)}
    modal = visit(fragile.url)
    modal.unlock(doomed)
    held = modal.hold("files/upload")
    modal.pick(files)
    interrupt(modal, held, 2, 8)
    assert fragile.command("keys", "revoke", doomed).returncode == 0
    modal.release(held)
    modal.unlock(fragile.key)
    expect(modal.page.locator(".total")).to_contain_text("8 files")
    assert pinned_names(fragile, modal.save()) == list(files)


def test_refusals_and_an_outage_are_french_in_french(visit, fragile):
    modal = visit(fragile.url, "fr")
    modal.page.get_by_label("Clé d’API", exact=True).fill(fragile.key)
    modal.page.keyboard.press("Enter")
    modal.add({"gros.txt": "x" * 2049, "abîmé.pdf": b"%PDF-1.4 et puis rien", "bon.txt": "Un morse.\n"})
    expect(modal.row("gros.txt")).to_contain_text("Il dépasse la limite de 2 Ko")
    modal.search("morse " * 400)
    modal.page.route("**/files/upload*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    modal.pick({"tard.txt": "a\n"})
    expect(modal.row("tard.txt")).to_contain_text("En pause")
    modal.assert_accessible()
    shown = " ".join(modal.page.locator(".callout").all_inner_texts()).lower().split()
    assert {"endommagé", "limite", "injoignable."} <= set(shown)
    assert not {"the", "is", "or", "of"} & set(shown)

    modal.field("name").fill("Collé\td’un tableur")
    modal.button("save").click()
    modal.button("Enregistrer sans eux").click()
    expect(modal.state).to_have_text("Enregistré sans 2 fichiers")
    expect(modal.field("name")).to_have_value("Collé d’un tableur")


def test_file_that_left_the_disk_fails_alone(modal, tmp_path):
    for name in "abcde":
        (tmp_path / f"{name}.txt").write_text(name)
    held = modal.hold("files/upload")
    modal.drop(*sorted(tmp_path.iterdir()))
    modal.until(lambda: len(held) == 3)
    (tmp_path / "d.txt").unlink()
    modal.release(held)
    expect(modal.row("d.txt")).to_contain_text("moved or changed on your disk")
    expect(modal.page.locator(".total")).to_contain_text("4 files")
