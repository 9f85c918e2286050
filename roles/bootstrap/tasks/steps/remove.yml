---
- name: Remove the add-ons, and wait until they are gone
  slipway.cluster.addons:
    addons: "{{ __bootstrap_found.removals }}"
  module_defaults:
    slipway.cluster.addons: "{{ _bootstrap_options }}"
  register: __bootstrap_addons
