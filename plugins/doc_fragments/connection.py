# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  kubeconfig:
    description:
      - The kubeconfig, as a path, a list of paths joined by colons, a mapping or text.
      - Setting it switches off every C(K8S_AUTH_*) variable. Without it, each connection option falls back on its
        variable, such as E(K8S_AUTH_KUBECONFIG), E(K8S_AUTH_HOST), E(K8S_AUTH_API_KEY) or E(K8S_AUTH_SSL_CA_CERT).
      - With neither this nor O(host), E(KUBECONFIG) or C(~/.kube/config) is read.
        The service account of the pod that runs Ansible is never used.
    type: raw
  context:
    description: The kubeconfig's context to use, instead of its current one.
    type: str
  host:
    description: The URL of the API server.
    type: str
  api_key:
    description: A bearer token. It replaces the kubeconfig's user.
    type: str
  ca_cert:
    description: A file with the certificate authority of the API server.
    type: path
    aliases: [ssl_ca_cert]
  client_cert:
    description: A file with a client certificate.
    type: path
    aliases: [cert_file]
  client_key:
    description: A file with the key of O(client_cert).
    type: path
    aliases: [key_file]
  validate_certs:
    description: Whether to verify the API server's certificate. It is verified unless this or the kubeconfig says no.
    type: bool
    aliases: [verify_ssl]
  proxy:
    description:
      - The URL of an C(http), C(https) or C(socks5) proxy.
      - The default is the kubeconfig's C(proxy-url), else E(HTTPS_PROXY) with E(NO_PROXY).
    type: str
requirements:
  - python >= 3.11
  - kubernetes >= 33
"""
