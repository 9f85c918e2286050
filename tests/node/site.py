"""One configuration on the real node: how it is run, and what a visitor gets from it."""

import ssl
from dataclasses import dataclass
from pathlib import Path

from tests.node import network
from tests.node.machine import Node
from tests.support.ansible import run_playbook

HOST = "shop.example.test"


def web_image(version):
    return f"registry.invalid/shop:{version}"


@dataclass
class Site:
    node: Node
    folder: Path
    variables: dict
    trust: ssl.SSLContext
    version: str = "1"

    def bootstrap(self, *, image=None, fails=False, **changes):
        shop = {"name": "shop", "image": image or web_image(self.version), "port": 8080, "host": HOST, "replicas": 2}
        variables = {**self.variables, "bootstrap_webapps": [shop], **changes}
        return run_playbook("bootstrap.yml", cwd=self.folder, variables=variables, fails=fails)

    def entrance(self, port):
        """Where the client finds this port of Traefik: at its address, or without one at the node's."""
        service = self.node.get("service", "traefik", "traefik")
        if service["spec"]["type"] == "LoadBalancer":
            return service["status"]["loadBalancer"]["ingress"][0]["ip"], port
        return network.NODE, next(entry["nodePort"] for entry in service["spec"]["ports"] if entry["port"] == port)

    def visit(self, *, secure=False, host=HOST):
        return network.fetch(*self.entrance(443 if secure else 80), host, tls=self.trust if secure else None)
