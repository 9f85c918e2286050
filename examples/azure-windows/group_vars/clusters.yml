---
location: westeurope
# The object id of the service principal in ARM_CLIENT_ID, which becomes Contributor of the resource group.
principal_id: 00000000-0000-0000-0000-000000000000
windows_password: "{{ lookup('ansible.builtin.env', 'WINDOWS_PASSWORD', default=undef()) }}"

nodes_taints:
  - selector: {kubernetes.io/os: windows}
    taints: [os=windows:NoSchedule]
    min_nodes: 1
nodes_daemonsets:
  - name: windows-agent
    image: mcr.microsoft.com/oss/kubernetes/pause:3.9
    node_selector: {kubernetes.io/os: windows}

# osba brings Service Catalog, and waits for it. Its Azure login comes from the ARM_ variables.
bootstrap_addons: [osba, traefik]
# The broker's own registry is abandoned: name an image that you built.
osba_image: registry.example.org/osba:v1.8.2
traefik_tls: true
traefik_redirect: false
