---
- name: Switch on strict ARP for MetalLB
  ansible.builtin.import_role:
    name: slipway.cluster.metallb
    tasks_from: strict_arp
    rolespec_validate: false
