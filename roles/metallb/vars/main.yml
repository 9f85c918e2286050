---
metallb_addons: >-
  {{ _metallb_variables | slipway.cluster.metallb_addons(lookup('slipway.cluster.settings')) }}

_metallb_variables:
  metallb_state: "{{ metallb_state }}"
  metallb_namespace: "{{ metallb_namespace }}"
  metallb_release_name: "{{ metallb_release_name }}"
  metallb_version: "{{ metallb_version }}"
  metallb_backend: "{{ metallb_backend }}"
  metallb_pools: "{{ metallb_pools }}"
  metallb_peers: "{{ metallb_peers }}"
  metallb_manifests: "{{ metallb_manifests }}"
  metallb_strict_arp: "{{ metallb_strict_arp }}"
  metallb_values: "{{ metallb_values }}"
