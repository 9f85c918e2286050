apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ipaddresspools.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {plural: ipaddresspools, kind: IPAddressPool}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [addresses]
              properties:
                addresses: {type: array, items: {type: string}}
                autoAssign: {type: boolean, default: true}
                avoidBuggyIPs: {type: boolean, default: false}
                serviceAllocation: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- range $plural, $kind := dict "l2advertisements" "L2Advertisement" "bgpadvertisements" "BGPAdvertisement" "bfdprofiles" "BFDProfile" "communities" "Community" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
{{- range $plural, $kind := dict "bgppeers" "BGPPeer" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1beta2
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
