#!/usr/bin/python
# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: acs_engine
short_description: Generate a cluster's ARM template with ACS Engine or a successor, idempotently
version_added: 0.1.0
description:
  - Checks an API model, and runs C(generate) only when the model or the engine's version has changed.
  - Certificates and the etcd encryption key are carried forward, so that a rerun never makes a new CA.
  - ACS Engine and AKS Engine are retired, and only the fork for Azure Stack Hub is maintained.
    For a new cluster in Azure, use the stack C(azure-aks) with M(slipway.cluster.terraform).
author: The Slipway maintainers (@slipway)
requirements:
  - aks-engine-azurestack, aks-engine or acs-engine
  - PyYAML
options:
  apimodel:
    description: The API model, as a mapping or the path of a JSON or YAML file. It must have a C(location).
    type: raw
  cluster:
    description: A description from which the API model is built, instead of O(apimodel).
    type: dict
    suboptions:
      dns_prefix:
        description: The first label of the API server's name.
        type: str
        required: true
      location:
        description: The Azure region.
        type: str
        required: true
      kubernetes_release:
        description: A release such as V("1.34"), in quotes. By default the engine's.
        type: raw
      ssh_public_key:
        description: The public key of the Linux administrator.
        type: str
        required: true
      admin_username:
        description: The administrator of all machines.
        type: str
        default: azureuser
      client_id:
        description: The cluster's service principal. Without it, the cluster gets a managed identity.
        type: str
      master_count:
        description: One, three or five.
        type: int
        default: 1
      master_vm_size:
        description: The masters' machine type.
        type: str
        default: Standard_D2s_v3
      pools:
        description: The node pools.
        type: list
        elements: dict
        required: true
        suboptions:
          name:
            description: At most 12 lowercase letters and digits.
            type: str
            required: true
          os:
            description: The operating system.
            type: str
            choices: [linux, windows]
            default: linux
          count:
            description: The number of nodes.
            type: int
            default: 1
          vm_size:
            description: The machine type.
            type: str
            default: Standard_D2s_v3
  secret_values:
    description:
      - Secrets for the model, by their dotted path below C(properties),
        such as C(windowsProfile.adminPassword) and C(servicePrincipalProfile.secret).
    type: dict
    default: {}
  dest:
    description: The folder for the generated files. It holds the cluster's keys, so keep it private and backed up.
    type: path
    required: true
  engine:
    description: The name or path of the engine. By default the newest of the three that is on PATH.
    type: str
  allow_local_state:
    description: If V(false), the module refuses to run when the environment is that of an AWX or CI job.
    type: bool
    default: true
  check_dir:
    description:
      - Where check mode leaves what it generates, for a later task to plan with.
      - On the controller the default is a folder that Ansible removes when the run ends.
    type: path
attributes:
  check_mode:
    description: Runs the engine if it would, but leaves O(dest) as it is.
    support: full
  diff_mode:
    description: Shows how the model changes, with secrets masked.
    support: full
"""

EXAMPLES = r"""
- name: Generate a cluster with Linux and Windows nodes
  slipway.cluster.acs_engine:
    cluster:
      dns_prefix: shop
      location: westeurope
      ssh_public_key: "{{ ssh_public_key }}"
      pools:
        - name: linux
          count: 2
        - name: windows
          os: windows
    secret_values:
      windowsProfile.adminPassword: "{{ windows_password }}"
    dest: .slipway/shop/acs-engine
"""

RETURN = r"""
template:
  description: The path of the ARM template.
  returned: success
  type: str
parameters:
  description: The path of its parameters, which hold secrets.
  returned: success
  type: str
kubeconfig:
  description: The path of the administrator's kubeconfig, which works once the template is deployed.
  returned: success
  type: str
folder:
  description: The folder of these files. In check mode it may be one in O(check_dir).
  returned: success
  type: str
location:
  description: The model's region.
  returned: success
  type: str
"""

from pathlib import Path

from ansible.module_utils.common.validation import check_type_path

from ..module_utils._acs.generate import generate
from ..module_utils._acs.model import CLUSTER_SPEC, build, with_secrets
from ..module_utils._base.data import Json
from ..module_utils._base.errors import InputError
from ..module_utils._base.module import SlipwayModule
from ..module_utils._base.yaml_text import load_mapping
from ..module_utils._terraform.safeguards import refuse_vanishing_state


def work(module: SlipwayModule) -> Json:
    params = module.params
    if bool(params["cluster"]) == bool(params["apimodel"]):
        raise InputError("Give either apimodel or cluster (provision_acs_apimodel, provision_acs_cluster).")
    model = build(params["cluster"]) if params["cluster"] else params["apimodel"]
    if isinstance(model, str):
        model = load_mapping(check_type_path(model))
    if not isinstance(model, dict):
        raise InputError("apimodel must be a mapping, or the path of a file.")
    if not params["allow_local_state"]:
        refuse_vanishing_state(f"The cluster's keys in {params['dest']}", remedy="Run it on a bastion.")
    return generate(
        with_secrets(model, params["secret_values"]),
        Path(params["dest"]).absolute(),
        engine=params["engine"],
        check_mode=module.check_mode,
        check_dir=params["check_dir"],
        diff=module._diff,
    )


def main() -> None:
    spec = {
        "apimodel": {"type": "raw"},
        "cluster": {"type": "dict", "options": CLUSTER_SPEC},
        "secret_values": {"type": "dict", "default": {}, "no_log": True},
        "dest": {"type": "path", "required": True},
        "engine": {"type": "str"},
        "allow_local_state": {"type": "bool", "default": True},
        "check_dir": {"type": "path"},
    }
    SlipwayModule(argument_spec=spec, supports_check_mode=True).execute(work)


if __name__ == "__main__":
    main()
