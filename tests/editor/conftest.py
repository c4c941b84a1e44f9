import pytest

from support.editing import Routes, reset_folder


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def _shared_routes(tmp_path_factory, _own_cache):
    routes = Routes(reset_folder(tmp_path_factory.mktemp("field")))
    yield routes
    routes.session.close()


@pytest.fixture
def editor(_shared_routes):
    """One editor serves many tests, so that the scan is read once."""
    reset_folder(_shared_routes.recipe.parent)
    assert _shared_routes.errors() == []
    return _shared_routes


@pytest.fixture
def start():
    """Starts editors of a test's own."""
    started = []
    yield lambda *arguments: started.append(Routes(*arguments)) or started[-1]
    for routes in started:
        routes.session.close()
