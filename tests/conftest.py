import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2_000)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _cache_of_the_tests(tmp_path_factory):
    """The commands that tests start leave the user's own cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FILE_SEARCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
