---
traefik_addons: >-
  {{ _traefik_variables | slipway.cluster.traefik_addons(lookup('slipway.cluster.settings')) }}

_traefik_variables:
  traefik_state: "{{ traefik_state }}"
  traefik_namespace: "{{ traefik_namespace }}"
  traefik_release_name: "{{ traefik_release_name }}"
  traefik_version: "{{ traefik_version }}"
  traefik_tls: "{{ traefik_tls }}"
  traefik_redirect: "{{ traefik_redirect }}"
  traefik_certificate: "{{ traefik_certificate }}"
  traefik_certificate_key: "{{ traefik_certificate_key }}"
  traefik_certificate_secret: "{{ traefik_certificate_secret }}"
  traefik_ingress_class: "{{ traefik_ingress_class }}"
  traefik_default_ingress_class: "{{ traefik_default_ingress_class }}"
  traefik_replicas: "{{ traefik_replicas }}"
  traefik_service_type: "{{ traefik_service_type }}"
  traefik_address: "{{ traefik_address }}"
  traefik_address_pool: "{{ traefik_address_pool }}"
  traefik_dashboard: "{{ traefik_dashboard }}"
  traefik_allow_other_copies: "{{ traefik_allow_other_copies }}"
  traefik_values: "{{ traefik_values }}"
  traefik_secret_values: "{{ traefik_secret_values }}"
