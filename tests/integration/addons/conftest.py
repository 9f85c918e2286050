import pytest

from tests.support.addons import Site
from tests.support.proxy import proxy_to


@pytest.fixture
def site(cluster, namespace):
    return Site(cluster, namespace)


@pytest.fixture
def proxy(cluster):
    with proxy_to(cluster) as started:
        yield started
