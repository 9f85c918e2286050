---
argument_specs:
  main:
    short_description: Install Istio with its gateways
    description: Declares C(istio-base), C(istiod) and, as asked for, C(istio-cni), C(ztunnel), C(istio-ingress), C(istio-egress) and C(istio-mesh).
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Put the namespace payments into a mesh that refuses plain text
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          istio_namespaces: [payments]
          istio_strict_mtls: true
        roles:
          - slipway.cluster.istio
    options:
      istio_state:
        description: Whether Istio is installed or removed. Its namespace and CRDs always stay.
        type: str
        choices: [present, absent]
        default: present
      istio_namespace:
        description: The namespace, which is created if it is missing.
        type: str
        default: istio-system
      istio_release_name:
        description: The Helm release name, from which the chart makes its objects' names.
        type: str
        default: istiod
      istio_version:
        description: The chart's version. Unset, a first install gets 1.30.3 and an installed one keeps what it has.
        type: str
      istio_mode:
        description: The data plane. V(ambient) brings the CNI plugin and ztunnel.
        type: str
        choices: [sidecar, ambient]
        default: sidecar
      istio_cni:
        description: Install the CNI plugin in sidecar mode too, so that meshed pods need no NET_ADMIN.
        type: bool
        default: false
      istio_platform:
        description: One of gke, k3d, k3s, microk8s, minikube and openshift, where Istio needs other paths or quotas.
        type: str
      istio_hub:
        description: Where the images are. Unset, it is C(istio) in C(slipway_image_registry), else in docker.io.
        type: str
      istio_mesh_config:
        description: Istio's MeshConfig.
        type: dict
        default: {}
      istio_namespaces:
        description:
          - Namespaces to enrol, which are created if they are missing. One that is dropped from here loses its label.
          - Write C(name=revision) or C(name=tag) for sidecars of another revision than the default one.
        type: list
        elements: str
        default: []
      istio_strict_mtls:
        description: Make the whole mesh refuse plain text.
        type: bool
        default: false
      istio_revisions:
        description: Control planes side by side, for canary upgrades. Empty means one, without a revision.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The revision, such as C(1-30). V(default) is the control plane that has none.
            type: str
            required: true
          version:
            description: Its chart version, if that is not O(istio_version).
            type: str
          tags:
            description: The tags that point at it. Gateways, CNI and ztunnel follow the tag V(default).
            type: list
            elements: str
            default: []
          values:
            description: Values of the istiod chart, on top of O(istio_values).
            type: dict
            default: {}
          state:
            description: V(absent) removes it, unless a pod still has one of its proxies.
            type: str
            choices: [present, absent]
            default: present
      istio_ingress_gateway:
        description: Whether there is an ingress gateway.
        type: bool
        default: true
      istio_ingress_service_type:
        description: The type of the ingress gateway's Service.
        type: str
        choices: [LoadBalancer, NodePort, ClusterIP]
        default: LoadBalancer
      istio_ingress_address:
        description: The address to ask of the load balancer.
        type: str
      istio_egress_gateway:
        description: Whether there is an egress gateway.
        type: bool
        default: false
      istio_gateway_namespace:
        description: The gateways' namespace.
        type: str
        default: istio-ingress
      istio_base_release_name:
        description: The release name of the base chart.
        type: str
        default: istio-base
      istio_ingress_release_name:
        description: The ingress gateway's release name. Less C(istio-), it is also its pods' label C(istio).
        type: str
        default: istio-ingress
      istio_egress_release_name:
        description: The egress gateway's release name.
        type: str
        default: istio-egress
      istio_values:
        description: Any values of the istiod chart. They win over the role's.
        type: dict
        default: {}
      istio_base_values:
        description: Any values of the base chart.
        type: dict
        default: {}
      istio_cni_values:
        description: Any values of the cni chart.
        type: dict
        default: {}
      istio_ztunnel_values:
        description: Any values of the ztunnel chart.
        type: dict
        default: {}
      istio_ingress_values:
        description: Any values of the gateway chart, for the ingress gateway.
        type: dict
        default: {}
      istio_egress_values:
        description: Any values of the gateway chart, for the egress gateway.
        type: dict
        default: {}
