---
# `ansible-doc -t role slipway.cluster.istio` describes each. A blank value means the default.
istio_state: present
istio_namespace: istio-system
istio_release_name: istiod
istio_version:
istio_mode: sidecar
istio_cni: false
istio_platform:
istio_hub:
istio_mesh_config: {}
istio_namespaces: []
istio_strict_mtls: false
istio_revisions: []
istio_ingress_gateway: true
istio_ingress_service_type: LoadBalancer
istio_ingress_address:
istio_egress_gateway: false
istio_gateway_namespace: istio-ingress
istio_base_release_name: istio-base
istio_ingress_release_name: istio-ingress
istio_egress_release_name: istio-egress
istio_values: {}
istio_base_values: {}
istio_cni_values: {}
istio_ztunnel_values: {}
istio_ingress_values: {}
istio_egress_values: {}
