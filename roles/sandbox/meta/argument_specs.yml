---
argument_specs:
  main:
    short_description: Create, revive or remove the host's sandbox
    description:
      - Terraform starts the sandbox in C(<slipway_dir>/<host>/sandbox). A rerun revives a dead one with its data.
      - The kubeconfig is left at C(<slipway_dir>/<host>/kubeconfig).
    author: The Slipway maintainers (@slipway)
    examples: |
      # -e sandbox_state=absent removes it again.
      - name: Start a sandbox, with its kubeconfig at .slipway/localhost/kubeconfig
        hosts: localhost
        gather_facts: false
        roles:
          - slipway.cluster.sandbox
    options:
      sandbox_state:
        description: V(absent) ends the sandbox's processes and deletes its data.
        type: str
        choices: [present, absent]
        default: present
      sandbox_expected_plan:
        description: The digest of a Terraform plan. If it is set, any other plan is refused.
        type: str
        default: ""
  rehearse:
    short_description: Run a change on a throwaway copy of the host's cluster
    description:
      - The cluster is only read. The role fails if the change fails on the copy.
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Try a new chart on a copy of production
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: production
          sandbox_rehearse_addons:
            - name: search
              namespace: search
              chart: charts/search
        tasks:
          - name: Rehearse
            ansible.builtin.import_role:
              name: slipway.cluster.sandbox
              tasks_from: rehearse
    options:
      sandbox_rehearse_addons:
        description: Items of the C(slipway.cluster.addons) module.
        type: list
        elements: dict
        default: []
      sandbox_rehearse_taints:
        description: Arguments of the C(slipway.cluster.node_taint) module, one mapping for each call.
        type: list
        elements: dict
        default: []
      sandbox_rehearse_timeout:
        description: Seconds to wait for the add-ons on the copy, where a pod that is admitted and placed is ready at once.
        type: int
        default: 120
