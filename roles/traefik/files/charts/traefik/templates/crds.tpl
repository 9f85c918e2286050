{{- /* The proxy routes nothing until it can list every one of these kinds. */}}
{{- range $plural, $kind := dict
  "ingressroutes" "IngressRoute" "ingressroutetcps" "IngressRouteTCP" "ingressrouteudps" "IngressRouteUDP"
  "middlewares" "Middleware" "middlewaretcps" "MiddlewareTCP" "traefikservices" "TraefikService"
  "serverstransports" "ServersTransport" "serverstransporttcps" "ServersTransportTCP"
  "tlsoptions" "TLSOption" "tlsstores" "TLSStore" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.traefik.io
spec:
  group: traefik.io
  scope: Namespaced
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
