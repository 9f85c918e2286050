#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: chart_mirror
short_description: Pull the charts of add-ons into a folder, and list their images
version_added: 0.1.0
description:
  - Writes each chart as C(<name>-<version>.tgz), their digests to C(mirror.json) and the images to C(images.txt).
    With that folder as C(repo), M(slipway.cluster.addons) refuses an archive whose digest has changed.
  - It needs no cluster. What the folder already holds stays, and is not downloaded again.
  - A chart that is given as a path is rendered for its images, and copied only if it has a C(default_version).
  - Images are listed, not copied. Those that an operator starts later cannot be seen, except for Istio's proxy.
author: The Slipway maintainers (@slipway)
extends_documentation_fragment: slipway.cluster.attributes.no_diff
attributes:
  check_mode:
    details: It downloads what is missing, to a temporary folder.
options:
  addons:
    description: Items as for M(slipway.cluster.addons).
    type: list
    elements: dict
    required: true
  dest:
    description: The folder, which is created if it is missing.
    type: path
    required: true
  kube_version:
    description: The Kubernetes version for which the charts are rendered.
    type: str
    default: 1.34.0
  api_versions:
    description: APIs that the charts are to take as served, each as C(group/version) or C(group/version/Kind).
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Mirror one chart
  slipway.cluster.chart_mirror:
    dest: mirror
    addons:
      - name: traefik
        repo: "{{ chart_repository }}" # such as https://traefik.github.io/charts
        chart: traefik
        version: 41.3.0

- name: Render it from the mirror, which needs no network
  slipway.cluster.helm_render:
    name: traefik
    repo: mirror
    chart: traefik
    version: 41.3.0
    kube_version: 1.34.0
    dest: rendered/traefik.yml
"""

RETURN = r"""
charts:
  description: The digest of each archive of these add-ons, by file name.
  returned: success
  type: dict
images:
  description: The images of these add-ons. C(images.txt) also keeps those of earlier runs.
  returned: success
  type: list
  elements: str
written:
  description: The files that were written.
  returned: success
  type: list
  elements: str
dest:
  description: The folder.
  returned: success
  type: str
"""

from ..module_utils._addons.mirror import mirror
from ..module_utils._base.module import SlipwayModule


def main() -> None:
    SlipwayModule(
        argument_spec={
            "addons": {"type": "list", "elements": "dict", "required": True},
            "dest": {"type": "path", "required": True},
            "kube_version": {"type": "str", "default": "1.34.0"},
            "api_versions": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    ).execute(lambda module: mirror(module.params, check=module.check_mode))


if __name__ == "__main__":
    main()
