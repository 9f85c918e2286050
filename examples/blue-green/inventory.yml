---
# As it stands, this starts two sandboxes. For your clusters, set provision_with and provision_path instead.
clusters:
  vars:
    provision_with: sandbox
    bootstrap_addons: [traefik]
  hosts:
    blue:
    green:

# Not a cluster, so bootstrap.yml and destroy.yml never touch its stack.
traffic:
  hosts:
    shared:
      provision_path: shared
      provision_variables:
        weights: "{{ switch_weights }}"
        addresses: "{{ switch_addresses }}"
