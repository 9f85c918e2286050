---
- name: Apply the add-ons
  slipway.cluster.addons:
    addons: "{{ bootstrap_declared }}"
  module_defaults:
    slipway.cluster.addons: "{{ _bootstrap_options }}"
  register: __bootstrap_addons
