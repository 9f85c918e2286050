---
argument_specs:
  main:
    short_description: Install the Traefik ingress controller
    description: Declares the add-on C(traefik).
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Install Traefik, and redirect HTTP to HTTPS
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          traefik_replicas: 2
          traefik_redirect: true
        roles:
          - slipway.cluster.traefik
    options:
      traefik_state:
        description: Whether Traefik is installed or removed. Its namespace and CRDs always stay.
        type: str
        choices: [present, absent]
        default: present
      traefik_namespace:
        description: The namespace, which is created if it is missing.
        type: str
        default: traefik
      traefik_release_name:
        description: The Helm release name, from which the chart makes its objects' names.
        type: str
        default: traefik
      traefik_version:
        description: The chart's version. Unset, a first install gets 41.3.0 and an installed one keeps what it has.
        type: str
      traefik_tls:
        description: Whether the Service offers HTTPS on port 443.
        type: bool
        default: true
      traefik_redirect:
        description: Whether HTTP is redirected to HTTPS.
        type: bool
        default: false
      traefik_certificate:
        description: The default certificate with its chain, as PEM text. Without one, Traefik signs its own.
        type: str
      traefik_certificate_key:
        description: The default certificate's private key, as PEM text.
        type: str
        no_log: true
      traefik_certificate_secret:
        description: The name of a TLS Secret of your own, in Traefik's namespace, that holds the default certificate.
        type: str
      traefik_ingress_class:
        description: The name of the IngressClass.
        type: str
        default: traefik
      traefik_default_ingress_class:
        description: Whether that class is the cluster's default.
        type: bool
        default: true
      traefik_replicas:
        description: The number of pods.
        type: int
        default: 1
      traefik_service_type:
        description: The type of the Service.
        type: str
        choices: [LoadBalancer, NodePort, ClusterIP]
        default: LoadBalancer
      traefik_address:
        description: The address to ask of the load balancer.
        type: str
      traefik_address_pool:
        description: The MetalLB pool to take the address from.
        type: str
      traefik_dashboard:
        description: Serve the dashboard on the pods' port 8080, which the Service does not expose.
        type: bool
        default: false
      traefik_allow_other_copies:
        description: Install even though another Traefik runs in the cluster.
        type: bool
        default: false
      traefik_values:
        description: Any values of the chart. They win over the role's. Names that the chart no longer reads are refused.
        type: dict
        default: {}
      traefik_secret_values:
        description: Secret values of the chart, by dotted path.
        type: dict
        default: {}
        no_log: true
