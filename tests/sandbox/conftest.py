import pytest
from support import engine_on


@pytest.fixture(scope="module", params=["namespaces", "landlock", "none", "psutil"])
def any_engine(request):
    with engine_on(request.param) as engine:
        yield engine


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def isolated_engine(request):
    with engine_on(request.param) as engine:
        yield engine
