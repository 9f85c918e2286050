---
- name: Destroy the sandbox with Terraform
  slipway.cluster.terraform:
    path: "{{ role_path }}/../../terraform/sandbox"
    copy: true
    state: absent
    work_dir: "{{ _sandbox_work_dir }}"
    variables:
      folder: "{{ _sandbox_folder }}"
      program: "{{ role_path }}/files/sandbox"
    kubeconfig_dest: "{{ _sandbox_settings.host_dir }}/kubeconfig"
    expected_plan: "{{ sandbox_expected_plan | default(omit, true) }}"
  environment:
    SLIPWAY_SANDBOX_FOLDER: "{{ _sandbox_folder }}"
    SLIPWAY_SANDBOX_PROGRAM: "{{ role_path }}/files/sandbox"
    SLIPWAY_SANDBOX_PYTHON: "{{ ansible_playbook_python }}"
  register: __sandbox_result

- name: Remove a sandbox that Terraform's state does not know
  slipway.cluster.sandbox:
    path: "{{ _sandbox_folder }}"
    state: absent
  register: __sandbox_revived
