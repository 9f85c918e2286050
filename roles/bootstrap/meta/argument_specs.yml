---
argument_specs:
  main:
    short_description: Wait for a cluster, prepare its nodes and install its add-ons
    description:
      - Hands all add-ons to one M(slipway.cluster.addons) task, so that they are checked, applied and undone together.
      - The C(slipway_*) variables say which cluster, and the add-on roles' variables apply as they do for those roles.
      - A blank value means the default. A list may also be given as text, with commas.
    author: The Slipway maintainers
    examples: |
      - name: Install a load balancer, an ingress controller and a wiki, or none of them
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          bootstrap_addons: [metallb, traefik]
          metallb_pools:
            - name: lan
              addresses: [192.0.2.240-192.0.2.250]
          bootstrap_webapps:
            - name: wiki
              image: registry.example.org/wiki:1.3.0
              host: wiki.example.org
        roles:
          - slipway.cluster.bootstrap
    options:
      bootstrap_addons:
        description:
          - Any of V(metallb), V(istio), V(traefik) and V(osba), which brings Service Catalog, or V(service_catalog).
          - The default is the first four on the sandbox, and none elsewhere.
        type: raw
      bootstrap_extra_addons:
        description: Your own add-ons, as items of O(slipway.cluster.addons#module:addons).
        type: raw
      bootstrap_webapps:
        description: Web applications, as items of the C(webapp) role.
        type: raw
      bootstrap_remove:
        description: Add-ons or roles to uninstall. One that is installed but no longer listed is only reported.
        type: raw
