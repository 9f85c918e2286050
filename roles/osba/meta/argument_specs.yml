---
argument_specs:
  main:
    short_description: Install Open Service Broker for Azure
    description: Declares the add-on C(osba), after C(service-catalog). Microsoft no longer maintains the broker.
    author: The Slipway maintainers (@slipway)
    examples: |
      # The service principal is in ARM_SUBSCRIPTION_ID, ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET.
      - name: Install the broker, and Service Catalog before it
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          osba_image: registry.example.org/osba:v1.8.4
          osba_min_stability: STABLE
        roles:
          - slipway.cluster.osba
    options:
      osba_state:
        description: Whether the broker is installed or removed. Its namespace and CRDs always stay.
        type: str
        choices: [present, absent]
        default: present
      osba_namespace:
        description: The namespace, which is created if it is missing.
        type: str
        default: osba
      osba_release_name:
        description: The Helm release name, from which the chart makes its objects' names.
        type: str
        default: osba
      osba_image:
        description: The broker's image. Required, except on the sandbox, because the project's registry is abandoned.
        type: str
      osba_subscription_id:
        description: The Azure subscription. Unset, it comes from E(AZURE_SUBSCRIPTION_ID) or E(ARM_SUBSCRIPTION_ID).
        type: str
      osba_tenant_id:
        description: The tenant. Unset, it comes from E(AZURE_TENANT_ID), E(AZURE_TENANT) or E(ARM_TENANT_ID).
        type: str
      osba_client_id:
        description: The service principal. Unset, it comes from E(AZURE_CLIENT_ID) or E(ARM_CLIENT_ID).
        type: str
      osba_client_secret:
        description: Its secret. Unset, it comes from E(AZURE_CLIENT_SECRET), E(AZURE_SECRET) or E(ARM_CLIENT_SECRET).
        type: str
        no_log: true
      osba_environment:
        description: The Azure cloud.
        type: str
        choices: [AzurePublicCloud, AzureUSGovernmentCloud, AzureChinaCloud]
        default: AzurePublicCloud
      osba_min_stability:
        description: The least stable services that the broker offers.
        type: str
        choices: [STABLE, PREVIEW, EXPERIMENTAL]
        default: PREVIEW
      osba_encryption_key:
        description: The 32 bytes that encrypt what is in Redis. Unset, they are generated once. They can never change.
        type: str
        no_log: true
      osba_rotate_secrets:
        description: Replace the broker's generated certificate and password. Set it for one run.
        type: bool
        default: false
      osba_redis_image:
        description: The image of the Redis that is installed with the broker.
        type: str
        default: docker.io/library/redis:7.2-alpine
      osba_redis_size:
        description: The size of its volume.
        type: str
        default: 1Gi
      osba_redis_storage_class:
        description: The class of its volume, if it is not to be the cluster's default.
        type: str
      osba_redis_host:
        description: A persistent Redis of your own. With it, none is installed.
        type: str
      osba_redis_port:
        description: The port of your own Redis.
        type: int
        default: 6379
      osba_redis_tls:
        description: Whether your own Redis speaks TLS.
        type: bool
        default: false
      osba_redis_password:
        description: The password of your own Redis.
        type: str
        no_log: true
      osba_install_catalog:
        description: Install Service Catalog first, as the service_catalog role's variables describe it.
        type: bool
        default: true
      osba_values:
        description: Any values of the chart in the role's C(files/charts/osba). They win over the role's.
        type: dict
        default: {}
