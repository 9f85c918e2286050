---
- name: Compare the taints
  ansible.builtin.import_tasks: steps/compare_taints.yml

- name: Choose whether to taint
  ansible.builtin.include_tasks: steps/{{ 'retaint' if _bootstrap_retaint else 'addons' }}.yml
