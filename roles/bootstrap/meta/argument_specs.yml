---
argument_specs:
  main:
    short_description: Wait for a cluster, prepare its nodes and install its add-ons
    description:
      - Hands all add-ons to one M(slipway.cluster.addons) task, so that they are checked, applied and undone together.
      - The C(slipway_*) variables say which cluster, and the add-on roles' variables apply as they do for those roles.
      - A blank value means the default. A list may also be given as text, with commas.
    author: The Slipway maintainers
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
