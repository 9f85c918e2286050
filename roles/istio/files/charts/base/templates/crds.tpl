{{- range $plural, $kind := dict "gateways" "Gateway" "virtualservices" "VirtualService" "destinationrules" "DestinationRule" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.networking.istio.io
  annotations: {helm.sh/resource-policy: keep}
spec:
  group: networking.istio.io
  scope: Namespaced
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
{{- range $plural, $kind := dict "peerauthentications" "PeerAuthentication" "authorizationpolicies" "AuthorizationPolicy" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.security.istio.io
  annotations: {helm.sh/resource-policy: keep}
spec:
  group: security.istio.io
  scope: Namespaced
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
