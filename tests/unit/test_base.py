"""Masking, private files and proxy rules."""

import base64
import json
import resource
import signal
from pathlib import Path

import pytest

from plugins.module_utils._base.errors import MissingRequirementError, SlipwayError
from plugins.module_utils._base.files import write_file
from plugins.module_utils._base.masking import remember, scrub
from plugins.module_utils._base.requirements import find_program
from plugins.module_utils._kube.objects import remember_secrets
from plugins.module_utils._kube.proxies import is_exempt
from plugins.plugin_utils._paths import search_roots


def test_a_secret_is_scrubbed_in_each_spelling():
    secret = 'unit "märker"\\1'
    remember({"nested": [secret]})

    for spelling in (secret, json.dumps(secret)[1:-1], base64.b64encode(secret.encode()).decode().rstrip("=")):
        assert scrub(f"<{spelling}>") == "<********>"
    assert scrub("https://me:anything@example.test/") == "https://me:********@example.test/"


def test_a_name_in_a_secret_does_not_garble_messages():
    data = {"user": base64.b64encode(b"unit-redis").decode(), "password": base64.b64encode(b"unit-hunter2").decode()}
    remember_secrets([{"kind": "Secret", "data": data}], public="Deployment shop/unit-redis")

    assert scrub("unit-redis unit-hunter2") == "unit-redis ********"


def test_a_write_that_runs_out_of_room_leaves_the_old_file_and_no_other(tmp_path):
    write_file(tmp_path / "file", "old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(SlipwayError, match="Cannot write"):
            write_file(tmp_path / "file", "new" * 1000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)

    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


def test_a_missing_program_is_named_with_its_remedy():
    with pytest.raises(MissingRequirementError, match=r"(?s)no-such-program was not found.*make tools"):
        find_program("no-such-program")


@pytest.mark.parametrize(
    ("host", "no_proxy", "exempt"),
    [
        ("api.example.test", "localhost, .example.test", True),
        ("api.example.test", "example.test:6443", True),
        ("api.example.test", "example.test:443", False),
        ("badexample.test", "example.test", False),
        ("192.0.2.7", "192.0.2.0/24", True),
        ("192.0.2.7", "*", True),
        ("192.0.2.7", "", False),
    ],
)
def test_no_proxy(host, no_proxy, exempt):
    assert is_exempt(host, 6443, no_proxy) == exempt


def test_an_inventory_that_is_a_list_of_hosts_has_no_folder(tmp_path):
    assert search_roots("None") == [Path.cwd()]
    assert search_roots(str(tmp_path)) == [tmp_path, Path.cwd()]
