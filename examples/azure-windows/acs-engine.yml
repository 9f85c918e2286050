---
# For a cluster that ACS Engine or a successor builds.
clusters:
  hosts:
    shop:
      provision_with: acs_engine
      provision_acs_cluster:
        dns_prefix: example-{{ inventory_hostname }}
        location: "{{ location }}"
        ssh_public_key: "{{ lookup('ansible.builtin.file', '~/.ssh/id_rsa.pub') }}"
        client_id: "{{ lookup('ansible.builtin.env', 'ARM_CLIENT_ID') }}"
        pools:
          - {name: linuxpool, count: 2}
          - {name: windowspool, count: 2, os: windows}
      provision_acs_secret_values:
        windowsProfile.adminPassword: "{{ windows_password }}"
        servicePrincipalProfile.secret: "{{ lookup('ansible.builtin.env', 'ARM_CLIENT_SECRET') }}"
      provision_variables:
        resource_group: "{{ inventory_hostname }}"
        principal_id: "{{ principal_id }}"
