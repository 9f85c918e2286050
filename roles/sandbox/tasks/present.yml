---
# This comes first because a revived sandbox may have a new port, which Terraform's output then picks up.
- name: Revive the sandbox if it has died
  slipway.cluster.sandbox:
    path: "{{ _sandbox_folder }}"
    state: revived
    terraform_state: "{{ _sandbox_work_dir }}/terraform.tfstate"
  register: __sandbox_revived

- name: Provision the sandbox with Terraform
  slipway.cluster.terraform:
    path: "{{ role_path }}/../../terraform/sandbox"
    copy: true
    work_dir: "{{ _sandbox_work_dir }}"
    variables: "{{ __sandbox_revived.launcher | combine({'folder': __sandbox_revived.path}) }}"
    kubeconfig_dest: "{{ _sandbox_settings.host_dir }}/kubeconfig"
    expected_plan: "{{ sandbox_expected_plan | default(omit, true) }}"
    # A first start that failed has been repeated by the task above.
    untaint: [terraform_data.sandbox]
  register: __sandbox_result
