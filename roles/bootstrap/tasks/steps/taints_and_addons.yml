---
- name: Compare the taints
  ansible.builtin.import_tasks: compare_taints.yml

- name: Choose whether to taint
  ansible.builtin.include_tasks: "{{ 'retaint' if _bootstrap_taints_differ and not __bootstrap.check else 'addons' }}.yml"
