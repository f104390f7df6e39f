import pytest
from server.running import Server, make_problem_set


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Shared by a module's tests."""
    with Server(make_problem_set(tmp_path_factory.mktemp("set")), "--jobs", "2") as running:
        yield running


@pytest.fixture(scope="module")
def organiser(server):
    return server.organiser()
