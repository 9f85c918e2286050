import pytest

from tests.support.sweep import start_sweep


@pytest.fixture
def sweep(tmp_path):
    with start_sweep(tmp_path) as started:
        yield started
