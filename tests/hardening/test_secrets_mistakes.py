"""Secrets given in the wrong shape, which an error would like to quote."""

import base64
import json

from tests.support.proxy import kubeconfig
from tests.support.runs import inventory, write
from tests.support.sweep import failure_of, marker

SECRET = marker("a mistaken secret")
CONFIG = kubeconfig({"server": "https://cluster.invalid"}, {"token": SECRET})


def addon(**options):
    return {"bootstrap_extra_addons": [{"name": "own", "namespace": "own", "chart": "own", **options}]}


def test_variables_of_the_wrong_shape(sweep):
    shop = {"name": "shop", "image": "example.test/shop:1", "port": 8080}
    mistakes = {
        "broken-kubeconfig": {"slipway_kubeconfig": f"users:\n- user: {{token: {SECRET}\n"},
        "encoded-kubeconfig": {"slipway_kubeconfig": base64.b64encode(json.dumps(CONFIG).encode()).decode()},
        "listed-kubeconfig": {"slipway_kubeconfig": [CONFIG]},
        "listed-password": {"slipway_charts_password": [SECRET]},
        "listed-secret": {"bootstrap_addons": ["osba"], "osba_client_secret": [SECRET]},
        "no-key": {"bootstrap_addons": ["traefik"], "traefik_certificate_key": SECRET},
        "text-for-a-mapping": {"bootstrap_addons": ["traefik"], "traefik_secret_values": f"token={SECRET}"},
        "nested-env": {"bootstrap_webapps": [{**shop, "secret_env": {"KEY": [SECRET]}}]},
        "text-for-values": addon(secret_values=SECRET),
        "listed-values": addon(secret_values=[SECRET]),
        "misspelt-option": addon(pasword=SECRET),
        "text-for-an-addon": {"bootstrap_extra_addons": [f"password: {SECRET}"]},
    }
    hosts = {
        name: {"slipway_kubeconfig": {**CONFIG, "current-context": name}, **given} for name, given in mistakes.items()
    }
    inventory(sweep.folder, **hosts)
    output = sweep.run("validate", fails=True)
    for host in mistakes:
        assert failure_of(output, host)


def test_stack_variables_of_the_wrong_shape(sweep):
    write(sweep.folder / "stack/main.tf", 'variable "password" { type = number }')
    mistakes = {
        "text": f"{{password: {SECRET}",
        "no-number": {"password": SECRET},
        "misspelt": {"password": 1, "pasword": SECRET},
    }
    hosts = {name: {"provision_path": "stack", "provision_secret_variables": given} for name, given in mistakes.items()}
    inventory(sweep.folder, **hosts)
    output = sweep.run("provision", fails=True)
    for host in mistakes:
        assert failure_of(output, host)
