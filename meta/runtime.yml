---
requires_ansible: ">=2.19.0"
action_groups:
  cluster:
    - addons
    - addons_info
    - addons_rollback
    - helm_render
    - node_taint
    - rehearsal
    - strict_arp
    - wait_apiserver
