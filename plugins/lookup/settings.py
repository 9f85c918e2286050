# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
# ruff: noqa: E402

from __future__ import annotations

DOCUMENTATION = r"""
name: settings
short_description: The slipway_* variables of the current host, resolved
version_added: 0.1.0
author: The Slipway maintainers (@slipway)
description:
  - Decides which cluster the host stands for, converts survey text, treats blanks as defaults and makes paths absolute.
  - The roles use it. So can tasks of your own that must reach the same cluster.
"""

EXAMPLES = r"""
- name: Read the add-ons of the cluster that the roles use
  slipway.cluster.addons_info:
    kubeconfig: "{{ settings.connection.kubeconfig | default(omit) }}"
    context: "{{ settings.connection.context | default(omit) }}"
  vars:
    settings: "{{ lookup('slipway.cluster.settings') }}"
  register: installed
"""

RETURN = r"""
_raw:
  description:
    - One mapping. C(name), C(dir), C(charts), C(charts_username), C(charts_password), C(charts_ca_file),
      C(charts_plain_http), C(image_registry), C(wait), C(timeout), C(adopt), C(on_failure),
      C(record_namespace), C(only), C(rename), C(protected), C(rehearse) and C(report_dir)
      are the C(slipway_*) variables of those names.
    - C(provision_with) is that variable, given or implied.
    - C(connection) holds the modules' options C(kubeconfig) and C(context), where they are set.
    - C(host_dir) is the host's private folder, and C(kubeconfig) the file to which provisioning writes.
    - C(sandbox), C(local) (not on a bastion) and C(awx) say where the run takes place.
  type: list
  elements: dict
"""

import os
from dataclasses import asdict
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._base.data import Json
from ..plugin_utils._settings import resolve
from ..plugin_utils._variables import Variables


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[Any], variables: Any = None, **kwargs: Any) -> list[Json]:
        return [asdict(resolve(Variables(variables, self._templar.template), os.environ))]
