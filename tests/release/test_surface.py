"""What was released stays, and nothing becomes public by accident."""

from tests.release.surface import EXTRACT, INTERNAL, LANGFLOW, PINNED, PUBLIC, declared_names, surface


def test_the_surface_is_the_pinned_one():
    pinned, current = set(PINNED.read_text("utf-8").splitlines()), set(surface())
    assert sorted(pinned - current) == [], "Programs may depend on these. Put them back."
    assert sorted(current - pinned) == [], "If these are to be kept for good, run `make surface`."


def test_every_module_that_lists_its_names_is_known_as_public_or_internal():
    assert set(declared_names()) - INTERNAL == {*PUBLIC, LANGFLOW, EXTRACT}
