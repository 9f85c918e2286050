---
# The choice for a new cluster.
clusters:
  hosts:
    shop:
      provision_path: azure-aks
      provision_variables:
        name: "{{ inventory_hostname }}"
        location: "{{ location }}"
        windows_pools:
          win: {count: 2}
        grants:
          broker: {principal_id: "{{ principal_id }}"}
      provision_secret_variables:
        windows_admin_password: "{{ windows_password }}"
