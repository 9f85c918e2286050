---
# The network stack's outputs add cluster_name, state_store, vpc_id, vpc_cidr, subnets and zones.
channel: stable
kubernetes_version: 1.34.3
image: 099720109477/ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*
# Replace this with the addresses from which you run Ansible and kubectl.
api_access:
  - 198.51.100.0/24
drain_on_termination: true
control_plane:
  count: 3
  machine_type: t3.medium
node_groups:
  nodes:
    machine_type: t3.large
    min: 2
    max: 6
