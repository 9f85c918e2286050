---
- name: Install MetalLB
  ansible.builtin.import_role:
    name: slipway.cluster.bootstrap
    tasks_from: install
    rolespec_validate: false
  vars:
    bootstrap_install: "{{ metallb_addons }}"

- name: Prepare kube-proxy
  ansible.builtin.import_tasks: strict_arp.yml
  when:
    - metallb_strict_arp == "set"
    - metallb_state != "absent"
