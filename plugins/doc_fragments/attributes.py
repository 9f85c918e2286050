"""What a module does in check mode and in diff mode. A module may add `details` to either."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Shows what changed.
    support: full
"""

    NO_DIFF = r"""
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: There is no diff.
    support: none
"""

    CONTROLLER = r"""
attributes:
  check_mode:
    description: It changes no cluster and no stack in any mode.
    support: full
  diff_mode:
    description: There is no change to show.
    support: none
"""
