---
- name: Check the settings
  slipway.cluster.target:
    stage: rollback
  register: __bootstrap

- name: Roll the add-ons back
  slipway.cluster.addons_rollback:
    names: "{{ __bootstrap.only or omit }}"
    to: "{{ __bootstrap.to or omit }}"
  module_defaults:
    slipway.cluster.addons_rollback: "{{ _bootstrap_options }}"
  register: __bootstrap_addons

- name: Summary
  slipway.cluster.summary:
    target: "{{ __bootstrap }}"
    addons: "{{ __bootstrap_addons }}"
