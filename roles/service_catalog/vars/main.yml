---
service_catalog_addons: >-
  {{ _service_catalog_variables | slipway.cluster.service_catalog_addons(lookup('slipway.cluster.settings')) }}

_service_catalog_variables:
  service_catalog_state: "{{ service_catalog_state }}"
  service_catalog_namespace: "{{ service_catalog_namespace }}"
  service_catalog_release_name: "{{ service_catalog_release_name }}"
  service_catalog_version: "{{ service_catalog_version }}"
  service_catalog_image: "{{ service_catalog_image }}"
  service_catalog_rotate_secrets: "{{ service_catalog_rotate_secrets }}"
  service_catalog_values: "{{ service_catalog_values }}"
