---
argument_specs:
  main:
    short_description: Build the infrastructure of a cluster
    description:
      - Prints the target, runs the provisioner and leaves the kubeconfig where the other roles find it.
      - Sets C(provision_outputs) to the stack's outputs, less the sensitive ones.
      - A blank value means the default.
    author: The Slipway maintainers
    options:
      provision_with:
        description:
          - One of V(sandbox), V(existing), V(terraform), V(terragrunt), V(kops) and V(acs_engine).
          - Unless set, it is V(terraform) with O(provision_path), V(existing) when a cluster is named,
            and V(sandbox) when there is no inventory, outside AWX.
        type: str
      provision_state:
        description:
          - V(present), the default, builds. V(outputs) only reads the outputs and the kubeconfig.
          - V(absent) destroys, and needs C(slipway_confirm). The playbook C(destroy) removes the add-ons first.
        type: str
      provision_path:
        description: A stack's folder, or the name of a shipped stack.
        type: str
