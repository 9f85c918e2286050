---
# `ansible-doc -t role slipway.cluster.metallb` describes each. A blank value means the default.
metallb_state: present
metallb_namespace: metallb-system
metallb_release_name: metallb
metallb_version:
metallb_backend: native
metallb_pools:
metallb_peers: []
metallb_manifests: []
metallb_strict_arp: check
metallb_values: {}
