{{- range $plural, $kind := dict "clusterservicebrokers" "ClusterServiceBroker" "clusterserviceclasses" "ClusterServiceClass" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.servicecatalog.k8s.io
  annotations: {api-approved.kubernetes.io: "unapproved, a sample"}
spec:
  group: servicecatalog.k8s.io
  scope: Cluster
  names: {plural: {{ $plural }}, kind: {{ $kind }}}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
{{- range $plural, $kind := dict "servicebrokers" "ServiceBroker" "serviceinstances" "ServiceInstance" "servicebindings" "ServiceBinding" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.servicecatalog.k8s.io
  annotations: {api-approved.kubernetes.io: "unapproved, a sample"}
spec:
  group: servicecatalog.k8s.io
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
