# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The options of the modules that end in a Terraform plan."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  state:
    description:
      - V(present) plans and applies. V(absent) destroys everything, whatever O(allow_destroy) says.
      - V(outputs) only reads the outputs. V(unlocked) releases the state lock whose id is O(lock_id).
    type: str
    choices: [present, absent, outputs, unlocked]
    default: present
  binary:
    description:
      - The name or path of OpenTofu or Terraform.
      - By default C(tofu), or C(terraform) if there is no C(tofu) or if Terraform wrote the stack's lock file.
    type: str
  required_version:
    description: Constraints such as V(~> 1.11.0) or V(>= 1.9, < 2) that O(binary) must meet.
    type: str
  variables:
    description:
      - Input variables. They travel in a private JSON file, and win over variable files and C(TF_VAR_) variables.
      - A name that is not declared is refused.
    type: dict
    default: {}
  secret_variables:
    description: Like O(variables), and the values are masked wherever they appear.
    type: dict
    default: {}
  allow_destroy:
    description:
      - The addresses that a plan may delete or replace. Any other such plan is refused, in check mode too.
      - C(*) and C(?) are wildcards. A resource or module covers all of its instances.
    type: list
    elements: str
    default: []
  untaint:
    description: Addresses of tainted resources to keep rather than replace. Others are ignored.
    type: list
    elements: str
    default: []
  expected_plan:
    description: The C(plan_digest) of an earlier run in check mode. Any other plan is refused.
    type: str
  lock_timeout:
    description: Seconds to wait for the state lock. Check mode takes no lock.
    type: int
    default: 60
  lock_id:
    description: The lock that O(state=unlocked) releases. A lock with another id is left alone.
    type: str
  plugin_dirs:
    description: Folders that hold the providers, for use without a registry.
    type: list
    elements: path
    default: []
  allow_local_state:
    description: If V(false), local state is refused when the environment is that of an AWX or CI job.
    type: bool
    default: true
  kubeconfig_dest:
    description: A file, mode 0600, that receives the cluster's kubeconfig. O(state=absent) removes it.
    type: path
  outputs_dest:
    description: A JSON file, mode 0600, that receives every output, the sensitive ones too.
    type: path
  report_dest:
    description: A file that receives the plan's counts as GitLab's Terraform report. It is written in check mode too.
    type: path
  check_dir:
    description:
      - Where check mode puts O(kubeconfig_dest) and O(outputs_dest) when those are missing or out of date.
      - On the controller the default is a folder that Ansible removes when the run ends.
    type: path
  switch_state:
    description: Go on although this run's state is not the one used so far, which still tracks resources.
    type: bool
    default: false
  owner:
    description: Who uses this state, such as the inventory host. A state that another owner has claimed is refused.
    type: str
  claims_dir:
    description: The folder in which the claims of O(owner) are kept.
    type: path
attributes:
  check_mode:
    description: Plans without locking, and leaves the state and all folders as they are.
    support: full
  diff_mode:
    description: Shows each attribute that changes, with sensitive values masked.
    support: full
notes:
  - The variables of AWX's Azure credential are passed on as C(ARM_) variables. Its AWS credential works as it is.
"""

    STACK = r"""
options:
  copy:
    description:
      - Run in a copy of the stack within O(work_dir), so that nothing is written to O(path).
      - Shipped and carried stacks are always copied.
    type: bool
    default: false
  state_file:
    description: The local state, if it is not in its default place.
    type: path
  variable_files:
    description: C(.tfvars) or C(.tfvars.json) files. Later ones win.
    type: list
    elements: path
    default: []
  workspace:
    description:
      - The workspace, which is created if it is missing. The choice is not stored, so parallel runs do not meet.
      - By default E(TF_WORKSPACE), else the one selected in the stack's folder.
    type: str
  backend:
    description: Backend settings. They travel in a private file; an http login only in the environment.
    type: dict
    default: {}
  backend_type:
    description: The kind of backend, such as V(s3), if the stack declares none or another. The stack is then copied.
    type: str
  backend_files:
    description: Files with backend settings, read after E(TF_BACKEND_CONFIG_FILE) from AWX's Terraform credential.
    type: list
    elements: path
    default: []
  gitlab:
    description:
      - Keep the state in GitLab.
      - The token is read from E(TF_HTTP_PASSWORD), E(GITLAB_TOKEN) or E(CI_JOB_TOKEN), and is never written to disk.
    type: dict
    suboptions:
      project:
        description: The project's id or path. By default E(CI_PROJECT_ID).
        type: str
      state:
        description: The state's name.
        type: str
        required: true
      url:
        description: The GitLab server. By default that of E(CI_API_V4_URL), else gitlab.com.
        type: str
"""
