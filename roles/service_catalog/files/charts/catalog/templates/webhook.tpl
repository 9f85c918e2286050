{{- /* As in the real chart, each render makes a new CA. */}}
{{- $name := printf "%s-catalog-webhook" .Release.Name }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $ca := genCA "sample-catalog-ca" 3650 }}
{{- $certificate := genSignedCert $name nil (list $host) 3650 $ca }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-cert
data:
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
spec:
  selector: {app: {{ $name }}}
  ports: [{name: secure, port: 443, targetPort: 8443}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}
webhooks:
  - name: brokers.sample.servicecatalog.k8s.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      caBundle: {{ b64enc $ca.Cert }}
      service: {name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
    rules:
      - apiGroups: [servicecatalog.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [clusterservicebrokers]
