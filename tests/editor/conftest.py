import pytest

from support.editing import Author, Routes, reset_folder, running_editor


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


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    recipe = reset_folder(tmp_path_factory.mktemp("page"))
    with running_editor(recipe) as (_, address):
        yield recipe, address


@pytest.fixture
def recipe(served):
    return reset_folder(served[0].parent)


@pytest.fixture(scope="module")
def _context(browser):
    with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
        yield context


@pytest.fixture(scope="module")
def _shared_author(_context):
    return Author(_context.new_page())


@pytest.fixture
def visitor(_shared_author):
    """One tab serves every test, as a new one costs more than most tests do."""
    yield _shared_author
    problems, _shared_author.problems = _shared_author.problems, []
    assert problems == []


@pytest.fixture
def author(recipe, served, visitor):
    visitor.open(served[1], afresh=True)
    return visitor
