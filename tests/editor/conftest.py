import pytest

from support.editing import Routes, reset_folder


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def _shared_routes(tmp_path_factory, _own_cache):
    return Routes(reset_folder(tmp_path_factory.mktemp("field")))


@pytest.fixture
def editor(_shared_routes):
    """One editor serves many tests, so that the scan is read once."""
    reset_folder(_shared_routes.recipe.parent)
    assert _shared_routes.errors() == []
    return _shared_routes
