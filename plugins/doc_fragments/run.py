# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    RECORD = r"""
options:
  record_namespace:
    description:
      - The namespace that holds the record and the locks. It is created at the first write.
      - A user without cluster rights names a namespace in which they may manage Secrets and Leases.
    type: str
    default: slipway-system
"""

    DOCUMENTATION = r"""
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: It validates and plans as a real run does, and reports unhealthy add-ons without waiting for them.
  diff_mode:
    description: Shows what changed.
    support: full
    details: Secret values are masked. The keys that change are shown.
options:
  wait:
    description:
      - Wait until each add-on is ready, before those that need it and before pruning.
      - CRDs, hooks and webhooks that are not up yet are waited for in any case.
    type: bool
    default: true
  timeout:
    description: Seconds for the whole run. A rollback gets as many again, and at least 60.
    type: int
    default: 600
  lock_timeout:
    description: Seconds to wait for another run that holds one of the add-ons. Without it, what is left of O(timeout).
    type: int
  on_failure:
    description: Whether a failed apply, hook or wait returns every add-on of the run to what it was.
    type: str
    choices: [rollback, keep]
    default: rollback
  expected_plan:
    description: The RV(plan_digest) of a run in check mode. If the plan is another one now, nothing is written.
    type: str
  cluster_name:
    description: The cluster remembers this name at the first write. A later run for another name is refused.
    type: str
  rename_cluster:
    description: Give the cluster O(cluster_name), though it remembers another.
    type: bool
    default: false
"""
