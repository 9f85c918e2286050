"""The options of the filters that read a role's variables."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  _input:
    description: The role's variables, by their full names. Any may be left out.
    type: dict
    required: true
notes:
  - It converts survey text, treats blanks as defaults and checks the input. The role's C(vars/main.yml) calls it.
"""

    SETTINGS = r"""
options:
  settings:
    description: The result of P(slipway.cluster.settings#lookup).
    type: dict
    required: true
"""
