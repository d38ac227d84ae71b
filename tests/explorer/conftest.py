import pytest

from file_search.explorer import Explorer
from tests.explorer.scripted import POLICIES, QUESTION, ScriptedModel


@pytest.fixture(autouse=True)
def _no_real_model(monkeypatch):
    """No developer's key or model may reach a test."""
    for provider in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "dummy")
    for suffix in ("", "_BASE_URL", "_API_KEY"):
        monkeypatch.delenv(f"FILE_SEARCH_MODEL{suffix}", raising=False)
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)


@pytest.fixture
def model():
    """A scripted server, whose `script` the test fills in."""
    with ScriptedModel([]) as model:
        yield model


@pytest.fixture
def explore(model):
    """Plays a script, and gives the Answer and the Steps."""

    def explore(*script, files=POLICIES, question=QUESTION, **limits):
        model.script[:] = script
        steps = []
        explorer = Explorer("openai:scripted", base_url=model.base_url, **limits)
        return explorer.ask(question, files, on_step=steps.append), steps

    return explore
