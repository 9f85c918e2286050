---
clusters:
  hosts:
    production:
      provision_path: infrastructure
      provision_variables:
        name: homelab
        control_plane: 192.168.1.10
        workers: [192.168.1.11, 192.168.1.12]
      # In a GitLab job the project and the token are the job's. Elsewhere, set provision_gitlab_project and GITLAB_TOKEN.
      provision_gitlab_state: "{{ inventory_hostname }}"

      bootstrap_addons: [metallb, traefik]
      metallb_pools:
        - name: lan
          addresses: [192.168.1.240-192.168.1.250]
