import tempfile
import uuid
from pathlib import Path

import pytest

from tests.support.cluster import start_cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """One sandbox for all tests of a process. Keep to your own namespaces, and leave its nodes as they are."""
    with start_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def namespace():
    """A name that no other test uses. The namespace is not created."""
    return f"test-{uuid.uuid4().hex[:10]}"


@pytest.fixture
def temporary():
    """For TMPDIR. Ansible puts a socket there, and pytest's own folders are too deep for a socket's path."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)
