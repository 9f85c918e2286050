---
- name: Run the network stack, kops and the cluster's stack
  slipway.cluster.kops:
  module_defaults:
    slipway.cluster.kops: "{{ lookup('slipway.cluster.provision_options', 'kops') }}"
  register: __provision_result
