---
# `ansible-doc -t role slipway.cluster.traefik` describes each. A blank value means the default.
traefik_state: present
traefik_namespace: traefik
traefik_release_name: traefik
traefik_version:
traefik_tls: true
traefik_redirect: false
traefik_certificate:
traefik_certificate_key:
traefik_certificate_secret:
traefik_ingress_class: traefik
traefik_default_ingress_class: true
traefik_replicas: 1
traefik_service_type: LoadBalancer
traefik_address:
traefik_address_pool:
traefik_dashboard: false
traefik_allow_other_copies: false
traefik_values: {}
traefik_secret_values: {}
