"""Inputs for the acs_engine module."""

from plugins.module_utils._acs.model import build, with_secrets

PASSWORD = "Windows-marker-9"
CLUSTER = {
    "dns_prefix": "shop",
    "location": "westeurope",
    "ssh_public_key": "ssh-rsa AAAA example",
    "pools": [{"name": "linux"}, {"name": "windows", "os": "windows"}],
}
SECRETS = {"windowsProfile.adminPassword": PASSWORD}


_POOL = {"os": "linux", "count": 1, "vm_size": "Standard_D2s_v3"}
_DEFAULTS = {
    "kubernetes_release": None,
    "client_id": None,
    "admin_username": "azureuser",
    "master_count": 1,
    "master_vm_size": "x",
}
MODEL = with_secrets(
    build({**CLUSTER, **_DEFAULTS, "pools": [{**_POOL, **pool} for pool in CLUSTER["pools"]]}), SECRETS
)
