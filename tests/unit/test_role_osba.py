import os
import re

import pytest

from plugins.module_utils._base.errors import InputError
from tests.support.roles import FILTERS, REAL, SANDBOX, declare

IMAGE = "registry.test/osba:v1.8.4"
FROM_AWX = {"AZURE_SUBSCRIPTION_ID": "s", "AZURE_TENANT": "t", "AZURE_CLIENT_ID": "c", "AZURE_SECRET": "hush-hush"}


@pytest.fixture(autouse=True)
def no_ambient_credentials(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AZURE_", "ARM_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def credentials(monkeypatch):
    for name, value in FROM_AWX.items():
        monkeypatch.setenv(name, value)


def test_variables_come_before_the_environment_and_the_secret_is_no_plain_value(credentials):
    (addon,) = declare("osba", REAL, image=IMAGE, client_id="mine")
    assert addon["values"]["azure"].items() >= {"subscriptionId": "s", "tenantId": "t", "clientId": "mine"}.items()
    assert addon.pop("secret_values") == {"azure.clientSecret": "hush-hush"}
    assert "hush" not in str(addon)


def test_the_sandbox_takes_no_credentials_from_the_environment(credentials):
    assert "hush" not in str(declare("osba"))


def test_all_missing_credentials_are_named_at_once():
    with pytest.raises(InputError, match=r"(?s)osba_subscription_id.*osba_client_secret, or \$AZURE_CLIENT_SECRET"):
        declare("osba", REAL, image=IMAGE)


def test_it_brings_the_catalog_unless_told_that_one_is_there():
    catalog = declare("service_catalog")
    first, broker = FILTERS["osba_addons"]({}, SANDBOX, catalog)
    assert (first["name"], first["hooks"], broker["needs"]) == ("service-catalog", False, ["service-catalog"])
    (alone,) = FILTERS["osba_addons"]({"osba_install_catalog": "false"}, SANDBOX, catalog)
    assert alone["needs"] == []
    with pytest.raises(InputError, match="cannot stay without the catalog"):
        FILTERS["osba_addons"]({}, SANDBOX, declare("service_catalog", state="absent"))


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"image": None}, "-e osba_image="),
        ({"image": "osbapublicacr.azurecr.io/microsoft/azure-service-broker:v1.8.4"}, "abandoned registry"),
        ({"image": "https://registry.test/osba"}, "is not an image reference"),
        ({"encryption_key": "é" * 32}, "exactly 32 bytes"),
        ({"redis_password": "words"}, "needs osba_redis_host"),
    ],
)
def test_refusals(credentials, variables, message):
    with pytest.raises(InputError, match=re.escape(message)):
        declare("osba", REAL, **{"image": IMAGE, **variables})


def test_the_retired_catalog_is_refused_with_the_removed_api():
    with pytest.raises(InputError, match=re.escape("apiextensions.k8s.io/v1beta1, which Kubernetes removed in 1.22")):
        declare("service_catalog", REAL, version="0.3.1")
