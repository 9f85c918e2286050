---
argument_specs:
  main:
    short_description: Install Service Catalog
    description: Declares the add-on C(service-catalog), from the drycc fork of the retired Kubernetes project.
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Install Service Catalog
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
        roles:
          - slipway.cluster.service_catalog
    options:
      service_catalog_state:
        description: Whether the catalog is installed or removed. Its namespace and CRDs always stay.
        type: str
        choices: [present, absent]
        default: present
      service_catalog_namespace:
        description: The namespace, which is created if it is missing.
        type: str
        default: catalog
      service_catalog_release_name:
        description: The Helm release name, from which the chart makes its objects' names.
        type: str
        default: catalog
      service_catalog_version:
        description: The chart's version. Unset, a first install gets 0.5.3 and an installed one keeps what it has.
        type: str
      service_catalog_image:
        description: The image, if it is not to be the fork's.
        type: str
      service_catalog_rotate_secrets:
        description: Replace the webhook's generated certificate. Set it for one run.
        type: bool
        default: false
      service_catalog_values:
        description: Any values of the chart. They win over the role's.
        type: dict
        default: {}
