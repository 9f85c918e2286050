"""Inputs for the acs_engine module."""

PASSWORD = "Windows-marker-9"
CLUSTER = {
    "dns_prefix": "shop",
    "location": "westeurope",
    "ssh_public_key": "ssh-rsa AAAA example",
    "pools": [{"name": "linux"}, {"name": "windows", "os": "windows"}],
}
SECRETS = {"windowsProfile.adminPassword": PASSWORD}
