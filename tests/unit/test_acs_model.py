"""Building, reading and checking API models."""

import json

import pytest

from plugins.module_utils._acs.checks import problems
from plugins.module_utils._acs.model import get, masked, put, with_secrets
from tests.support.acs import MODEL, PASSWORD, SECRETS


def test_keys_match_whatever_their_case():
    model = with_secrets({"Properties": {"WindowsProfile": {"AdminPassword": ""}}}, SECRETS)
    assert model == {"Properties": {"WindowsProfile": {"AdminPassword": PASSWORD}}}
    assert get(model, "properties.windowsprofile.adminpassword") == PASSWORD
    assert PASSWORD not in json.dumps(masked(model))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("masterProfile.count", 2, "must be 1, 3 or 5"),
        ("masterProfile.dnsPrefix", "shop-", "dnsPrefix needs"),
        ("orchestratorProfile.orchestratorRelease", 1.3, "put it in quotes"),
        ("orchestratorProfile.kubernetesConfig.useManagedIdentity", False, "servicePrincipalProfile needs"),
        ("agentPoolProfiles", [{"name": "Windows-Pool", "count": 1, "vmSize": "x"}], "needs 1 to 12 lowercase"),
        ("agentPoolProfiles", [{"name": "a", "count": 0, "vmSize": "x"}], "count from 1 to 1000"),
        ("linuxProfile.ssh.publicKeys", [], "keyData"),
        ("windowsProfile.adminPassword", "", "a Windows pool needs"),
        ("windowsProfile.adminPassword", "onlylowercase", "three of lowercase"),
    ],
)
def test_each_mistake_is_named(path, value, message):
    assert not list(problems(MODEL))
    (found,) = problems(put(MODEL, f"properties.{path}", value))
    assert message in found and "onlylowercase" not in found
