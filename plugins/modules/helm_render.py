#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: helm_render
short_description: Render a Helm chart to Kubernetes objects
version_added: 0.1.0
description:
  - Runs C(helm template), with Helm 3 or 4, and reads the result as kubectl would. CRDs are included, and each
    namespaced object gets its namespace.
  - With a cluster, the chart sees its version and APIs, and C(lookup) works. Nothing is written to it.
  - The chart's own CRDs count as served.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment:
  - slipway.cluster.attributes
  - slipway.cluster.connection
requirements:
  - helm >= 3.19
attributes:
  diff_mode:
    details: For O(dest), with Secret values masked.
options:
  name:
    description: The release name.
    type: str
    required: true
  chart:
    description: A folder, an archive, an C(oci://) address, or the name of a chart in O(repo).
    type: str
    required: true
  namespace:
    description: The release's namespace. Without it, C(default).
    type: str
  repo:
    description:
      - The URL of a chart repository or of an OCI registry (C(oci://)).
      - Or a folder that holds C(<chart>/) or C(<chart>-<version>.tgz).
    type: str
  version:
    description: The chart's version. A folder or an archive that has another one is refused.
    type: str
  username:
    description: The user name for the repository or registry.
    type: str
  password:
    description: The password or token for the repository or registry. It reaches helm in a private file.
    type: str
  ca_file:
    description: A file with the certificate authority of the repository or registry.
    type: path
  plain_http:
    description: Talk to the OCI registry without TLS.
    type: bool
    default: false
  values_files:
    description: Values files. Later ones win. They may be encrypted with Ansible Vault, whole or value by value.
    type: list
    elements: path
    default: []
  values:
    description: Values, which win over the files.
    type: dict
    default: {}
  secret_values:
    description:
      - Secret values, which win over all others and are masked in every output.
      - Each key is a dotted path, such as C(auth.password), in which a backslash escapes a dot. Each value is text.
    type: dict
    default: {}
  hooks:
    description:
      - Include the install hooks, or with O(is_upgrade) the upgrade hooks.
      - Delete, rollback and test hooks are never included.
    type: bool
    default: true
  is_upgrade:
    description: Render with C(.Release.IsUpgrade) set.
    type: bool
    default: false
  offline:
    description:
      - Render without a cluster.
      - By default a render is offline if no connection option is set, and either O(kube_version) is set or
        there is no kubeconfig.
    type: bool
  kube_version:
    description: The Kubernetes version that the chart sees, instead of the cluster's.
    type: str
  api_versions:
    description: Further APIs that the chart sees, each as C(group/version) or C(group/version/Kind).
    type: list
    elements: str
    default: []
  dest:
    description:
      - A file, written with mode 0600, for the objects with their real Secret values.
      - Passwords and certificates that the chart generates are kept from the file's last content.
    type: path
"""

EXAMPLES = r"""
- name: Render a chart for the cluster
  slipway.cluster.helm_render:
    kubeconfig: "{{ kubeconfig }}"
    name: shop
    chart: charts/shop
    namespace: shop
    values:
      replicas: 2
    secret_values:
      auth.password: "{{ shop_password }}"
    dest: rendered/shop.yml

- name: Render it without a cluster
  slipway.cluster.helm_render:
    name: shop
    chart: charts/shop
    kube_version: 1.34.0
    api_versions: [monitoring.coreos.com/v1/ServiceMonitor]
  register: rendered
"""

RETURN = r"""
objects:
  description: The objects, with Secret values masked. O(dest) holds the real ones.
  returned: success
  type: list
  elements: dict
digest:
  description: A digest of the render, without the values that the chart generates anew each time.
  returned: success
  type: str
skipped_hooks:
  description: The hooks that were left out, each with its C(events).
  returned: success
  type: list
  elements: dict
chart:
  description: The chart's name.
  returned: success
  type: str
version:
  description: The chart's version.
  returned: success
  type: str
offline:
  description: Whether the chart was rendered without a cluster.
  returned: success
  type: bool
"""

from ..module_utils._base.module import SlipwayModule
from ..module_utils._helm.options import CHART_SPEC
from ..module_utils._helm.standalone import render_to_result
from ..module_utils._kube.kubeconfig import CONNECTION_SPEC


def main() -> None:
    SlipwayModule(
        argument_spec={
            **CONNECTION_SPEC,
            **CHART_SPEC,
            "name": {"type": "str", "required": True},
            "chart": {"type": "str", "required": True},
            "is_upgrade": {"type": "bool", "default": False},
            "offline": {"type": "bool"},
            "kube_version": {"type": "str"},
            "api_versions": {"type": "list", "elements": "str", "default": []},
            "dest": {"type": "path"},
        },
        supports_check_mode=True,
    ).execute(lambda module: render_to_result(module.params, check=module.check_mode, diff=module._diff))


if __name__ == "__main__":
    main()
