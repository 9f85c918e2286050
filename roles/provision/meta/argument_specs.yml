---
argument_specs:
  main:
    short_description: Build the infrastructure of a cluster
    description:
      - Prints the target, runs the provisioner and leaves the kubeconfig where the other roles find it.
      - Sets C(provision_outputs) to the stack's outputs, less the sensitive ones.
      - A blank value means the default.
    author: The Slipway maintainers
    examples: |
      - name: Build a cluster with the Terraform stack in the folder infrastructure
        hosts: localhost
        gather_facts: false
        vars:
          provision_path: infrastructure
          provision_variables:
            name: dev
        roles:
          - slipway.cluster.provision
        tasks:
          - name: Show the stack's outputs
            ansible.builtin.debug:
              var: provision_outputs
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
      provision_binary:
        description: The name or path of OpenTofu or Terraform.
        type: str
      provision_required_version:
        description: Constraints such as V(~> 1.11.0) that the program must meet.
        type: str
      provision_variables:
        description: The stack's input variables, as a mapping.
        type: raw
      provision_secret_variables:
        description: Input variables whose values are masked everywhere.
        type: raw
        no_log: true
      provision_variable_files:
        description: A list of C(.tfvars) files.
        type: raw
      provision_targets:
        description: Addresses to which the plan is limited.
        type: raw
      provision_workspace:
        description: The workspace, which is created if it is missing.
        type: str
      provision_backend:
        description: Backend settings, as a mapping.
        type: raw
      provision_backend_type:
        description: The kind of backend, such as V(s3), for a stack that declares none.
        type: str
      provision_backend_files:
        description: A list of files with backend settings.
        type: raw
      provision_gitlab_project:
        description: The GitLab project that keeps the state. In a GitLab job, the job's own by default.
        type: str
      provision_gitlab_state:
        description: The name of the state in GitLab. By default the host's name.
        type: str
      provision_gitlab_url:
        description: The GitLab server. By default the job's own, else gitlab.com.
        type: str
      provision_copy:
        description: Run in a private copy of the stack, so that nothing is written to its folder.
        type: raw
      provision_state_file:
        description: A local state to use instead of the one in the host's folder.
        type: str
      provision_switch_state:
        description: Go on although the state used so far is left behind.
        type: raw
      provision_allow_local_state:
        description: Accept local state under AWX or CI, where the disk may vanish.
        type: raw
      provision_lock_timeout:
        description: Seconds to wait for the state lock, 60 by default.
        type: raw
      provision_lock_id:
        description: The lock that the playbook C(unlock) releases.
        type: str
      provision_plugin_dirs:
        description: Folders that hold the providers, for use without a registry.
        type: raw
      provision_allow_destroy:
        description: Addresses or globs that a plan may delete or replace.
        type: raw
      provision_untaint:
        description: Addresses of tainted resources to keep.
        type: raw
      provision_outputs_dest:
        description: A private JSON file that receives every output, the sensitive ones too.
        type: str
      provision_report_dest:
        description: A file that receives GitLab's Terraform report.
        type: str
      provision_upstream:
        description: >-
          Other states by name, each with options of the C(terraform) module. Their outputs are read first, into
          C(provision_upstream_outputs).
        type: raw
      provision_filters:
        description: Terragrunt filter queries that choose among the units.
        type: raw
      provision_kops_name:
        description: The kops cluster's name. By default the value or output C(cluster_name).
        type: str
      provision_kops_templates:
        description: Template files or folders.
        type: raw
      provision_kops_snippets:
        description: Snippet files or folders.
        type: raw
      provision_kops_values_files:
        description: Values files or folders. Later ones win, and the network stack's outputs win over them.
        type: raw
      provision_kops_values:
        description: Values that win over all others.
        type: raw
      provision_kops_crds:
        description: Files or folders with kops' CRDs, against which fields are checked.
        type: raw
      provision_kops_fail_on_missing:
        description: If false, Go templates may use C(default) on a missing value.
        type: raw
      provision_kops_channel:
        description: The channel for the C(ChannelRecommended) functions of Go templates.
        type: str
      provision_kops_state_store:
        description: The state store. By default the output C(state_store), else E(KOPS_STATE_STORE).
        type: str
      provision_kops_out_dir:
        description: The folder for kops' Terraform files, which may hold your own too.
        type: str
      provision_kops_cluster_backend:
        description: Backend settings for the cluster's Terraform state.
        type: raw
      provision_kops_binary:
        description: The name or path of kops.
        type: str
      provision_kops_validate_timeout:
        description: Seconds to wait for C(kops validate cluster), 900 by default. 0 skips it.
        type: raw
      provision_kops_admin_hours:
        description: How long the exported credential lasts, 18 by default.
        type: raw
      provision_kops_rolling_update:
        description: Replace the instances that are out of date.
        type: raw
      provision_acs_apimodel:
        description: An API model, as a path or a mapping.
        type: raw
      provision_acs_cluster:
        description: A short description from which the API model is built.
        type: raw
      provision_acs_secret_values:
        description: Secrets for the API model, by dotted path.
        type: raw
        no_log: true
      provision_acs_engine:
        description: The name or path of the engine.
        type: str
