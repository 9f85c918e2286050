# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The options of the modules that render kops templates."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  name:
    description:
      - The cluster's name, which templates see as C(clusterName).
      - By default the value C(clusterName), else C(cluster_name).
    type: str
  templates:
    description:
      - Files or folders. A file that ends in C(.j2) is a Jinja2 template, rendered strictly and in a sandbox.
      - Any other is a Go template, which C(kops toolbox template) renders.
    type: list
    elements: path
    default: []
  snippets:
    description: Files or folders that templates include by the file's name.
    type: list
    elements: path
    default: []
  values_files:
    description: YAML or JSON files, or folders of them. Later ones win; mappings merge, and lists replace.
    type: list
    elements: path
    default: []
  values:
    description: Values that win over all others.
    type: dict
    default: {}
  crds:
    description: Files or folders with the CRDs of your kops version. With them, unknown fields are refused.
    type: list
    elements: path
    default: []
  fail_on_missing:
    description: If V(false), Go templates may use C(default) on a missing value. Printing one still fails.
    type: bool
    default: true
  channel:
    description: The channel for the C(ChannelRecommended) functions of Go templates. V(none) needs no network.
    type: str
    default: none
  kops_binary:
    description: The name or path of kops.
    type: str
"""
